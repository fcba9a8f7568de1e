"""A project's files are long, so a model is shown numbered lines and answers with edits to them."""

import itertools
import re
from collections.abc import Collection

from refactorgpt.backends.model.prompting import fenced

EDIT = re.compile(
    r"(?im)^\W*lines? (\d+)(?: ?(?:-|\u2013|to) ?(\d+))?\b[^\n]*\n\s*(`{3,})[^\n]*\n((?s:.*?))^[ \t]*\3`*[ \t]*$"
)


def excerpt(code: str, shown: Collection[int]) -> str:
    """These lines, under their own numbers."""
    runs = itertools.groupby(enumerate(code.rstrip("\n").split("\n"), 1), lambda pair: pair[0] in shown)
    return fenced("\n".join("\n".join(f"{n:>3} {line}" for n, line in run) if kept else "..." for kept, run in runs))


def applied(reply: str, code: str) -> str | None:
    """None if the reply holds no edits. Raises ValueError, with the cause, if they do not fit."""
    found = EDIT.findall(reply.replace("\r\n", "\n"))
    lines = code.split("\n")
    limit = len(lines) + 1
    for first, last, text in sorted(((int(a), int(b or a), text) for a, b, _, text in found), reverse=True):
        if not 0 < first <= last < limit:
            raise ValueError(f"Its edit of lines {first} to {last} overlaps another, or lies outside the file.")
        lines[first - 1 : last], limit = text.split("\n")[:-1], first
    return "\n".join(lines) if found else None
