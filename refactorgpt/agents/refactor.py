from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.run import Finding, Proposal


@dataclass
class RefactorAgent:
    """Applies the techniques that the Analyzer picked."""

    backend: Backend

    def refactor(self, code: str, findings: Sequence[Finding] | None) -> Proposal | None:
        """With None for `findings`, there is no Analyzer to go by."""
        if findings is not None and not findings:
            return None
        proposal = self.backend.rewrite(code, findings or ())
        if proposal is None:
            self.backend.brief.note("Refactor gave back the code as it was, which is not a refactoring.")
        return proposal
