"""Asks a model for the names that the engine cannot find in the code."""

import re
from collections.abc import Sequence

from refactorgpt.backends.model.backend import ModelBackend
from refactorgpt.backends.model.prompting import fenced, list_of, numbered, prompt
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.steps import Step
from refactorgpt.engine.findings import without_plea
from refactorgpt.naming import words

MOST_NAMES = 12


def names_for(model: ModelBackend, findings: Sequence[Finding], steps: Sequence[Step]) -> dict[str, str]:
    """For the placeholders of these findings, and in place of the names that these steps made up."""
    code, language = model.task.original, model.task.request.snippet.language
    asked: list[tuple[str, str, str]] = []
    for finding in findings:
        shown = fenced("\n".join(code.split("\n")[finding.lines[0] - 1 : finding.lines[1]]), language)
        asked += [(name, finding.technique, f"{without_plea(finding)}\n{shown}") for name in finding.placeholders]
    for step in steps:
        shown = fenced("\n".join(splice.text for splice in step.patch), language)
        asked += [(name, step.technique, f"{step.why}\n{shown}") for name in step.names]
    if not (asked := asked[:MOST_NAMES]):
        return {}
    parts = [f"{number}. A name for `{name}`. {text}" for number, (name, _, text) in enumerate(asked, 1)]
    text = prompt("name", parts="\n\n".join([numbered(code), *parts]))
    schema = list_of("names", len(asked), number={"type": "integer"}, name={"type": "string"})
    names: dict[str, str] = {}
    for record in model.ask_for_records("name", text, "names", schema):
        number, name = record.get("number"), str(record.get("name") or "")
        if isinstance(number, int) and 0 < number <= len(asked):
            old, technique, _ = asked[number - 1]
            if is_usable(name, technique) and name not in (old, *re.findall(r"\w+", code), *names.values()):
                names[old] = name
    return names


def is_usable(name: str, technique: str) -> bool:
    repeats_the_question = set(words.split(name)) <= {*technique.split("_"), "name", "new", "line", "function"}
    is_a_name = re.fullmatch(r"(?i)(?!\w*line_?\d)[a-z_]\w{2,35}", name, re.ASCII) is not None
    return is_a_name and not words.is_vague(name) and not repeats_the_question
