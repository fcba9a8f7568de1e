"""Finds the variables whose end is an event: Python closes a file once nothing refers to it any more."""

import ast
from collections import Counter

from refactorgpt.languages.python import syntax

TEMPORARY = frozenset({"TemporaryFile", "NamedTemporaryFile", "SpooledTemporaryFile", "TemporaryDirectory"})


def acting_when_dropped(tree: ast.Module) -> frozenset[str]:
    """The classes whose objects do."""
    classes = (node for node in syntax.walk(tree) if isinstance(node, ast.ClassDef))
    return TEMPORARY.union(
        node.name for node in classes if any(getattr(each, "name", "") == "__del__" for each in node.body)
    )


def closed_by_their_end(scope: ast.AST, classes: frozenset[str]) -> set[str]:
    """They hold an object of one of the classes, or a file that is written and never closed."""
    opened: Counter[str] = Counter()
    closed: Counter[str] = Counter()
    held: set[str] = set()
    for node in syntax.own_nodes(scope):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as made):
                maker = ast.unparse(made.func).rpartition(".")[2]
                held.update([name] if maker in classes else [])
                opened[name] += maker == "open" and _may_write(made)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="close")):
                closed[name] += 1
    return held.union(opened - closed)


def _may_write(opening: ast.Call) -> bool:
    modes = [*opening.args[1:2], *(each.value for each in opening.keywords if each.arg == "mode")]
    return any(getattr(mode, "value", "") not in ("r", "rb", "rt") for mode in modes)
