"""Lets a model turn down the engine's steps for a class, and name what they bring in."""

from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.backends.model import naming, replies
from refactorgpt.backends.model.backend import ModelBackend
from refactorgpt.backends.model.prompting import fenced, list_of, prompt
from refactorgpt.domain.steps import Step
from refactorgpt.engine.engine import Engine
from refactorgpt.techniques import title

MOST_STEPS = 20


def consult(model: ModelBackend, engine: Engine, code: str, planned: Sequence[Step]) -> Engine:
    """The engine without the steps that the model turns down, and with the names that it prefers."""
    brief, steps = model.brief, planned[:MOST_STEPS]
    listed = "\n".join(f"{number}. {step.why}" for number, step in enumerate(steps, 1))
    text = prompt("choose", code=fenced(code, brief.request.snippet.language), steps=listed)
    words = {"type": "string"}
    schema = list_of("steps", len(steps), number={"type": "integer"}, keep={"type": "boolean"}, why=words, name=words)
    renames = dict(engine.renames)
    for record in model.ask_for_records("choose", text, "steps", schema):
        number, name = record.get("number"), str(record.get("name") or "")
        if not isinstance(number, int) or not 0 < number <= len(steps):
            continue
        step = steps[number - 1]
        if record.get("keep") is False:
            engine.limits.rejected.add(step.key)
            reason = f"and said: {said}" if (said := replies.reason_in(record)) else "and gave no reason."
            brief.note(f"The engine proposed {title(step.technique)}: {step.why} The model turned it down, {reason}")
        elif len(step.names) == 1 and naming.is_usable(name, step.technique):
            renames[step.names[0]] = name
    return replace(engine, renames=renames)
