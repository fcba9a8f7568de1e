"""The text that a tree was read from, and edits of text by spans."""

import bisect
import re
from collections.abc import Iterable
from dataclasses import dataclass

KEEP = "\0"
"""Marks a line that indenting must leave alone, such as one inside a string. Intake refuses NUL in code."""
OUTDENTED = KEEP * 2
"""Marks a comment that stands one level further out than its block, as one that heads the next `else` does."""
Span = tuple[int, int]


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


def splice(text: str, edits: Iterable[Edit]) -> str:
    pieces, taken = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[taken : edit.start], edit.text]
        taken = edit.end
    return "".join([*pieces, text[taken:]])


def indent(text: str, margin: str) -> str:
    if not margin:
        return text
    lines = text.split("\n")
    return "\n".join([margin + line if line and line[0] != KEEP else line.removeprefix(OUTDENTED) for line in lines])


class Source:
    def __init__(self, code: str, comments: list[Span], strings: list[Span]) -> None:
        """`strings` has those that run over several lines."""
        self.code = code
        self._comments = comments
        self._breaks = [match.start() for match in re.finditer("\n", code)]
        self._in_strings = {at + 1 for start, end in strings for at in self._breaks_in(start, end)}

    def text(self, start: int, end: int, margin: str) -> str:
        """With `margin` taken off each line but the first."""
        first, *rest = self.code[start:end].split("\n")
        lines = [first]
        for line, at in zip(rest, self._breaks_in(start, end), strict=True):
            is_fixed = at + 1 in self._in_strings or not self.code.startswith(margin, at + 1)
            is_blank = not self.code[at + 1 : self.line_end(at + 1)].strip()
            lines.append(KEEP + line if is_fixed or is_blank else line[len(margin) :])
        return "\n".join(lines)

    def line(self, offset: int) -> int:
        return bisect.bisect_left(self._breaks, offset) + 1

    def line_start(self, offset: int) -> int:
        return self.code.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Just past the line break."""
        return self.code.find("\n", offset) + 1 or len(self.code)

    def margin(self, offset: int) -> str:
        line = self.code[self.line_start(offset) : self.line_end(offset)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def starts_line(self, offset: int) -> bool:
        return not self.code[self.line_start(offset) : offset].strip()

    def comment_spans(self, start: int, end: int) -> list[Span]:
        first, last = (bisect.bisect_left(self._comments, (at, 0)) for at in (start, end))
        return self._comments[first:last]

    def comments(self, start: int, end: int) -> list[str]:
        return [self.code[first:last] for first, last in self.comment_spans(start, end)]

    def find(self, wanted: str, start: int) -> int:
        """The next place outside comments."""
        at = self.code.index(wanted, start)
        for first, last in self.comment_spans(start, len(self.code)):
            if first > at:
                break
            if at < last:
                at = self.code.index(wanted, last)
        return at

    def top(self, offset: int) -> int:
        """The start of this line, or of the comment lines right above it."""
        top = self.line_start(offset)
        for start, end in reversed(self.comment_spans(0, top)):
            if self.line_end(end - 1) != top or not self.starts_line(start):
                break
            top = self.line_start(start)
        return top

    def _breaks_in(self, start: int, end: int) -> list[int]:
        return self._breaks[bisect.bisect_left(self._breaks, start) : bisect.bisect_left(self._breaks, end)]
