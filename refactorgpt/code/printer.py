"""Writes a tree as text. What was not changed keeps its text, and what is new follows the author's habits.

All text is written at the left edge, and the statement around it moves it to its place.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.code.expressions import (
    Binary,
    Call,
    Choice,
    Compare,
    Expression,
    Form,
    Index,
    Keyword,
    Lambda,
    Logical,
    Member,
    Name,
    Not,
    Store,
)
from refactorgpt.code.layout import realigned
from refactorgpt.code.nodes import Node
from refactorgpt.code.source import KEEP, Source, indent
from refactorgpt.code.statements import Arm, Block, Case, Handler, Module, Statement, blocks_of

ENCLOSED, STORE, LAMBDA, CHOICE, OR, AND, NOT, COMPARISON, UNARY, ATOM = -1, 0, 1, 2, 3, 4, 5, 6, 15, 20
ARITHMETIC = {"|": 7, "^": 8, "&": 9, "<<": 12, ">>": 12, ">>>": 12, "+": 13, "-": 13, "**": 16}
ARITHMETIC |= dict.fromkeys(("*", "/", "//", "%", "@"), 14)
CLAUSES = (Block, Arm, Handler, Case)
MOST_ROWS, SHORT_ITEM, PACKED_WIDTH = 8, 15, 80
TAB_WIDTH = 4
UNLIMITED = 10**6


class Unwritable(Exception):
    """The language has no way to write this tree."""


@dataclass(frozen=True)
class Style:
    unit: str
    """One level of indentation."""
    width: int
    """The longest line worth writing."""


class Printer(ABC):
    def __init__(self, source: Source, style: Style) -> None:
        self.source = source
        self.style = style
        self._written: dict[tuple[Node, int, str], str] = {}
        self._room = style.width
        """How wide the statement that is being written may be."""

    def module(self, module: Module) -> str:
        if module.origin and module.origin.node is module:
            return self.source.code
        text = self.lines(module.body, 0).replace(KEEP, "")
        return text + "\n" if self.source.code.rstrip(" \t").endswith("\n") else text

    def lines(self, body: Block, depth: int) -> str:
        """The statements of a block, with their comments."""
        rows: list[str] = []
        earlier = None
        for statement in body.statements:
            written = self.statement(statement, depth)
            if earlier and (gap := self._gap_on_one_line(earlier, statement)) is not None:
                rows[-1] += gap + written + statement.after
            else:
                rows += [*statement.above, written + statement.after]
            rows += statement.below
            earlier = statement
        return "\n".join([*rows, *body.layout.tail])

    def statement(self, statement: Statement, depth: int = 0) -> str:
        key = (statement, depth, self.style.unit)
        if key not in self._written:
            outer, self._room = self._room, self.room_at(depth)
            try:
                written = self._statement(statement, depth)
            finally:
                self._room = outer
            has_moved = "\n" in written and not blocks_of(statement) and not self.is_unchanged(statement)
            self._written[key] = realigned(written, self.source.code) if has_moved and KEEP not in written else written
        return self._written[key]

    def one_line(self, statement: Statement, depth: int) -> str:
        """A simple statement, or the first header of another, however long."""
        outer, self._room = self._room, UNLIMITED
        try:
            return self._header(statement) if blocks_of(statement) else self._statement(statement, depth)
        finally:
            self._room = outer

    def room_at(self, depth: int) -> int:
        return self.style.width - depth * len(self.style.unit.expandtabs(TAB_WIDTH))

    def expression(self, expression: Node, needed: int = LAMBDA) -> str:
        """With parentheses if it binds less tightly than its place needs."""
        written = self.patched(expression)
        if written is None:
            written = self._expression(expression)
        return written if self.precedence(expression) >= needed else f"({written})"

    def nest(self, text: str) -> str:
        return indent(text, self.style.unit)

    def is_unchanged(self, node: Node) -> bool:
        read = node.origin.node if node.origin else None
        return read is node or (read is not None and read.label == node.label and read.children == node.children)

    def verbatim(self, node: Node) -> str:
        origin = node.origin
        assert origin
        return self.source.text(origin.start, origin.stop or origin.end, self.source.margin(origin.start))

    def patched(self, node: Node) -> str | None:
        """Its text as it was read, with any parts that have been replaced. Of a statement with blocks, the header's."""
        origin = node.origin
        if not origin or not origin.node:
            return None
        pairs = self._replaced_parts(origin.node, node)
        if pairs is None:
            return None
        source, margin = self.source, self.source.margin(origin.start)
        text, taken = "", origin.start
        for old, new in sorted(pairs, key=lambda pair: pair[0].origin.start if pair[0].origin else 0):
            place = old.origin
            if not place or place.start < taken or place.end > origin.end:
                return None
            if place.outer and new.origin is place and type(new) is type(old):
                start, end, written = place.start, place.end, self.part(new, ENCLOSED)
            else:
                start, end = place.outer or (place.start, place.end)
                written = self.part(new, self.needed(node, new))
            first, newline, rest = written.partition("\n")
            written = first + newline + indent(rest, source.margin(start).removeprefix(margin))
            text = _joined(_joined(text, source.text(taken, start, margin)), written)
            taken = end
        return _joined(text, source.text(taken, origin.end, margin))

    def part(self, node: Node, needed: int) -> str:
        """Of a header or of an expression."""
        return self.expression(node, needed)

    def precedence(self, node: Node) -> int:
        match node:
            case Binary(operator=operator):
                return ARITHMETIC[operator]
            case Logical(operator=operator):
                return AND if operator == "and" else OR
            case Form(precedence=precedence):
                return precedence
            case Choice():
                return CHOICE
            case Lambda():
                return LAMBDA
        return ATOM

    def needed(self, around: Node, part: Node) -> int:
        """How tightly a part must bind to stand there without parentheses."""
        match around:
            case Member() | Call() | Index():
                return ATOM if part is around.children[0] else LAMBDA
            case Binary(operator=operator):
                keeps_order = part is (around.right if operator == "**" else around.left)
                return ARITHMETIC[operator] if keeps_order else ARITHMETIC[operator] + 1
            case Logical():
                # `and` inside `or` needs no parentheses, but readers do.
                return AND + 1
            case Compare():
                # Few readers know how tightly the operators on bits bind.
                is_on_bits = isinstance(part, Binary) and part.operator in ("&", "|", "^")
                return ATOM if is_on_bits else self.precedence(around) + 1
            case Not():
                return self.precedence(around)
            case Choice():
                return CHOICE + 1
            case Form(kind=kind):
                return ATOM if kind in ("unary", "cast") and self.precedence(part) <= UNARY else self._in_form(around)
            case Store() | Keyword():
                return LAMBDA
        return CHOICE if isinstance(around, Expression) else STORE

    def enclosed(self, inside: str) -> str:
        """In the parentheses of a call or a header."""
        return f"({inside})"

    def listed(self, opening: str, items: Sequence[str], closing: str, taken: int) -> str:
        """On one line if they fit beside what is `taken` of it, and else on lines of their own."""
        line = opening + ", ".join(items) + closing
        if "\n" not in line and len(line) + taken <= self._room:
            return line
        return "\n".join([opening, self.nest(in_rows(items)), closing])

    def _in_form(self, form: Form) -> int:
        return min(form.precedence + 1, UNARY) if form.precedence < ATOM - 1 else CHOICE

    def _replaced_parts(self, old: Node, new: Node) -> list[tuple[Node, Node]] | None:
        if old is new:
            return []
        if old.attributes != new.attributes:
            return None
        is_clause = isinstance(old, (Statement, *CLAUSES))
        before, after = (
            [c for c in side.children if not (is_clause and isinstance(c, CLAUSES))] for side in (old, new)
        )
        if len(before) != len(after) or (not is_clause and old.label != new.label):
            return None
        return [(earlier, later) for earlier, later in zip(before, after, strict=True) if earlier is not later]

    def _shared_expression(self, node: Node) -> str | None:
        """Those that both languages write alike."""
        if isinstance(node, Name):
            return node.name
        if not isinstance(node, Member | Index | Call | Binary | Compare | Form):
            return None
        parts = [self.part(part, self.needed(node, part)) for part in node.children]
        match node:
            case Member(name=name):
                return f"{parts[0]}.{name}"
            case Index():
                return f"{parts[0]}[{parts[1]}]"
            case Call():
                return parts[0] + self.enclosed(", ".join(parts[1:]))
            case Form(pieces=pieces):
                if not pieces:
                    raise Unwritable("a part of it cannot be replaced")
                return "".join(piece + part for piece, part in zip(pieces, [*parts, ""], strict=True))
        return f"{parts[0]} {node.operator} {parts[1]}"

    def _gap_on_one_line(self, earlier: Statement, later: Statement) -> str | None:
        """What parted two statements that stood on one line, if they are still neighbours."""
        if not earlier.origin or not later.origin or later.above or earlier.after or earlier.below:
            return None
        if blocks_of(earlier) or blocks_of(later) or not 0 < later.origin.start - earlier.origin.end < 8:
            return None
        gap = self.source.code[earlier.origin.end : later.origin.start]
        return self._separator(gap) if re.fullmatch(r"[ \t]*;[ \t]*", gap) else None

    def _separator(self, gap: str) -> str:
        return gap

    @abstractmethod
    def _statement(self, statement: Statement, depth: int) -> str: ...

    @abstractmethod
    def _header(self, clause: Node) -> str:
        """Of an `if`, that of its first arm."""

    @abstractmethod
    def _expression(self, node: Node) -> str:
        """Anew, without its parentheses."""


def in_rows(items: Sequence[str]) -> str:
    """One on each line, or several if they are many and short."""
    width = max(map(len, items), default=0) + len(", ")
    each = PACKED_WIDTH // width if len(items) > MOST_ROWS and width <= SHORT_ITEM else 1
    return "\n".join(", ".join(items[at : at + each]) + "," for at in range(0, len(items), each))


def _joined(left: str, right: str) -> str:
    """`if(a)` must not become `ifb`."""
    runs_together = left and right and (left[-1].isalnum() or left[-1] == "_") and re.match(r"\w|['\"]", right)
    return f"{left} {right}" if runs_together else left + right


def widest(text: str) -> int:
    return max(len(line.expandtabs(TAB_WIDTH)) for line in text.replace(KEEP, "").split("\n"))
