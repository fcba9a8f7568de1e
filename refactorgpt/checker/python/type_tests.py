"""The classes that a program asks about."""

import ast

from refactorgpt.languages.python import syntax

ASKING = ("isinstance", "issubclass")


def tested_types(tree: ast.Module) -> set[str]:
    """Not its own classes, of which inputs are made, nor its variables."""
    nodes = list(syntax.walk(tree))
    own = {each.name for each in nodes if isinstance(each, ast.ClassDef)}
    own |= {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    own |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    calls = (each for each in nodes if isinstance(each, ast.Call) and getattr(each.func, "id", "") in ASKING)
    return {name for call in calls for given in call.args[1:] for name in _names(given)} - own


def _names(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return [name]
        case ast.Tuple(elts=parts):
            return [name for part in parts for name in _names(part)]
        case ast.BinOp(left=left, right=right):
            return [*_names(left), *_names(right)]
    return []
