"""Brings two versions of a Python module to their normal forms."""

import ast
import re
from collections.abc import Hashable

from refactorgpt.checker.structure.graph import Graph, NormalForm
from refactorgpt.checker.structure.python.closures import Spelling
from refactorgpt.checker.structure.python.names import Names
from refactorgpt.checker.structure.python.outline import Outline
from refactorgpt.checker.structure.python.rules import PythonRules
from refactorgpt.checker.structure.python.scopes import Scope
from refactorgpt.checker.structure.python.statements import Statements
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

SEE_VARIABLES = {"locals", "globals", "vars", "dir", "eval", "exec"}
SEE_CODE = {"inspect", "weakref", "builtins", "gc", "_getframe", "__del__", "__doc__", "__code__"}
SEE_CODE |= {"__defaults__", "__annotations__", "__closure__", "modules"}


def forms_of(before: str, after: str) -> tuple[NormalForm, NormalForm] | None:
    """Raises Unsupported."""
    trees = syntax.parse(before), syntax.parse(after)
    if "funcName" in before + after or any(map(_looks_at_itself, trees)) or not all(map(_imports_plainly, trees)):
        return None
    if "stacklevel" in before + after and _frames(trees[0]) != _frames(trees[1]):
        return None
    rules = PythonRules(trees, before + after)
    return _form(Outline(before, after), rules), _form(Outline(after, before), rules)


def _form(outline: Outline, rules: PythonRules) -> NormalForm:
    """Which helpers and variables are used outside the script shows only as the graphs are written."""
    graphs: dict[Definition, Graph] = {}
    called = {getattr(node, "id", None) or getattr(node, "attr", "") for node in syntax.walk(outline.tree)}
    bases = (base for node in syntax.walk(outline.tree) if isinstance(node, ast.ClassDef) for base in node.bases)
    extends_a_scalar = any(re.search("^(str|int|float)$|Enum|Flag", ast.unparse(base)) for base in bases)
    while True:
        wanted = (
            each for each in outline.functions if each.name in outline.named or not outline.is_a_mere_helper(each)
        )
        if new := next((each for each in wanted if each not in graphs), None):
            writer = Statements(outline, rules, _header(outline, rules, new), is_script=False)
            is_private = syntax.is_private(new.name)
            graphs[new] = writer.function(new, not is_private and new.name not in called and not extends_a_scalar)
            gives = any(
                isinstance(n, ast.Yield | ast.YieldFrom | ast.Return) and n.value for n in syntax.own_nodes(new)
            )
            graphs[new].private = _key(outline, new)[1] if is_private and gives else None
            continue
        known = len(outline.cells), len(outline.named)
        script = Statements(outline, rules, None, is_script=True).script()
        if known == (len(outline.cells), len(outline.named)):
            return NormalForm({"the script": script} | {_key(outline, each): graph for each, graph in graphs.items()})


def _key(outline: Outline, function: Definition) -> tuple[str, ...]:
    outline.on_private = lambda name: None
    return outline.functions[function], outline.spelling(function.name), *sorted(syntax.decorators(function))


def _header(outline: Outline, rules: PythonRules, function: Definition) -> Hashable:
    """A private function's parameters have private names, unless a call names one."""
    names = Names(Graph(None, rules), outline, is_script=False)
    is_named = None in outline.keywords or any(
        parameter.arg in outline.keywords for parameter in syntax.parameters(function)
    )
    is_private = syntax.is_private(function.name)
    spelling = Spelling(
        outline, Scope(), lambda name: names.spelled(name, Scope(), [], False), is_private and not is_named
    )
    yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in syntax.own_nodes(function))
    return spelling.header(function, {}), yields


def _looks_at_itself(tree: ast.Module) -> bool:
    """Or asks which of two equal values it has."""
    for node in syntax.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in SEE_VARIABLES:
                return True
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value=value)]):
                if type(value) in (str, int, float):
                    return True
        if any(getattr(node, field, None) in SEE_CODE for field in ("id", "attr", "name", "arg", "module")):
            return True
    return False


def _frames(tree: ast.Module) -> list[tuple[str, int]]:
    """Its functions, and the comprehensions in each. One more or less moves the caller that a warning blames."""
    owners = (node for node in syntax.walk(tree) if isinstance(node, Definition | ast.Module))
    return sorted(
        (getattr(each, "name", ""), sum(isinstance(node, ast.comprehension) for node in syntax.walk(each)))
        for each in owners
    )


def _imports_plainly(tree: ast.Module) -> bool:
    """What `import *` binds is not known, so it must come before anything that it could replace."""
    stars = [node for node in syntax.walk(tree) if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"]
    others = (
        n.lineno for n in tree.body if not isinstance(n, ast.Import | ast.ImportFrom) and not syntax.is_docstring(n)
    )
    first = min(others, default=0)
    return all(star.lineno < first for star in stars)
