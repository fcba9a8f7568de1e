"""Java's expressions as nodes of the shared tree."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from refactorgpt.code.expressions import (
    PLAIN,
    Binary,
    Call,
    Callee,
    Choice,
    Collection,
    Compare,
    Expression,
    Form,
    Global,
    Index,
    Lambda,
    Literal,
    Local,
    Logical,
    Member,
    Name,
    New,
    Not,
    Store,
    Text,
)
from refactorgpt.code.nodes import Effect, Node, Origin
from refactorgpt.code.printer import ATOM, CHOICE, COMPARISON, LAMBDA, UNARY
from refactorgpt.code.source import Source
from refactorgpt.code.trivia import pieces_around
from refactorgpt.languages.java import hazards, symbols, tree, types
from refactorgpt.languages.java.tree import LOCALS, PRIMITIVES, STEPPINGS, Symbol

OPERATORS = {
    "OR": "|",
    "XOR": "^",
    "AND": "&",
    "LEFT_SHIFT": "<<",
    "RIGHT_SHIFT": ">>",
    "UNSIGNED_RIGHT_SHIFT": ">>>",
    "PLUS": "+",
    "MINUS": "-",
    "MULTIPLY": "*",
    "DIVIDE": "/",
    "REMAINDER": "%",
    "EQUAL_TO": "==",
    "NOT_EQUAL_TO": "!=",
    "LESS_THAN": "<",
    "LESS_THAN_EQUAL": "<=",
    "GREATER_THAN": ">",
    "GREATER_THAN_EQUAL": ">=",
}
STEPS = {"PREFIX_INCREMENT": "++_", "PREFIX_DECREMENT": "--_", "POSTFIX_INCREMENT": "_++", "POSTFIX_DECREMENT": "_--"}
FORMS = {
    **dict.fromkeys(("UNARY_MINUS", "UNARY_PLUS", "BITWISE_COMPLEMENT"), ("unary", UNARY)),
    "TYPE_CAST": ("cast", UNARY),
    "INSTANCE_OF": ("instanceof", COMPARISON),
    "MEMBER_REFERENCE": ("reference", LAMBDA),
    "NEW_ARRAY": ("array", ATOM - 1),
}
TYPE_ROLES = ("type", "typeArguments", "modifiers", "annotations", "deconstructor")


class ExpressionReader(ABC):
    def __init__(self, source: Source, unit: tree.JavacNode) -> None:
        self.source = source
        self.pinned: set[str] = set()
        self.is_static, self.is_constructor = True, False
        """Of the method that is being read."""
        self._may_be_null = symbols.nullable_symbols(unit)
        self._callees: dict[Symbol, Callee] = {}
        self._assigned = {node.name for node in unit.walk() if node.role == "variable"}
        declarations = (node for node in unit.walk() if node.kind in ("VARIABLE", "METHOD"))
        self._types = {
            node.symbol: self.declared_type(node)
            for node in declarations
            if node.symbol and not types.is_known(node.symbol.type)
        }
        """As they are written, where javac does not know them. Of a method, what it returns."""

    @abstractmethod
    def inner(self, node: tree.JavacNode) -> Node:
        """A block, a statement or a class that stands inside an expression."""

    def text(self, node: tree.JavacNode) -> str:
        return self.source.code[node.start : node.end]

    def callee(self, symbol: Symbol | None) -> Callee | None:
        if symbol is None or symbol.kind not in ("METHOD", "CONSTRUCTOR"):
            return None
        if symbol not in self._callees:
            names = tuple(name for name in symbol.taken if not re.fullmatch(r"arg\d+", name))
            thrown = tuple(tuple(each.lineage) for each in symbol.thrown if hazards.is_checked(each))
            callee = Callee(symbol.name, symbol.owner.qualified if symbol.owner else "", names, thrown)
            namesakes = [each for each in symbol.owner.members if each.name == symbol.name] if symbol.owner else []
            callee.is_adaptive = symbol.generic or len(namesakes) != 1 or symbol.varargs
            self._callees[symbol] = callee
        return self._callees[symbol]

    def variable(self, declaration: tree.JavacNode) -> Name:
        """The name in a declaration, which javac gives no position of its own."""
        value, symbol = declaration.get("initializer"), declaration.symbol
        names = re.compile(rf"(?<![\w$.]){re.escape(declaration.name)}(?![\w$])")
        places = names.finditer(self.source.code, declaration.start, value.start if value else declaration.end)
        found = [each.span() for each in places if not self.source.comment_spans(declaration.start, each.start())]
        return self._named(declaration.name, symbol, Origin(*found[-1]) if found else None)

    def declared_type(self, declaration: tree.JavacNode) -> str:
        """As it is written. In `int row[]`, that is on both sides of the name."""
        written, brackets = declaration.get("type") or declaration.get("returnType"), ""
        while written and written.kind == "ARRAY_TYPE":
            written, brackets = written["type"], brackets + "[]"
        return " ".join(self.text(written).split()) + brackets if written and written.start >= 0 else "var"

    def optional(self, node: tree.JavacNode | None) -> Expression | None:
        return self.read(node) if node else None

    def read(self, node: tree.JavacNode) -> Expression:
        bare = node.bare
        return self._read(bare, Origin(bare.start, bare.end, None if bare is node else (node.start, node.end)))

    def all(self, nodes: Iterable[tree.JavacNode]) -> tuple[Expression, ...]:
        return tuple(map(self.read, nodes))

    def _read(self, node: tree.JavacNode, origin: Origin) -> Expression:
        kind = node.kind
        given: dict[str, Any] = {"origin": origin, "type": self._type(node)}
        if kind in ("IDENTIFIER", "MEMBER_SELECT"):
            return self._name(node, given)
        if kind.endswith("_LITERAL"):
            return self._literal(node, origin)
        if kind in ("METHOD_INVOCATION", "NEW_CLASS"):
            return self._call(node, given) if kind == "METHOD_INVOCATION" else self._new(node, given)
        if kind in OPERATORS:
            return self._binary(node, given)
        if kind in ("CONDITIONAL_AND", "CONDITIONAL_OR"):
            operator = "and" if kind == "CONDITIONAL_AND" else "or"
            return Logical(operator, self.all(_chain(node)), origin=origin, type="bool")
        if kind == "LOGICAL_COMPLEMENT":
            return Not(self.read(node["expression"]), origin=origin)
        if kind == "CONDITIONAL_EXPRESSION":
            test, then, otherwise = self.all(node.children)
            return Choice(test, then, otherwise, **given)
        if kind == "ARRAY_ACCESS":
            array = self.read(node["expression"])
            given["type"] = given["type"] or types.item_of(array.type)
            return Index(array, self.read(node["index"]), effect=hazards.LOOKS, **given)
        if kind.endswith("ASSIGNMENT") or kind in STEPPINGS:
            return self._store(node, given)
        return self._other(node, given)

    def type_of(self, symbol: Symbol) -> str:
        type = self._types.get(symbol, symbol.type)
        return "" if type == "var" else types.shared(type)

    def _type(self, node: tree.JavacNode) -> str:
        """Where javac gives none, a declaration may. An argument without a type leaves the overload in doubt."""
        if types.is_known(node.type):
            return types.shared(node.type)
        if node.kind in ("NEW_CLASS", "TYPE_CAST"):
            written = " ".join(self.text(node.get("identifier") or node["type"]).split())
            return "" if "<>" in written or node.get("enclosingExpression") else written
        method = node.symbol if node.kind == "METHOD_INVOCATION" and self.callee(node.symbol) else None
        if not method or not method.owner or method.generic or method.owner.generic:
            return ""
        if method.own:
            return self.type_of(method) if sum(each.name == method.name for each in method.owner.members) == 1 else ""
        return types.shared(method.type) if hazards.has_one_result(method) else ""

    def _literal(self, node: tree.JavacNode, origin: Origin) -> Expression:
        kind = node.kind.removesuffix("_LITERAL").lower()
        type = {"string": "str", "boolean": "bool", "null": "None"}.get(kind, kind)
        return Literal(float(node.value) if type in ("float", "double") else node.value, origin=origin, type=type)

    def _named(self, name: str, symbol: Symbol | None, origin: Origin | None) -> Name:
        type = self.type_of(symbol) if symbol else ""
        if symbol and symbol.kind in LOCALS:
            return Local(name, origin=origin, type=type)
        is_final = symbol is not None and "final" in symbol.flags
        effect = hazards.effect_of_reading(symbol)
        return Global(name, is_final, not (symbol and symbol.static), origin=origin, type=type, effect=effect)

    def _name(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        symbol = node.symbol
        if node.kind == "IDENTIFIER" and node.name in ("this", "super"):
            return Global(node.name, needs_instance=True, **given)
        if symbol and symbol.kind in ("FIELD", "ENUM_CONSTANT", *LOCALS) and node.kind == "IDENTIFIER":
            return self._named(node.name, symbol, given["origin"])
        is_known = symbol is not None and (symbol.kind == "METHOD" or (types.is_known(node.type) and bool(symbol.type)))
        if node.kind == "IDENTIFIER":
            may_change = node.name[:1].islower() or node.name in self._assigned
            is_variable = not is_known and may_change and node.role != "methodSelect"
            is_inner = bool(
                symbol and symbol.own and symbol.kind in ("METHOD", "CLASS") and symbol.owner and not symbol.static
            )
            needs_instance = not self.is_static and (is_inner or (not is_known and node.name[:1].islower()))
            effect = Effect.READS if is_variable else Effect.NONE
            is_inherited = is_known and symbol is not None and symbol.kind == "METHOD" and not symbol.static
            return Global(
                node.name,
                not is_variable,
                needs_instance or is_inherited,
                origin=given["origin"],
                effect=effect,
                is_foreign=not is_known,
            )
        owner = self.read(node["expression"])
        is_field = not is_known or (symbol is not None and symbol.kind == "FIELD")
        reading = hazards.effect_of_reading(symbol if is_known else None) if is_field else Effect.NONE
        effect = self._dereference(node["expression"].bare) | reading
        is_qualified_this = node.name in ("this", "super")
        owner = (
            Global(self.text(node["expression"]), needs_instance=True, origin=owner.origin)
            if is_qualified_this
            else owner
        )
        return Member(owner, node.name, origin=given["origin"], type=given["type"] if is_field else "", effect=effect)

    def _dereference(self, owner: tree.JavacNode) -> Effect:
        """A reference is taken to be null only where the snippet suggests that it can be."""
        is_named = owner.kind in ("IDENTIFIER", "MEMBER_SELECT") and owner.symbol not in self._may_be_null
        return Effect.NONE if is_named or owner.kind in ("STRING_LITERAL", "NEW_CLASS") else Effect.FAILS

    def _call(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        function, callee = self.read(node["methodSelect"]), self.callee(node.symbol)
        effect = Effect.NONE if callee and callee.is_own else hazards.effect_of_call(node.symbol if callee else None)
        is_constructor = isinstance(function, Global) and function.name in ("this", "super")
        given |= {"anchor": "it calls another constructor"} if is_constructor else {}
        given["is_foreign"] = callee is None
        if isinstance(function, Member) and not given["type"]:
            given["type"] = types.taken_from(function.owner.type, function.name)
        return Call(function, self.all(node.all("arguments")), callee, effect=effect, **given)

    def _new(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        named, body = node["identifier"], node.get("classBody")
        if node.get("enclosingExpression"):
            return self._form(node, given | {"effect": Effect.UNKNOWN}, "other", ATOM)
        made = named.symbol or (named["type"].symbol if named.get("type") else None)
        given |= {"effect": hazards.effect_of_construction(node.symbol)}
        given |= {"type": named.type or given["type"]} if body else {}
        is_inner = bool(made and made.own and made.owner and made.kind == "CLASS" and not made.static)
        callee = self.callee(node.symbol)
        arguments, members = self.all(node.all("arguments")), self.inner(body) if body else None
        written = " ".join(self.text(named).split())
        given["is_foreign"] = callee is None or not types.is_known(named.type)
        return New(written, arguments, members, callee, is_inner, bool(body and made and made.functional), **given)

    def _binary(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        operator = OPERATORS[node.kind]
        if operator == "+" and _is_text(node):
            pieces = self.all(_chain(node))
            is_plain = all(piece.type in PLAIN for piece in pieces)
            return Text(pieces, origin=given["origin"], effect=Effect.NONE if is_plain else Effect.READS)
        left, right = self.all(node.children)
        sides = {side.type for side in node.children}
        by_identity = operator in ("==", "!=") and not sides & PRIMITIVES
        divides = operator in "/%" and node.type not in ("double", "float") and not getattr(right, "value", 0)
        effect = Effect.FAILS if divides or not (by_identity or sides <= PRIMITIVES) else Effect.NONE
        if node.kind in tree.COMPARISONS:
            return Compare(left, operator, right, origin=given["origin"], effect=effect)
        return Binary(left, operator, right, effect=effect, **given)

    def _store(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        is_step = node.kind in STEPPINGS
        named = node["expression" if is_step else "variable"]
        target, value = self.read(named), None if is_step else self.read(node["expression"])
        operator = STEPS[node.kind] if is_step else OPERATORS.get(node.kind.removesuffix("_ASSIGNMENT"), "")
        if (symbol := named.bare.symbol) and "final" in symbol.flags:
            given["anchor"] = f"it assigns `{symbol.name}`, which is final"
        elif self.is_constructor and not isinstance(target, Local | Index) and not target.type:
            given["anchor"] = f"it assigns `{self.text(named)}`, which may be final"
        effect = Effect.NONE if isinstance(target, Local) else Effect.WRITES
        if operator in ("/", "%") and node.type not in ("double", "float") and not getattr(value, "value", 0):
            effect |= Effect.FAILS
        return Store(target, operator, value, effect=effect, **given)

    def _other(self, node: tree.JavacNode, given: dict[str, Any]) -> Expression:
        if node.kind == "LAMBDA_EXPRESSION":
            own = tuple(each for each in map(self.variable, node.all("parameters")) if isinstance(each, Local))
            body = node["body"]
            return Lambda(own, self.inner(body) if body.kind == "BLOCK" else self.read(body), **given)
        if node.kind == "NEW_ARRAY" and not node.get("dimensions"):
            is_bare = self.source.code[node.start] == "{"
            return Collection("array", self.all(node.all("initializers")), is_bare, effect=Effect.CREATES, **given)
        if node.kind == "SWITCH_EXPRESSION":
            parts = (part for case in node.all("cases") for part in case.all("body") or case.all("statements"))
            inner = [self.read(part) if part.type else self.inner(part) for part in parts]
            return Form(
                "switch", (), (self.read(node["expression"].bare), *inner), CHOICE, effect=Effect.FAILS, **given
            )
        if node.kind == "NEW_ARRAY":
            given["effect"] = Effect.CREATES | Effect.FAILS
        elif node.kind == "MEMBER_REFERENCE":
            given["effect"] = (
                hazards.effect_of_call(node.symbol) if _is_foreign_or_accessor(node.symbol) else Effect.UNKNOWN
            )
        elif node.kind == "TYPE_CAST" and node["expression"].type not in PRIMITIVES:
            given["effect"] = Effect.FAILS
        return self._form(node, given, *FORMS.get(node.kind, ("other", ATOM)))

    def _form(self, node: tree.JavacNode, given: dict[str, Any], kind: str, precedence: int) -> Expression:
        operands: list[Node] = []
        binds: list[Local] = []
        for part in node.children:
            if part.kind.endswith("PATTERN"):
                bound = (self.variable(each) for each in part.walk() if each.kind == "VARIABLE")
                binds += [each for each in bound if isinstance(each, Local)]
            elif part.role not in (*TYPE_ROLES, "identifier") and not part.kind.endswith("_TYPE"):
                operands.append(self.inner(part) if part.kind == "CLASS" else self.read(part))
        self.pinned.update(each.name for each in binds)
        operands += binds
        is_placed = all(each.origin for each in operands)
        pieces = pieces_around(operands, given["origin"], self.source) if is_placed else ()
        return Form(kind, pieces, tuple(operands), precedence, tuple(binds), **given)


def _is_text(node: tree.JavacNode) -> bool:
    """Where javac knows no types, a literal tells."""
    if types.is_known(node.type):
        return node.type == "java.lang.String"
    return node.kind == "STRING_LITERAL" or (node.kind == "PLUS" and any(map(_is_text, node.children)))


def _chain(node: tree.JavacNode) -> list[tree.JavacNode]:
    """The operands of `a && b && c`, or of a string that is added up."""
    operands, kind = [], node.kind
    while node.kind == kind and (kind != "PLUS" or _is_text(node)):
        operands.append(node.children[1])
        node = node.children[0]
    return [node, *reversed(operands)]


def _is_foreign_or_accessor(method: Symbol | None) -> bool:
    if method and method.own and method.owner:
        is_getter = method.name.startswith(("get", "is")) and not method.members
        fields = (field for field in method.owner.members if field.kind != "METHOD")
        has_a_field = any(method.name.lower().endswith(field.name.lower()) for field in fields)
        return has_a_field and (is_getter or method.owner.kind == "RECORD")
    return method is not None
