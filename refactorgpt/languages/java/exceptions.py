"""The checked exceptions that can leave a piece of Java."""

from collections.abc import Iterable
from itertools import pairwise

from refactorgpt.code.effects import path_to
from refactorgpt.code.expressions import Call, Lambda, New
from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.statements import Class, Throw, Try

Lineage = tuple[str, ...]
UNKNOWN: Lineage = ("",)
"""What code that is not here may throw."""
UNCHECKED = frozenset({"java.lang.RuntimeException", "java.lang.Error"})
ON_CLOSING: Lineage = ("java.io.IOException", "java.lang.Exception", "java.lang.Throwable")


def thrown_by(nodes: Iterable[Node]) -> list[Lineage]:
    """Without those whose supertype is among them."""
    found = dict.fromkeys(lineage for each in nodes for lineage in _thrown(each))
    names = {lineage[0] for lineage in found}
    return [lineage for lineage in found if names.isdisjoint(lineage[1:])]


def may_be_checked(lineage: Lineage) -> bool:
    """That of a class which is not here is empty."""
    return UNCHECKED.isdisjoint(lineage)


def caught_around(place: Node, root: Node) -> list[tuple[str, Lineage]]:
    """The checked exceptions that the handlers around a place may be there for, each as it is written."""
    path = path_to(place, root)
    attempts = (
        outer for outer, inner in pairwise(path) if isinstance(outer, Try) and inner in (*outer.resources, outer.body)
    )
    caught = (pair for each in attempts for h in each.handlers for pair in zip(h.caught, h.lineages, strict=True))
    return [(written, lineage) for written, lineage in caught if may_be_checked(lineage)]


@per_node
def _thrown(node: Node) -> tuple[Lineage, ...]:
    if isinstance(node, Lambda | Class):
        return ()
    if isinstance(node, Try):
        caught = {lineage[0] for handler in node.handlers for lineage in handler.lineages if lineage}
        inside = [lineage for part in (*node.resources, node.body) for lineage in _thrown(part)]
        is_all_caught = not caught.isdisjoint(ON_CLOSING[1:])
        inside += [UNKNOWN for each in node.resources if "." not in getattr(each.children[-1], "type", ".")]
        passing = [each for each in inside if caught.isdisjoint(each) and not is_all_caught]
        return (*passing, *(lineage for part in node.children[len(node.resources) + 1 :] for lineage in _thrown(part)))
    own: tuple[Lineage, ...] = node.throws if isinstance(node, Throw) else ()
    if isinstance(node, Call | New):
        is_missing = node.callee is None and node.origin is not None
        own = (UNKNOWN,) if is_missing else node.callee.throws if node.callee else ()
    return (*own, *(lineage for child in node.children for lineage in _thrown(child)))
