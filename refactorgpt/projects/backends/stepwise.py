"""A backend whose version is a row of steps, each of which it can be told not to make."""

import bisect
from abc import abstractmethod
from collections.abc import Iterable, Sequence

from refactorgpt import techniques
from refactorgpt.backends.base import Backend
from refactorgpt.checker.changes import name_lines
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.restrictions import Restrictions, origins
from refactorgpt.projects.backends.task import FileTask


class Stepwise(Backend):
    name = "rules"
    task: FileTask

    def __init__(self, task: FileTask, start: str) -> None:
        super().__init__(task)
        self.limits = Restrictions(task.original, unwanted=task.workspace.unwanted)
        self._start = start
        self._stages: list[Proposal] = []
        """The last proposal after each of its steps."""

    @abstractmethod
    def _staged(self) -> list[Proposal]:
        """Within the limits."""

    def polish(self, code: str) -> Proposal | None:
        return None

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        """Drops the steps that are to blame, and plans again without them."""
        stages = self._stages
        self.limits.frozen |= set(verdict.unreached.before)
        self._drop(self._authors(verdict.unreached.after), "changed code that nothing reaches")
        proposal = self._plan()
        if proposal == failed:
            first = bisect.bisect_left(stages, True, hi=len(stages) - 1, key=lambda p: not self.task.judge(p).same)
            self._drop([first], "failed" if verdict.different else "could not be checked")
            return self._plan()
        return proposal

    def _plan(self) -> Proposal | None:
        self._stages = self._staged()
        return self._stages[-1] if self._stages else None

    def _drop(self, blamed: Iterable[int], fault: str) -> None:
        for step in (self._stages[at].steps[-1] for at in sorted(blamed)):
            self.limits.rejected.add(step.key)
            where = f" on {name_lines(range(step.lines[0], step.lines[1] + 1))}" if step.lines else ""
            self.task.log.note(f"A step of {techniques.title(step.technique)}{where} {fault}, and was dropped.")

    def _authors(self, lines: Sequence[int]) -> set[int]:
        """The steps that last wrote these lines of the proposal."""
        texts = [self._start, *(stage.code for stage in self._stages)]
        found, left = set(), set(lines)
        for at in reversed(range(len(self._stages))):
            earlier = origins(texts[at], texts[at + 1]) if left else {}
            if left - earlier.keys():
                found.add(at)
            left = {earlier[line] for line in left if line in earlier}
        return found
