"""Refactor applies the techniques that the Analyzer picked, and says when a version is not worth having."""

from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.agents import fitting
from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal


@dataclass
class RefactorAgent:
    backend: Backend

    def refactor(self, code: str, findings: Sequence[Finding] | None) -> Proposal | None:
        """With None for `findings`, there is no Analyzer to go by."""
        wanted = [finding for finding in findings or () if not finding.is_advice]
        if findings is not None and not wanted:
            return None
        proposal = self.backend.rewrite(code, wanted)
        if proposal is None and not self.backend.polishes_anything:
            self.backend.task.log.note(
                "The model gave back no code, or the code as it was, which is not a refactoring."
            )
        return proposal

    def objection(self, version: Proposal) -> str | None:
        """Why it should not be handed over, even if it behaves the same. None is made to the user's own."""
        task = self.backend.task
        if task.request.brings_a_version or task.toolchain.problem(version.code):
            return None
        if not version.is_the_engines and fitting.strays(task.original, version.code, task.request.lines):
            return "it changes more than the lines that you asked about"
        return self.backend.objection(version)
