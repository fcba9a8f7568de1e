from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.run import Finding, Proposal


@dataclass
class RefactorAgent:
    """Applies the techniques that the Analyzer picked."""

    backend: Backend

    def refactor(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        if not findings:
            return None
        proposal = self.backend.rewrite(code, findings)
        if proposal is None:
            self.backend.brief.note("Refactor gave back the code as it was, which is not a refactoring.")
        return proposal
