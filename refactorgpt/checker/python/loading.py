"""How a script that takes long to load can have its functions called without being run again each time."""

import ast
from collections.abc import Collection

from refactorgpt.checker.python import traits
from refactorgpt.checker.python.classes import assigned_by
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.scopes import free_names
from refactorgpt.languages.python.syntax import Definition

CACHES = {"lru_cache", "cache"}
SETTINGS = {"seed", "setcontext"}
"""Calls that leave state in a library."""


def variables_of(tree: ast.Module) -> list[str] | None:
    """Names that hold all the state of the loaded module. None if some may lie elsewhere."""
    nodes = syntax.walk(tree)
    if traits.reaches_out(tree) or any(map(_hides_state, nodes)):
        return None
    return sorted({node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)})


def needed_by_functions(tree: ast.Module, stood_in: Collection[str]) -> list[int] | None:
    """The places of its imports, definitions and constants. None if its functions may see what the rest does."""
    nodes = [node for node in syntax.walk(tree) if not _is_cached(node)]
    if traits.reaches_out(tree, stood_in) or any(isinstance(node, ast.Global) or _hides_state(node) for node in nodes):
        return None
    definitions = {each for each in tree.body if isinstance(each, Definition | ast.ClassDef)}
    needed = {each for each in tree.body if each in definitions or _is_an_import_or_a_constant(each)}
    script = ast.Module([each for each in tree.body if each not in needed], [])
    wanted = set[str]().union(*map(free_names, definitions))
    if any(name in wanted or name.isupper() for name in syntax.bound_names(script)):
        return None
    sets_the_depth = any(isinstance(node, ast.Attribute) and node.attr == "setrecursionlimit" for node in nodes)
    return None if sets_the_depth else [at for at, each in enumerate(tree.body) if each in needed]


def _is_an_import_or_a_constant(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign) and assigned_by(statement):
        return traits.is_fixed(statement) and not _names_something(statement.value)
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _is_cached(node: ast.AST) -> bool:
    return isinstance(node, Definition) and syntax.decorators(node) <= CACHES


def _hides_state(node: ast.AST) -> bool:
    """In a class, a function or a library. A default or a class may also share a variable's value."""
    held: list[ast.expr | None] = []
    match node:
        case ast.Module() | ast.Global():
            return False
        case ast.ImportFrom(module="sys"):
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in SETTINGS:
            return True
        case ast.arguments():
            held = [*node.defaults, *node.kw_defaults]
        case ast.ClassDef():
            held = [each.value for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)]
    return traits.keeps_state(node) or any(map(_names_something, held))


def _names_something(value: ast.expr | None) -> bool:
    return value is not None and any(isinstance(part, ast.Name) for part in ast.walk(value))
