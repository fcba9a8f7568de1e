"""Diffs as text."""

import difflib
from os.path import commonprefix

from refactorgpt.domain.steps import lines_in

MOST_ROWS = 16
MOST_COMPARED = 200
WIDEST = 300


def unified_diff(before: str, after: str, name: str) -> str:
    """In the form that `git apply` and `patch -p1` take."""
    # They take a name with spaces as ending at a tab.
    end = "\t" if " " in name else ""
    lines = difflib.unified_diff(lines_in(before), lines_in(after), f"a/{name}{end}", f"b/{name}{end}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def output_diff(before: str, after: str) -> str:
    """Empty where neither has more than a line."""
    old, new = (lines_in(text.encode(errors="backslashreplace").decode()) for text in (before, after))
    if max(len(old), len(new)) < 2:
        return ""
    first = len(commonprefix([old, new]))
    old, new = old[first : first + MOST_COMPARED], new[first : first + MOST_COMPARED]
    rows = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        sides = ((" ", old[a:b][:2]),) if kind == "equal" else (("-", old[a:b]), ("+", new[c:d]))
        rows += [sign + _visible(line) for sign, lines in sides for line in lines[: MOST_ROWS // 2]]
        if kind == "equal" and b - a > 2:
            rows.append(" ...")
    return "\n".join([f"@ From line {first + 1} of the output", *rows[:MOST_ROWS]])


def _visible(line: str) -> str:
    """A difference may lie in nothing but the end of a line."""
    text = line.removesuffix("\n")
    shown = text.rstrip(" ").ljust(len(text), "·")[:WIDEST]
    return shown if line.endswith("\n") else f"{shown} (and no line break)"
