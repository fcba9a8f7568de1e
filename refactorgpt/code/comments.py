"""The comments that statements carry, and how they stay with their code when it is rewritten."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.source import KEEP
from refactorgpt.code.statements import Block, Lines, Statement, Switch, blocks_of

S = TypeVar("S", bound=Statement)
END_MARK = re.compile(
    r"(?i)\W*(end|close|closing)?\W*(of\W*)?(the\W*)?(if|else|for|while|do|switch|try|catch|loop)?\W*"
)
"""Says only which block a brace closes."""


def is_blank(line: str) -> bool:
    return not line.strip(KEEP + " \t\f;")


def bare(line: str) -> str:
    return line.strip(KEEP + " \t").lstrip("; \t")


def said(lines: Iterable[str]) -> Lines:
    """Without the blank lines."""
    return tuple(line for line in lines if not is_blank(line))


def gap(lines: Lines) -> Lines:
    """The blank lines that they start with."""
    return lines[: next((at for at, line in enumerate(lines) if not is_blank(line)), len(lines))]


def attached(statement: Statement) -> Lines:
    """The comments right above it."""
    lines = statement.above
    return lines[max((at + 1 for at, line in enumerate(lines) if is_blank(line)), default=0) :]


def prose(lines: Iterable[str]) -> str:
    """Without the marks that make them comments."""
    rows = (row for line in lines for row in line.replace(KEEP, "").split("\n"))
    return "\n".join(filter(None, (row.strip(" \t;#/*-=_~") for row in rows)))


def is_end_mark(line: str) -> bool:
    return bool(END_MARK.fullmatch(line) or re.match(r"(?i)\W*end\b", line))


@per_node
def comments_in(node: Node) -> Lines:
    """All that it and its parts carry, in the order in which they stand."""
    inner = [line for child in node.children for line in comments_in(child)]
    if isinstance(node, Block | Switch):
        layout = node.layout
        inner = [*layout.preface, layout.note, *inner, *layout.tail, layout.closing]
    if isinstance(node, Statement):
        inner = [*node.above, *inner, node.after, *node.below]
    return tuple(bare(line) for line in inner if not is_blank(line)) if inner else ()


def comments_inside(statement: Statement) -> Lines:
    """Those of its blocks."""
    return tuple(line for body in blocks_of(statement) for line in comments_in(body) if not is_end_mark(line))


def stripped(statement: S) -> S:
    has_any = statement.above or statement.after or statement.below
    return replace(statement, above=(), after="", below=()) if has_any else statement


def trimmed(statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """Without blank lines at either end."""
    found = list(statements)
    if found and gap(found[0].above):
        found[0] = replace(found[0], above=found[0].above[len(gap(found[0].above)) :])
    if found and (blank := len(gap(found[-1].below[::-1]))):
        found[-1] = replace(found[-1], below=found[-1].below[:-blank])
    return tuple(found)


def opened(body: Block | None) -> tuple[Statement, ...]:
    """The statements of a block that is done away with. They take over the comments of its header."""
    if not body or not body.statements:
        return ()
    first, *rest = trimmed(body.statements)
    heading = [bare(line) for line in said([*body.layout.preface, body.layout.note])]
    return (replace(first, above=(*heading, *first.above)) if heading else first, *rest)


def spaced(statement: S, lines: int = 1) -> S:
    """With this many blank lines above it."""
    return replace(statement, above=(*[""] * lines, *statement.above[len(gap(statement.above)) :]))


def carry(old: Sequence[Statement], new: Sequence[Statement]) -> tuple[Statement, ...]:
    """The new statements in the place of the old: with the gap above them, and with each comment that they lack."""
    first, *rest = trimmed(new)
    have = Counter(line for statement in new for line in comments_in(statement))
    lacks_heading = any(bare(line) not in have for line in said(old[0].above))
    heading = old[0].above if lacks_heading else gap(old[0].above)
    ending = old[-1].below if not any(bare(line) in have for line in said(old[-1].below)) else ()
    have.update(map(bare, (*heading, *ending)))
    everything = dict.fromkeys(line for statement in old for line in comments_in(statement))
    lost = [line for line in everything if line not in have and not is_end_mark(line)]
    rests = {bare(each.after): each.after for top in old for each in top.nodes if isinstance(each, Statement)}
    if len(lost) == 1 and lost[0] in rests and not rest and not blocks_of(first) and is_blank(first.after):
        first = replace(first, after=rests[lost.pop()].lstrip(";"))
    found = [replace(first, above=(*heading, *lost, *first.above)) if heading or lost else first, *rest]
    if ending:
        found[-1] = replace(found[-1], below=(*found[-1].below, *ending))
    return tuple(found)
