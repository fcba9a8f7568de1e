"""Whether modules keep state. The checker would not see a change to it, so it must record the calls instead."""

import ast
import re
from collections.abc import Collection, Iterator

from refactorgpt.languages.python import syntax

SHOWS_ITS_FIELDS = re.compile(r"dataclass|(Enum|Flag|NamedTuple|TypedDict|Protocol|Error|Exception|Warning)$")
CHANGERS = frozenset(
    "append appendleft extend insert add update setdefault pop popleft popitem remove discard clear sort put".split()
)


def keep_state(modules: Collection[ast.Module]) -> bool:
    nodes = [node for module in modules for node in syntax.walk(module)]
    if any(isinstance(node, ast.Global) or _is_opaque(node) for node in nodes):
        return True
    functions = [node for node in nodes if isinstance(node, syntax.Definition)]
    if any(set(changed_names(function)) - _locals(function) for function in functions):
        return True
    changing = {node.name for node in nodes if isinstance(node, ast.ClassDef) and _changes_itself(node)}
    values = (each.value for module in modules for each in module.body if isinstance(each, ast.Assign | ast.AnnAssign))
    return any(isinstance(value, ast.Call) and ast.unparse(value.func).split(".")[-1] in changing for value in values)


def changed_names(scope: ast.AST) -> Iterator[str]:
    """Those through which the code changes an object."""
    for node in syntax.walk(scope):
        is_stored = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if is_stored or (isinstance(node, ast.Attribute) and node.attr in CHANGERS):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id


def _is_opaque(node: ast.AST) -> bool:
    """The checker knows an object of another module only by its `repr`."""
    if not isinstance(node, ast.ClassDef):
        return False
    return not any(SHOWS_ITS_FIELDS.search(ast.unparse(each)) for each in (*node.bases, *node.decorator_list))


def _locals(function: ast.AST) -> set[str]:
    nodes = list(syntax.walk(function))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return (stored | {node.arg for node in nodes if isinstance(node, ast.arg)} | {"self"}) - {"cls"}


def _changes_itself(kind: ast.ClassDef) -> bool:
    methods = (each for each in kind.body if isinstance(each, syntax.Definition) and each.name != "__init__")
    return any("self" in changed_names(method) for method in methods)
