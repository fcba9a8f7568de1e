"""Asks a model for inputs that the checker's own search did not find."""

import re

from refactorgpt.backends.base import Inputs
from refactorgpt.backends.model import replies, tasks
from refactorgpt.backends.model.prompting import numbered, prompt
from refactorgpt.domain.snippet import Language, Snippet
from refactorgpt.domain.verdict import Verdict

MOST_CALLS = 40
LONGEST = 20_000
SCHEMA = {
    "type": "object",
    "properties": {
        "calls": {"type": "array", "items": {"type": "string"}, "maxItems": MOST_CALLS},
        "stdin": {"type": "string"},
    },
    "required": ["calls", "stdin"],
    "additionalProperties": False,
}
FORMS = {
    Language.PYTHON: "each a statement or an expression",
    Language.JAVA: "each a statement or an expression, as if in a static method of the first class",
}
STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
LOOKS_INSIDE = re.compile(
    r"\b(_\w+|try|import|eval|exec|globals|locals|vars|dir|getattr|getDeclared\w*|getMethods?|getStackTrace|forName)\b"
)
"""Such a call could tell apart two versions that no caller can."""


def task(snippet: Snippet, version: str, verdict: Verdict) -> str:
    codes = {"original": numbered(snippet.code), "code": numbered(version)}
    language = snippet.language
    return prompt("inputs", gaps=tasks.gaps(verdict), language=language.label, form=FORMS[language], **codes)


def usable_in(reply: str) -> Inputs | None:
    found = next((each for each in replies.values_in(reply) if isinstance(each, dict)), {})
    calls, stdin = found.get("calls"), found.get("stdin")
    lines = [line for line in calls[:MOST_CALLS] if isinstance(line, str)] if isinstance(calls, list) else []
    kept = "\n".join(line for line in lines if not LOOKS_INSIDE.search(STRING.sub('""', line)))
    typed = stdin if isinstance(stdin, str) else ""
    is_text = len(kept + typed) <= LONGEST and not re.search("[\0\ud800-\udfff]", kept + typed)
    return Inputs(kept, typed) if is_text and (kept or typed) else None
