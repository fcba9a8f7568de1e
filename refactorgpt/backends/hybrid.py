"""The engine lists the legal moves and edits. The model chooses and names, and rewrites only what the engine cannot."""

import re
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.backends.base import Brief
from refactorgpt.backends.model.backend import ModelBackend
from refactorgpt.backends.model.prompting import fenced, list_of, prompt
from refactorgpt.backends.rules.backend import RulesBackend
from refactorgpt.code import complexity
from refactorgpt.config import ModelSettings
from refactorgpt.domain.run import Finding, Proposal, Step
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.engine import Engine
from refactorgpt.naming import words
from refactorgpt.techniques import title

MOST_STEPS = 20


class HybridBackend(RulesBackend):
    name = "hybrid"

    def __init__(self, brief: Brief, settings: ModelSettings) -> None:
        super().__init__(brief)
        self._model = ModelBackend(brief, settings)
        self._is_free = False

    def find(self, code: str) -> list[Finding]:
        findings = super().find(code)
        functions = (routine.function for routine in self.brief.toolchain.program(code).routines)
        is_tangled = any(complexity.cognitive(function) > complexity.TOO_COMPLEX for function in functions)
        has_no_step = all(finding.is_advice for finding in findings)
        self._is_free = has_no_step and (is_tangled or self.brief.request.technique is not None)
        return self._model.find(code) if self._is_free else findings

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        if self._is_free:
            return self._model.rewrite(code, findings)
        plan = super().rewrite(code, findings)
        # A user who has chosen among the steps has the last word.
        if not plan or self.brief.request.rejected or self.brief.request.renames:
            return plan
        self.engine = consult(self._model, self.engine, code, plan.steps)
        return super().rewrite(code, findings)

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        is_the_engines = all(step.key for step in failed.steps)
        return super().repair(base, failed, verdict) if is_the_engines else self._model.repair(base, failed, verdict)


def consult(model: ModelBackend, engine: Engine, code: str, planned: Sequence[Step]) -> Engine:
    """The engine without the steps that the model turns down, and with the names that it prefers."""
    brief, steps = model.brief, planned[:MOST_STEPS]
    listed = "\n".join(f"{number}. {step.why}" for number, step in enumerate(steps, 1))
    text = prompt("choose", code=fenced(code, brief.request.snippet.language), steps=listed)
    schema = list_of("steps", len(steps), number={"type": "integer"}, keep={"type": "boolean"}, name={"type": "string"})
    renames = dict(engine.renames)
    for record in model.ask_for_records("choose", text, "steps", schema):
        number, name = record.get("number"), str(record.get("name") or "")
        if not isinstance(number, int) or not 0 < number <= len(steps):
            continue
        step = steps[number - 1]
        if record.get("keep") is False and not brief.request.technique:
            engine.limits.rejected.add(step.key)
            brief.note(f"The model turned down a step of {title(step.technique)}. Its reason was: {step.why}")
        elif len(step.names) == 1 and _is_usable(name, step):
            renames[step.names[0]] = name
    return replace(engine, renames=renames)


def _is_usable(name: str, step: Step) -> bool:
    repeats_the_question = set(words.split(name)) <= {*step.technique.split("_"), "name", "new"}
    return (
        bool(re.fullmatch(r"[A-Za-z_]\w{2,35}", name, re.ASCII))
        and not words.is_vague(name)
        and not repeats_the_question
    )
