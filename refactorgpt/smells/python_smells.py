"""The implementation smells that apply to a Python function, with the thresholds that they have for Java."""

import ast
from collections.abc import Iterator

from refactorgpt.domain.project import Smell
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition
from refactorgpt.smells import method_smells as limits

KINDS = (
    "Complex Conditional",
    "Complex Method",
    "Empty Catch Clause",
    "Long Method",
    "Long Parameter List",
    limits.MAGIC_NUMBER,
)
DECISIONS = (ast.If, ast.For, ast.AsyncFor, ast.While, ast.match_case)


def of(node: ast.AST) -> Iterator[Smell]:
    """An inner function counts with the one that holds it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Definition):
            yield from (Smell(kind, child.name, line) for kind, line in _shown_by(child))
        else:
            yield from of(child)


def _shown_by(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[tuple[str, int]]:
    nodes = [node for statement in function.body for node in syntax.walk(statement)]
    taken = [each for each in (*function.args.posonlyargs, *function.args.args) if each.arg not in ("self", "cls")]
    whole = {
        "Complex Method": 1 + sum(isinstance(node, DECISIONS) for node in nodes) >= limits.COMPLEX_METHOD,
        "Long Method": len({node.lineno for node in nodes if hasattr(node, "lineno")}) >= limits.LONG_METHOD,
        "Long Parameter List": len(taken) >= limits.LONG_PARAMETER_LIST,
    }
    yield from ((kind, function.lineno) for kind, holds in whole.items() if holds)
    listed = {item for node in nodes if isinstance(node, ast.List | ast.Tuple | ast.Set) for item in node.elts}
    for node in nodes:
        match node:
            case ast.If(test=test) if _parts(test) >= limits.COMPLEX_CONDITIONAL:
                yield "Complex Conditional", node.lineno
            case ast.ExceptHandler(body=[ast.Pass()]):
                yield "Empty Catch Clause", node.lineno
            case ast.Constant(value=int() | float() as value) if value not in (0, 1) and node not in listed:
                yield limits.MAGIC_NUMBER, node.lineno


def _parts(test: ast.expr) -> int:
    return 1 + sum(len(node.values) - 1 for node in syntax.walk(test) if isinstance(node, ast.BoolOp))
