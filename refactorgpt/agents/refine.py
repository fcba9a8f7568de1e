"""Refine polishes for the reader: names, constants, what is unused. It goes round again while that pays."""

from collections.abc import Callable
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.code.program import Program
from refactorgpt.domain.run import Proposal
from refactorgpt.engine.score import score

MOST_GROWTH = 1.25
FREE_LINES = 3


@dataclass
class RefineAgent:
    backend: Backend
    passes: int

    def refine(self, code: str, submit: Callable[[Proposal], str | None]) -> None:
        """`submit` gives the code that then stands, or None if the version was not accepted."""
        task = self.backend.task
        for _ in range(self.passes):
            if task.budget.is_spent:
                task.log.note("The work that one run may do was spent, so Refine was left out.")
                return
            polished = self._polish(code)
            accepted = submit(polished) if polished else None
            if not polished or accepted is None or not self._has_paid(code, polished):
                return
            code = accepted

    def _polish(self, code: str) -> Proposal | None:
        proposal = self.backend.polish(code)
        if proposal and not proposal.is_the_engines and self._only_adds_bulk(code, proposal.code):
            self.backend.task.log.note("Refine's version was dropped: it was longer, and no simpler.")
            return None
        return proposal

    def _has_paid(self, code: str, polished: Proposal) -> bool:
        """So that one more pass is likely to. The engine does all that it can in one."""
        toolchain = self.backend.task.toolchain
        if polished.is_the_engines or toolchain.problem(polished.code):
            return False
        return score(toolchain.program(polished.code)) < score(toolchain.program(code))

    def _only_adds_bulk(self, code: str, polished: str) -> bool:
        toolchain = self.backend.task.toolchain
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
