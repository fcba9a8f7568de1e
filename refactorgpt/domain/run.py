"""A Run takes a Snippet through the four agents. Its fields are the JSON of the CLI and the API."""

import re
import secrets
from dataclasses import dataclass
from enum import StrEnum

from refactorgpt.domain.execution import Execution
from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.metrics import Curve, Metrics
from refactorgpt.domain.snippet import Language, Request
from refactorgpt.domain.steps import Step
from refactorgpt.domain.verdict import Verdict


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Outcome(StrEnum):
    REFACTORED = "refactored"
    UNCHANGED = "unchanged"
    UNVERIFIED = "unverified"
    REJECTED = "rejected"


class Agent(StrEnum):
    ANALYZER = "analyzer"
    REFACTOR = "refactor"
    REFINE = "refine"
    FIXER = "fixer"


class StageName(StrEnum):
    ORIGINAL = "original"
    REFACTORED = "refactored"
    REFINED = "refined"
    FIXED = "fixed"


@dataclass(frozen=True)
class Proposal:
    """A version that nobody has checked yet."""

    code: str
    steps: tuple[Step, ...]
    removes: tuple[str, ...] = ()
    """Public helpers that were inlined, and may be gone."""
    others: tuple[tuple[str, str], ...] = ()
    """In a project: the path and text of each other file that changes with it."""

    @property
    def is_the_engines(self) -> bool:
        """Only the engine's steps have keys."""
        return all(step.key for step in self.steps)


@dataclass(frozen=True)
class Stage:
    name: StageName
    code: str
    steps: tuple[Step, ...] = ()
    metrics: Metrics | None = None
    execution: Execution | None = None
    verdict: Verdict | None = None
    base: int | None = None
    """The stage that its steps start from."""
    growth: tuple[Curve, ...] = ()
    """Against the original, where a substituted algorithm changed how the cost grows."""


@dataclass(frozen=True)
class Exchange:
    """One request to a model, and its reply."""

    purpose: str
    model: str
    prompt: str
    reply: str = ""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    error: str | None = None

    @property
    def tokens(self) -> int:
        """Estimated where the server gave no count."""
        if self.prompt_tokens is None and self.reply_tokens is None:
            return estimate_tokens(self.prompt + self.reply) if self.reply else 0
        return (self.prompt_tokens or 0) + (self.reply_tokens or 0)


def estimate_tokens(text: str) -> int:
    """On the high side for code."""
    return len(text) // 3


@dataclass(frozen=True)
class Version:
    stage: int
    code: str
    as_pasted: str = ""
    """With the paste's indentation and line ends, and without what intake put around it."""
    imports: tuple[str, ...] = ()
    """The import statements that it needs, and that the paste did not."""

    def __post_init__(self) -> None:
        # Earlier releases stored only the code.
        object.__setattr__(self, "as_pasted", self.as_pasted or self.code)

    @property
    def imports_to_add(self) -> list[str]:
        """Those that `as_pasted` does not hold, since it is only a part of a file."""
        held = re.findall(r"(?m)^\s*((?:from \S+ )?import )(\([^)]*|.*)", self.as_pasted)
        written = {start + name.strip("( \t\r\n") for start, names in held for name in names.split(",")}
        return [statement for statement in self.imports if statement not in written]


@dataclass(frozen=True)
class Failure:
    code: str
    message: str


@dataclass(frozen=True)
class Run:
    id: str
    status: Status
    language: Language
    backend: str
    outcome: Outcome | None = None
    agent: Agent | None = None
    """The agent at work, while the run is running."""
    sandbox: str | None = None
    notes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    stages: tuple[Stage, ...] = ()
    final: Version | None = None
    proposal: Version | None = None
    """With the outcome `unverified`: the version that could not be checked."""
    exchanges: tuple[Exchange, ...] = ()
    fixer_calls: int = 0
    place: int | None = None
    """In the queue, while it waits. The next to start is 1."""
    reused: bool = False
    """An identical run did the work."""
    error: Failure | None = None
    bugs: tuple[Bug, ...] = ()

    @classmethod
    def queued(cls, request: Request) -> "Run":
        snippet = request.snippet
        return cls(secrets.token_hex(16), Status.QUEUED, snippet.language, request.backend, notes=snippet.notes)

    def path_to(self, index: int) -> list[Stage]:
        """The stages whose steps lead from the original to this one."""
        stage = self.stages[index]
        return [] if stage.base is None else [*self.path_to(stage.base), stage]

    @property
    def steps(self) -> list[Step]:
        """Those that lead to the result, or to the unchecked proposal."""
        version = self.proposal or self.final
        return [step for stage in self.path_to(version.stage) for step in stage.steps] if version else []

    @property
    def growth(self) -> tuple[Curve, ...]:
        """The latest that was measured on the way to the result."""
        path = self.path_to(self.final.stage) if self.final else []
        return next((stage.growth for stage in reversed(path) if stage.growth), ())

    @property
    def finished(self) -> bool:
        return self.status in (Status.DONE, Status.FAILED, Status.CANCELLED)
