from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.project import Smell


@dataclass
class PlannerAgent:
    """Says which file is next, and for each: where, which technique, and why."""

    backend: Backend

    @staticmethod
    def order(smells: Mapping[str, Sequence[Smell]]) -> list[str]:
        """The worst first."""
        return sorted(smells, key=lambda path: (-len(smells[path]), path))

    def plan(self, code: str) -> list[Finding]:
        return self.backend.find(code)
