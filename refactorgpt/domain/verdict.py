"""What the checker says of two versions. docs/checker.md gives the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from refactorgpt.domain.snippet import Rename

MOST_NAMED = 6
COMPILING = "(compiling it)"
"""The input of a counterexample for a version that does not compile."""


class Judgement(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Counterexample:
    call: str
    before: str
    after: str
    diff: str = ""
    """Of outputs of several lines, from the first that differs. Each line starts with `-`, `+`, a space or `@`."""


@dataclass(frozen=True)
class Sample:
    """One input on which both versions agreed."""

    call: str
    result: str


@dataclass(frozen=True)
class Fault:
    """A small mistake that the checker planted in the new version, to see whether its inputs would notice."""

    line: int
    what: str


class Ground(StrEnum):
    INPUTS = "inputs"
    STAND_INS = "stand-ins"
    STRUCTURE = "structure"


@dataclass(frozen=True)
class Coverage:
    """The share of each version's executable lines that the inputs reached."""

    before: float = 0.0
    after: float = 0.0


@dataclass(frozen=True)
class Lines:
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


@dataclass(frozen=True)
class Verdict:
    verdict: Judgement
    reason: str
    inputs: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    counterexample: Counterexample | None = None
    runtime: str = ""
    reached: Lines = field(default_factory=Lines)
    unreached: Lines = field(default_factory=Lines)
    """Changed lines that no input ran."""
    unreachable: tuple[int, ...] = ()
    """Deleted lines of the original that cannot run, and so need not be reached."""
    removed: tuple[str, ...] = ()
    """Public names that are gone, with permission."""
    samples: tuple[Sample, ...] = ()
    doubtful: bool = False
    """An input seemed to tell the versions apart, but not reliably; or they may differ in a way that no run shows."""
    grounds: tuple[Ground, ...] = ()
    proven: Lines = field(default_factory=Lines)
    """Changed lines that no input ran, and that lie in a part with the same normal form."""
    kinds: tuple[str, ...] = ()
    """Of the inputs that were tried."""
    planted: int = 0
    unnoticed: tuple[Fault, ...] = ()
    hindrance: str = ""
    """What kept the `unreached` lines from being checked, unless it is only that no input found them."""
    stood_in: tuple[str, ...] = ()
    """What is missing here or leads outside, and was replaced by stand-ins."""
    getter: str = ""
    """The call that the user can vouch for, where the versions differ in nothing else."""
    renamed: tuple[Rename, ...] = ()
    """Public names that were compared with their successors. Callers elsewhere need the new ones too."""

    @property
    def stand_ins(self) -> str:
        return name_stand_ins(self.stood_in)

    @property
    def blames_a_step(self) -> bool:
        """The doubt is about something that the new version does, and may go if a step is dropped."""
        return bool(self.getter or (self.doubtful and self.hindrance))

    @property
    def does_not_compile(self) -> bool:
        return self.counterexample is not None and self.counterexample.call == COMPILING

    @property
    def same(self) -> bool:
        return self.verdict is Judgement.SAME

    @property
    def different(self) -> bool:
        return self.verdict is Judgement.DIFFERENT


def name_stand_ins(names: Sequence[str]) -> str:
    """One calm line."""
    shown = [*names[:MOST_NAMED], *([f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED else [])]
    listed = " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
    return f"Stand-ins took the place of {listed}." if names else ""
