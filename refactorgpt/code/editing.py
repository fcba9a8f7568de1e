"""Makes a new tree out of an old one and some changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from refactorgpt.code.comments import carry, gap, is_blank, said, trimmed
from refactorgpt.code.expressions import Expression, Local, Text, text
from refactorgpt.code.nodes import Node, node
from refactorgpt.code.statements import Block, Lines, Statement
from refactorgpt.code.variables import uses

N = TypeVar("N", bound=Node)
Changes = Mapping[Any, Node | tuple[Statement, ...]]
"""What takes the place of each of some nodes. Any number of statements can take the place of one."""


@node
class Removed(Statement):
    """Hands the comments above a statement that is gone to the one that follows it."""


def rewrite(old: Sequence[Statement], *new: Statement) -> dict[Node, Node | tuple[Statement, ...]]:
    """Replace neighbouring statements, and keep their comments."""
    if not new:
        return remove(*old)
    return {old[0]: carry(old, new), **dict.fromkeys(old[1:], ())}


def remove(*statements: Statement) -> dict[Node, Node | tuple[Statement, ...]]:
    return {each: (Removed(above=each.above, below=each.below),) for each in statements}


def refill(body: Block, statements: Iterable[Statement]) -> Block:
    """The block, as it was laid out, with other statements."""
    return replace(body, statements=trimmed(tuple(statements)))


def substitute(root: N, changes: Changes) -> N:
    """Also inside what is put in: one change may keep a part that another replaces."""
    result = _substitute(root, changes) if changes else root
    assert not isinstance(result, tuple)
    return result  # type: ignore[return-value]


def substitute_in(statements: Sequence[Statement], changes: Changes) -> tuple[Statement, ...]:
    return substitute(Block(tuple(statements)), changes).statements


def put_for(name: str, value: Expression, root: N) -> N:
    """With `value` wherever a variable stands."""
    return substitute(root, dict.fromkeys(uses(name, root), value))


def renaming(mentions: Iterable[Local], name: str) -> dict[Node, Node | tuple[Statement, ...]]:
    return {mention: replace(mention, name=name) for mention in mentions}


def rebuilt(old: N, change: Callable[[Any], Node]) -> N:
    """With each of its parts passed through `change`. The same node if none differs."""
    fields: dict[str, Any] = {}
    for name in old.parts:
        part = getattr(old, name)
        if isinstance(part, tuple):
            if (new := tuple(map(change, part))) != part:
                fields[name] = new
        elif part is not None and (single := change(part)) is not part:
            fields[name] = single
    if isinstance(old, Text) and any(
        isinstance(piece, Text) and not piece.origin for piece in fields.get("pieces", ())
    ):
        return text(*fields["pieces"])  # type: ignore[return-value]
    return replace(old, **fields) if fields else old


def unshared(root: N) -> N:
    """With a copy wherever one node stands a second time, so that each place can be told from the others."""
    if len(set(root.nodes)) == len(root.nodes):
        return root
    seen: set[Node] = set()

    def copy(part: Node) -> Node:
        if part not in seen and seen.isdisjoint(part.nodes) and len(set(part.nodes)) == len(part.nodes):
            seen.update(part.nodes)
            return part
        inner = rebuilt(part, copy)
        inner = replace(inner) if inner in seen else inner
        seen.add(inner)
        return inner

    return rebuilt(root, copy)


def _substitute(old: Node, changes: Changes) -> Node | tuple[Statement, ...]:
    if old in changes:
        # A neighbour that gives up its own place may have a new one in what is put in.
        new = changes[old]
        others = {key: value for key, value in changes.items() if key is not old and (value != () or key in old.nodes)}
        if isinstance(new, tuple):
            return tuple(each for statement in new for each in _as_statements(_substitute(statement, others)))
        return _substitute(new, others) if isinstance(new, Statement | Block) or new.children else new
    if changes.keys().isdisjoint(old.nodes):
        return old
    if isinstance(old, Block):
        return _closed_up(old, [each for part in old.statements for each in _as_statements(_substitute(part, changes))])

    def change(part: Node) -> Node:
        new = _substitute(part, changes)
        return new[0] if isinstance(new, tuple) else new

    return rebuilt(old, change)


def _as_statements(found: Node | tuple[Statement, ...]) -> tuple[Statement, ...]:
    if isinstance(found, tuple):
        return found
    assert isinstance(found, Statement)
    return (found,)


def _closed_up(body: Block, statements: list[Statement]) -> Block:
    kept: list[Statement] = []
    left: Lines | None = None
    for statement in statements:
        if isinstance(statement, Removed):
            left = _joined(left or (), (*statement.above, *statement.below))
            continue
        if left is not None:
            above = _joined(left, statement.above)
            statement = replace(statement, above=above if kept or gap(left) else above[len(gap(above)) :])
        kept.append(statement)
        left = None
    if left and said(left):
        left = left[: len(left) - len(gap(left[::-1]))]
        if not kept:
            return replace(body, statements=(), layout=replace(body.layout, tail=left))
        kept[-1] = replace(kept[-1], below=(*kept[-1].below, *left))
    return replace(body, statements=tuple(kept))


def _joined(earlier: Lines, later: Lines) -> Lines:
    """With the wider of the gaps where they meet."""
    blank = len(gap(earlier[::-1]))
    if blank and later and is_blank(later[0]):
        return (
            *earlier[: len(earlier) - blank],
            *max(gap(later), gap(earlier[::-1]), key=len),
            *later[len(gap(later)) :],
        )
    return (*earlier, *later)
