"""The engine inside one file of a project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import versions
from refactorgpt.engine.findings import findings_of
from refactorgpt.projects.backends.file_engine import FileEngine
from refactorgpt.projects.backends.stepwise import Stepwise
from refactorgpt.projects.backends.task import FileTask


class FileRules(Stepwise):
    def __init__(self, task: FileTask) -> None:
        super().__init__(task, task.original)
        self._engine = FileEngine(
            task.toolchain,
            self.limits,
            task.log.note,
            self.name,
            smells_in=partial(task.workspace.smells_in, task.path),
        )

    def find(self, code: str) -> list[Finding]:
        return findings_of(self._engine.plan(code), self._engine)

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self._engine.is_unguided = not findings
        return self._plan()

    def objection(self, version: Proposal) -> str | None:
        """Each step has paid, or has taken a smell away."""
        return None

    def _staged(self) -> list[Proposal]:
        plan = self._engine.plan(self._start)
        lines = {finding.why: finding.lines for _, finding in plan.findings}
        steps = tuple(replace(step, lines=lines.get(step.why)) for step in (plan.whole.steps if plan.whole else ()))
        return [Proposal(text, steps[: at + 1]) for at, text in enumerate(versions(self._start, steps))]
