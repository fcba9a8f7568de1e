"""Fills in the prompts, which are the files beside this one."""

import re
from pathlib import Path
from string import Template
from typing import Any

FOLDER = Path(__file__).parent / "prompts"


def prompt(name: str, **parts: str) -> str:
    """One pass, so a `$` in the user's code stays as it is."""
    return Template((FOLDER / f"{name}.md").read_text(encoding="utf-8")).substitute(parts).strip()


def fenced(text: str, language: str = "") -> str:
    """In a fence longer than any in the text, which therefore cannot close it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def numbered(code: str) -> str:
    return fenced("\n".join(f"{number:>3} {line}" for number, line in enumerate(code.rstrip("\n").split("\n"), 1)))


def list_of(name: str, most: int, /, **fields: dict[str, Any]) -> dict[str, Any]:
    """A schema in the strict form that OpenAI asks for. Without `most`, a small model may never end the list."""
    record = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    listed = {"type": "array", "items": record, "maxItems": most}
    return {"type": "object", "properties": {name: listed}, "required": [name], "additionalProperties": False}
