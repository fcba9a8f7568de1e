"""What a user has decided about the steps of a run."""

from dataclasses import dataclass

from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.steps import Step


@dataclass(frozen=True)
class Naming:
    step: int | None
    """The place of the one that made the name up. None for a suggestion's placeholder."""
    old: str
    new: str


@dataclass(frozen=True)
class Choices:
    """It holds all that the first run offered, so that nothing is planned again and any choice can be taken back."""

    steps: tuple[Step, ...]
    findings: tuple[Finding, ...]
    opinions: tuple[Bug, ...]
    """The bugs that a model saw."""
    backend: str
    """That of the first run."""
    dropped: tuple[int, ...] = ()
    names: tuple[Naming, ...] = ()

    def name_for(self, step: int | None, old: str) -> str | None:
        return next((each.new for each in self.names if (each.step, each.old) == (step, old)), None)
