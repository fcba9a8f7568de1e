"""Habits of layout that authors have in both languages."""

import re
from collections.abc import Sequence

from refactorgpt.domain.steps import margin_of

NEAR, LEAST_NEAR = 10, 5
QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def limit_kept(lengths: Sequence[int], limits: Sequence[int]) -> int | None:
    """A file keeps to a limit if several of its lines come near it, and none passes it."""
    kept = (limit for limit in limits if max(lengths, default=0) <= limit)
    return next((limit for limit in kept if sum(each > limit - NEAR for each in lengths) >= LEAST_NEAR), None)


def realigned(written: str, code: str) -> str:
    """A statement whose further lines stood below a bracket in `code`, with those below that bracket again."""
    first, *rest = written.split("\n")
    column = _open_bracket(first)
    if not rest or not column or not _stood_below_a_bracket(rest[0].strip(), code):
        return written
    margin = margin_of(rest[0])
    if not all(line.startswith(margin) for line in rest):
        return written
    return "\n".join([first, *(" " * column + line.removeprefix(margin) for line in rest)])


def _stood_below_a_bracket(line: str, code: str) -> bool:
    places = re.findall(rf"(?m)^(.*)\n( +){re.escape(line)}", code) if line else []
    return bool(places) and all(_open_bracket(above) == len(margin) for above, margin in places)


def _open_bracket(line: str) -> int | None:
    """The column behind the last bracket that stays open, if something stands there."""
    columns = []
    for at, letter in enumerate(QUOTED.sub(lambda text: "_" * len(text[0]), line)):
        if letter in "([{":
            columns.append(at + 1)
        elif letter in ")]}" and columns:
            columns.pop()
    return columns[-1] if columns and line[columns[-1] :][:1].strip() else None
