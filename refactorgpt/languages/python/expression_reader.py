"""Python's expressions as nodes of the shared tree."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from refactorgpt.code.expressions import (
    NUMBERS,
    PLAIN,
    Binary,
    Call,
    Choice,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Expression,
    Form,
    Global,
    Index,
    Keyword,
    Lambda,
    Literal,
    Local,
    Logical,
    Member,
    Name,
    Not,
    Pair,
    Store,
    Text,
    literal,
)
from refactorgpt.code.nodes import Effect, Node, Origin
from refactorgpt.code.printer import ATOM, COMPARISON, LAMBDA, STORE, UNARY
from refactorgpt.code.source import Source
from refactorgpt.code.trivia import outer_span, pieces_around
from refactorgpt.languages.python import hazards, syntax
from refactorgpt.languages.python.inference import Inference
from refactorgpt.languages.python.scopes import Scopes

OPERATORS: dict[type[ast.AST], str] = {
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.MatMult: "@",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
FORMS: dict[type[ast.AST], tuple[str, int]] = {
    ast.UnaryOp: ("unary", UNARY),
    ast.Compare: ("chain", COMPARISON),
    ast.Slice: ("slice", LAMBDA),
    ast.Starred: ("starred", UNARY),
    ast.Await: ("await", UNARY + 2),
    ast.Yield: ("yield", STORE),
    ast.YieldFrom: ("yield", STORE),
}
KINDS: dict[type[ast.AST], str] = {
    ast.List: "list",
    ast.Tuple: "tuple",
    ast.Set: "set",
    ast.Dict: "dict",
    ast.ListComp: "list",
    ast.SetComp: "set",
    ast.DictComp: "dict",
    ast.GeneratorExp: "generator",
}
OPENING = re.compile(r"\((?:\s|#[^\n]*\n)*\Z")
CLOSING = re.compile(r"(?:\s|#[^\n]*\n)*\)")


class ExpressionReader:
    def __init__(self, source: Source, scopes: Scopes, inference: Inference, foreign: set[ast.AST]) -> None:
        self.source = source
        self.offsets = syntax.Offsets(source.code)
        self.locals: set[str] = set()
        self.pinned: set[str] = set()
        """Of the function that is being read."""
        self._scopes = scopes
        self._inference = inference
        self._foreign = foreign

    @contextmanager
    def scope(self, names: Iterable[str]) -> Iterator[None]:
        outer, self.locals = self.locals, self.locals.union(names)
        try:
            yield
        finally:
            self.locals = outer

    def name(self, name: str, origin: Origin | None = None, type: str = "", is_foreign: bool = False) -> Name:
        if name in self.locals:
            return Local(name, origin=origin, type=type, is_foreign=is_foreign)
        is_variable = name in self._scopes.rebound or self._scopes.stores[name] > 1
        is_held = is_variable or (name in self._scopes.stores and not name.isupper())
        anchor = "it calls `super`" if name == "super" else ""
        effect = Effect.READS if is_held else Effect.NONE
        return Global(
            name, not is_variable, origin=origin, type=type, effect=effect, anchor=anchor, is_foreign=is_foreign
        )

    def optional(self, node: ast.expr | None) -> Expression | None:
        return self.read(node) if node else None

    def read(self, node: ast.expr, is_sole_argument: bool = False) -> Expression:
        start, end = self.offsets.span(node)
        if isinstance(node, ast.GeneratorExp):
            start, end = start + 1, end - 1
        spans, code = [(start, end)], self.source.code
        while (after := CLOSING.match(code, spans[-1][1])) and (
            before := OPENING.search(code, max(0, spans[-1][0] - 200), spans[-1][0])
        ):
            if self.source.comment_spans(self.source.line_start(before.start()), before.start()):
                break
            spans.append((before.start(), after.end()))
        own = spans[1:-1] if is_sole_argument else spans[1:]
        return self._read(node, Origin(start, end, own[-1] if own else None))

    def _read(self, node: ast.expr, origin: Origin) -> Expression:
        given: dict[str, Any] = {"origin": origin, "type": self._inference.of(node)}
        given["is_foreign"] = node in self._foreign and not given["type"]
        match node:
            case ast.Name(id=name):
                return self.name(name, **given)
            case ast.Constant() | ast.UnaryOp() if isinstance(node, ast.Constant) or _is_a_negative_number(node):
                value = ast.literal_eval(node)
                return Literal(value, origin=origin, type=literal(value).type)
            case ast.Attribute() | ast.Subscript():
                return self._access(node, given)
            case ast.Call():
                return self._call(node, given)
            case ast.BinOp() | ast.Compare(ops=[_]):
                return self._operation(node, given)
            case ast.BoolOp(op=operator, values=values):
                return Logical("and" if isinstance(operator, ast.And) else "or", self._all(values), **given)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Not(self.read(operand), origin=origin)
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                return Choice(self.read(test), self.read(then), self.read(otherwise), **given)
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                return self._collection(node, given)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, given)
            case ast.JoinedStr():
                return self._text(node, origin)
        return self._other(node, given)

    def _all(self, nodes: Iterable[ast.expr]) -> tuple[Expression, ...]:
        return tuple(map(self.read, nodes))

    def _may_be_none(self, *operands: Node) -> bool:
        named = (each for each in operands if isinstance(each, Name | Member) and not each.type)
        return any(each.name in self._scopes.optional for each in named)

    def _access(self, node: ast.Attribute | ast.Subscript, given: dict[str, Any]) -> Expression:
        owner = self.read(node.value)
        if isinstance(node, ast.Subscript):
            effect = hazards.COPIES if isinstance(node.slice, ast.Slice) else hazards.LOOKS
            return Index(owner, self.read(node.slice), effect=Effect.FAILS if owner.type == "str" else effect, **given)
        if node.attr in self._scopes.properties:
            return Member(owner, node.attr, effect=Effect.UNKNOWN, **given)
        is_safe = isinstance(owner, Name) and not self._may_be_none(owner)
        is_of_a_module = isinstance(owner, Global) and owner.name in hazards.PURE_MODULES
        effect = Effect.NONE if is_of_a_module else Effect.READS if is_safe else hazards.LOOKS
        return Member(owner, node.attr, effect=effect, **given)

    def _call(self, node: ast.Call, given: dict[str, Any]) -> Expression:
        function = self.read(node.func)
        is_sole = len(node.args) == 1 and not node.keywords
        arguments = [self.read(argument, is_sole) for argument in node.args]
        for keyword in node.keywords:
            origin, value = Origin(*self.offsets.span(keyword)), self.read(keyword.value)
            spread = Form("starred", ("**", ""), (value,), UNARY, origin=None if keyword.arg else origin)
            arguments.append(Keyword(keyword.arg, value, origin=origin) if keyword.arg else spread)
        callee, effect = None, Effect.UNKNOWN
        if isinstance(function, Member):
            is_own = isinstance(function.owner, Local) and function.owner.name in ("self", "cls")
            callee = self._scopes.methods.get(function.name) if is_own else None
            effect = Effect.NONE if callee else self._effect_of_method(function)
            if function.owner.type:
                # A method of a built-in type is always there, and always the same.
                function = Member(function.owner, function.name, origin=Origin(*self.offsets.span(node.func)))
        elif isinstance(function, Global):
            callee = self._scopes.functions.get(function.name)
            effect = Effect.NONE if callee else self._effect_of_function(function.name, arguments)
        if self._may_be_none(*arguments) and not (isinstance(function, Global) and function.name in ("print", "str")):
            effect |= Effect.FAILS
        return Call(function, tuple(arguments), callee, effect=effect, **given)

    def _effect_of_function(self, name: str, arguments: Sequence[Expression]) -> Effect:
        if name.endswith(("Error", "Exception")):
            return Effect.CREATES
        if name in self._scopes.defined and name not in ("Counter", "deque", "defaultdict"):
            return Effect.UNKNOWN
        if name in ("list", "dict", "set") and not arguments:
            return Effect.CREATES
        effect = hazards.FUNCTIONS.get(name, Effect.UNKNOWN)
        if effect is not Effect.UNKNOWN and all(each.type in PLAIN for each in arguments):
            is_total = name in ("min", "max") and len(arguments) > 1
            return Effect.NONE if is_total else effect & ~Effect.READS
        return effect

    def _effect_of_method(self, function: Member) -> Effect:
        owner, name = function.owner, function.name
        if isinstance(owner, Global) and owner.name in hazards.PURE_MODULES:
            return Effect.FAILS
        if owner.type == "str" and name in hazards.NEVER_FAIL_ON_TEXT:
            return Effect.NONE
        if owner.is_foreign or (name in self._scopes.methods and not owner.type):
            return Effect.UNKNOWN
        is_built_in = bool(owner.type) or (isinstance(owner, Local) and name != "join")
        known = hazards.OF_BUILT_IN_TYPES.get(name) if is_built_in else None
        return hazards.METHODS.get(name, Effect.UNKNOWN) if known is None else known

    def _operation(self, node: ast.BinOp | ast.Compare, given: dict[str, Any]) -> Expression:
        left = self.read(node.left)
        if isinstance(node, ast.Compare):
            operator, right = OPERATORS[type(node.ops[0])], self.read(node.comparators[0])
            looks = "in" in operator and right.type != "str" and not isinstance(right, Collection)
            effect = Effect.READS if looks else Effect.NONE
            if re.search("[<>]|in", operator) and self._may_be_none(left, right):
                effect |= Effect.FAILS
            return Compare(left, operator, right, effect=effect, **given)
        operator, right = OPERATORS[type(node.op)], self.read(node.right)
        divides = hazards.may_divide_by_zero(operator, right)
        mixes = "str" in (left.type, right.type) and bool({left.type, right.type} & NUMBERS) and operator == "+"
        effect = Effect.FAILS if divides or mixes or self._may_be_none(left, right) else Effect.NONE
        if "[" in given["type"]:
            effect |= Effect.CREATES
        return Binary(left, operator, right, effect=effect, **given)

    def _collection(self, node: ast.List | ast.Tuple | ast.Set | ast.Dict, given: dict[str, Any]) -> Expression:
        if isinstance(node, ast.Dict):
            items = tuple(self._pair(key, value) for key, value in zip(node.keys, node.values, strict=True))
        else:
            items = self._all(node.elts)
        if not isinstance(node, ast.Tuple):
            return Collection(KINDS[type(node)], items, effect=Effect.CREATES, **given)
        first = items[0].origin if items else None
        is_bare = first is not None and given["origin"].start >= (first.outer or (first.start, 0))[0]
        return Collection("tuple", items, is_bare, **given)

    def _pair(self, key: ast.expr | None, value: ast.expr) -> Expression:
        if key is None:
            return Form("starred", ("**", ""), (self.read(value),), UNARY)
        left, right = self.read(key), self.read(value)
        return Pair(left, right, origin=Origin(outer_span(left)[0], outer_span(right)[1]))

    def _comprehension(self, node: syntax.Comprehension, given: dict[str, Any]) -> Expression:
        first = self.read(node.generators[0].iter)
        targets = (part for clause in node.generators for part in syntax.walk(clause.target))
        with self.scope(part.id for part in targets if isinstance(part, ast.Name)):
            clauses = []
            for each in node.generators:
                source = first if each is node.generators[0] else self.read(each.iter)
                target, tests = self.read(each.target), self._all(each.ifs)
                start = self.source.code.rindex("async" if each.is_async else "for", 0, outer_span(target)[0])
                place = Origin(start, outer_span((source, *tests)[-1])[1])
                clauses.append(Clause(target, source, tests, origin=place, anchor="it awaits" if each.is_async else ""))
            element = self._pair(node.key, node.value) if isinstance(node, ast.DictComp) else self.read(node.elt)
        return Comprehension(KINDS[type(node)], tuple(clauses), element, effect=hazards.COPIES, **given)

    def _text(self, node: ast.JoinedStr, origin: Origin) -> Expression:
        code = self.source.code
        names = [each for each in syntax.walk(node) if isinstance(each, ast.Name)]
        fields = [each for each in node.values if isinstance(each, ast.FormattedValue)]
        specs = [part for each in fields if each.format_spec for part in ast.iter_child_nodes(each.format_spec)]
        # `f"{total=}"` prints the name, and Python 3.11 misplaces the parts of some f-strings.
        is_plain = not re.search(r"[^=!<>]=\s*[}!:]", code[origin.start : origin.end])
        is_placed = all(self._is_placed(each.value, origin) for each in fields)
        if not is_plain or not is_placed or not all(isinstance(part, ast.Constant) for part in specs):
            self.pinned.update(each.id for each in names)
            operands = tuple(self.name(each.id) for each in names)
            return Form("text", (), operands, ATOM, origin=origin, type="str", effect=Effect.UNKNOWN)
        pieces = tuple(
            literal(each.value) if isinstance(each, ast.Constant) else self._field(each) for each in node.values
        )
        return Text(pieces, origin=origin, effect=Effect.NONE if all(p.type in PLAIN for p in pieces) else Effect.READS)

    def _is_placed(self, value: ast.expr, origin: Origin) -> bool:
        try:
            start, end = self.offsets.span(value)
            written = ast.parse(self.source.code[start:end], mode="eval").body
        except (SyntaxError, ValueError, IndexError):
            return False
        return origin.start < start and end < origin.end and ast.dump(written) == ast.dump(value)

    def _field(self, node: ast.expr) -> Expression:
        assert isinstance(node, ast.FormattedValue)
        value = self.read(node.value)
        conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
        spec = [str(getattr(part, "value", "")) for part in ast.iter_child_nodes(node.format_spec or ast.Pass())]
        suffix = conversion + (f":{''.join(spec)}" if node.format_spec else "")
        return Form("field", ("", suffix), (value,), ATOM, type="str", effect=Effect.FAILS) if suffix else value

    def _other(self, node: ast.expr, given: dict[str, Any]) -> Expression:
        if isinstance(node, ast.NamedExpr):
            self.pinned.add(node.target.id)
            return Store(self.read(node.target), "", self.read(node.value), **given)
        if isinstance(node, ast.Lambda):
            parameters = syntax.parameters(node)
            self.pinned.update(each.id for each in syntax.walk(node.args) if isinstance(each, ast.Name))
            with self.scope(parameter.arg for parameter in parameters):
                own = tuple(Local(each.arg, origin=Origin(*self.offsets.span(each))) for each in parameters)
                return Lambda(own, self.read(node.body), effect=Effect.CREATES, **given)
        kind, precedence = FORMS.get(type(node), ("other", ATOM))
        operands = self._all(part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
        suspends = kind in ("await", "yield")
        given |= {"effect": Effect.UNKNOWN, "anchor": "it yields or awaits"} if suspends else {}
        return Form(kind, pieces_around(operands, given["origin"], self.source), operands, precedence, **given)


def _is_a_negative_number(node: ast.UnaryOp) -> bool:
    is_number = isinstance(node.operand, ast.Constant) and type(node.operand.value) in (int, float)
    return is_number and isinstance(node.op, ast.USub)
