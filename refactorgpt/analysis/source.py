"""Reads and edits source text by spans, so that all other text stays byte for byte."""

import bisect
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from refactorgpt.analysis.skeleton import Node

KEEP = "\0"
"""Marks a line that begins inside a string, which indenting must leave alone. Intake refuses NUL in code."""
BLANK_LINES = re.compile(r"(?:[ \t]*\n)+")


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


def overlap(edits: Iterable[Edit]) -> bool:
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
    return any(later.start < earlier.end for earlier, later in zip(ordered, ordered[1:], strict=False))  # noqa: RUF007


def indent(text: str, margin: str) -> str:
    return "\n".join(margin + line if line.strip() and line[0] != KEEP else line for line in text.split("\n"))


class Source:
    def __init__(self, code: str, comments: list[tuple[int, int]], strings: list[tuple[int, int]]) -> None:
        self.code = code
        self._comments = comments
        self._breaks = [match.start() for match in re.finditer("\n", code)]
        self._in_strings = [at + 1 for start, end in strings for at in self._breaks_in(start, end)]

    def text(self, node: Node, edits: Iterable[Edit] = ()) -> str:
        """A node's text, with any further lines indented relative to its first."""
        first, *rest = self._marked(node.start, node.end, edits).split("\n")
        return "\n".join([first, *(line.removeprefix(self.margin(node.start)) for line in rest)])

    def excerpt(self, start: int, end: int, edits: Iterable[Edit] = (), margin: str | None = None) -> str:
        """Whole lines, moved to the left edge."""
        margin = self.margin(start) if margin is None else margin
        lines = self._marked(start, end, edits).split("\n")
        return "\n".join(line.removeprefix(margin) if line.strip() else "" for line in lines).strip("\n")

    def apply(self, edits: Iterable[Edit]) -> str:
        return self._splice(0, len(self.code), edits).replace(KEEP, "")

    def substitute(self, span: tuple[int, int], text: str) -> Edit:
        """Put text that was written at the left edge in the middle of a line."""
        first, newline, rest = text.partition("\n")
        return Edit(*span, first + newline + indent(rest, self.margin(span[0])))

    def line(self, offset: int) -> int:
        return bisect.bisect_left(self._breaks, offset) + 1

    def lines(self, first: Node, last: Node | None = None) -> tuple[int, int]:
        return self.line(first.start), self.line((last or first).end - 1)

    def length(self, statements: Sequence[Node]) -> int:
        """The lines that say something: not those that hold only brackets or a comment."""
        lines = self.code[statements[0].start : statements[-1].end].split("\n")
        return sum(1 for line in lines if re.match(r"[\s{}()\[\];]*(?!#|//|/\*|\*)[^\s{}()\[\];]", line))

    def line_start(self, offset: int) -> int:
        return self.code.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Just past the line break."""
        return self.code.find("\n", offset) + 1 or len(self.code)

    def margin(self, offset: int) -> str:
        line = self.code[self.line_start(offset) : self.line_end(offset)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def width(self, edit: Edit) -> int:
        """The longest line that the edit would leave."""
        edited = self.code[self.line_start(edit.start) : edit.start] + edit.text
        return max(map(len, (edited + self.code[edit.end : self.line_end(edit.end)]).split("\n")))

    def starts_line(self, offset: int) -> bool:
        return not self.code[self.line_start(offset) : offset].strip()

    def owns_lines(self, first: Node, last: Node | None = None) -> bool:
        end = (last or first).end
        rest = self.code[end : self.line_end(end)]
        comments = self.comments(end, self.line_end(end))
        return self.starts_line(first.start) and rest.strip() == "".join(comments).strip()

    def comments(self, start: int, end: int) -> list[str]:
        first = bisect.bisect_left(self._comments, (start, 0))
        return [self.code[a:b] for a, b in self._comments[first : bisect.bisect_left(self._comments, (end, 0))]]

    def top(self, offset: int) -> int:
        """The start of this line, or of the comment lines right above it."""
        top = self.line_start(offset)
        for start, end in reversed(self._comments[: bisect.bisect_left(self._comments, (top, 0))]):
            if self.line_end(end - 1) != top or not self.starts_line(start) or self.code.startswith("#!", start):
                break
            top = self.line_start(start)
        return top

    def comment_above(self, node: Node) -> str:
        return "\n".join(self.comments(self.top(node.start), node.start)) if self.starts_line(node.start) else ""

    def comment_after(self, node: Node) -> str:
        return " ".join(self.comments(node.end, self.line_end(node.end)))

    def follows_a_gap(self, node: Node) -> bool:
        top = self.top(node.start)
        return top == 0 or not self.code[self.line_start(top - 1) : top].strip()

    def replace(self, statements: Sequence[Node], text: str, with_comments: bool = False) -> Edit:
        """Replace statements that own their lines, and their trailing comment. Empty text removes the lines."""
        first = statements[0].start
        start = self.top(first) if with_comments else self.line_start(first)
        return Edit(start, self.line_end(statements[-1].end), text and indent(text, self.margin(first)) + "\n")

    def remove(self, statements: Sequence[Node]) -> Edit:
        """Leaves their comments, and no run of empty lines."""
        edit = self.replace(statements, self.comment_after(statements[-1]))
        above = self.code[: edit.start].rstrip(" \t")
        opens = above.endswith("\n\n") or (not statements[0].preceding and self.top(edit.start) == edit.start)
        gap = BLANK_LINES.match(self.code, edit.end)
        return Edit(edit.start, gap.end(), "") if gap and opens and not edit.text and statements[-1].following else edit

    def insert_before(self, statement: Node, text: str) -> Edit:
        """Below the statement's comment, which now speaks of both."""
        at = self.line_start(statement.start)
        return Edit(at, at, indent(text, self.margin(statement.start)) + "\n")

    def _breaks_in(self, start: int, end: int) -> list[int]:
        return self._breaks[bisect.bisect_left(self._breaks, start) : bisect.bisect_left(self._breaks, end)]

    def _marked(self, start: int, end: int, edits: Iterable[Edit]) -> str:
        edits = list(edits)
        inside = (at for at in self._in_strings if start < at < end)
        marks = [Edit(at, at, KEEP) for at in inside if not any(edit.start < at < edit.end for edit in edits)]
        return self._splice(start, end, [*marks, *edits])

    def _splice(self, start: int, end: int, edits: Iterable[Edit]) -> str:
        pieces = []
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            pieces += [self.code[start : edit.start], edit.text]
            start = edit.end
        return "".join([*pieces, self.code[start:end]])
