"""Lines that changed only in a literal, an operator or a condition. They nearly always act otherwise on some input."""

import itertools
import re
from collections.abc import Iterable

from refactorgpt.domain.verdict import Lines

TOKEN = re.compile(
    r"""(?P<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|\b(?i:true|false)\b)"""
    r"""|(?P<operator>[<>!=]=|&&|\|\||\b(?:and|or)\b|[-+*/%<>]+)|\w+|\S"""
)
TESTS_MAY_MISS = (
    "has another literal, operator or condition. Only the repository's tests reach it, and they may not try the "
    "values on which that matters."
)
JOINERS = frozenset({"and", "or", "&&", "||"})
NONE_TEST = ("is", "not", "==", "!=")
Tokens = tuple[str, ...]


def tweaked_line(old: str, new: str, lines: Lines) -> int | None:
    """The first of these lines of the new version that is such a tweak of one of those of the old."""
    before, after = _read(old, lines.before), _read(new, lines.after)
    gone = {shape for shape, tokens in before.values() if (shape, tokens) not in after.values()}
    tweaked = (line for line, read in after.items() if read[0] in gone and read not in before.values())
    pairs = ((line, earlier, later) for line, (_, later) in after.items() for _, earlier in before.values())
    bare_old, bare_new = (re.sub(r"""[\s'"]""", "", code) for code in (old, new))
    widened = (
        line
        for line, earlier, later in pairs
        if _has_a_new_part(later, earlier, bare_old) or _has_a_new_part(earlier, later, bare_new)
    )
    return next(itertools.chain(tweaked, widened), None) or line_of_a_none_test(old, new, lines)


def line_of_a_none_test(old: str, new: str, lines: Lines) -> int | None:
    """The first of these new lines that asks for `None` where an old one asked for truth, or the reverse."""
    before, after = (
        {line: tuple(itertools.takewhile("#".__ne__, tokens)) for line, (_, tokens) in _read(code, numbers).items()}
        for code, numbers in ((old, lines.before), (new, lines.after))
    )
    gone = set(before.values()) - set(after.values())
    pairs = ((line, earlier, later) for line, later in after.items() for earlier in gone)
    swapped = (
        line
        for line, earlier, later in pairs
        if _none_tests(earlier) != _none_tests(later) and _without_none(earlier) == _without_none(later)
    )
    return next(swapped, None)


def _none_tests(tokens: Tokens) -> int:
    return sum(pair[0] in NONE_TEST and pair[1] == "None" for pair in itertools.pairwise(tokens))


def _without_none(tokens: Tokens) -> list[str]:
    return [each for each in tokens if each not in (*NONE_TEST, "None")]


def _has_a_new_part(longer: Tokens, shorter: Tokens, other_version: str) -> bool:
    """It is the shorter line with one more part of a test, which the other version asks nowhere.

    That is given without its spaces and quotes.
    """
    count = len(longer) - len(shorter)
    if count < 2 or JOINERS.isdisjoint(longer):
        return False
    starts = (at for at in range(len(shorter) + 1) if longer[:at] + longer[at + count :] == shorter)
    added = (longer[at : at + count] for at in starts)
    parts = [each[1:] if each[0] in JOINERS else each[:-1] for each in added if {each[0], each[-1]} & JOINERS]
    return bool(parts) and not any("".join(part) in other_version for part in parts)


def _read(code: str, numbers: Iterable[int]) -> dict[int, tuple[Tokens, Tokens]]:
    """Each line's shape, and its tokens without their quotes."""
    lines = code.split("\n")
    found = {number: list(TOKEN.finditer(lines[number - 1])) for number in numbers}
    return {
        number: (tuple(each.lastgroup or each[0] for each in tokens), tuple(each[0].strip("'\"") for each in tokens))
        for number, tokens in found.items()
    }
