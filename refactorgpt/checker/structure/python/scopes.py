"""Where a piece of Python stands while it is written into a graph, and so what its names and jumps mean."""

import ast
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from refactorgpt.checker.structure.graph import Operand, Target, Variable
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

CLOSURES = (ast.Lambda, ast.GeneratorExp, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
TAKE_AT_ONCE = {"sum", "any", "all", "min", "max", "list", "tuple", "set", "sorted", "dict", "join", "sort"}


@dataclass(frozen=True)
class Scope:
    functions: tuple[Definition, ...] = ()
    """The one that the graph is of, and the helpers that are being put in line."""
    owner: str = ""
    variables: Mapping[str, Variable] = field(default_factory=dict)
    cells: frozenset[str] = frozenset()
    """Its variables that an inner function may see change. Reading or setting one is an event."""
    receiver: str = ""
    """The name of `self`, if it is never set."""
    result: tuple[Variable, Target] | None = None
    loop: tuple[Target, Target] | None = None
    """Where `continue` and `break` lead."""
    caught: Operand | None = None
    is_in_a_comprehension: bool = False

    def mangled(self, name: str) -> str:
        return f"{self.owner}{name}" if name.startswith("__") and not name.endswith("__") else name


def used_at_once(root: ast.AST, own_names: set[str]) -> set[ast.AST]:
    """The generators and key functions that are done with when the call that takes them returns."""
    found: set[ast.AST] = set()
    for call in (node for node in syntax.walk(root) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name in TAKE_AT_ONCE - own_names and isinstance(call.func, ast.Attribute) == (name in ("join", "sort")):
            generators = [each for each in call.args[:1] if isinstance(each, ast.GeneratorExp) and len(call.args) == 1]
            keys = [word.value for word in call.keywords if word.arg == "key" and name != "dict"]
            found |= {
                each
                for each in (*generators, *keys)
                if not any(isinstance(part, (*CLOSURES, ast.NamedExpr)) for part in list(syntax.walk(each))[1:])
            }
    return found


def cells_of(function: Definition, at_once: set[ast.AST]) -> frozenset[str]:
    own = {*syntax.bound_names(function), *(parameter.arg for parameter in syntax.parameters(function))}
    stores = stores_in(function)
    set_by = {
        target.id: statement.end_lineno or 0
        for statement in function.body
        for target in getattr(statement, "targets", ())
        if isinstance(target, ast.Name)
    }
    taken = {parameter.arg for parameter in syntax.parameters(function)}
    found = set()
    for closure in (node for node in syntax.own_nodes(function) if isinstance(node, CLOSURES)):
        for node in syntax.walk(closure):
            if isinstance(node, ast.Nonlocal):
                found.update(node.names)
            elif isinstance(node, ast.NamedExpr):
                found.add(node.target.id)
            elif isinstance(node, ast.Name) and closure not in at_once:
                is_set_earlier = stores[node.id] == 1 and set_by.get(node.id, closure.lineno) < closure.lineno
                if stores[node.id] if node.id in taken else not is_set_earlier:
                    found.add(node.id)
    return frozenset(found & own)


def stores_in(function: Definition) -> Counter[str]:
    nodes = list(syntax.own_nodes(function))
    named = [node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]
    return Counter([*named, *(name for node in nodes for name in syntax.names_bound_by(node))])
