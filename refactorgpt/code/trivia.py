"""Reads what stands between statements, for a reader that goes through a file from top to bottom."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from refactorgpt.code.nodes import Node, Origin
from refactorgpt.code.source import KEEP, OUTDENTED, Source
from refactorgpt.code.statements import Block, Layout, Lines, Statement

S = TypeVar("S", bound=Statement)


class Unreadable(Exception):
    """The code is laid out in a way that the tree cannot hold."""


class Trivia:
    def __init__(self, source: Source, rest_of_line: re.Pattern[str]) -> None:
        """`rest_of_line` matches what may follow a statement on its line."""
        self._source = source
        self._rest_of_line = rest_of_line
        self.at = 0
        """All before this offset has been read."""

    def lines_to(self, end: int, margin: str, outer: str = "") -> Lines:
        """The comments and blank lines up to there, relative to `margin`. `outer` is that of the block's header."""
        source, found = self._source, []
        start, is_line_start = self.at, self.at == 0
        for first, last in [*source.comment_spans(self.at, end), (end, end)]:
            rows = source.code[start:first].split("\n")
            if any(row.strip(" \t\f;\\") for row in rows):
                raise Unreadable(f"line {source.line(first)}")
            found += [KEEP + row if row else "" for row in rows[0 if is_line_start else 1 : -1]]
            if last > first:
                found.append(self._comment(first, last, margin, outer))
            start, is_line_start = last, False
        self.at = end
        return tuple(found)

    def rest(self, end: int) -> str:
        """What follows this offset, if no more code stands on its line."""
        found = self._rest_of_line.match(self._source.code, end)
        self.at = found.end() if found else end
        return found[0].replace("\n", "\n" + KEEP) if found else ""

    def _comment(self, start: int, end: int, margin: str, outer: str) -> str:
        source = self._source
        own = source.margin(start)
        text = source.text(start, end, own)
        if own.startswith(margin) or not source.starts_line(start):
            return own[len(margin) :] + text
        if own and own == outer and "\n" not in text:
            return OUTDENTED + text
        # Code that an editor has commented out stays at the left edge, and a member's Javadoc as its author set it.
        # So does a comment that has spaces where its code has tabs, or the reverse.
        if own and margin.startswith(own) and not text.startswith("/**"):
            return text
        return KEEP + own + source.code[start:end].replace("\n", "\n" + KEEP)


def closed(statements: Sequence[Statement], tail: Lines, layout: Layout) -> Block:
    """A block whose last statement carries what follows it."""
    if not statements:
        return Block((), replace(layout, tail=tail))
    return Block((*statements[:-1], replace(statements[-1], below=tail) if tail else statements[-1]), layout)


def outer_span(node: Node) -> tuple[int, int]:
    assert node.origin
    return node.origin.outer or (node.origin.start, node.origin.end)


def pieces_around(operands: Sequence[Node], origin: Origin, source: Source) -> tuple[str, ...]:
    edges = [origin.start, *(edge for operand in operands for edge in outer_span(operand)), origin.end]
    return tuple(source.code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
