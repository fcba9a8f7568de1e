"""A Python file as the shared tree."""

import ast
import re
import tokenize
from typing import Any

from refactorgpt.code import effects
from refactorgpt.code.comments import said
from refactorgpt.code.expressions import NUMBERS, Callee, Collection, Expression, Form, Global, Index, Local, Member
from refactorgpt.code.nodes import Effect, Node, Origin, find
from refactorgpt.code.printer import ATOM
from refactorgpt.code.source import Source
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Case,
    Class,
    Continue,
    Evaluate,
    ForEach,
    Function,
    Handler,
    If,
    Import,
    Layout,
    Module,
    Other,
    Parameter,
    Return,
    Statement,
    Switch,
    Throw,
    Try,
    While,
    With,
)
from refactorgpt.code.trivia import Trivia, Unreadable, closed, outer_span
from refactorgpt.code.variables import unpacked
from refactorgpt.languages.python import hazards, lifetimes, syntax
from refactorgpt.languages.python.expression_reader import OPERATORS, ExpressionReader
from refactorgpt.languages.python.foreign import foreign_values
from refactorgpt.languages.python.inference import Inference, from_hint
from refactorgpt.languages.python.scopes import Scopes, in_a_class, is_a_task, receiver_of
from refactorgpt.languages.python.syntax import Definition

REST_OF_LINE = re.compile(r"[ \t;]*(?:#[^\n]*)?(?=\n|\Z)")
RECEIVER = re.compile(r"_*(self|cls|mcs)_*")
NEXT_COMMENT = re.compile(r"(?:[ \t]*\n)+([ \t]*)#[^\n]*")


def read_source(code: str) -> Source:
    at, tokens = syntax.Offsets(code).of_token, syntax.lex(code)
    comments = [(at(token.start), at(token.end)) for token in tokens if token.type == tokenize.COMMENT]
    texts = (token for token in tokens if token.start[0] != token.end[0] and token.type not in syntax.LAYOUT)
    return Source(code, comments, [(at(token.start), at(token.end)) for token in texts])


class Reader:
    def __init__(self, code: str, is_cut: bool = False) -> None:
        self.tree = syntax.parse(code)
        self.source = read_source(code)
        self.is_cut = is_cut and not any(map(is_a_task, self.tree.body))
        whole = in_a_class(self.tree) if self.is_cut else self.tree
        self.scopes = Scopes(whole)
        foreign = foreign_values(whole)
        inference = Inference(whole, self.scopes.is_whole_program, foreign)
        self._expressions = ExpressionReader(self.source, self.scopes, inference, foreign)
        self._read = self._expressions.read
        self._span = self._expressions.offsets.span
        self._trivia = Trivia(self.source, REST_OF_LINE)
        self._around: list[ast.AST] = []
        self._acting_when_dropped = lifetimes.acting_when_dropped(self.tree)

    def module(self) -> Module:
        origin = Origin(0, 0, stop=len(self.source.code))
        self._expressions.locals = self.scopes.working_variables()
        self._expressions.pinned = lifetimes.closed_by_their_end(self.tree, self._acting_when_dropped)
        try:
            statements = [self._statement(each) for each in self.tree.body]
            body = closed(statements, self._trivia.lines_to(origin.stop, ""), Layout())
        except Unreadable:
            return Module("", Block(()), Callee(""), off_limits="its layout is not understood", origin=origin)
        off_limits = _introspection(self.tree) or ("it calls `globals`" if "globals()" in self.source.code else "")
        pinned = frozenset(self._expressions.pinned)
        off_limits = "it is the body of a class" if self.is_cut else off_limits
        module = Module("", body, Callee(""), pinned=pinned, off_limits=off_limits, origin=origin)
        effects.summarise(find(Function, body))
        return module

    def _start(self, node: ast.stmt) -> int:
        decorators = getattr(node, "decorator_list", None)
        return self.source.code.rindex("@", 0, self._span(decorators[0])[0]) if decorators else self._span(node)[0]

    def _statement(self, node: ast.stmt) -> Statement:
        start = self._start(node)
        given: dict[str, Any] = {"above": self._trivia.lines_to(start, self.source.margin(start))}
        if hasattr(node, "body") or isinstance(node, ast.Match):
            found = self._compound(node, given | {"origin": Origin(start, start)})
            assert found.origin
            found.origin.stop = self._trivia.at
            return found
        origin = Origin(*self._span(node))
        return self._simple(node, given | {"origin": origin, "after": self._trivia.rest(origin.end)})

    def _simple(self, node: ast.stmt, given: dict[str, Any]) -> Statement:
        optional = self._expressions.optional
        match node:
            case ast.Assign(targets=[_]) | ast.AugAssign() | ast.AnnAssign(value=ast.expr()):
                return self._assignment(node, given)
            case ast.Expr(value=value) if not syntax.is_docstring(node):
                return Evaluate(self._read(value), **given)
            case ast.Return(value=value):
                return Return(optional(value), **given)
            case ast.Raise(exc=error, cause=cause):
                return Throw(optional(error), optional(cause), effect=Effect.FAILS, **given)
            case ast.Break():
                return Break(**given)
            case ast.Continue():
                return Continue(**given)
            case ast.Import() | ast.ImportFrom():
                self._expressions.pinned.update(name for each in node.names for name in syntax.names_bound_by(each))
                module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
                names = tuple(map(ast.unparse, node.names))
                return Import(module, names, effect=Effect.UNKNOWN, anchor="it imports", **given)
        return self._other(node, given)

    def _assignment(self, node: ast.Assign | ast.AugAssign | ast.AnnAssign, given: dict[str, Any]) -> Statement:
        assert node.value
        value, target = (
            self._read(node.value),
            self._read(node.targets[0] if isinstance(node, ast.Assign) else node.target),
        )
        given |= _storing(target)
        if isinstance(node, ast.AugAssign):
            # `items += more` changes the list itself, for everyone who holds it.
            if not {target.type, value.type} & {*NUMBERS, "str"}:
                given["effect"] |= Effect.WRITES
            operator = OPERATORS[type(node.op)]
            if hazards.may_divide_by_zero(operator, value):
                given["effect"] |= Effect.FAILS
            return Assign(target, value, operator, **given)
        if isinstance(target, Collection) and not isinstance(value, Collection):
            given["effect"] |= hazards.LOOKS
        declared = self._text(node.annotation) if isinstance(node, ast.AnnAssign) else ""
        return Assign(target, value, declared=declared, **given)

    def _other(self, node: ast.stmt, given: dict[str, Any]) -> Statement:
        kind = "docstring" if syntax.is_docstring(node) else type(node).__name__.lower()
        stored: tuple[Expression, ...] = ()
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.Assign):
            stored, parts = tuple(map(self._read, node.targets)), [node.value]
            given |= _storing(Collection("tuple", stored))
        elif isinstance(node, ast.Assert):
            given["effect"] = Effect.FAILS
        elif isinstance(node, ast.Delete) and not any(isinstance(each, ast.Name | ast.Tuple) for each in parts):
            given["effect"] = Effect.UNKNOWN
        elif kind not in ("pass", "docstring"):
            # These name variables in a way that no edit follows.
            named = (each.id for part in parts[:1] if isinstance(node, ast.AnnAssign) for each in _names(part))
            deleted = (each.id for each in _names(node)) if isinstance(node, ast.Delete) else ()
            self._expressions.pinned.update(named, deleted, getattr(node, "names", ()))
            word = self._text(node).split()[0] if kind != "annassign" else "bare annotation"
            given |= {"anchor": f"it holds a `{word}`", "effect": Effect.UNKNOWN if deleted else Effect.NONE}
        operands = () if kind in ("docstring", "annassign") else tuple(map(self._read, parts))
        return Other(kind, "" if operands else " ".join(self._text(node).split()), operands, stored, **given)

    def _compound(self, node: ast.stmt, given: dict[str, Any]) -> Statement:
        origin = given["origin"]
        match node:
            case ast.If():
                return self._branching(node, given)
            case ast.While(test=test):
                tested, body = self._read(test), self._block(node.body, origin)
                return While(tested, body=body, otherwise=self._clause("else", node.orelse), **given)
            case ast.For(target=target, iter=source) | ast.AsyncFor(target=target, iter=source):
                item, items, body = self._read(target), self._read(source), self._block(node.body, origin)
                given |= _storing(item)
                given["effect"] |= Effect.NONE if items.type.startswith(("range", "str")) else hazards.LOOKS
                given |= {"anchor": "it awaits"} if isinstance(node, ast.AsyncFor) else {}
                return ForEach(item, items, body=body, otherwise=self._clause("else", node.orelse), **given)
            case ast.Try() | ast.TryStar():
                body, handlers = self._block(node.body, origin), tuple(map(self._handler, node.handlers))
                otherwise = self._clause("else", node.orelse)
                return Try(body, handlers, otherwise, self._clause("finally", node.finalbody), **given)
            case ast.With() | ast.AsyncWith():
                opened = tuple(map(self._item, node.items))
                kind, anchor = ("with", "") if isinstance(node, ast.With) else ("async with", "it awaits")
                return With(kind, opened, self._block(node.body, origin), effect=Effect.UNKNOWN, anchor=anchor, **given)
            case ast.Match():
                return self._match(node, given)
            case ast.ClassDef():
                return self._class(node, given)
        assert isinstance(node, Definition)
        return self._function(node, given)

    def _branching(self, node: ast.If, given: dict[str, Any]) -> Statement:
        arms: list[Arm] = []
        while True:
            start = self._span(node)[0]
            preface = self._trivia.lines_to(start, self.source.margin(start))
            origin = Origin(start + len("el") if arms else start, start)
            arms.append(Arm(self._read(node.test), self._block(node.body, origin, preface), origin=origin))
            match node.orelse:
                case [ast.If() as inner] if self.source.code.startswith("elif", self._span(inner)[0]):
                    node = inner
                case otherwise:
                    return If(tuple(arms), self._clause("else", otherwise), **given)

    def _clause(self, keyword: str, statements: list[ast.stmt]) -> Block | None:
        if not statements:
            return None
        start = self.source.find(keyword, self._trivia.at)
        return self._block(statements, Origin(start, start), self._trivia.lines_to(start, self.source.margin(start)))

    def _block(self, nodes: list[ast.stmt], header: Origin, preface: tuple[str, ...] = ()) -> Block:
        """Also finds where the header ends."""
        first = self._start(nodes[0])
        header.end = self._colon_before(first)
        layout = Layout(preface, note=self._trivia.rest(header.end + 1), is_inline=not self.source.starts_line(first))
        statements = [self._statement(each) for each in nodes]
        margin, end = self.source.margin(first), self._trivia.at
        while (
            not layout.is_inline
            and (found := NEXT_COMMENT.match(self.source.code, end))
            and found[1].startswith(margin)
        ):
            end = found.end()
        tail = self._trivia.lines_to(end, margin)
        only = statements[0]
        if isinstance(nodes[0], ast.Pass) and len(nodes) == 1 and not said([*only.above, only.after, *tail]):
            return Block((), layout)
        return closed(statements, tail, layout)

    def _colon_before(self, end: int) -> int:
        at = self.source.code.rindex(":", 0, end)
        while comments := self.source.comment_spans(self.source.line_start(at), at):
            at = self.source.code.rindex(":", 0, comments[0][0])
        return at

    def _handler(self, node: ast.ExceptHandler) -> Handler:
        start = self._span(node)[0]
        origin, preface = Origin(start, start), self._trivia.lines_to(start, self.source.margin(start))
        test, body = self._expressions.optional(node.type), self._block(node.body, origin, preface)
        variable = None
        if node.name:
            at = self.source.code.rindex(node.name, start, origin.end)
            variable = self._expressions.name(node.name, Origin(at, at + len(node.name)))
        caught = (self._text(node.type),) if node.type else ()
        return Handler(caught, variable if isinstance(variable, Local) else None, body, test=test, origin=origin)

    def _item(self, node: ast.withitem) -> Statement:
        value, target = self._read(node.context_expr), self._expressions.optional(node.optional_vars)
        origin = Origin(outer_span(value)[0], outer_span(target or value)[1])
        return Assign(target, value, origin=origin, **_storing(target)) if target else Evaluate(value, origin=origin)

    def _match(self, node: ast.Match, given: dict[str, Any]) -> Statement:
        starts = [self.source.code.rindex("case", 0, self._span(each.pattern)[0]) for each in node.cases]
        given["origin"].end = self._colon_before(starts[0])
        layout, cases = Layout(note=self._trivia.rest(given["origin"].end + 1)), []
        for each, start in zip(node.cases, starts, strict=True):
            origin, preface = Origin(start, start), self._trivia.lines_to(start, self.source.margin(start))
            names = [n.id for n in _names(each.pattern)]
            names += [name for part in syntax.walk(each.pattern) for name in syntax.names_bound_by(part)]
            self._expressions.pinned.update(names)
            mentioned = tuple(map(self._expressions.name, names))
            pattern = Form("pattern", (), mentioned, ATOM, origin=Origin(*self._span(each.pattern)))
            values = (pattern, *filter(None, [self._expressions.optional(each.guard)]))
            takes_all = isinstance(each.pattern, ast.MatchAs) and not each.pattern.pattern and not each.guard
            cases.append(Case(values, self._block(each.body, origin, preface), takes_all, False, origin=origin))
        given |= {"effect": hazards.LOOKS, "anchor": "it holds a `match`"}
        return Switch(self._read(node.subject), tuple(cases), takes_break=False, layout=layout, **given)

    def _class(self, node: ast.ClassDef, given: dict[str, Any]) -> Statement:
        expressions = self._expressions
        expressions.pinned.update([node.name], (each.id for each in _names(node)) if self._around else ())
        outer = expressions.locals
        expressions.locals = outer - set(syntax.bound_names(node)) if self._around else set()
        self._around.append(node)
        body = self._block(node.body, given["origin"])
        self._around.pop()
        expressions.locals = outer
        return Class(node.name, body, has_bases=bool(node.bases), anchor="it defines a class", **given)

    def _function(self, node: Definition, given: dict[str, Any]) -> Statement:
        expressions, every = self._expressions, syntax.parameters(node)
        expressions.pinned.update(
            [node.name], (n.id for part in (node.args, *node.decorator_list) for n in _names(part))
        )
        is_pasted = self.is_cut and not self._around
        is_in_class = bool(self._around) and isinstance(self._around[-1], ast.ClassDef)
        receiver = receiver_of(node, is_in_class or (is_pasted and bool(every and RECEIVER.fullmatch(every[0].arg))))
        parameters = tuple(self._parameter(node, each) for each in every if each.arg != receiver)
        outer = expressions.locals, expressions.pinned
        shared = {name for each in syntax.own_nodes(node) if isinstance(each, ast.Global) for name in each.names}
        visible = outer[0] if any(isinstance(each, Definition) for each in self._around) else set()
        expressions.locals = visible.union(syntax.bound_names(node), (each.arg for each in every)) - shared
        expressions.pinned = lifetimes.closed_by_their_end(node, self._acting_when_dropped)
        self._around.append(node)
        body = self._block(node.body, given["origin"])
        self._around.pop()
        pinned = frozenset(expressions.pinned)
        expressions.locals, expressions.pinned = outer
        expressions.pinned.update(pinned if visible else ())
        modifiers = [*sorted(syntax.decorators(node)), *(["async"] if isinstance(node, ast.AsyncFunctionDef) else [])]
        given |= {"modifiers": tuple(modifiers), "pinned": pinned, "off_limits": _introspection(node)}
        given |= {"is_private": syntax.is_private(node.name) and not is_pasted}
        given |= {"is_constructor": node.name == "__init__", "anchor": "it defines a function"}
        return Function(
            node.name, body, self.scopes.callees[node], parameters, receiver, self._text(node.returns), **given
        )

    def _parameter(self, function: Definition, parameter: ast.arg) -> Parameter:
        signature = function.args
        defaults = dict(zip([*signature.posonlyargs, *signature.args][::-1], signature.defaults[::-1], strict=False))
        default = (defaults | dict(zip(signature.kwonlyargs, signature.kw_defaults, strict=True))).get(parameter)
        is_plain = parameter not in (signature.vararg, signature.kwarg)
        hint = parameter.annotation
        return Parameter(
            parameter.arg, from_hint(hint), self._text(hint), self._expressions.optional(default), is_plain
        )

    def _text(self, node: ast.expr | ast.stmt | None) -> str:
        return self.source.code[slice(*self._span(node))] if node else ""


def _storing(target: Node) -> dict[str, Any]:
    """What storing into it does besides setting local variables."""
    parts = unpacked(target)
    name = next((each.name for each in parts if isinstance(each, Global)), "")
    is_outside = any(isinstance(each, Global | Member | Index) for each in parts)
    return {
        "effect": Effect.WRITES if is_outside else Effect.NONE,
        "anchor": name and f"it assigns the global `{name}`",
    }


def _names(node: ast.AST) -> list[ast.Name]:
    return [each for each in syntax.walk(node) if isinstance(each, ast.Name)]


def _introspection(scope: ast.AST) -> str:
    for node in syntax.own_nodes(scope):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            sees_names = not node.args or name in ("eval", "exec")
            if name in hazards.INTROSPECTION and sees_names and (isinstance(node.func, ast.Name) or "frame" in name):
                return f"it calls `{name}`, which can see the names of its variables"
    return ""
