"""The regular expressions of a Python module that are known without running it."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice, product

from refactorgpt.languages.python import syntax

TAKE_ONE = {"compile", "findall", "finditer", "fullmatch", "match", "search", "split", "sub", "subn"}
MOST_JOINED = 256
Values = Mapping[str, Sequence[ast.expr]]


def patterns_of(tree: ast.Module) -> set[str]:
    values: dict[str, list[ast.expr]] = defaultdict(list)
    given: list[ast.expr] = []
    for node in syntax.walk(tree):
        match node:
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
                values[_name(target)].append(value)
            case ast.Call(func=ast.Attribute(value=ast.Name(id="re" | "regex"), attr=name), args=[first, *_]):
                given += [first] if name in TAKE_ONE else []
    return {text for each in given for text in _texts(each, values, frozenset({""}))}


def _texts(node: ast.expr, values: Values, seen: frozenset[str]) -> list[str]:
    """Those that it may stand for. A name may be set in several functions."""
    match node:
        case ast.Constant(value=str() as text):
            return [text]
        case ast.Constant(value=bytes() as data):
            return [data.decode("latin-1")]
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            pairs = product(_texts(left, values, seen), _texts(right, values, seen))
            return ["".join(pair) for pair in islice(pairs, MOST_JOINED)]
    name = _name(node)
    return [] if name in seen else [t for value in values.get(name, ()) for t in _texts(value, values, seen | {name})]


def _name(node: ast.expr) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "")
