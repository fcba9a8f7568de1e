"""A project run: what was asked, and all that was found and done so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Exchange, Status
from refactorgpt.domain.steps import Step

Changes = Mapping[str, str]
"""New texts, by path."""


@dataclass(frozen=True)
class Options:
    backend: str = "rules"
    plan_only: bool = False
    may_change_api: bool = False
    rounds: int = 20
    """For the Compiler agent, and as many for the Tester."""
    most_classes: int | None = None
    most_minutes: float | None = None
    most_tokens: int | None = None
    maven_arguments: tuple[str, ...] = ()
    has_context: bool = True
    """Whether the agents see more of the project than the class itself."""
    samples: int = 0
    """Above 0, one agent gets this many tries at each class, with no plan and no feedback."""


@dataclass(frozen=True)
class Smell:
    kind: str
    place: str
    line: int


@dataclass(frozen=True)
class Design:
    """What was measured of a project's sources at one commit. Files are named by their paths."""

    smells: dict[str, tuple[Smell, ...]]
    properties: dict[str, float]
    """QMOOD's eleven. Python has none."""
    pmd: dict[str, dict[str, int]] | None = None
    """By file and rule."""


class Result(StrEnum):
    PLANNED = "planned"
    COMMITTED = "committed"
    UNCHANGED = "unchanged"
    ROLLED_BACK = "rolled back"
    DROPPED = "dropped"
    SKIPPED = "skipped"


class Gate(StrEnum):
    COMPILER = "compiler"
    TESTER = "tester"


@dataclass(frozen=True)
class Round:
    stopped_by: Gate | None
    summary: str
    faults: int = 0
    tests: int = 0
    inputs: int = 0
    seconds: float = 0
    """For compiling and the related tests."""


@dataclass(frozen=True)
class ClassRecord:
    path: str
    result: Result
    plan: tuple[Finding, ...] = ()
    steps: tuple[Step, ...] = ()
    rounds: tuple[Round, ...] = ()
    diff: str = ""
    commit: str | None = None
    added: tuple[str, ...] = ()
    """The files that were made of its parts."""
    notes: tuple[str, ...] = ()
    exchanges: tuple[Exchange, ...] = ()

    @property
    def name(self) -> str:
        return class_name(self.path)


@dataclass(frozen=True)
class Suite:
    """One run of all tests by the project's own build."""

    commit: str
    passed: tuple[str, ...]
    failed: tuple[str, ...]
    seconds: float
    builds: bool = True
    """It is red for no other cause than the tests in `failed`."""


@dataclass(frozen=True)
class Project:
    folder: str
    branch: str
    base: str
    backend: str
    status: Status = Status.RUNNING
    error: str | None = None
    previous_tip: str | None = None
    """Where the branch stood when this record was written."""
    notes: tuple[str, ...] = ()
    classes: tuple[ClassRecord, ...] = ()
    left: int = 0
    """Classes that have not had their turn."""
    graph: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The files that each file depends on."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """Tests that cannot judge a change, each with the reason."""
    before: Design | None = None
    after: Design | None = None
    first_suite: Suite | None = None
    last_suite: Suite | None = None

    @property
    def committed(self) -> list[ClassRecord]:
        return [record for record in self.classes if record.result is Result.COMMITTED]

    @property
    def tip(self) -> str:
        return next((record.commit for record in reversed(self.committed) if record.commit), self.base)

    @property
    def tokens(self) -> int:
        return sum(exchange.tokens for record in self.classes for exchange in record.exchanges)


def class_name(path: str) -> str:
    """Or a module's file name, which for a package's own file has the package's too."""
    parts = path.removesuffix(".java").split("/")
    return "/".join(parts[-2:]) if parts[-1].startswith("__") else parts[-1]
