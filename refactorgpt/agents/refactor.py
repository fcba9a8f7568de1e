from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal


@dataclass
class RefactorAgent:
    """Applies the techniques that the Analyzer picked."""

    backend: Backend

    def refactor(self, code: str, findings: Sequence[Finding] | None) -> Proposal | None:
        """With None for `findings`, there is no Analyzer to go by."""
        wanted = [finding for finding in findings or () if not finding.is_advice]
        if findings is not None and not wanted:
            return None
        proposal = self.backend.rewrite(code, wanted)
        if proposal is None and not self.backend.polishes_anything:
            self.backend.brief.note("The model gave back no code, or the code as it was, which is not a refactoring.")
        return proposal
