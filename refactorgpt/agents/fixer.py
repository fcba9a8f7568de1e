from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.verdict import Verdict


@dataclass
class FixerAgent:
    """Makes the smallest repair that keeps the refactoring, from the compiler's message or the counterexample."""

    backend: Backend

    def can_help(self, failed: Proposal, verdict: Verdict) -> bool:
        """Where only some of the steps could not be checked, those can be dropped.

        Where most of the code cannot run here, so little would be left that the whole proposal serves better.
        """
        is_mostly_hindered = bool(verdict.hindrance) and verdict.coverage.before < 0.5
        is_partly_checked = bool(verdict.unreached.before or verdict.unreached.after)
        is_the_users = any(step.backend == "user" for step in failed.steps)
        return verdict.different or (
            not is_the_users and (verdict.blames_a_step or (is_partly_checked and not is_mostly_hindered))
        )

    def fix(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        return self.backend.repair(base, failed, verdict)
