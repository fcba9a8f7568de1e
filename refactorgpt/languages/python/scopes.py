"""Which of a Python file's names are variables of whom."""

import ast
from collections import Counter

from refactorgpt.code.expressions import Callee
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

PLAIN_DECORATORS = {"staticmethod", "classmethod", "property"}


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._top = list(syntax.own_nodes(tree))
        everything = list(syntax.walk(tree))
        self.rebound = {name for node in everything if isinstance(node, ast.Global) for name in node.names}
        self.stores = Counter(n.id for n in self._top if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load))
        self.defined = set(syntax.bound_names(tree))
        """These hide the built-in of the same name."""
        self.callees = {node: _callee(node) for node in everything if isinstance(node, Definition)}
        self.properties = {node.name for node in self.callees if "property" in syntax.decorators(node)}
        counts = Counter(node.name for node in self.callees)
        for node, callee in self.callees.items():
            callee.is_replaceable |= counts[node.name] > 1 or node.name in self.stores
        self.functions = {node.name: self.callees[node] for node in self._top if isinstance(node, Definition)}
        self.methods = {node.name: callee for node, callee in self.callees.items() if node not in self._top}
        self.optional = _optional_names(everything)
        """Names that may hold None, on which any operator fails."""
        self.is_whole_program = self._is_whole_program()

    def working_variables(self) -> set[str]:
        """Those of the script that no function sees, and that nobody would import."""
        guards = [statement for statement in self._tree.body if syntax.is_main_guard(statement)]
        if not self.is_whole_program:
            return set()
        named = {
            name
            for node in self._top
            if not isinstance(node, ast.ExceptHandler)
            for name in syntax.names_bound_by(node)
        }
        names = {name for name in self.defined - named if not name.isupper() and not name.startswith("__")}
        if guards:
            outside = ast.Module([each for each in self._tree.body if each not in guards], [])
            names -= set(syntax.bound_names(outside))
        for node in self._top:
            if isinstance(node, Definition | ast.ClassDef):
                names -= free_names(node)
        return names - self.rebound - self._exported()

    def _is_whole_program(self) -> bool:
        statements = [each for each in self._tree.body if not isinstance(each, Definition | ast.ClassDef)]
        calls = {n.func.id for n in self._top if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
        starts = any(
            isinstance(each, ast.Expr)
            and isinstance(each.value, ast.Call)
            and ast.unparse(each.value.func) in self.functions
            for each in statements
        )
        return starts or bool(calls & {"print", "input"}) or any(map(syntax.is_main_guard, statements))

    def _exported(self) -> set[str]:
        assignments = (each for each in self._tree.body if isinstance(each, ast.Assign))
        lists = (each.value for each in assignments if ast.unparse(each.targets[0]) == "__all__")
        return {str(node.value) for names in lists for node in syntax.walk(names) if isinstance(node, ast.Constant)}


def in_a_class(members: ast.Module) -> ast.Module:
    """The same nodes, in a class whose base is not here."""
    whole = ast.parse("class Pasted(Rest): pass")
    owner = whole.body[0]
    assert isinstance(owner, ast.ClassDef)
    imports = [each for each in members.body if isinstance(each, ast.Import | ast.ImportFrom)]
    owner.body = [each for each in members.body if each not in imports]
    whole.body[:0] = imports
    return whole


def receiver_of(node: Definition, is_in_class: bool) -> str:
    """A method that was pasted without its class is known by the name of its first parameter."""
    first = next((each.arg for each in (*node.args.posonlyargs, *node.args.args)), "")
    if is_in_class:
        return "" if "staticmethod" in syntax.decorators(node) else first
    return first if (first == "self" and not is_a_task(node)) or "classmethod" in syntax.decorators(node) else ""


def is_a_task(node: ast.stmt) -> bool:
    """One that is bound to itself has a `self`, and no class of the author's."""
    calls = (each for each in getattr(node, "decorator_list", ()) if isinstance(each, ast.Call))
    return any(word.arg == "bind" for each in calls for word in each.keywords)


def _callee(node: Definition) -> Callee:
    suspends = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in syntax.own_nodes(node))
    is_wrapped = bool(syntax.decorators(node) - PLAIN_DECORATORS) or isinstance(node, ast.AsyncFunctionDef)
    names = [parameter.arg for parameter in syntax.parameters(node) if parameter.arg not in ("self", "cls")]
    return Callee(
        node.name, parameters=tuple(names), is_own=True, is_replaceable=suspends or is_wrapped, is_generator=suspends
    )


def free_names(scope: Definition | ast.ClassDef) -> set[str]:
    nodes = list(syntax.own_nodes(scope))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    names.update(*(free_names(node) for node in nodes if isinstance(node, Definition | ast.ClassDef)))
    if isinstance(scope, ast.ClassDef):
        return names
    early = (n.id for part in (scope.args, *scope.decorator_list) for n in syntax.walk(part) if isinstance(n, ast.Name))
    return (names - {*syntax.bound_names(scope), *(each.arg for each in syntax.parameters(scope))}).union(early)


def _optional_names(nodes: list[ast.AST]) -> set[str]:
    """Those that the code compares with None, sets to None, or tests for truth or type before it uses them."""
    found: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.Compare(left=left, comparators=[ast.Constant(value=None)]):
                found.append(left)
            case ast.Assign(targets=targets, value=ast.Constant(value=None)):
                found += targets
            case ast.BoolOp(values=values):
                found += [value.operand if isinstance(value, ast.UnaryOp) else value for value in values]
            case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
                found.append(test.operand if isinstance(test, ast.UnaryOp) else test)
            case ast.Call(func=ast.Name(id="isinstance" | "hasattr" | "type"), args=[first, *_]):
                found.append(first)
            case ast.arguments(args=parameters, defaults=defaults):
                pairs = zip(parameters[::-1], defaults[::-1], strict=False)
                found += [ast.Name(each.arg) for each, value in pairs if getattr(value, "value", 0) is None]
    return {node.id if isinstance(node, ast.Name) else getattr(node, "attr", "") for node in found} - {""}
