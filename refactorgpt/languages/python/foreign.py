"""Which of a Python file's values come from code that is not here."""

import ast
import builtins
import sys

from refactorgpt.languages.python import syntax

RECEIVERS = ("self", "cls")


def foreign_values(tree: ast.Module) -> set[ast.AST]:
    """Variables are told apart by name alone, which errs on the safe side."""
    everything = list(syntax.walk(tree))
    names = _missing_names(everything)
    derived = [base for node in everything if isinstance(node, ast.ClassDef) for base in node.bases]
    if any(_root(base) in names for base in derived):
        names.update(RECEIVERS)
    settings = [pair for node in everything for pair in _settings(node)]
    while new := {name for name, value in settings if _root(value) in names} - names:
        names |= new
    return {node for node in everything if _root(node) in names}


def _missing_names(nodes: list[ast.AST]) -> set[str]:
    bound = {name for node in nodes for name in syntax.names_bound_by(node)}
    bound.update(node.arg for node in nodes if isinstance(node, ast.arg))
    bound.update(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    known = bound.union(vars(builtins), sys.stdlib_module_names)
    found = {node.id for node in nodes if isinstance(node, ast.Name)} - known
    for node in (each for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)):
        for alias in node.names:
            module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
            if module.partition(".")[0] not in sys.stdlib_module_names:
                found.update(syntax.names_bound_by(alias))
    return found


def _settings(node: ast.AST) -> list[tuple[str, ast.expr]]:
    match node:
        case (
            ast.Assign(targets=[target, *_], value=value)
            | ast.AnnAssign(target=target, value=ast.expr() as value)
            | ast.For(target=target, iter=value)
            | ast.comprehension(target=target, iter=value)
            | ast.withitem(optional_vars=ast.expr() as target, context_expr=value)
        ):
            names = (each for each in syntax.walk(target) if isinstance(each, ast.Name))
            return [(each.id, value) for each in names if isinstance(each.ctx, ast.Store)]
    return []


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Await | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
