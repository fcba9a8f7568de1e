"""Writes a Python function, or a script, into a graph."""

import ast
import re
import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace

from refactorgpt.checker.structure.graph import MOST_TURNS, Graph, Instruction, Operand, Variable
from refactorgpt.checker.structure.python.expressions import ITEM, SET_ITEM, Expressions
from refactorgpt.checker.structure.python.names import Names
from refactorgpt.checker.structure.python.outline import Outline, is_fixed
from refactorgpt.checker.structure.python.rules import TRUTH, PythonRules
from refactorgpt.checker.structure.python.scopes import Scope, cells_of, stores_in
from refactorgpt.checker.structure.terms import ANY, BOOL, NOTHING, UNSET, Nature, Op, Types
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

HINTS = {"int": {"int", "bool"}, "float": {"int", "bool", "float"}, "str": {"str"}, "bool": {"bool"}}
NOISY_MODULES = {"this", "antigravity", "readline", "__future__"}


class Statements:
    def __init__(self, outline: Outline, rules: PythonRules, header: Hashable, is_script: bool) -> None:
        self.graph = Graph(header, rules)
        self._outline = outline
        self._names = Names(self.graph, outline, is_script)
        self._expressions = Expressions(self.graph, self._names, rules, self._inline)
        self._value = self._expressions.value

    def script(self) -> Graph:
        for statement in self._outline.tree.body:
            if isinstance(statement, ast.If) and syntax.is_main_guard(statement) and not statement.orelse:
                self.graph.visit(self._outline.sites[statement])
                self._block(statement.body, Scope())
            else:
                self._block([statement], Scope())
        self.graph.finish()
        return self.graph

    def function(self, function: Definition, trusts_hints: bool) -> Graph:
        given: dict[str, Operand] = {}
        for parameter in syntax.parameters(function):
            given[parameter.arg] = variable = self.graph.variable()
            self.graph.take(variable, _hinted(function, parameter) if trusts_hints else ANY)
        self.graph.finish(self._body(function, given, Scope()))
        return self.graph

    def _inline(
        self, helper: Definition, given: list[Operand], named: dict[str, Operand], scope: Scope
    ) -> Operand | None:
        """None if the arguments do not fit."""
        signature = helper.args
        positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
        by_name = [parameter.arg for parameter in signature.kwonlyargs]
        defaults = dict(zip(positional[::-1], signature.defaults[::-1], strict=False))
        defaults |= {name: value for name, value in zip(by_name, signature.kw_defaults, strict=True) if value}
        bound = {name: self._value(value, Scope()) for name, value in defaults.items()}
        bound |= dict(zip(positional, given, strict=False)) | named
        free = {*positional[max(len(given), len(signature.posonlyargs)) :], *by_name}
        if len(given) > len(positional) or named.keys() - free or bound.keys() != {*positional, *by_name}:
            return None
        return self._body(helper, bound, scope)

    def _body(self, function: Definition, given: dict[str, Operand], around: Scope) -> Variable:
        graph, cells = self.graph, cells_of(function, self._outline.at_once)
        own = [name for name in dict.fromkeys([*given, *syntax.bound_names(function)]) if name not in cells]
        first = next((parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)), "")
        owner = self._outline.functions[function]
        is_method = "staticmethod" not in syntax.decorators(function) if owner else first == "self"
        is_steady = not stores_in(function)[first]
        result, end = graph.variable(), graph.target()
        scope = Scope(
            (*around.functions, function),
            owner,
            {name: self._names.fresh(name) for name in own},
            cells,
            first if is_method and is_steady else "",
            (result, end),
            caught=around.caught,
        )
        for name, value in given.items():
            self._names.store(name, value, scope)
        graph.visit(self._outline.sites[function])
        self._block(function.body, scope)
        graph.move(result, NOTHING)
        graph.place(end.label)
        return result

    def _block(self, statements: Sequence[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            if statement not in self._outline.functions:
                self.graph.visit(self._outline.sites.get(statement))
            if not self._simple(statement, scope) and not self._compound(statement, scope):
                self._unknown(statement, scope)

    def _simple(self, node: ast.stmt, scope: Scope) -> bool:  # noqa: C901
        graph, store = self.graph, self._expressions.store
        match node:
            case ast.Pass() | ast.Global() | ast.AnnAssign(target=ast.Name(), value=None):
                pass
            case ast.Expr(value=value):
                self._value(value, scope)
            case ast.Assign(targets=targets, value=value):
                result = self._value(value, scope)
                if isinstance(value, ast.Call) and self._ends_with_its_name(ast.unparse(value.func)):
                    graph.apply(Op("kept"), result)
                for target in targets:
                    store(target, result, scope)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                store(target, self._value(value, scope), scope)
            case ast.AugAssign():
                self._update(node, scope)
            case ast.Return(value=value) if scope.result:
                graph.leave(scope.result[1], (scope.result[0], self._value(value, scope)))
            case ast.Continue() | ast.Break() if scope.loop:
                next_turn, end = scope.loop
                graph.leave(end if isinstance(node, ast.Break) else next_turn)
            case ast.Raise(exc=None) if scope.caught:
                graph.rethrow(scope.caught)
            case ast.Raise(exc=error, cause=cause):
                op = Op(("raise", bool(error), bool(cause)))
                graph.fail(op, self._value(error, scope), self._value(cause, scope))
            case ast.Assert(test=test, msg=message):
                holds, fails = Instruction(), Instruction()
                self._expressions.branch(test, scope, holds, fails)
                graph.place(fails)
                graph.fail(Op(("assert", bool(message))), self._value(message, scope))
                graph.place(holds)
            case ast.Delete(targets=[ast.Subscript(value=owner, slice=key)]):
                graph.apply(Op("delete item"), self._value(owner, scope), self._value(key, scope))
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                if not self._is_idle(node):
                    self._names.store(node.name, self._expressions.whole(node, scope), scope)
            case _:
                return False
        return True

    def _compound(self, node: ast.stmt, scope: Scope) -> bool:
        graph = self.graph
        match node:
            case ast.If(test=test, body=body, orelse=otherwise):
                yes, no, end = Instruction(), Instruction(), Instruction()
                self._expressions.branch(test, scope, yes, no)
                for label, block in ((yes, body), (no, otherwise)):
                    graph.place(label)
                    self._block(block, scope)
                    graph.jump(end)
                graph.place(end)
            case ast.For() if items := self._few_items(node.iter, scope):
                self._unrolled(node, items, scope)
            case ast.While() | ast.For():
                self._loop(node, scope)
            case ast.Try(finalbody=[]):
                self._try(node, scope)
            case ast.Try(finalbody=final):
                with graph.cleaning_up(lambda: self._block(final, replace(scope, caught=None))):
                    self._try(node, scope)
            case ast.With(items=items, body=body):
                self._with(items, body, scope)
            case ast.Match(cases=cases) if all(_values_of(case.pattern) is not None for case in cases):
                self._match(node, scope)
            case _:
                return False
        return True

    def _ends_with_its_name(self, callee: str) -> bool:
        """What it makes is closed as soon as no variable holds it."""
        own = (each for each in self._outline.functions if each.name == callee.rpartition(".")[2])
        parts = {type(node) for function in own for node in syntax.walk(function)}
        is_a_generator = ast.Yield in parts and bool({ast.Try, ast.With} & parts)
        return is_a_generator or bool(re.search("open$|Temporary", callee))

    def _unknown(self, node: ast.stmt, scope: Scope) -> None:
        """It is the same as nothing else."""
        result = self.graph.apply(Op(object()), self._expressions.whole(node, scope))
        for part in syntax.walk(node):
            is_stored = isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load)
            for name in [part.id] if isinstance(part, ast.Name) and is_stored else syntax.names_bound_by(part):
                self._names.store(name, result, scope)

    def _update(self, node: ast.AugAssign, scope: Scope) -> None:
        graph, target = self.graph, node.target
        if isinstance(target, ast.Name):
            old = self._value(target, scope)
        elif isinstance(target, ast.Attribute):
            read, place = self._expressions.attribute(target.attr, scope), [self._value(target.value, scope)]
            write, old = Op(("set attribute", read.name)), graph.apply(read, *place)
        else:
            place = [self._value(target.value, scope), self._value(target.slice, scope)]
            read = Op("item", Nature.EMITS) if isinstance(target.slice, ast.Slice) else ITEM
            write, old = SET_ITEM, graph.apply(read, *place)
        new = graph.apply(Op(("arithmetic", type(node.op).__name__, True)), old, self._value(node.value, scope))
        self._names.store(target.id, new, scope) if isinstance(target, ast.Name) else graph.apply(write, *place, new)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            (name,) = syntax.names_bound_by(alias)
            module = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
            is_quiet = module in sys.stdlib_module_names and module not in NOISY_MODULES
            if not is_quiet or self._outline.steady.get(name) is not node:
                imported = self.graph.apply(Op(("import", module, alias.name, bool(alias.asname))))
                self._names.store(name, imported, scope)

    def _is_idle(self, node: Definition | ast.ClassDef) -> bool:
        """To define it does nothing that its own graph does not show."""
        if isinstance(node, ast.ClassDef) or node not in self._outline.functions or node.decorator_list:
            return False
        steady, defaults = self._outline.steady, filter(None, [*node.args.defaults, *node.args.kw_defaults])
        return steady.get(node.name) is node and all(is_fixed(default, steady) for default in defaults)

    def _loop(self, node: ast.While | ast.For, scope: Scope) -> None:
        graph = self.graph
        head, end, otherwise = graph.target(), graph.target(), Instruction()
        if isinstance(node, ast.For):
            item = self._expressions.advance(self._value(node.iter, scope), head.label, otherwise)
            self._expressions.store(node.target, item, scope)
        else:
            graph.place(head.label)
            self._expressions.branch(node.test, scope, body := Instruction(), otherwise)
            graph.place(body)
        self._block(node.body, replace(scope, loop=(head, end)))
        graph.jump(head.label)
        graph.place(otherwise)
        self._block(node.orelse, scope)
        graph.place(end.label)

    def _few_items(self, source: ast.expr, scope: Scope) -> list[ast.expr]:
        fixed = self._names.constant(source.id, scope) if isinstance(source, ast.Name) else None
        written = fixed or source
        items = written.elts if isinstance(written, ast.Tuple | ast.List) else []
        is_plain = len(items) <= MOST_TURNS and not any(isinstance(item, ast.Starred) for item in items)
        hides = fixed and any(
            getattr(part, "id", "") in (*scope.variables, *scope.cells) for part in syntax.walk(fixed)
        )
        return items if is_plain and not hides else []

    def _unrolled(self, node: ast.For, items: list[ast.expr], scope: Scope) -> None:
        """So that a loop has the form of the like statements which it stands for."""
        graph, end = self.graph, self.graph.target()
        for value in [self._value(item, scope) for item in items]:
            following = graph.target()
            self._expressions.store(node.target, value, scope)
            self._block(node.body, replace(scope, loop=(following, end)))
            graph.place(following.label)
        self._block(node.orelse, scope)
        graph.place(end.label)

    def _try(self, node: ast.Try, scope: Scope) -> None:
        graph, failed, end = self.graph, Instruction(), Instruction()
        with graph.catching(failed if node.handlers else graph.handler):
            self._block(node.body, scope)
        self._block(node.orelse, scope)
        graph.jump(end)
        graph.place(failed)
        error = graph.copy(graph.thrown)
        for handler in node.handlers:
            following, caught = Instruction(), Instruction()
            kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
            for kind in [self._value(kind, scope) for kind in kinds] if handler.type else ():
                graph.test(
                    graph.apply(Op("is caught by", Nature.PURE, BOOL), error, kind), caught, other := Instruction()
                )
                graph.place(other)
            graph.jump(following if handler.type else caught)
            graph.place(caught)
            self._handle(handler, error, replace(scope, caught=error))
            graph.jump(end)
            graph.place(following)
        graph.rethrow(error)
        graph.place(end)

    def _handle(self, handler: ast.ExceptHandler, error: Variable, scope: Scope) -> None:
        if name := handler.name:
            self._names.store(name, error, scope)
            with self.graph.cleaning_up(lambda: self._names.store(name, UNSET, scope)):
                self._block(handler.body, scope)
        else:
            self._block(handler.body, scope)

    def _with(self, items: list[ast.withitem], body: list[ast.stmt], scope: Scope) -> None:
        graph, (item, *others) = self.graph, items
        manager = self._value(item.context_expr, scope)
        entered = graph.apply(Op("enter"), manager)

        def leave() -> None:
            graph.apply(Op("exit"), manager, NOTHING)

        def after_error(error: Variable, end: Instruction) -> None:
            graph.test(graph.apply(TRUTH, graph.apply(Op("exit"), manager, error)), end, passes_on := Instruction())
            graph.place(passes_on)

        with graph.cleaning_up(leave, after_error):
            if item.optional_vars:
                self._expressions.store(item.optional_vars, entered, scope)
            self._with(others, body, scope) if others else self._block(body, scope)

    def _match(self, node: ast.Match, scope: Scope) -> None:
        graph, subject, end = self.graph, self._value(node.subject, scope), Instruction()
        for case in node.cases:
            fits, following = Instruction(), Instruction()
            values = _values_of(case.pattern) or []
            for value in values:
                equal = graph.apply(Op(("compare", "Eq")), subject, self._value(value, scope))
                graph.test(graph.apply(TRUTH, equal), fits, other := Instruction())
                graph.place(other)
            graph.jump(following if values else fits)
            graph.place(fits)
            self._expressions.branch(case.guard or ast.Constant(True), scope, body := Instruction(), following)
            graph.place(body)
            self._block(case.body, scope)
            graph.jump(end)
            graph.place(following)
        graph.place(end)


def _values_of(pattern: ast.pattern) -> list[ast.expr] | None:
    """What it is equal to; nothing for `_`; None if it takes things apart."""
    if isinstance(pattern, ast.MatchAs):
        return None if pattern.name or pattern.pattern else []
    parts = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
    values = [part.value for part in parts if isinstance(part, ast.MatchValue)]
    return values if len(values) == len(parts) else None


def _hinted(function: Definition, parameter: ast.arg) -> Types:
    given, hinted = function.args, frozenset(HINTS.get(getattr(parameter.annotation, "id", ""), ANY))
    defaults = [
        *zip(given.args[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    default = next(
        (type(getattr(value, "value", None)).__name__ for taker, value in defaults if taker is parameter and value), ""
    )
    tests = (node for node in syntax.walk(function) if isinstance(node, ast.Compare | ast.Call))
    is_tested = any(
        re.match(rf"(isinstance\(|type\()?{parameter.arg}\b(,|\)| is| [=!]= None)", ast.unparse(each)) for each in tests
    )
    is_plain = parameter not in (given.vararg, given.kwarg) and not is_tested and default in ("", *hinted)
    return hinted if is_plain else ANY
