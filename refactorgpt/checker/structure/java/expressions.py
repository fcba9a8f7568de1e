"""Writes Java's expressions into a graph."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from refactorgpt.checker.structure import graph as graphs
from refactorgpt.checker.structure.graph import Graph, Operand, Target, Unsupported, Variable
from refactorgpt.checker.structure.java.operations import Operations, Typed, constant, primitive, types_of
from refactorgpt.checker.structure.java.outline import STRING, Outline
from refactorgpt.checker.structure.terms import BOOL, FALSE, NOT, NOTHING, TRUE, Constant, Nature, Op
from refactorgpt.languages.java.tree import CLASSES, COMPARISONS, PRIMITIVES, STEPPINGS, JavacNode, Symbol

ARITHMETIC = {"PLUS", "MINUS", "MULTIPLY", "DIVIDE", "REMAINDER", "AND", "OR", "XOR"}
ARITHMETIC |= {"LEFT_SHIFT", "RIGHT_SHIFT", "UNSIGNED_RIGHT_SHIFT"}
THIS = Constant("this", "receiver")
LENGTH = Op("length", Nature.CHECKS)
Place = tuple[Callable[[], Operand], Callable[[Operand], object]]
"""How to read something that can be assigned, and how to set it."""


@dataclass(frozen=True)
class Scope:
    owner: Symbol
    """The class of the code that the graph is of."""
    is_setting_up: bool
    """That code is a constructor or an initialiser, during which a final field changes."""
    methods: tuple[Symbol, ...] = ()
    """That code's method, and the helpers that are being put in line."""
    variables: dict[Symbol, Variable] = field(default_factory=dict)
    jumps: dict[tuple[str, str], Target] = field(default_factory=dict)
    """By the statement's kind and its label."""
    results: dict[str, tuple[Variable, str]] = field(default_factory=dict)
    """Where RETURN and YIELD put their value, and as which type."""


class Expressions:
    def __init__(
        self,
        graph: Graph,
        outline: Outline,
        inline: Callable[[Symbol, list[Operand], Scope], Operand],
        switch: Callable[[JavacNode, Scope], Operand],
    ) -> None:
        self._graph = graph
        self._outline = outline
        self._inline = inline
        self._switch = switch
        self.operations = Operations(graph, outline)

    def variable(self, symbol: Symbol | None, scope: Scope) -> Variable:
        assert symbol
        if symbol not in scope.variables:
            scope.variables[symbol] = self._graph.variable(symbol.name)
        return scope.variables[symbol]

    def value(self, node: JavacNode, scope: Scope, wanted: str = "") -> Operand:
        self._graph.visit(self._outline.sites.get(node))
        found = self._value(node, scope)
        return self.operations.convert(found, node.type, wanted) if wanted else found

    def branch(self, node: JavacNode, scope: Scope, yes: graphs.Instruction, no: graphs.Instruction) -> None:
        graph = self._graph
        graph.visit(self._outline.sites.get(node))
        if node.kind in ("PARENTHESIZED", "LOGICAL_COMPLEMENT"):
            self.branch(node["expression"], scope, *((yes, no) if node.kind == "PARENTHESIZED" else (no, yes)))
        elif node.kind in ("CONDITIONAL_AND", "CONDITIONAL_OR"):
            more = graphs.Instruction()
            self.branch(node["leftOperand"], scope, *((more, no) if node.kind == "CONDITIONAL_AND" else (yes, more)))
            graph.place(more)
            self.branch(node["rightOperand"], scope, yes, no)
        else:
            graph.test(self.operations.convert(self._value(node, scope), node.type, "boolean"), yes, no)

    def whole(self, node: JavacNode, scope: Scope) -> Variable:
        """As one operation, which is the same as another only if it is spelled alike."""
        outline, captured = self._outline, list[Operand]()
        declared = [part.symbol for part in node.walk() if part.kind in ("VARIABLE", "METHOD", *CLASSES)]

        def meaning(symbol: Symbol) -> Hashable:
            if symbol in scope.variables and symbol not in declared:
                captured.append(scope.variables[symbol])
                return "captured"
            if symbol in declared and (symbol.kind == "PARAMETER" or "VARIABLE" in symbol.kind):
                return declared.index(symbol), symbol.type
            if _is_a_static_constant(symbol):
                return repr(symbol.constant), symbol.type
            is_inside = symbol in declared or symbol.owner in declared
            return (symbol.name, symbol.type, *symbol.flags) if is_inside else outline.spelling(symbol)

        def spelled(part: JavacNode) -> Hashable:
            if part.kind.endswith("_LITERAL"):
                return part.role, part.type, constant(part.value, part.type)
            if part.kind == "IDENTIFIER" and part.symbol and _is_a_static_constant(part.symbol):
                return part.role, part.type, constant(part.symbol.constant, part.symbol.type)
            is_word = not part.children and not part.symbol and part.start >= 0
            spelling = outline.code[part.start : part.end] if is_word else ""
            word = spelling if part.value is None else repr(part.value)
            label = outline.code[part.start : part.children[0].start] if part.kind == "LABELED_STATEMENT" else ""
            is_local = part.symbol in declared and part.kind == "VARIABLE" and part.role != "members"
            inner = [spelled(each) for each in part.children if not (is_local and each.role in ("type", "modifiers"))]
            is_super = part.name == "super"
            return (
                part.kind,
                "" if part is node else part.role,
                _without_captures(part.type),
                word,
                label,
                is_super,
                part.symbol and meaning(part.symbol),
                *inner,
            )

        sites = [outline.sites[part] for part in node.walk() if part in outline.sites and part is not node]
        nature = Nature.EMITS if node.kind == "LAMBDA_EXPRESSION" else Nature.ACTS
        result = self._graph.apply(Op(("whole", spelled(node)), nature, types_of(node.type)), *captured, sites=sites)
        stored = (part for part in node.walk() if part.kind in STEPPINGS or part.kind.endswith("ASSIGNMENT"))
        if "PATTERN" in {*node.children[-1].kind.split("_")} or any(
            part.children[0].bare.symbol in scope.variables for part in stored
        ):
            raise Unsupported
        return result

    def member(self, symbol: Symbol, receiver: Operand | None, scope: Scope) -> Place:
        graph, outline = self._graph, self._outline
        name, given = outline.spelling(symbol), list(filter(None, [receiver]))
        is_fixed = "final" in symbol.flags and not (symbol.own and scope.is_setting_up)
        if symbol.static and symbol.owner is not scope.owner and not outline.loads_quietly(symbol.owner):
            nature = Nature.ACTS
        elif receiver is None or isinstance(receiver, Constant):
            nature = Nature.PURE if is_fixed and not outline.sets_defaults else Nature.LOOKS
        else:
            nature = Nature.CHECKS if is_fixed and symbol.owner is scope.owner else Nature.READS
        if outline.has_threads and nature is not Nature.PURE:
            nature = Nature.ACTS
        read = Op(("field", name), nature, types_of(symbol.type))
        return lambda: graph.apply(read, *given), lambda value: graph.apply(Op(("set", name)), *given, value)

    def item(self, array: Operand, index: Operand, type_name: str) -> Operand:
        nature = Nature.ACTS if self._outline.has_threads else Nature.READS
        return self._graph.apply(Op("item", nature, types_of(type_name)), array, index)

    def _value(self, node: JavacNode, scope: Scope) -> Operand:
        graph, kind, operations = self._graph, node.kind, self.operations
        if kind == "PARENTHESIZED":
            return self.value(node["expression"], scope)
        if kind.endswith("_LITERAL"):
            return constant(node.value, node.type)
        if kind in ("IDENTIFIER", "MEMBER_SELECT", "ARRAY_ACCESS"):
            return self._fixed(node, scope) or self._place(node, scope)[0]()
        if kind == "PLUS" and node.type == STRING:
            return operations.join([self._typed(piece, scope) for piece in _pieces(node)], node.is_constant)
        if kind in ARITHMETIC or kind in COMPARISONS:
            left, right = (self._operand(side, node, scope) for side in node.children)
            return (
                operations.compare(kind, left, right)
                if kind in COMPARISONS
                else operations.arithmetic(kind, left, right)[0]
            )
        if kind == "LOGICAL_COMPLEMENT":
            return graph.apply(NOT, self.value(node["expression"], scope, "boolean"))
        if kind in ("UNARY_MINUS", "UNARY_PLUS", "BITWISE_COMPLEMENT"):
            return graph.apply(Op((kind, node.type), Nature.PURE), self.value(node["expression"], scope, node.type))
        if kind in ("CONDITIONAL_AND", "CONDITIONAL_OR", "CONDITIONAL_EXPRESSION"):
            return self._chosen(node, scope)
        if kind in STEPPINGS or kind.endswith("ASSIGNMENT"):
            return self._assignment(node, scope)
        if kind == "METHOD_INVOCATION" and node.symbol:
            return self._call(node, node.symbol, scope)
        if kind == "SWITCH_EXPRESSION":
            return self._switch(node, scope)
        return self._about_types(node, scope)

    def _about_types(self, node: JavacNode, scope: Scope) -> Operand:
        graph, kind, symbol = self._graph, node.kind, node.symbol
        if kind == "TYPE_CAST":
            value = self.value(node["expression"], scope, node.type)
            if node.type not in PRIMITIVES:
                graph.apply(Op(("cast", _without_captures(node.type)), Nature.CHECKS), value)
            return value
        if kind == "INSTANCE_OF" and all(part.kind == "BINDING_PATTERN" for part in node.all("pattern")):
            value, bound = self.value(node["expression"], scope), [p["variable"].symbol for p in node.all("pattern")]
            for each in bound:
                graph.move(self.variable(each, scope), value)
            tested = bound[0].type if bound and bound[0] else node["type"].type
            return graph.apply(Op(("is a", tested), Nature.PURE, BOOL), value)
        if kind == "NEW_ARRAY":
            sizes = [self.value(size, scope, "int") for size in node.all("dimensions")]
            items = [self.value(item, scope, node.type[:-2]) for item in node.all("initializers")]
            return graph.apply(Op(("new", node.type, len(sizes)), Nature.EMITS), *sizes, *items)
        if kind == "NEW_CLASS" and symbol and not node.all("classBody", "enclosingExpression"):
            given = [value for value, _ in self._arguments(node, symbol, scope)]
            return graph.apply(Op((symbol.key, _spread(node, symbol))), *given)
        return self.whole(node, scope)

    def _typed(self, node: JavacNode, scope: Scope) -> Typed:
        return self.value(node, scope), node.type

    def _operand(self, side: JavacNode, node: JavacNode, scope: Scope) -> Typed:
        """The left one is unboxed before the right one is evaluated."""
        is_identity = node.kind.endswith("EQUAL_TO") and not any(each.type in PRIMITIVES for each in node.children)
        wanted = side.type if is_identity else primitive(side.type) or side.type
        return self.value(side, scope, wanted), wanted

    def _fixed(self, node: JavacNode, scope: Scope) -> Operand | None:
        symbol, qualifier = node.symbol, node.get("expression")
        if node.name in ("this", "super"):
            named = qualifier.symbol if qualifier else None
            return THIS if named in (None, scope.owner) else Constant(named and named.key, "receiver")
        if node.name == "class" and qualifier:
            return Constant(qualifier.type, "class")
        if not symbol or not symbol.static or (qualifier and not _is_a_type(qualifier)):
            return None
        if symbol.path in ("java.lang.System.out", "java.lang.System.err") and not self._outline.sets_defaults:
            return Constant(symbol.name, "console")
        if symbol.constant is None:
            return None
        declared = self._outline.members.get(symbol)
        if declared and not any(part in self._outline.sites for part in declared.walk()):
            return self.value(declared["initializer"], scope, symbol.type)
        return constant(symbol.constant, symbol.type)

    def _place(self, node: JavacNode, scope: Scope) -> Place:
        graph, node = self._graph, node.bare
        if node.kind == "ARRAY_ACCESS":
            array, index = self.value(node["expression"], scope), self.value(node["index"], scope, "int")
            return lambda: self.item(array, index, node.type), lambda new: graph.apply(
                Op("set item"), array, index, new
            )
        if node.is_local:
            variable = self.variable(node.symbol, scope)
            return lambda: graph.copy(variable), lambda new: graph.move(variable, new)
        assert node.symbol
        receiver = self._receiver(node, node.symbol, scope)
        if receiver and node.name == "length" and node.children and node["expression"].type.endswith("]"):
            return lambda: graph.apply(LENGTH, receiver), lambda new: None
        return self.member(node.symbol, receiver, scope)

    def _receiver(self, name: JavacNode, member: Symbol, scope: Scope) -> Operand | None:
        """Of a field or method that is named here."""
        qualifier = name.get("expression")
        if qualifier and not _is_a_type(qualifier):
            value = self.value(qualifier, scope)
            return None if member.static else value
        if member.static:
            return None
        owner = member.owner
        is_inherited = owner and owner.qualified in scope.owner.lineage and "private" not in member.flags
        return THIS if owner is scope.owner or is_inherited else Constant(owner and owner.key, "receiver")

    def _chosen(self, node: JavacNode, scope: Scope) -> Operand:
        graph = self._graph
        result, yes, no, end = graph.variable(), graphs.Instruction(), graphs.Instruction(), graphs.Instruction()
        if node.kind == "CONDITIONAL_EXPRESSION":
            test, arms = node["condition"], [node["trueExpression"], node["falseExpression"]]
        else:
            test, arms = node["leftOperand"], [node["rightOperand"]] * 2
        self.branch(test, scope, yes, no)
        fixed = {"CONDITIONAL_AND": (None, FALSE), "CONDITIONAL_OR": (TRUE, None)}.get(node.kind, (None, None))
        for label, arm, known in zip((yes, no), arms, fixed, strict=True):
            graph.place(label)
            graph.move(result, known or self.value(arm, scope, node.type))
            graph.jump(end)
        graph.place(end)
        return result

    def _assignment(self, node: JavacNode, scope: Scope) -> Operand:
        operations, target = self.operations, node.children[0]
        read, write = self._place(target, scope)
        if node.kind == "ASSIGNMENT":
            write(new := self.value(node["expression"], scope, target.type))
            return new
        old = read()
        if node.kind in STEPPINGS:
            kind, right = "PLUS" if "INCREMENT" in node.kind else "MINUS", (constant(1, "int"), "int")
            result = operations.arithmetic(kind, (old, target.type), right)
        elif target.type == STRING or node["expression"].type == STRING:
            pieces = [self._typed(piece, scope) for piece in _pieces(node["expression"])]
            result = operations.join([(old, target.type), *pieces]), STRING
        else:
            inside = primitive(target.type) or target.type
            left = operations.convert(old, target.type, inside), inside
            result = operations.arithmetic(
                node.kind.removesuffix("_ASSIGNMENT"), left, self._typed(node["expression"], scope)
            )
        write(new := operations.convert(*result, target.type))
        return old if node.kind.startswith("POSTFIX") else new

    def _call(self, node: JavacNode, method: Symbol, scope: Scope) -> Operand:
        select = node["methodSelect"]
        if method.path == "java.lang.Object.<init>":
            return NOTHING
        receiver = self._receiver(select, method, scope)
        given = self._arguments(node, method, scope)
        is_at_hand = method.owner is scope.owner or (method.static and self._outline.loads_quietly(method.owner))
        is_simple = not method.varargs and method not in scope.methods and receiver in (None, THIS)
        if is_at_hand and is_simple and self._outline.is_a_mere_helper(method) and not self._gives_a_lambda(method):
            return self._inline(method, [value for value, _ in given], scope)
        is_super = any(part.name == "super" for part in select.all("expression"))
        result = self.operations.call(
            method,
            receiver,
            given,
            (is_super, _spread(node, method), _without_captures(select.type) if method.varargs else ""),
        )
        return NOTHING if method.type == "void" else result

    def _gives_a_lambda(self, method: Symbol) -> bool:
        """It may be one object for all callers, which copies of it would not be."""
        returned = (
            part for node in self._outline.members[method].walk() if node.kind == "RETURN" for part in node.children
        )
        return any(part.bare.kind in ("LAMBDA_EXPRESSION", "MEMBER_REFERENCE") for part in returned)

    def _arguments(self, node: JavacNode, method: Symbol, scope: Scope) -> list[Typed]:
        taken = re.findall(r"[^(,]+", method.erasure.partition(")")[0])
        if _spread(node, method) is not None:
            taken[-1:] = [taken[-1][:-2]] * len(node.all("arguments"))
        found = []
        for argument, wanted in zip(node.all("arguments"), taken, strict=False):
            is_converted = wanted in PRIMITIVES
            found.append((self.value(argument, scope, wanted), wanted if is_converted else _boxed(argument.type)))
        return found


def _is_a_static_constant(symbol: Symbol) -> bool:
    return symbol.kind == "FIELD" and symbol.static and symbol.constant is not None


def _without_captures(type_name: str) -> str:
    """javac numbers each captured wildcard anew."""
    return re.sub(r"#\d+", "", type_name)


def _boxed(type_name: str) -> str:
    return {"int": "java.lang.Integer", "char": "java.lang.Character"}.get(
        type_name, f"java.lang.{type_name.capitalize()}" if type_name in PRIMITIVES else type_name
    )


def _spread(node: JavacNode, method: Symbol) -> tuple[str, ...] | None:
    """The types of the arguments, if the last ones are gathered into an array."""
    types = tuple(argument.type for argument in node.all("arguments"))
    if not method.varargs:
        return None
    taken = method.erasure.partition(")")[0][1:].split(",")
    last = types[-1] if len(types) == len(taken) else ""
    is_an_array = last.endswith("]") and (last[:-2] not in PRIMITIVES or last == taken[-1])
    return None if is_an_array or last == "<nulltype>" else types


def _pieces(node: JavacNode) -> list[JavacNode]:
    if node.bare.kind == "PLUS" and node.type == STRING:
        return [piece for side in node.bare.children for piece in _pieces(side)]
    return [node]


def _is_a_type(node: JavacNode) -> bool:
    return node.symbol is not None and node.symbol.kind in (*CLASSES, "PACKAGE")
