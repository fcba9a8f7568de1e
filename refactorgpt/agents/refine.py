from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.code.program import Program
from refactorgpt.domain.run import Proposal
from refactorgpt.engine.score import score

MOST_GROWTH = 1.25
FREE_LINES = 3


@dataclass
class RefineAgent:
    """Polishes for the reader: names, constants, what is unused."""

    backend: Backend

    def refine(self, code: str) -> Proposal | None:
        proposal = self.backend.polish(code)
        if proposal and not all(step.key for step in proposal.steps) and self._only_adds_bulk(code, proposal.code):
            self.backend.brief.note("Refine's version was dropped: it was longer, and no simpler.")
            return None
        return proposal

    def goes_on(self, code: str, polished: Proposal) -> bool:
        """Whether one more pass is likely to pay. The engine does all that it can in one."""
        toolchain = self.backend.brief.toolchain
        if all(step.key for step in polished.steps) or toolchain.problem(polished.code):
            return False
        return score(toolchain.program(polished.code)) < score(toolchain.program(code))

    def _only_adds_bulk(self, code: str, polished: str) -> bool:
        toolchain = self.backend.brief.toolchain
        if toolchain.problem(polished):
            return False
        if _longest(toolchain.program(polished)) < _longest(toolchain.program(code)):
            return False
        old, new = toolchain.structure(code), toolchain.structure(polished)
        is_bulky = new.functions > old.functions or new.loc > max(old.loc * MOST_GROWTH, old.loc + FREE_LINES)
        return is_bulky and new.cognitive_total >= old.cognitive_total


def _longest(program: Program) -> int:
    """The statements of its longest function."""
    return max((len(routine.statements) for routine in program.routines[:-1]), default=0)
