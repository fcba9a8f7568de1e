"""Decides what is stood in for in a Python program, and learns what it takes the answers for."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import FILE_NAME
from refactorgpt.checker.python import shapes
from refactorgpt.checker.python.classes import Class
from refactorgpt.checker.python.usage import Usage
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.missing import Missing

FILES = "files that are not here"
ARGUMENTS = "objects of classes that are not here"
WALKS_FOLDERS = {"listdir", "scandir", "walk", "glob", "rglob", "iterdir", "shutil", "environ", "getenv"}
PATH = re.compile(r"[\w~.:/\\ -]*\w\.[a-z]{2,5}")
REMEMBER = {"lru_cache", "cache", "defaultdict", "OrderedDict", "Counter", "deque", "count", "cycle", "open"}
MOST_LIKELY = 6
SORTS = ("text", "float", "int", "bool", "numeral", "constant", "number", "key")
"""Where an answer was taken for several, the first of these wins."""


def stood_in(tree: ast.Module, missing: Missing, classes: dict[str, Class]) -> tuple[str, ...]:
    if missing.named:
        return missing.named
    words = {getattr(node, "id", None) or getattr(node, "attr", "") for node in syntax.walk(tree)}
    texts = (node.value for node in syntax.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    names_a_file = "open" in words and any(PATH.fullmatch(text) and not FILE_NAME.fullmatch(text) for text in texts)
    if names_a_file or (WALKS_FOLDERS & words and {"os", "glob", "shutil", "Path"} & words):
        return (FILES,)
    return (ARGUMENTS,) if _calls_strangers(tree, classes) else ()


def holds_methods_alone(tree: ast.Module, missing: Missing) -> bool:
    functions = [node for node in tree.body if isinstance(node, syntax.Definition)]
    has_nothing_else = len(functions) == len(tree.body)
    return bool(missing.receivers) or (has_nothing_else and all(each.name.startswith("_") for each in functions))


def remembers(tree: ast.Module, missing: Missing) -> bool:
    """Whether a call can leave something for the next in the program's own variables."""
    nodes = list(syntax.walk(tree))
    defaults = (each for node in nodes if isinstance(node, ast.arguments) for each in node.defaults)
    values = (each.value for each in tree.body if isinstance(each, ast.Assign | ast.AnnAssign))
    words = {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}
    return (
        any(isinstance(node, ast.ClassDef | ast.Global | ast.Nonlocal) for node in nodes)
        or any(isinstance(each, ast.List | ast.Dict | ast.Set) for each in (*defaults, *values))
        or not REMEMBER.isdisjoint(words - set(missing.names))
    )


def sorts_of(rehearsals: Iterable[Observation]) -> dict[str, dict[str, Any]]:
    uses: dict[str, dict[str, list[Any]]] = defaultdict(dict)
    for pattern, use, constant in (each for seen in rehearsals for each in seen.uses):
        met = uses[pattern].setdefault(use, [])
        if constant is not None and constant not in met and len(met) < MOST_LIKELY:
            met.append(constant)
    return {pattern: known for pattern, found in uses.items() if pattern and (known := _sort(found))}


def _sort(uses: dict[str, list[Any]]) -> dict[str, Any]:
    sort = next((name for name in SORTS if name in uses), "")
    if {"object", "array"} & uses.keys() or ("sized" in uses and sort not in ("text", "numeral")):
        sort = "constant" if "constant" in uses else ""
    known = {
        "sort": {"number": "int", "key": "text"}.get(sort, sort),
        "likely": uses.get(sort),
        "none": bool({"none", "tested"} & uses.keys()) and uses.keys() != {"tested"},
        "tested": uses.keys() == {"tested"},
        "array": "array" in uses,
    }
    return {name: value for name, value in known.items() if value}


def _calls_strangers(tree: ast.Module, classes: dict[str, Class]) -> bool:
    """Whether it calls a method of an argument that neither a built-in type nor a class of its own has."""
    own = {name for known in classes.values() for name in (*known.methods, *known.attributes)}
    if not any(isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) for node in syntax.walk(tree)):
        return False
    if not all(isinstance(node, syntax.Definition | ast.ClassDef | ast.Import | ast.ImportFrom) for node in tree.body):
        return False
    reached = shapes.reachable(Usage(tree, classes).parameters.values())
    methods = (name for shape in reached for name, part in shape.group("attribute").items() if part.votes["callable"])
    return any(name not in own and not any(hasattr(kind, name) for kind in (str, list, dict, set)) for name in methods)
