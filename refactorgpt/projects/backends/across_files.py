"""The engine's moves that change a Java class together with its users."""

import logging
from collections.abc import Iterator, Sequence

from refactorgpt import techniques
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step
from refactorgpt.projects.backends.stepwise import Stepwise
from refactorgpt.projects.backends.task import FileTask
from refactorgpt.projects.java.workspace import Codebase
from refactorgpt.techniques.base import Wishes
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique

MOST_MOVES = 12


class AcrossFiles(Stepwise):
    def __init__(self, task: FileTask, codebase: Codebase, start: Proposal) -> None:
        super().__init__(task, start.code)
        self._codebase = codebase
        self._earlier = start.steps
        self._renames: dict[str, str] = {}

    def find(self, code: str) -> list[Finding]:
        return [Finding(move.technique, move.lines, move.why) for move in self._moves(self._codebase)]

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        return self._plan()

    def objection(self, version: Proposal) -> str | None:
        """The score of one file cannot weigh them."""
        return None

    def _staged(self) -> list[Proposal]:
        path, codebase, steps = self.task.path, self._codebase, self._earlier
        stages = []
        for _ in range(MOST_MOVES):
            move = next(self._moves(codebase), None)
            if not move:
                break
            moved = codebase.changed(move.changes)
            if moved.toolchain(path).compile(moved.text(path)).errors:
                self.limits.rejected.add(move.key)
                continue
            lines = self.limits.in_original(codebase.program(path), move.lines)
            codebase, steps = (
                moved,
                (*steps, Step(move.technique, move.why, self.name, move.key, move.names, lines=lines)),
            )
            others = tuple((other, text) for other, text in codebase.changes.items() if other != path)
            stages.append(Proposal(codebase.text(path), steps, others=others))
        return stages

    def _moves(self, codebase: Codebase) -> Iterator[ClassMove]:
        task = self.task
        for technique in (kind for kind in techniques.discovered().values() if issubclass(kind, ClassTechnique)):
            try:
                moves = technique(codebase, task.path, task.options.may_change_api, Wishes(self._renames)).moves()
                yield from (move for move in moves if move.key not in self.limits.rejected)
            except (AssertionError, LookupError, ValueError, RuntimeError):
                # The other techniques can still help, and the record says that this one could not.
                logging.getLogger(__name__).exception("%s broke", technique.name)
                task.log.note(f"{technique.title} broke on this class, and was left out.")
