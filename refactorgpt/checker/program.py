"""One version as the checker sees it. Each language fills this in."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from refactorgpt.checker.inputs import EntryPoint, Input
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.structure.graph import NormalForm
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.verdict import Counterexample, Fault
from refactorgpt.sandbox import Job

DATA_FILE = "data.txt"
"""Exists for every input of a program that opens files, and is offered to its parameters."""
FILE_NAME = re.compile(r"[\w-]{1,40}\.(txt|csv|json|log|dat|ini|cfg|md|tsv|in)")


@dataclass(frozen=True)
class Site:
    """A statement, or a part of an expression that may be skipped."""

    first: int
    last: int
    function: str
    key: str
    """Its text, the tests that guard it, and the definitions that it names. Where any of these changed, it did."""
    dead: bool = False
    """Analysis shows that it cannot run."""
    guard: int | None = None
    """If it is the first statement under an `if` that has no `else`: the site of that."""


Locking = tuple[Hashable, ...]
"""How a function uses locks and threads, and the set of what it touches between each two such uses."""


Touch = tuple[bool, Hashable]
"""Whether it is a use of a lock or a thread, and what is used. A text names a call, such as a callback or a print."""


def in_sections(steps: Iterable[Touch]) -> Locking:
    """Where a call stands matters only beside a lock or a thread."""
    steps = list(steps)
    if not any(is_a_use for is_a_use, _ in steps):
        steps = [step for step in steps if not isinstance(step[1], str)]
    groups = itertools.groupby(steps, key=lambda step: step[0])
    return tuple((tuple if is_a_use else frozenset)(what for _, what in group) for is_a_use, group in groups)


@dataclass(frozen=True)
class Terms:
    """What the user said of the code, which holds for every version."""

    examples: str = ""
    is_cut: bool = False
    """It holds methods alone, and each counts as public."""
    pure: tuple[str, ...] = ()
    """The names of calls that the user vouches for: they only answer."""
    may_rename: bool = False
    tests: tuple[str, ...] = ()
    """Calls that the project's own tests make. Each text is one input, and is written as `examples` are."""
    trusts_structure: bool = False
    """The same normal form settles it, with no search. A project's own tests are run as well."""
    unused: tuple[str, ...] = ()
    """Names that no other file mentions. A Java method of such a name is as dead as a private one can be."""
    leaves_to_tests: bool = False
    """Code that is too slow or unsteady for a search raises no doubt. Its changed lines all count as unreached."""

    @classmethod
    def vouching_for(
        cls, calls: Collection[str], examples: str = "", is_cut: bool = False, may_rename: bool = False
    ) -> Self:
        """`calls` are as the user wrote them."""
        return cls(examples, is_cut, tuple(name.removesuffix("()").rpartition(".")[2] for name in calls), may_rename)


@dataclass(frozen=True)
class Traits:
    """What a program does that decides which inputs are worth making."""

    has_script: bool = False
    has_state: bool = False
    reads_input: bool = False
    reads_arguments: bool = False
    varies: bool = False
    """It reads the clock or draws random numbers."""
    reaches_out: bool = False
    """It may use files, processes or the network."""
    files: tuple[str, ...] = ()
    stands_in: bool = False
    remembers: bool = True
    """Unless stand-ins hold all of its state, an earlier call may matter to a later one."""

    def __or__(self, other: "Traits") -> "Traits":
        merged: dict[str, Any] = {name: mine or getattr(other, name) for name, mine in vars(self).items()}
        return Traits(**merged)


class CheckedProgram(ABC):
    """The methods that make or write inputs are asked of the original only, since callers were written against it."""

    steps: ClassVar[int]
    """How many steps a generated input may take."""
    code: str
    sites: list[Site]
    constants: list[object]
    remarks: list[str]
    """Its comments and docstrings."""
    traits: Traits
    faults: list[Fault]
    """Those that are planted in its instrumented copy. An input can switch one on by its number."""
    stood_in: tuple[str, ...]
    """What stand-ins take the place of."""
    from_tests: Collection[Input] = ()
    """Those of its examples that were cut out of its project's tests."""
    modules: tuple[str, ...] = ()
    """Those that it imports as it runs, and that are not here or lead outside."""

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.code))

    @abstractmethod
    def forms(self, candidate: Self) -> tuple[NormalForm, NormalForm] | None:
        """The normal forms of both, if they have any. Raises Unsupported."""

    @abstractmethod
    def locking(self, others: Collection[str]) -> dict[str, Locking]:
        """Of each function that others can call. Empty if it has no locks or threads.

        `others` are the words of the other version. A private name that is not among them may have been renamed.
        """

    @abstractmethod
    def patterns(self) -> set[str]:
        """Its regular expressions, as far as they are written out."""

    def tested_types(self) -> set[str]:
        """The classes from elsewhere that it asks about, in a language where any value may come."""
        return set()

    @abstractmethod
    def install(self, folder: Path, original: Self, limits: Limits, variant: int, traced: bool) -> Job:
        """Write what its probe needs into `folder`.

        Another `variant` has other hashes, as another machine might. A copy that is not `traced` is fit to be timed.
        """

    @abstractmethod
    def examples(self) -> list[Input]:
        """What the user wrote, and what the code's own documentation shows."""

    def lessons(self) -> list[Input]:
        """Examples that use private names. They teach kinds, and are not compared."""
        return []

    def lookups(self) -> dict[str, Input]:
        """For each public name, an input that fails if it is gone."""
        return {}

    def loading(self) -> Input | None:
        """The input that only loads it, where that runs code."""
        return None

    @abstractmethod
    def routines(self, watched: Sequence[Observation]) -> tuple[list[EntryPoint], list[Input]]:
        """What a caller can call, and the calls that were seen, as inputs to start from."""

    def rehearse(self, run: Callable[[], Sequence[Observation]]) -> None:  # noqa: B027
        """Learn what the stand-ins' answers are taken for, where no compiler says so. `run` tries some inputs."""

    def learn(self, case: Input, observation: Observation) -> None:  # noqa: B027
        """Take note of what a call returned."""

    def losses(self, candidate: Self) -> dict[str, Counterexample]:
        """The public names that the candidate no longer offers, where that shows without a run."""
        return {}

    @abstractmethod
    def encode(self, case: Input) -> dict[str, Any]:
        """The calls of an input, as this language's probe reads them."""

    @abstractmethod
    def write(self, case: Input) -> list[str]:
        """The calls of an input as code, one statement each."""

    @abstractmethod
    def remark(self, text: str) -> str: ...

    def testable(self, cases: list[Input]) -> list[Input]:
        """These inputs in a form that this language's test runner can repeat."""
        return cases

    @abstractmethod
    def write_tests(self, observed: Sequence[tuple[Input, Observation]], name: str) -> tuple[str, str]:
        """The name and text of a test file that asserts what was observed of the program in the file `name`.

        The text is empty if nothing can be asserted.
        """

    @property
    @abstractmethod
    def command(self) -> str:
        """What starts it in a shell."""
