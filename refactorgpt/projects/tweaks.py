"""Lines that changed in nothing but a literal or an operator. They nearly always act otherwise on some input."""

import re
from collections.abc import Iterable

from refactorgpt.domain.verdict import Lines

TOKEN = re.compile(
    r"""(?P<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|\b(?i:true|false)\b)"""
    r"""|(?P<operator>[<>!=]=|&&|\|\||\b(?:and|or)\b|[-+*/%<>]+)|\w+|\S"""
)
TESTS_MAY_MISS = (
    "has another literal or operator. Only the repository's tests reach it, and they may not try the values on which "
    "that matters."
)
Tokens = tuple[str, ...]


def tweaked_line(old: str, new: str, lines: Lines) -> int | None:
    """The first of these lines of the new version that is such a tweak of one of those of the old."""
    before, after = _read(old, lines.before), _read(new, lines.after)
    gone = {shape for shape, tokens in before.values() if (shape, tokens) not in after.values()}
    return next((line for line, read in after.items() if read[0] in gone and read not in before.values()), None)


def _read(code: str, numbers: Iterable[int]) -> dict[int, tuple[Tokens, Tokens]]:
    """Each line's shape, and its tokens without their quotes."""
    lines = code.split("\n")
    found = {number: list(TOKEN.finditer(lines[number - 1])) for number in numbers}
    return {
        number: (tuple(each.lastgroup or each[0] for each in tokens), tuple(each[0].strip("'\"") for each in tokens))
        for number, tokens in found.items()
    }
