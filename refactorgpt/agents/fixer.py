"""The Fixer takes a version that failed its check, and makes the smallest repair that keeps the refactoring."""

from collections.abc import Callable
from dataclasses import dataclass

from refactorgpt.agents.attempts import attempt
from refactorgpt.backends.base import Backend
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.verdict import Verdict

LEAST_COVERAGE = 0.5
"""If less of the code can run here, dropping what was not checked would leave little. The whole proposal is shown."""


@dataclass
class FixerAgent:
    backend: Backend
    rounds: int
    announce: Callable[[], None]
    """Is called each time that it sets to work."""

    def see_through(self, base: str, proposal: Proposal, check: Callable[[Proposal, int], Verdict]) -> Proposal | None:
        """The proposal, or a repair of it, that passed. Each repair starts from the verdict on the last version."""

        def repair(failed: Proposal, verdict: Verdict) -> Proposal | None:
            if not _can_help(failed, verdict):
                return None
            self.announce()
            return self.backend.repair(base, failed, verdict)

        return attempt(proposal, check, repair, self.rounds)


def _can_help(failed: Proposal, verdict: Verdict) -> bool:
    """Where only some of the steps could not be checked, those can be dropped, unless the user made them."""
    if verdict.different:
        return True
    if any(step.backend == "user" for step in failed.steps):
        return False
    is_mostly_hindered = bool(verdict.hindrance) and verdict.coverage.before < LEAST_COVERAGE
    is_partly_checked = bool(verdict.unreached.before or verdict.unreached.after)
    return verdict.blames_a_step or (is_partly_checked and not is_mostly_hindered)
