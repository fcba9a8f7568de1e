"""What a Python program does besides computing, judged from its text."""

import ast
import math
import re
from collections.abc import Collection

from refactorgpt.checker.program import DATA_FILE, FILE_NAME, Traits
from refactorgpt.checker.python.classes import assigned_by
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

VARYING = {"random", "time", "datetime", "date", "uuid", "secrets", "urandom"}
FILES = {"open", "Path", "read_text", "write_text", "FileHandler"}
CONTAINED = frozenset(
    "__future__ abc array bisect cmath collections copy dataclasses datetime decimal doctest enum "
    "fractions functools heapq itertools json math numbers operator random re statistics string sys "
    "textwrap time typing unicodedata".split()
)
STATELESS_DECORATORS = {
    "staticmethod",
    "classmethod",
    "property",
    "setter",
    "dataclass",
    "abstractmethod",
    "total_ordering",
}


def traits_of(tree: ast.Module) -> Traits:
    nodes = list(syntax.walk(tree))
    names, packages = _names(tree), _packages(tree)
    named_files = [text for text in constants_of(tree) if isinstance(text, str) and FILE_NAME.fullmatch(text)]
    return Traits(
        has_script=True,
        has_state=bool(FILES & names) or any(map(keeps_state, nodes)),
        reads_input=bool({"input", "stdin", "fileinput"} & names)
        or ("open" in names and "open(0" in ast.unparse(tree)),
        reads_arguments=bool({"argv", "argparse", "ArgumentParser"} & names),
        varies=bool(VARYING & (names | packages)),
        reaches_out=reaches_out(tree),
        files=tuple(dict.fromkeys([DATA_FILE, *named_files[:4]])) if FILES & names else (),
    )


def reaches_out(tree: ast.Module, stood_in: Collection[str] = ()) -> bool:
    """`stood_in` has the modules that lead nowhere, since stand-ins take their place."""
    real = _packages(tree) - {module.partition(".")[0] for module in stood_in}
    return bool((FILES | {"eval", "exec", "__import__"}) & _names(tree) or real - CONTAINED)


def _names(tree: ast.Module) -> set[str]:
    nodes = syntax.walk(tree)
    return {n.id for n in nodes if isinstance(n, ast.Name)} | {n.attr for n in nodes if isinstance(n, ast.Attribute)}


def _packages(tree: ast.Module) -> set[str]:
    nodes = syntax.walk(tree)
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    return {module.partition(".")[0] for module in modules}


def constants_of(tree: ast.Module) -> list[object]:
    prose = {node.value for node in syntax.walk(tree) if isinstance(node, ast.Expr)}
    found = [node.value for node in syntax.walk(tree) if isinstance(node, ast.Constant) and node not in prose]
    # A table's length is a bound like any other.
    found += [
        len(node.elts) for node in syntax.walk(tree) if isinstance(node, ast.Tuple | ast.List) and len(node.elts) > 5
    ]
    text = ast.unparse(tree)
    found += ([math.nan] if re.search(r"isnan|\b(\w+) != \1\b(?![.\[(])", text) else []) + (
        [math.inf] if re.search("isinf|isfinite", text) else []
    )
    return [value for value in found if value != "__main__"]


def keeps_state(node: ast.AST) -> bool:
    """Whether a call could leave something behind for the next. In doubt, it could."""
    if isinstance(node, Definition | ast.ClassDef) and syntax.decorators(node) - STATELESS_DECORATORS:
        return True
    if isinstance(node, ast.Module | ast.ClassDef):
        loose = (
            s
            for s in node.body
            if not isinstance(s, Definition | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Pass)
        )
        return not all(syntax.is_main_guard(s) or ((assigned_by(s) or _is_inert(s)) and is_fixed(s)) for s in loose)
    if isinstance(node, ast.arguments):
        return not all(map(is_fixed, filter(None, [*node.defaults, *node.kw_defaults])))
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        return ast.unparse(node.value) != "self"
    return isinstance(node, ast.Global)


def _is_inert(statement: ast.stmt) -> bool:
    return syntax.is_docstring(statement) or isinstance(statement, ast.AnnAssign)


def is_fixed(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else node
    if isinstance(value, ast.Call) and ast.unparse(value.func) in ("field", "auto", "TypeVar", "re.compile"):
        return True
    makers = (ast.Call, ast.List, ast.Dict, ast.Set, ast.comprehension)
    return value is None or not any(isinstance(part, makers) for part in syntax.walk(value))
