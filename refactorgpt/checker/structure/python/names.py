"""Reads and sets Python's names in a graph: local variables, the script's, those that code shares, and fixed ones."""

import ast
import builtins
from collections.abc import Hashable

from refactorgpt.checker.structure.graph import Graph, Operand, Variable
from refactorgpt.checker.structure.python.outline import Outline
from refactorgpt.checker.structure.python.rules import builtin
from refactorgpt.checker.structure.python.scopes import Scope, cells_of
from refactorgpt.checker.structure.terms import UNSET, Constant, Nature, Op, constant
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

SUSPENDS = (ast.Yield, ast.YieldFrom, ast.Await)


class Names:
    def __init__(self, graph: Graph, outline: Outline, is_script: bool) -> None:
        self.outline = outline
        self._graph = graph
        outline.on_private = graph.note
        self._script: dict[str, Variable] | None = {} if is_script else None

    def fresh(self, name: str) -> Variable:
        return self._graph.move(self._graph.variable(name), UNSET)

    def constant(self, name: str, scope: Scope) -> ast.expr | None:
        found = self._steady(name, scope)
        return found.value if isinstance(found, ast.Assign | ast.AnnAssign) else None

    def load(self, name: str, scope: Scope) -> Operand:
        if fixed := self._fixed(name, scope):
            return fixed
        if variable := self._variable(name, scope):
            return self._graph.apply(
                Op(("unset", name in scope.variables and not scope.is_in_a_comprehension)), variable
            )
        return self._graph.apply(Op(("load", self._cell(name, scope)), Nature.READS))

    def store(self, name: str, value: Operand, scope: Scope) -> None:
        if variable := self._variable(name, scope):
            self._graph.move(variable, value)
        elif not self._steady(name, scope):
            self._graph.apply(Op(("store", self._cell(name, scope))), value)

    def spelled(self, name: str, scope: Scope, captured: list[Operand], is_at_once: bool) -> Hashable:
        """What it stands for in code that is not taken apart. A variable is added to `captured`."""
        if fixed := self.constant(name, scope):
            if isinstance(fixed, ast.Constant):
                return (("Constant", repr(fixed.value), repr(fixed.kind)),)
            parts = (part.id for part in syntax.walk(fixed) if isinstance(part, ast.Name))
            return ast.dump(fixed), *[self.spelled(part, Scope(), captured, is_at_once) for part in parts]
        if found := self._fixed(name, scope):
            return found, scope.owner if name in ("super", "__class__") else ""
        variable = self._variable(name, scope) if is_at_once or name in scope.variables else None
        if not variable:
            if name not in scope.cells:
                self.outline.cells.add(name)
            return self._cell(name, scope)
        if variable not in captured:
            captured.append(variable)
        return "captured", captured.index(variable)

    def imported(self, callee: ast.expr, scope: Scope) -> Constant | None:
        """A function of a module, such as `random.randint`."""
        match callee:
            case ast.Attribute(value=ast.Name(id=name), attr=member) if member not in self.outline.stored_attributes:
                module = self._fixed(name, scope) if isinstance(self._steady(name, scope), ast.Import) else None
                return builtin(f"{module.value}.{member}") if module else None
        return None

    def helper(self, call: ast.Call, scope: Scope) -> tuple[Definition | None, list[Operand]]:
        """The function that this call runs, if it is to be put in line; and the object that it runs on."""
        outline, found, takes_self = self.outline, None, False
        match call.func:
            case ast.Name(id=name) if self._steady(name, scope):
                found = outline.helper(name, "")
            case ast.Attribute(value=ast.Name(id=name), attr=method) if name == scope.receiver:
                found = outline.helper(method, scope.owner)
                kinds = [
                    syntax.decorators(each) & {"classmethod"} for each in filter(None, [found, *scope.functions[-1:]])
                ]
                takes_self = found is not None and "staticmethod" not in syntax.decorators(found)
                found = None if takes_self and kinds[0] != kinds[1] else found
            case ast.Attribute(value=ast.Name(id=name), attr=method) if self._steady(name, scope):
                found = outline.helper(method, name)
                found = None if found and "classmethod" in syntax.decorators(found) else found
        if not found or not self._fits_in_line(found, scope):
            return None, []
        return found, [self.load(scope.receiver, scope)] if takes_self else []

    def _fits_in_line(self, helper: Definition, scope: Scope) -> bool:
        nodes, given = list(syntax.own_nodes(helper)), helper.args
        words = {getattr(node, "id", None) or getattr(node, "attr", "") for node in syntax.walk(helper)}
        managed = {node.context_expr for node in nodes if isinstance(node, ast.withitem)}
        opened = (n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func).endswith("open"))
        # A file that is left open is closed when its variable goes, which a helper's does sooner.
        leaves_a_file = not managed.issuperset(opened) and "close" not in words
        is_plain = isinstance(helper, ast.FunctionDef) and not given.vararg and not given.kwarg
        return (
            is_plain
            and all(isinstance(each, ast.Constant) for each in filter(None, [*given.defaults, *given.kw_defaults]))
            and not any(isinstance(node, SUSPENDS) for node in nodes)
            and not {helper.name, "super", "__class__"} & words
            and helper not in scope.functions
            and not cells_of(helper, self.outline.at_once)
            and not leaves_a_file
        )

    def _steady(self, name: str, scope: Scope) -> ast.stmt | None:
        is_other = name in scope.variables or name in scope.cells or scope.mangled(name) != name
        return None if is_other else self.outline.steady.get(name)

    def _fixed(self, name: str, scope: Scope) -> Constant | None:
        """A function, a class, a module or a built-in."""
        statement = self._steady(name, scope)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            alias = next(each for each in statement.names if syntax.names_bound_by(each) == [name])
            if isinstance(statement, ast.Import):
                return builtin(alias.name if alias.asname else name)
            return builtin(f"{'.' * statement.level}{statement.module or ''}.{alias.name}")
        if statement:
            return constant(self.outline.spelling(name), "own")
        is_free = not (name in scope.variables or name in scope.cells or self.outline.is_bound(name))
        is_builtin = hasattr(builtins, name) and not name.startswith("__") and self.outline.has_its_builtins
        return builtin(name) if is_free and is_builtin else None

    def _variable(self, name: str, scope: Scope) -> Variable | None:
        if name in scope.variables or name in scope.cells:
            return scope.variables.get(name)
        outline = self.outline
        is_shared = name in outline.cells or name in outline.steady or name.isupper() or name.startswith("__")
        if self._script is None or is_shared or not outline.is_bound(name) or self._hides_a_builtin(name):
            return None
        if name not in self._script:
            self._script[name] = self._graph.variable(name)
        return self._script[name]

    def _hides_a_builtin(self, name: str) -> bool:
        """Until the script sets `sum`, that name is the built-in's."""
        read = (n for n in syntax.walk(self.outline.tree) if isinstance(n, ast.Call))
        return hasattr(builtins, name) and any(getattr(call.func, "id", "") == name for call in read)

    def _cell(self, name: str, scope: Scope) -> Hashable:
        if name in scope.cells:
            return "inner", name
        if self._script is None:
            self.outline.cells.add(name)
        return "global", self.outline.spelling(scope.mangled(name)), self.outline.start(name)
