"""Java's operators, conversions and library calls, as operations of a graph."""

import operator
import re

from refactorgpt.checker.structure.graph import Graph, Operand
from refactorgpt.checker.structure.java.outline import BOXES, CONTAINERS, STRING, Outline
from refactorgpt.checker.structure.terms import (
    ANY,
    BOOL,
    EQUAL,
    LESS,
    NOT,
    STR,
    TEXT,
    Constant,
    Nature,
    Op,
    Term,
    Terms,
    Types,
)
from refactorgpt.checker.structure.terms import constant as constant_of
from refactorgpt.languages.java.tree import PRIMITIVES, Symbol

SMALL = {"byte": range(-128, 128), "short": range(-32768, 32768), "char": range(65536)}
INTS = {*SMALL, "int"}
BITS = {"int": 32, "long": 64}
FOLDED = {"PLUS": operator.add, "MINUS": operator.sub, "MULTIPLY": operator.mul}
FLOATING = ("double", "float")
PLAIN = {*PRIMITIVES, *BOXES, STRING}
"""Values of these types never change, and to show one runs no code of the program's."""
COMPUTES = re.compile(
    r"java\.lang\.(Math\.(?!random)|(Integer|Long|Double|Character)\.(?!get(Integer|Long))|String\.(?!getBytes|getChars|intern))\w+$"
)
LOOKS_INSIDE = {"size", "isEmpty", "get", "containsKey"}
QUIET = re.compile(r"java\.(util\.(Scanner\.(hasNext|next)|Random\.next)\w*|lang\.Math\.random)$")
NOT_NULL = Op("not null", Nature.CHECKS)
Typed = tuple[Operand, str]


def java_rules(terms: Terms, op: Op, given: list[Term], heap: Term) -> Term:
    """A string that cannot be null is shown as itself."""
    return given[0] if op.name == ("shown", STRING) and given[0].types == STR else terms.apply(op, given, heap)


def types_of(type_name: str) -> Types:
    return BOOL if type_name == "boolean" else ANY


def constant(value: object, type_name: str) -> Constant:
    """A `char`, `short` or `byte` is held as the `int` that it widens to."""
    if type_name == "char" and isinstance(value, str):
        value = ord(value)
    if type_name in FLOATING:
        return constant_of(float(str(value)), type_name)
    assert isinstance(value, str | int | None)
    return constant_of(value, "long" if type_name == "long" else "")


def primitive(type_name: str) -> str:
    """Empty if it is neither one nor a box."""
    return type_name if type_name in PRIMITIVES else BOXES.get(type_name.rpartition(" ")[2], "")


def promoted(*type_names: str) -> str:
    names = set(map(primitive, type_names))
    return "" if "" in names else next((name for name in (*FLOATING, "long", "boolean") if name in names), "int")


class Operations:
    def __init__(self, graph: Graph, outline: Outline) -> None:
        self._graph = graph
        self._outline = outline

    def convert(self, value: Operand, given: str, wanted: str) -> Operand:
        apply = self._graph.apply
        if given == wanted or not (given in PRIMITIVES or wanted in PRIMITIVES):
            return value
        if wanted not in PRIMITIVES:
            boxed = primitive(wanted) or given
            nature = Nature.EMITS if self._outline.compares_identities else Nature.PURE
            return apply(Op(("box", boxed), nature), self.convert(value, given, boxed))
        if given not in PRIMITIVES:
            inside = primitive(given) or wanted
            return self.convert(apply(Op(("unbox", inside), Nature.CHECKS, types_of(inside)), value), inside, wanted)
        if given in INTS and wanted == "int":
            return value
        number = value.value if isinstance(value, Constant) and given in INTS else None
        if isinstance(number, int) and (wanted in ("long", "double") or number in SMALL.get(wanted, ())):
            return constant(number, wanted)
        return apply(Op(("convert", "int" if given in INTS else given, wanted), Nature.PURE), value)

    def arithmetic(self, kind: str, left: Typed, right: Typed) -> Typed:
        is_shift = "SHIFT" in kind
        result = promoted(left[1]) if is_shift else promoted(left[1], right[1])
        if not result:
            return self._graph.apply(Op(object()), left[0], right[0]), "?"
        first, second = self.convert(*left, result), self.convert(*right, promoted(right[1]) if is_shift else result)
        if kind in FOLDED and result in BITS and isinstance(first, Constant) and isinstance(second, Constant):
            half = 1 << BITS[result] - 1
            return constant((FOLDED[kind](first.value, second.value) + half) % (2 * half) - half, result), result
        may_fail = kind in ("DIVIDE", "REMAINDER") and result not in FLOATING
        is_safe = not may_fail or (isinstance(second, Constant) and second.value != 0)
        op = Op((kind, result), Nature.PURE if is_safe else Nature.CHECKS, types_of(result))
        return self._graph.apply(op, first, second), result

    def compare(self, kind: str, left: Typed, right: Typed) -> Operand:
        apply = self._graph.apply
        is_equality = kind in ("EQUAL_TO", "NOT_EQUAL_TO")
        if is_equality and left[1] not in PRIMITIVES and right[1] not in PRIMITIVES:
            same = apply(Op("identical", Nature.PURE, BOOL), left[0], right[0])
            return same if kind == "EQUAL_TO" else apply(NOT, same)
        common = promoted(left[1], right[1])
        if not common:
            return apply(Op(object(), types=BOOL), left[0], right[0])
        sides = [self.convert(*left, common), self.convert(*right, common)]
        if is_equality:
            return apply(EQUAL, *sides) if kind == "EQUAL_TO" else apply(NOT, apply(EQUAL, *sides))
        sides = sides[::-1] if kind.startswith("GREATER") else sides
        if not kind.endswith("EQUAL"):
            return apply(LESS, *sides)
        if common in FLOATING:
            return apply(Op("at most", Nature.PURE, BOOL), *sides)
        return apply(NOT, apply(LESS, *sides[::-1]))

    def equals(self, text: Operand, other: Operand) -> Operand:
        self.require(text)
        return self._graph.apply(EQUAL, text, other)

    def require(self, value: Operand) -> None:
        if not isinstance(value, Constant) or value.value is None:
            self._graph.apply(NOT_NULL, value)

    def join(self, pieces: list[Typed], is_constant: bool = False) -> Operand:
        """The compiler makes one object of all constant strings that are equal."""
        types = tuple(name for _, name in pieces)
        if self._outline.compares_identities or not PLAIN.issuperset(types):
            return self._graph.apply(
                Op(("join", types, is_constant and self._outline.compares_identities)), *[value for value, _ in pieces]
            )
        return self._graph.apply(TEXT, *[self._shown(*piece) for piece in pieces])

    def call(self, method: Symbol, receiver: Operand | None, given: list[Typed], how: object) -> Operand:
        """`given` have been converted to what the method takes. `how` has what else decides which code runs."""
        graph, outline, path = self._graph, self._outline, method.path
        values, are_plain = [value for value, _ in given], all(name in PLAIN for _, name in given)
        if path == f"{STRING}.equals" and receiver and given[0][1] == STRING:
            return self.equals(receiver, values[0])
        is_console = isinstance(receiver, Constant) and receiver.type == "console"
        if receiver and is_console and method.name in ("print", "println") and are_plain:
            ending = constant("\n" if method.name == "println" else "", STRING)
            text = graph.apply(TEXT, *[self._shown(*piece) for piece in given], ending)
            return graph.apply(Op("print", Nature.EMITS), receiver, text)
        nature = Nature.ACTS
        if COMPUTES.match(path) and are_plain and method.type in PLAIN and not outline.sets_defaults:
            is_new = outline.compares_identities and method.type not in PRIMITIVES
            nature = Nature.EMITS if is_new else Nature.CHECKS
        elif (QUIET.match(path) and method.name != "nextBytes" and outline.has_plain_containers) or (
            is_console and are_plain
        ):
            nature = Nature.EMITS
        elif method.name in LOOKS_INSIDE and method.owner and CONTAINERS & set(method.owner.lineage) and are_plain:
            nature = Nature.READS if outline.has_plain_containers else Nature.ACTS
        op = Op((outline.spelling(method), how), nature, types_of(method.type))
        return graph.apply(op, *filter(None, [receiver]), *values)

    def _shown(self, value: Operand, type_name: str) -> Operand:
        return self._graph.apply(Op(("shown", type_name), Nature.PURE, STR), value)
