from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from refactorgpt.domain.budget import Budget
from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.run import Exchange, Proposal
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.score import is_worse
from refactorgpt.languages.toolchain import Toolchain


@dataclass
class Log:
    """What a run records besides its stages."""

    notes: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    bugs: list[Bug] = field(default_factory=list)
    """Those that a model says it sees."""

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


@dataclass(frozen=True)
class Task:
    """What the agents and their backend are given for one run."""

    request: Request
    toolchain: Toolchain
    judge: Callable[[Proposal], Verdict]
    """Lets a repair be tried out. Only the pipeline accepts a version."""
    log: Log = field(default_factory=Log)
    fails_again: Callable[[str], bool] = lambda code: False
    """Spares a whole check for a repair that a known counterexample rules out."""
    budget: Budget = field(default_factory=Budget)

    @property
    def original(self) -> str:
        return self.request.snippet.code


@dataclass(frozen=True)
class Inputs:
    """What a model offers the checker. It is as untrusted as the user's code."""

    calls: str
    stdin: str


class Backend(ABC):
    """Serves one run. None means that it has nothing to propose."""

    name: ClassVar[str]
    polishes_anything: ClassVar[bool] = True
    """Whether Refine is worth asking when the Analyzer found nothing."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def find(self, code: str) -> list[Finding]: ...

    @abstractmethod
    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        """Without findings, it must choose for itself."""

    @abstractmethod
    def polish(self, code: str) -> Proposal | None: ...

    @abstractmethod
    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        """`base` is the code that the failed proposal was made from."""

    def objection(self, version: Proposal) -> str | None:
        """Why the version is not worth handing over, even if it behaves the same."""
        toolchain = self.task.toolchain
        if self.task.request.technique or not is_worse(*map(toolchain.program, (version.code, self.task.original))):
            return None
        return "it is harder to read than the original"

    def review(self, code: str) -> Proposal | None:
        """The version without what a maintainer would object to. One with no steps says that nothing is left."""
        return None

    def suggest_inputs(self, version: Proposal, verdict: Verdict) -> Inputs | None:
        """For the lines that the verdict says were not reached, or not tested well."""
        return None

    def rivals(self, result: str) -> Iterator["Backend"]:
        """Those that may start again from the original, and do better than `result`. The first that does, wins."""
        return iter(())
