"""Which changed lines of a file neither the project's tests nor the checker answer for."""

import difflib
import re
from collections.abc import Collection

from refactorgpt.domain.verdict import Lines, Verdict
from refactorgpt.projects.runners.base import Outcome

CONSTANT = re.compile(r"(?:\bstatic\b[^(=]*\s|^(?=_?[A-Z]))([\w$]+) *=")
# JaCoCo puts a constructor that nobody wrote on the line of its class.
JAVA_CLASS = re.compile(r"\s*(\w+ )*class \w+[^;]*\{$")


def unreached_after(path: str, old: str, new: str, tests: Outcome, verdict: Verdict) -> list[int]:
    if verdict.same:
        return []
    changed = {*changed_lines(old, new), *verdict.unreached.after} - _answered(verdict)
    if not tests.knows_lines:
        return list(verdict.unreached.after) if verdict.inputs and verdict.unreached.after else sorted(changed)
    return [line for line in sorted(changed) if (path, line) in tests.missed]


def unreached_before(path: str, old: str, new: str, tests: Outcome, verdict: Verdict) -> list[int]:
    """Code that is taken out must have been reached too. `tests` ran on the old text."""
    if not tests.knows_lines:
        return list(verdict.unreached.before)
    excused = {*verdict.reached.before, *verdict.proven.before, *verdict.unreachable}
    return [line for line in changed_lines(new, old) if (path, line) in tests.missed and line not in excused]


def left_to_the_tests(old: str, new: str, verdict: Verdict) -> Lines:
    """The changed lines for which the checker does not answer."""
    if verdict.same:
        return Lines()
    return Lines(tuple(changed_lines(new, old)), tuple(sorted({*changed_lines(old, new)} - _answered(verdict))))


def _answered(verdict: Verdict) -> set[int]:
    return {*verdict.reached.after, *verdict.proven.after}


def without_moved(lines: Collection[int], text: str, source_before: str, source_after: str) -> list[int]:
    """The checker sees into one file only, but has run a line that moved out of that file if it ran it there."""
    old, new = source_before.split("\n"), text.split("\n")
    moved = {old[line - 1].strip() for line in changed_lines(source_after, source_before)}
    return [line for line in lines if new[line - 1].strip() not in moved and not JAVA_CLASS.match(new[line - 1])]


def changed_lines(other: str, text: str) -> list[int]:
    """The lines of `text` that `other` does not have in their place, and those that use a constant on such a line.

    Indentation and lone brackets do not count.
    """
    old, new = ([line.strip() for line in each.split("\n")] for each in (other, text))
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = {at for tag, _, _, start, end in opcodes if tag != "equal" for at in range(start, end)}
    constants = {name for at in changed for name in CONSTANT.findall(new[at])}
    changed |= {at for at, line in enumerate(new) if not constants.isdisjoint(re.findall(r"[\w$]+", line))}
    return [at + 1 for at in sorted(changed) if new[at].strip("{}")]
