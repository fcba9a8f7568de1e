from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.verdict import Verdict


@dataclass
class GeneratorAgent:
    """Applies a plan to a file, and revises its work from what the Compiler agent and the Tester report."""

    backend: Backend

    def generate(self, code: str, plan: Sequence[Finding]) -> Proposal | None:
        return self.backend.rewrite(code, plan)

    def revise(self, code: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        return self.backend.repair(code, failed, verdict)
