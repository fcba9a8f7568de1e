"""The engine's result is the floor. The model may do better, by rewriting freely or by naming its suggestions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.backends.base import Backend, Inputs, Task
from refactorgpt.backends.model import naming
from refactorgpt.backends.model.backend import ModelBackend
from refactorgpt.backends.rules.backend import RulesBackend
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.program import Program
from refactorgpt.code.statements import Arm, Block, is_docstring
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.vetoes import lost_comments
from refactorgpt.engine.weighing import is_worth_more


class HybridBackend(RulesBackend):
    name = "hybrid"

    def __init__(self, task: Task, settings: ModelSettings) -> None:
        super().__init__(task)
        self._settings = settings
        self._model = ModelBackend(task, settings)
        self._findings: list[Finding] = []
        self._failure: BackendFailed | None = None

    def find(self, code: str) -> list[Finding]:
        self._findings = super().find(code)
        return self._findings

    def suggest_inputs(self, version: Proposal, verdict: Verdict) -> Inputs | None:
        """The floor must not depend on the model, so a failure waits until it stands."""
        if verdict.same or self._failure:
            return None
        try:
            return self._model.suggest_inputs(version, verdict)
        except BackendFailed as error:
            self._failure = error
            return None

    def rivals(self, result: str) -> Iterator[Backend]:
        request, original = self.task.request, self.task.original
        if self._failure:
            raise self._failure
        # A user who has named the engine's suggestions has the last word.
        if request.renames:
            return
        if not request.technique or result == original:
            rewriting = FreeRewrite(self.task, self._settings, self._findings, result)
            yield rewriting
            # Its own version has lost or changed nothing, and no check can show that its names are any better.
            if rewriting.gave_code:
                return
        plan = self.engine.plan(original).whole
        made_up = plan.steps if plan and request.technique else ()
        if names := naming.names_for(self._model, self._findings, made_up):
            yield NamedSuggestions(self, names, result)


class FreeRewrite(ModelBackend):
    def __init__(self, task: Task, settings: ModelSettings, findings: Sequence[Finding], floor: str) -> None:
        super().__init__(task, settings)
        self._hints = findings
        self._floor = self._draft = floor
        self.gave_code = False

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        return super().rewrite(code, self._hints)

    def objection(self, version: Proposal) -> str | None:
        toolchain, original = self.task.toolchain, self.task.original
        if technique := self.task.request.technique:
            is_used = any(step.technique == technique for step in version.steps)
            return None if is_used else "it does not use the technique that was asked for"
        new, floor, old = map(toolchain.program, (version.code, self._floor, original))
        is_explained = self._reader.is_explained
        if not is_explained and _statements(new) <= _statements(floor) | _statements(old) and self._floor != original:
            return "it adds nothing to the engine's"
        # A new function may have taken the place of a comment that headed a section.
        if not is_explained and len(new.routines) <= len(old.routines) and lost_comments(floor, version.code):
            return "it drops comments without a word"
        if is_worth_more(new, floor, old, is_explained):
            return None
        return "it is harder to read than the " + ("original" if self._floor == original else "engine's")

    def _version_in(self, reply: str, shown: str) -> str:
        version = super()._version_in(reply, shown)
        self.gave_code |= bool(version)
        return version


class NamedSuggestions(RulesBackend):
    """The engine again, with the model's names and all that its first run has learnt."""

    name = "hybrid"

    def __init__(self, first: HybridBackend, names: dict[str, str], floor: str) -> None:
        super().__init__(first.task)
        self.engine = replace(first.engine, renames=names)
        self._names = names
        self._floor = floor

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        whole = self.engine.plan(code).whole
        is_named = whole and whole.code != self._floor and any(name in whole.code for name in self._names.values())
        return self._proposal(code) if is_named else None

    def polish(self, code: str) -> Proposal | None:
        return None

    def _proposal(self, code: str) -> Proposal | None:
        return self.engine.plan(code).whole


def _statements(program: Program) -> set[object]:
    """The simple ones, since one that holds others changes with any of them, and the tests of its branches."""
    parts = (part for routine in program.routines for part in (*routine.statements, *routine.all(Arm)))
    return {part.test.key if isinstance(part, Arm) else part.key for part in parts if _is_simple(part)}


def _is_simple(part: Node) -> bool:
    return isinstance(part, Arm) or not (is_docstring(part) or find(Block, part))
