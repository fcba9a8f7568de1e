"""The engine's result is the floor. The model rewrites the file freely, and reviews the moves across files."""

from collections.abc import Iterator, Sequence

from refactorgpt.backends.base import Backend
from refactorgpt.backends.model import naming, replies
from refactorgpt.backends.model.backend import ModelBackend
from refactorgpt.backends.model.prompting import fenced, list_of, prompt
from refactorgpt.config import ModelSettings
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.patches import unified_diff
from refactorgpt.domain.project import class_name
from refactorgpt.domain.run import Proposal
from refactorgpt.engine.weighing import is_worth_more
from refactorgpt.projects.backends.across_files import AcrossFiles
from refactorgpt.projects.backends.model import FileModel
from refactorgpt.projects.backends.rules import FileRules
from refactorgpt.projects.backends.task import FileTask
from refactorgpt.projects.java.workspace import Codebase
from refactorgpt.techniques import title


class FileHybrid(FileRules):
    name = "hybrid"

    def __init__(self, task: FileTask, settings: ModelSettings) -> None:
        super().__init__(task)
        self._settings = settings

    def rivals(self, result: str) -> Iterator[Backend]:
        yield FileRewrite(self.task, self._settings, self.find(self.task.original), result)


class FileRewrite(FileModel):
    def __init__(self, task: FileTask, settings: ModelSettings, hints: Sequence[Finding], floor: str) -> None:
        super().__init__(task, settings)
        self._hints = hints
        self._floor = self._draft = floor

    def find(self, code: str) -> list[Finding]:
        """A file in which nothing was found costs no call."""
        smells = self._smells_in(code)
        return [*self._hints, *(Finding("other", (smell.line, smell.line), smell.kind) for smell in smells)]

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        return super().rewrite(code, self._hints)

    def objection(self, version: Proposal) -> str | None:
        if not version.steps:
            return None
        if not self._reader.is_explained:
            return "the model did not say what it changed"
        new, floor, old = map(self.task.toolchain.program, (version.code, self._floor, self.task.original))
        is_better = is_worth_more(new, floor, old, is_explained=True)
        return super().objection(version) if is_better else "it is harder to read than the engine's"


class ReviewedMoves(AcrossFiles):
    """The model may turn a move down, and names what it brings in."""

    name = "hybrid"

    def __init__(self, task: FileTask, codebase: Codebase, start: Proposal, settings: ModelSettings) -> None:
        super().__init__(task, codebase, start)
        self._model = ModelBackend(task, settings)
        self._room = settings.context_tokens

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        if not (planned := self._plan()):
            return None
        steps = planned.steps[len(self._earlier) :]
        listed = "\n".join(f"{number}. {step.why}" for number, step in enumerate(steps, 1))
        text = prompt("choose", code=fenced(self._diff(planned)[: self._room], "diff"), steps=listed)
        words = {"type": "string"}
        fields = {"number": {"type": "integer"}, "keep": {"type": "boolean"}, "why": words, "name": words}
        for record in self._model.ask_for_records("choose", text, "steps", list_of("steps", len(steps), **fields)):
            number, name = record.get("number"), str(record.get("name") or "")
            if not isinstance(number, int) or not 0 < number <= len(steps):
                continue
            step = steps[number - 1]
            if record.get("keep") is False:
                self.limits.rejected.add(step.key)
                reason = f"and said: {said}" if (said := replies.reason_in(record)) else "and gave no reason."
                self.task.log.note(f"The model turned down the engine's {title(step.technique)}, {reason}")
            elif len(step.names) == 1 and naming.is_usable(name, step.technique):
                self._renames[step.names[0]] = name
        return self._plan()

    def _diff(self, planned: Proposal) -> str:
        before, changes = self._codebase, {self.task.path: planned.code, **dict(planned.others)}
        return "".join(
            unified_diff(before.text(path) if before.workspace.has(path) else "", text, class_name(path))
            for path, text in changes.items()
        )
