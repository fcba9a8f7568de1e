"""Writes a Java method, or a class's initialisers, into a graph."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from refactorgpt.checker.structure import graph as graphs
from refactorgpt.checker.structure.graph import MOST_TURNS, Graph, Operand, Target, Unsupported, Variable
from refactorgpt.checker.structure.java.expressions import LENGTH, THIS, Expressions, Scope
from refactorgpt.checker.structure.java.operations import constant, java_rules, primitive, types_of
from refactorgpt.checker.structure.java.outline import STRING, Outline
from refactorgpt.checker.structure.terms import BOOL, NOTHING, Constant, Nature, Op
from refactorgpt.languages.java.tree import LOOPS, PRIMITIVES, JavacNode, Symbol

Label = graphs.Instruction


class Statements:
    def __init__(self, outline: Outline, header: Hashable) -> None:
        self._graph = Graph(header, java_rules)
        self._outline = outline
        outline.on_private = self._graph.note
        self._expressions = Expressions(self._graph, outline, self._body, self._switch)
        self._operations = self._expressions.operations
        self._value = self._expressions.value

    def method(self, method: Symbol) -> Graph:
        assert method.owner
        graph, scope = self._graph, Scope(method.owner, method.kind == "CONSTRUCTOR")
        for parameter in method.members:
            graph.take(graph.variable(), types_of(parameter.type))
        graph.finish(self._body(method, [variable for variable, _ in graph.parameters], scope))
        return graph

    def initialisers(self, owner: Symbol, members: list[JavacNode]) -> Graph:
        scope = Scope(owner, is_setting_up=True)
        for node in members:
            if field := node.symbol:
                value = self._value(node["initializer"], scope, field.type)
                self._expressions.member(field, None if field.static else THIS, scope)[1](value)
            else:
                self._statement(node, scope)
        self._graph.finish()
        return self._graph

    def _body(self, method: Symbol, given: list[Operand], around: Scope) -> Operand:
        graph, node = self._graph, self._outline.members[method]
        result, end = graph.variable(), graph.target()
        jumps, results = {("RETURN", ""): end}, {"RETURN": (result, method.type)}
        scope = Scope(around.owner, around.is_setting_up, (*around.methods, method), {}, jumps, results)
        taken = [self._expressions.variable(parameter, scope) for parameter in method.members]
        for variable, value in zip(taken, given, strict=True):
            graph.move(variable, value)
        graph.move(result, NOTHING)
        with ExitStack() as locks:
            if "synchronized" in method.flags and method.owner:
                locks.enter_context(self._locked(Constant(method.owner.qualified, "class") if method.static else THIS))
            self._statement(node["body"], scope)
        graph.place(end.label)
        # A record's fields are set from the parameters, as its constructor leaves them.
        is_record = method.kind == "CONSTRUCTOR" and around.owner.kind == "RECORD"
        return graph.apply(Op("fields", Nature.PURE), *taken) if is_record else result

    def _statement(self, node: JavacNode, scope: Scope, labels: tuple[str, ...] = ()) -> None:
        graph, kind = self._graph, node.kind
        graph.visit(self._outline.sites.get(node))
        if kind in ("BLOCK", "EMPTY_STATEMENT"):
            self._block(node.all("statements"), scope)
        elif kind == "EXPRESSION_STATEMENT":
            self._value(node["expression"], scope)
        elif kind == "VARIABLE" and node.symbol:
            variable = self._expressions.variable(node.symbol, scope)
            for value in node.all("initializer"):
                graph.move(variable, self._value(value, scope, node.symbol.type))
        elif kind in ("RETURN", "YIELD", "BREAK", "CONTINUE"):
            self._leave(kind, node.children, node.name, scope)
        elif kind == "THROW":
            graph.fail(Op("throw"), self._value(node["expression"], scope))
        elif kind == "IF":
            self._if(node, scope)
        elif kind == "LABELED_STATEMENT":
            name, target = re.findall(r"[\w$]+", self._outline.code[node.start : node.end])[0], graph.target()
            self._statement(node["statement"], _with_jumps(scope, {("BREAK", name): target}), (*labels, name))
            graph.place(target.label)
        elif kind in LOOPS:
            self._loop(node, scope, labels)
        elif kind == "SWITCH":
            self._switch(node, scope)
        elif kind == "TRY":
            self._try(node, scope)
        elif kind == "SYNCHRONIZED":
            with self._locked(self._value(node["expression"], scope)):
                self._statement(node["block"], scope)
        elif kind == "ASSERT":
            self._expressions.whole(node, scope)
        else:
            raise Unsupported

    def _if(self, node: JavacNode, scope: Scope) -> None:
        graph, yes, no, end = self._graph, Label(), Label(), Label()
        self._expressions.branch(node["condition"], scope, yes, no)
        for label, role in ((yes, "thenStatement"), (no, "elseStatement")):
            graph.place(label)
            self._block(node.all(role), scope)
            graph.jump(end)
        graph.place(end)

    def _block(self, statements: Sequence[JavacNode], scope: Scope) -> None:
        for statement in statements:
            self._statement(statement, scope)

    def _leave(self, kind: str, values: list[JavacNode], label: str, scope: Scope) -> None:
        result, wanted = scope.results[kind] if values else (None, "")
        self._graph.leave(scope.jumps[kind, label], (result, self._value(values[0], scope, wanted)) if result else None)

    @contextmanager
    def _locked(self, lock: Operand) -> Iterator[None]:
        def release() -> None:
            self._graph.apply(Op("unlock"), lock)

        self._graph.apply(Op("lock"), lock)
        with self._graph.cleaning_up(release):
            yield

    def _loop(self, node: JavacNode, scope: Scope, labels: tuple[str, ...]) -> None:
        graph = self._graph
        items = [item for source in node.all("expression") for item in source.all("initializers")]
        if 0 < len(items) <= MOST_TURNS:
            self._unrolled(node, items, scope, labels)
            return
        head, body, again, end = Label(), Label(), graph.target(), graph.target()
        self._block(node.all("initializer"), scope)
        if node.kind == "ENHANCED_FOR_LOOP":
            self._take_next(node, scope, head, end.label)
        else:
            graph.jump(body if node.kind == "DO_WHILE_LOOP" else head)
            graph.place(head)
            for test in node.all("condition"):
                self._expressions.branch(test, scope, body, end.label)
        graph.place(body)
        jumps = {("CONTINUE", label): again for label in ("", *labels)} | {("BREAK", ""): end}
        self._statement(node["statement"], _with_jumps(scope, jumps))
        graph.place(again.label)
        self._block(node.all("update"), scope)
        graph.jump(head)
        graph.place(end.label)

    def _unrolled(self, node: JavacNode, items: list[JavacNode], scope: Scope, labels: tuple[str, ...]) -> None:
        """So that a loop has the form of the like statements which it stands for."""
        graph, declared, held = self._graph, node["variable"].symbol, node["expression"].type[:-2]
        assert declared
        end = graph.target()
        for value in [self._value(item, scope, held) for item in items]:
            again = graph.target()
            graph.move(
                self._expressions.variable(declared, scope), self._operations.convert(value, held, declared.type)
            )
            jumps = {("CONTINUE", label): again for label in ("", *labels)} | {("BREAK", ""): end}
            self._statement(node["statement"], _with_jumps(scope, jumps))
            graph.place(again.label)
        graph.place(end.label)

    def _take_next(self, node: JavacNode, scope: Scope, head: Label, end: Label) -> None:
        graph, operations, declared = self._graph, self._operations, node["variable"].symbol
        assert declared
        source, whole = self._value(node["expression"], scope), node["expression"].type
        if whole.endswith("]"):
            index, held = graph.copy(constant(0, "int")), whole[:-2]
            graph.place(head)
            graph.only_if(operations.compare("LESS_THAN", (index, "int"), (graph.apply(LENGTH, source), "int")), end)
            item = self._expressions.item(source, index, held)
            graph.move(index, operations.arithmetic("PLUS", (index, "int"), (constant(1, "int"), "int"))[0])
        else:
            is_plain = self._outline.has_plain_containers and re.match(r"java\.util\.\w*(List|Set)<", whole)
            nature = Nature.EMITS if is_plain else Nature.ACTS
            iterator = graph.apply(Op("iterator", nature), source)
            graph.place(head)
            graph.only_if(graph.apply(Op("has next", nature, BOOL), iterator), end)
            item, held = graph.apply(Op("next", nature), iterator), whole.partition("<")[2][:-1] or "java.lang.Object"
        graph.move(self._expressions.variable(declared, scope), operations.convert(item, held, declared.type))

    def _switch(self, node: JavacNode, scope: Scope) -> Operand:
        graph, cases = self._graph, node.all("cases")
        if any("PATTERN" in part.kind or part.kind == "NULL_LITERAL" for case in cases for part in _labels(case)):
            raise Unsupported
        result, end, starts = graph.variable(), graph.target(), [Label() for _ in cases]
        self._dispatch(node, scope, starts, end)
        inner = _with_jumps(scope, {("BREAK" if node.kind == "SWITCH" else "YIELD", ""): end})
        if node.kind != "SWITCH":
            inner = replace(inner, results={**scope.results, "YIELD": (result, node.type)})
        for case, start in zip(cases, starts, strict=True):
            graph.place(start)
            self._block(case.all("statements"), inner)
            for body in case.all("body"):
                self._leave("YIELD", [body], "", inner) if body.type else self._statement(body, inner)
                graph.jump(end.label)
        graph.place(end.label)
        return result

    def _dispatch(self, node: JavacNode, scope: Scope, starts: list[Label], end: Target) -> None:
        graph, operations, subject = self._graph, self._operations, node["expression"]
        kind = primitive(subject.type) or subject.type
        value = self._value(subject, scope, kind)
        if kind not in PRIMITIVES:
            operations.require(value)
        default = None
        for case, start in zip(node.all("cases"), starts, strict=True):
            default = default if _labels(case) else start
            for label in _labels(case):
                wanted = self._value(label, scope)
                if kind == STRING:
                    fits = operations.equals(value, wanted)
                else:
                    fits = operations.compare("EQUAL_TO", (value, kind), (wanted, label.type))
                graph.test(fits, start, other := Label())
                graph.place(other)
        if not default and node.kind != "SWITCH":
            graph.fail(Op("no case"))
        graph.jump(default or end.label)

    def _try(self, node: JavacNode, scope: Scope) -> None:
        graph, failed, end = self._graph, Label(), Label()
        with ExitStack() as around:
            if final := node.get("finallyBlock"):
                around.enter_context(graph.cleaning_up(lambda: self._statement(final, scope)))
            with graph.catching(failed if node.get("catches") else graph.handler), ExitStack() as resources:
                for resource in node.all("resources"):
                    resources.enter_context(self._closing(resource, scope))
                self._statement(node["block"], scope)
            graph.jump(end)
            graph.place(failed)
            error = graph.copy(graph.thrown)
            for catch in node.all("catches"):
                self._catch(catch, error, scope, end)
            graph.rethrow(error)
            graph.place(end)

    def _catch(self, catch: JavacNode, error: Variable, scope: Scope, end: Label) -> None:
        graph, caught, written = self._graph, Label(), catch["parameter"]["type"]
        for kind in written.all("typeAlternatives") or [written]:
            graph.test(graph.apply(Op(("is a", kind.type), Nature.PURE, BOOL), error), caught, other := Label())
            graph.place(other)
        graph.jump(following := Label())
        graph.place(caught)
        graph.move(self._expressions.variable(catch["parameter"].symbol, scope), error)
        self._statement(catch["block"], scope)
        graph.jump(end)
        graph.place(following)

    @contextmanager
    def _closing(self, resource: JavacNode, scope: Scope) -> Iterator[None]:
        graph = self._graph
        value = self._value(resource.get("initializer") or resource, scope)
        if resource.kind == "VARIABLE":
            graph.move(self._expressions.variable(resource.symbol, scope), value)

        def close(error: Operand = NOTHING, _: Label | None = None) -> None:
            graph.apply(Op("close"), value, error)

        with graph.cleaning_up(close, close):
            yield


def _labels(case: JavacNode) -> list[JavacNode]:
    """None for `default`."""
    written = [part for part in case.children if part.role not in ("statements", "body")]
    found = [part.children[0] if part.kind == "CONSTANT_CASE_LABEL" else part for part in written]
    return [part for part in found if part.kind != "DEFAULT_CASE_LABEL"]


def _with_jumps(scope: Scope, jumps: dict[tuple[str, str], Target]) -> Scope:
    return replace(scope, jumps=scope.jumps | jumps)
