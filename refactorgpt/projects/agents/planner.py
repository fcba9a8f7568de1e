from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.project import Smell


@dataclass
class PlannerAgent:
    """Says which file is next, and for each: where, which technique, and why."""

    backend: Backend

    @staticmethod
    def order(smells: Mapping[str, Sequence[Smell]], unreadable: Collection[str]) -> list[str]:
        """The worst first. A generated file is often among them, and would use up one of a few turns."""
        return sorted(smells, key=lambda path: (path in unreadable, -len(smells[path]), path))

    def plan(self, code: str) -> list[Finding]:
        return self.backend.find(code)
