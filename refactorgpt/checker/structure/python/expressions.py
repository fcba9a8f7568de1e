"""Writes Python's expressions into a graph."""

import ast
import string
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from refactorgpt.checker.structure.graph import Graph, Instruction, Operand, Variable
from refactorgpt.checker.structure.python.closures import Spelling
from refactorgpt.checker.structure.python.names import Names
from refactorgpt.checker.structure.python.rules import DICT, LIST, PACKED, SET, SHOWN, TRUTH, PythonRules, builtin, new
from refactorgpt.checker.structure.python.scopes import CLOSURES, Scope
from refactorgpt.checker.structure.terms import BOOL, FALSE, NOT, NOTHING, STR, TEXT, TRUE, Nature, Op, constant
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

DISPLAYS = {ast.List: LIST, ast.ListComp: LIST, ast.Set: SET, ast.SetComp: SET, ast.Dict: DICT, ast.DictComp: DICT}
FORMAT, ITEM, SET_ITEM = Op("format", Nature.READS, STR), Op("item", Nature.READS), Op("set item")
Inline = Callable[[Definition, list[Operand], dict[str, Operand], Scope], Operand | None]


class Expressions:
    def __init__(self, graph: Graph, names: Names, rules: PythonRules, inline: Inline) -> None:
        self._graph = graph
        self._names = names
        self._outline = names.outline
        self._is_wary = rules.is_wary
        self._inline = inline

    def value(self, node: ast.expr | None, scope: Scope) -> Operand:
        if node is None:
            return NOTHING
        self._graph.visit(self._outline.sites.get(node))
        return self._value(node, scope)

    def branch(self, node: ast.expr, scope: Scope, yes: Instruction, no: Instruction) -> None:
        graph = self._graph
        graph.visit(self._outline.sites.get(node))
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.branch(operand, scope, no, yes)
            case ast.BoolOp(op=operator, values=values):
                for value in values[:-1]:
                    more = Instruction()
                    self.branch(value, scope, *((more, no) if isinstance(operator, ast.And) else (yes, more)))
                    graph.place(more)
                self.branch(values[-1], scope, yes, no)
            case _:
                graph.test(graph.apply(TRUTH, self._value(node, scope)), yes, no)

    def store(self, target: ast.expr, value: Operand, scope: Scope) -> None:
        graph = self._graph
        match target:
            case ast.Name(id=name):
                self._names.store(name, value, scope)
            case ast.Attribute(value=owner, attr=name):
                graph.apply(Op(("set attribute", self.attribute(name, scope).name)), self.value(owner, scope), value)
            case ast.Subscript(value=owner, slice=key):
                graph.apply(SET_ITEM, self.value(owner, scope), self.value(key, scope), value)
            case ast.Starred(value=inner):
                self.store(inner, value, scope)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                stars = tuple(isinstance(part, ast.Starred) for part in parts)
                shape = stars if any(stars) else len(parts)
                whole = graph.apply(Op(("unpacked", shape)), value)
                for at, part in enumerate(parts):
                    self.store(part, graph.apply(Op(("part", shape, at), Nature.PURE), whole), scope)

    def attribute(self, name: str, scope: Scope) -> Op:
        spelled = self._outline.spelling(name)
        return Op(
            ("attribute", scope.mangled(name).removesuffix(name) + spelled, self._outline.start(name)), Nature.READS
        )

    def advance(self, source: Operand, head: Instruction, end: Instruction) -> Variable:
        """Starts a loop at `head`, and gives its item."""
        graph = self._graph
        iterator = graph.apply(Op("iterator"), source)
        graph.place(head)
        step = graph.apply(Op("advance"), iterator)
        graph.only_if(graph.apply(Op("has next", Nature.PURE, BOOL), step), end)
        return graph.apply(Op("next", Nature.PURE), step)

    def whole(self, node: ast.AST, scope: Scope) -> Variable:
        """As one operation, which is the same as another only if it is spelled alike."""
        captured: list[Operand] = []
        is_at_once = node in self._outline.at_once

        def outer(name: str) -> Hashable:
            return self._names.spelled(name, scope, captured, is_at_once)

        spelled = Spelling(self._outline, scope, outer, is_at_once).of(node, {})
        functions = self._outline.functions
        inside = {each for part in syntax.walk(node) if part in functions for each in syntax.walk(part)}
        parts = (part for part in syntax.walk(node) if part in self._outline.sites and part not in inside)
        sites = [self._outline.sites[part] for part in parts]
        is_plain = isinstance(node, ast.Lambda) and not any([*node.args.defaults, *node.args.kw_defaults])
        nature = Nature.EMITS if is_plain else Nature.ACTS
        return self._graph.apply(Op(("whole", spelled), nature), *captured, sites=sites)

    def _value(self, node: ast.expr, scope: Scope) -> Operand:  # noqa: C901
        graph = self._graph
        match node:
            case ast.Constant(value=value):
                return constant(value)
            case ast.Name(id=name):
                fixed = self._names.constant(name, scope)
                return self._value(fixed, Scope()) if fixed else self._names.load(name, scope)
            case ast.Attribute(value=owner, attr=name):
                return graph.apply(self.attribute(name, scope), self.value(owner, scope))
            case ast.Subscript(value=owner, slice=key):
                op = Op("item", Nature.EMITS) if isinstance(key, ast.Slice) else ITEM
                return graph.apply(op, self.value(owner, scope), self.value(key, scope))
            case ast.Slice(lower=lower, upper=upper, step=step):
                return graph.apply(Op("slice", Nature.PURE), *self._all([lower, upper, step], scope))
            case ast.BinOp(left=left, op=operator, right=right):
                return graph.apply(Op(("arithmetic", type(operator).__name__, False)), *self._all([left, right], scope))
            case ast.UnaryOp(op=ast.Not()) | ast.IfExp():
                return self._chosen(node, scope)
            case ast.UnaryOp(op=operator, operand=operand):
                name = "negative" if isinstance(operator, ast.USub) else type(operator).__name__
                return graph.apply(Op(name, Nature.EMITS), self.value(operand, scope))
            case ast.BoolOp(op=operator, values=values):
                return self._first(self._each(values, scope), len(values), isinstance(operator, ast.Or))
            case ast.Compare(ops=operators):
                return self._first(self._comparisons(node, scope), len(operators), False)
            case ast.Call():
                return self._call(node, scope)
            case ast.JoinedStr(values=values):
                return graph.apply(TEXT, *self._all(values, scope))
            case ast.FormattedValue(value=value, conversion=conversion, format_spec=spec):
                shown, form = self.value(value, scope), self.value(spec, scope) if spec else constant("")
                if conversion > 0:
                    shown = graph.apply(SHOWN if conversion == ord("s") else SHOWN._replace(name=conversion), shown)
                return graph.apply(FORMAT, shown, form)
            case ast.NamedExpr(target=target, value=value):
                self.store(target, result := self.value(value, scope), scope)
                return result
            case ast.Yield(value=value) | ast.YieldFrom(value=value) | ast.Await(value=value):
                return graph.apply(Op(type(node).__name__), self.value(value, scope))
        return self._collection(node, scope)

    def _collection(self, node: ast.expr, scope: Scope) -> Operand:
        graph = self._graph
        match node:
            case ast.Starred(value=value):
                return graph.apply(Op("spread"), self.value(value, scope))
            case ast.Tuple(elts=items) if not any(isinstance(item, ast.Starred) for item in items):
                return graph.apply(PACKED, *self._all(items, scope))
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                return self._display(type(node), items, scope)
            case ast.Dict(keys=keys, values=values) if all(keys):
                return self._display(
                    ast.Dict, [part for pair in zip(keys, values, strict=True) for part in pair], scope
                )
            case ast.Dict(keys=keys, values=values):
                pairs = zip(keys, values, strict=True)
                parts = [part for key, value in pairs for part in (key, value if key else ast.Starred(value))]
                return graph.apply(Op(("merged", *map(bool, keys))), *self._all(parts, scope))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() if _runs_at_once(node, self._outline.at_once):
                return self._comprehension(node, scope)
        return self.whole(node, scope)

    def _display(self, kind: type, items: Sequence[ast.expr | None], scope: Scope) -> Variable:
        stars = tuple(isinstance(item, ast.Starred) for item in items)
        return self._graph.apply(new(DISPLAYS.get(kind, PACKED.types), stars), *self._all(items, scope))

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp, scope: Scope) -> Operand:
        graph = self._graph
        made = self._display(type(node), [], scope)
        with self._clauses(node.generators, scope) as inner:
            if isinstance(node, ast.DictComp):
                graph.apply(SET_ITEM, made, *self._all([node.key, node.value], inner))
            else:
                adder = graph.apply(self.attribute("append" if isinstance(node, ast.ListComp) else "add", scope), made)
                graph.apply(Op(("call", "")), adder, self.value(node.elt, inner))
        return made

    @contextmanager
    def _clauses(self, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        graph = self._graph
        names = [part.id for clause in clauses for part in syntax.walk(clause.target) if isinstance(part, ast.Name)]
        own = {name: self._names.fresh(name) for name in names}
        inner = replace(
            scope, variables={**scope.variables, **own}, cells=scope.cells - own.keys(), is_in_a_comprehension=True
        )
        heads = [Instruction()]
        for clause in clauses:
            source = self.value(clause.iter, scope if clause is clauses[0] else inner)
            heads.append(Instruction())
            self.store(clause.target, self.advance(source, heads[-1], heads[-2]), inner)
            for test in clause.ifs:
                holds = Instruction()
                self.branch(test, inner, holds, heads[-1])
                graph.place(holds)
        yield inner
        graph.jump(heads[-1])
        graph.place(heads[0])

    def _chosen(self, node: ast.expr, scope: Scope) -> Operand:
        graph = self._graph
        if isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.BoolOp):
            return graph.apply(NOT, graph.apply(TRUTH, self.value(node.operand, scope)))
        result, yes, no, end = graph.variable(), Instruction(), Instruction(), Instruction()
        self.branch(node.test if isinstance(node, ast.IfExp) else getattr(node, "operand"), scope, yes, no)  # noqa: B009
        for label, arm, otherwise in ((yes, "body", FALSE), (no, "orelse", TRUE)):
            graph.place(label)
            graph.move(result, self.value(getattr(node, arm), scope) if isinstance(node, ast.IfExp) else otherwise)
            graph.jump(end)
        graph.place(end)
        return result

    def _first(self, values: Iterator[Operand], count: int, truth: bool) -> Operand:
        """The first of these that has this truth, or the last. Each is evaluated only if it is needed."""
        graph = self._graph
        result, end = graph.variable(), Instruction()
        for at, value in enumerate(values, 1):
            graph.move(result, value)
            if at < count:
                more = Instruction()
                graph.test(graph.apply(TRUTH, result), *((end, more) if truth else (more, end)))
                graph.place(more)
        graph.place(end)
        return result

    def _comparisons(self, node: ast.Compare, scope: Scope) -> Iterator[Operand]:
        graph, left = self._graph, self.value(node.left, scope)
        for operator, written in zip(node.ops, node.comparators, strict=True):
            is_negated = isinstance(operator, ast.NotIn | ast.IsNot)
            members = self._members(written, scope) if len(node.ops) == 1 else []
            if isinstance(operator, ast.In | ast.NotIn) and members:
                tests = (graph.apply(Op(("compare", "Eq")), left, member) for member in members)
                found = self._first(tests, len(members), True)
            else:
                right = self.value(written, scope)
                if isinstance(operator, ast.Is | ast.IsNot):
                    op = Op("is", Nature.PURE, BOOL)
                else:
                    is_search = isinstance(operator, ast.In | ast.NotIn)
                    op = Op("contains", types=BOOL) if is_search else Op(("compare", type(operator).__name__))
                found, left = graph.apply(op, left, right), right
            yield graph.apply(NOT, graph.apply(TRUTH, found)) if is_negated else found

    def _members(self, node: ast.expr, scope: Scope) -> list[Operand]:
        """Of a list of constants, to look in which is to compare with each."""
        node = (self._names.constant(node.id, scope) if isinstance(node, ast.Name) else None) or node
        items = node.elts if isinstance(node, ast.Tuple | ast.List) and not self._is_wary else []
        found: list[Operand] = [constant(item.value) for item in items if isinstance(item, ast.Constant)]
        return found if len(found) == len(items) else []

    def _call(self, node: ast.Call, scope: Scope) -> Operand:
        graph = self._graph
        is_plain = all(word.arg for word in node.keywords) and not any(isinstance(a, ast.Starred) for a in node.args)
        helper, receiver = self._names.helper(node, scope) if is_plain else (None, [])
        callee = None if helper else self._imported(node, scope) or self.value(node.func, scope)
        given = self._all(node.args, scope)
        named = self._all([word.value if word.arg else ast.Starred(word.value) for word in node.keywords], scope)
        by_name = {word.arg or "": value for word, value in zip(node.keywords, named, strict=True)}
        if helper:
            return self._inline(helper, [*receiver, *given], by_name, scope) or graph.apply(Op(object()))
        if is_plain and not self._is_wary:
            if callee == builtin("print") and all(_is_text(word) for word in node.keywords):
                return self._print(given, by_name)
            if (formatted := self._formatted(node, given)) is not None:
                return formatted
        if callee == builtin("super"):
            given += [constant((scope.owner, scope.functions[-1:] != scope.functions[:1]))]
        if scope.caught and self._outline.sees_errors:
            named.append(scope.caught)
        shape = [("*" if isinstance(each, ast.Starred) else "") for each in node.args] + [
            str(word.arg) for word in node.keywords
        ]
        assert callee
        return graph.apply(Op(("call", *shape)), callee, *given, *named)

    def _imported(self, node: ast.Call, scope: Scope) -> Operand | None:
        return None if self._is_wary else self._names.imported(node.func, scope)

    def _print(self, given: list[Operand], named: dict[str, Operand]) -> Operand:
        graph = self._graph
        between, end = named.get("sep", constant(" ")), named.get("end", constant("\n"))
        pieces = [piece for value in given for piece in (between, graph.apply(SHOWN, value))][1:]
        graph.apply(Op("print", Nature.EMITS), graph.apply(TEXT, *pieces, end))
        return NOTHING

    def _formatted(self, node: ast.Call, given: list[Operand]) -> Operand | None:
        """Of `"{} {:.2f}".format(a, b)`."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(form)), attr="format"), keywords=[]):
                try:
                    fields = list(string.Formatter().parse(form))
                except ValueError:
                    return None
                holes = [(name, spec or "", conversion) for _, name, spec, conversion in fields if name is not None]
                names = [name for name, spec, conversion in holes if "{" not in spec and not conversion]
                if len(holes) == len(given) and names in ([""] * len(given), list(map(str, range(len(given))))):
                    values, pieces = iter(given), list[Operand]()
                    for words, name, spec, _ in fields:
                        pieces.append(constant(words))
                        pieces += [] if name is None else [self._graph.apply(FORMAT, next(values), constant(spec))]
                    return self._graph.apply(TEXT, *pieces)
        return None

    def _each(self, nodes: Sequence[ast.expr | None], scope: Scope) -> Iterator[Operand]:
        return (self.value(node, scope) for node in nodes)

    def _all(self, nodes: Sequence[ast.expr | None], scope: Scope) -> list[Operand]:
        return list(self._each(nodes, scope))


def _is_text(word: ast.keyword) -> bool:
    return word.arg in ("sep", "end") and isinstance(getattr(word.value, "value", None), str)


def _runs_at_once(node: syntax.Comprehension, at_once: set[ast.AST]) -> bool:
    """Nothing in it can see its variables later."""
    is_async = any(clause.is_async for clause in node.generators)
    has_super = any(getattr(part, "id", "") == "super" for part in syntax.walk(node))
    return (
        not is_async
        and not has_super
        and not any(isinstance(part, CLOSURES) and part not in at_once for part in syntax.walk(node))
    )
