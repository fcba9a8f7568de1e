"""What Python's operations mean, as far as the types of their operands are known."""

import ast
import re
from collections.abc import Hashable, Iterable

from refactorgpt.checker.structure.terms import (
    ANY,
    BOOL,
    EQUAL,
    LESS,
    STR,
    TEXT,
    UNSET,
    Constant,
    Nature,
    Op,
    Term,
    Terms,
    Types,
    constant,
    kind_of,
)
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

INT, FLOAT, LIST, DICT, SET, TUPLE, RANGE = (
    frozenset([name]) for name in ("int", "float", "list", "dict", "set", "tuple", "range")
)
WHOLE = INT | BOOL
NUMBER = WHOLE | FLOAT
SCALAR = NUMBER | STR | {"NoneType"}
QUANTITY = NUMBER | {"quantity"}
"""Also what arithmetic with a number gave, such as a Decimal. It never changes."""
SIZED = STR | LIST | DICT | SET | TUPLE
TRUTH, SHOWN = Op("truth", Nature.LOOKS, BOOL), Op("shown", Nature.LOOKS, STR)
PACKED = Op("packed", Nature.PURE, TUPLE)
TEXT_METHODS = {
    **dict.fromkeys(
        "lower upper strip lstrip rstrip title capitalize casefold replace center ljust rjust".split(), STR
    ),
    **dict.fromkeys("isdigit isalpha isalnum isnumeric isspace islower isupper startswith endswith".split(), BOOL),
    **dict.fromkeys(("find", "count", "index"), INT),
}
CONVERSIONS = {"int": INT, "float": FLOAT, "range": RANGE, "ord": INT, "chr": STR, "abs": NUMBER, "round": NUMBER}
QUIET = {"input": STR, "random.randint": INT, "random.randrange": INT, "random.random": FLOAT, "time.sleep": ANY}
"""They take from the world outside, or give to it, and change no object."""
RUNS_UNSEEN_CODE = re.compile(
    r"\b(threading|_thread|concurrent|signal|numpy|pandas|torch|defaultdict)\b|property\b|\b(slice|patch|setattr)\("
    r"|__\w+__ *=[^=]|sys\.stdout *="
)


def builtin(name: str) -> Constant:
    return constant(name, "function")


def new(types: Types, stars: tuple[bool, ...]) -> Op:
    return Op(("new", types, stars), Nature.EMITS, types)


class PythonRules:
    def __init__(self, trees: tuple[ast.Module, ast.Module], text: str) -> None:
        """`text` is that of both versions."""
        names = {node.name for tree in trees for node in syntax.walk(tree) if isinstance(node, Definition)}
        has_operators = any(name.endswith("__") for name in names - {"__init__", "__post_init__"})
        self.is_wary = has_operators or bool(RUNS_UNSEEN_CODE.search(re.sub(r"__(all|author|version)__", "", text)))
        """Any operation on a value of unknown type may do anything."""
        self._may_meet_nan = bool(re.search(r"(?i)nan\b|\binf\b|float\(|decimal", text))

    def __call__(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term:
        kind = kind_of(op)
        is_known = all(each.types <= SCALAR or each.constant for each in given)
        if kind == "unset":
            return terms.apply(op, (), heap) if given[0].constant == UNSET else given[0]
        if kind in ("unpacked", "part") and given[0].op is PACKED and isinstance(op.name, tuple):
            if op.name[1] == len(given[0].operands):
                return given[0] if kind == "unpacked" else given[0].operands[op.name[2]]
        elif self.is_wary and op.nature is not Nature.PURE and not (is_known and given):
            op = op._replace(nature=Nature.ACTS, types=op.types if kind in ("truth", "shown", "format") else ANY)
        elif rule := getattr(self, f"_{kind}", None):
            found: Term | Op = rule(terms, op, given, heap)
            if isinstance(found, Term):
                return found
            op = found
        return terms.apply(op, given, heap)

    def _truth(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        (value,) = given
        if value.types == BOOL:
            return value
        if value.constant and value.types <= SCALAR:
            return terms.constant(constant(bool(value.constant.value)))
        if value.types <= NUMBER or value.types <= SIZED:
            size = value if value.types <= NUMBER else self._length(terms, value, heap)
            return terms.negated(self._equal(terms, size, terms.constant(constant(0)), heap))
        return op

    def _shown(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        (value,) = given
        return value if value.types == STR else _as(op, Nature.PURE) if value.types <= SCALAR else op

    def _format(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        if given[1].constant == constant(""):
            return self(terms, SHOWN, given[:1], heap)
        return _as(op, Nature.CHECKS) if given[0].types <= SCALAR else op

    def _attribute(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        assert isinstance(op.name, tuple)
        owners = {STR: str, LIST: list, DICT: dict, SET: set}
        return _as(op, Nature.PURE) if given[0].types in owners and hasattr(owners[given[0].types], op.name[1]) else op

    def _negative(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        (value,) = given
        if value.constant and isinstance(number := value.constant.value, int | float):
            return terms.constant(constant(-number))
        return _as(op, Nature.PURE, NUMBER) if value.types <= NUMBER else op

    def _arithmetic(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        assert isinstance(op.name, tuple)
        (left, right), operator = given, op.name[1]
        plain, both = op._replace(name=(*op.name[:2], False)), left.types | right.types
        if both == STR and operator == "Add":
            return terms.apply(TEXT, given, heap)
        if both <= NUMBER and operator in ("Add", "Sub", "Mult", "Div", "FloorDiv", "Mod"):
            is_safe = operator in ("Add", "Sub", "Mult") or bool(right.constant and right.constant.value)
            result = FLOAT if operator == "Div" else INT if both <= WHOLE else NUMBER
            return _as(plain, Nature.PURE if is_safe else Nature.CHECKS, result)
        if both <= SCALAR:
            return _as(plain, Nature.CHECKS, STR if STR in (left.types, right.types) else ANY)
        if operator in ("Add", "Sub", "Div", "FloorDiv") and (left.types <= QUANTITY or right.types <= QUANTITY):
            return _as(plain, Nature.CHECKS, QUANTITY)
        if left.types <= SCALAR | QUANTITY:
            return _as(plain, Nature.EMITS, STR if left.types == STR and operator in ("Add", "Mod") else ANY)
        return op if op.name[2] else _as(op, Nature.EMITS)

    def _compare(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        assert isinstance(op.name, tuple)
        operator = op.name[1]
        left, right = given[::-1] if operator in ("Gt", "GtE") else given
        both = left.types | right.types
        if operator in ("Eq", "NotEq"):
            equal = self._equal(terms, left, right, heap)
            return equal if operator == "Eq" else terms.negated(equal)
        is_strict = operator in ("Lt", "Gt")
        has_number = left.types <= QUANTITY or right.types <= QUANTITY
        nature = Nature.PURE if both <= NUMBER or both == STR else Nature.CHECKS if has_number else Nature.READS
        # Of sets, and of NaN, it may be that neither `a < b` nor `a >= b`.
        if not (both <= WHOLE or both == STR or (has_number and not self._may_meet_nan and not _may_overflow(given))):
            return terms.apply(Op(("less", is_strict), nature, BOOL), (left, right), heap)
        left, right = (left, right) if is_strict else (right, left)
        if left.constant == constant(0) and right.op and right.op.name == "length":
            less = terms.negated(self._equal(terms, right, left, heap))
        else:
            less = terms.apply(_as(LESS, nature), (left, right), heap)
        return less if is_strict else terms.negated(less)

    def _contains(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        """To look in an iterator uses it up."""
        return _as(op, Nature.READS) if given[1].types <= SIZED | RANGE else op

    def _item(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        return _as(op, Nature.CHECKS, STR) if given[0].types == STR else op

    def _iterator(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        (name, *others) = given[0].types
        is_plain = not others and given[0].types <= SIZED | RANGE
        return _as(op, Nature.EMITS, frozenset([f"over {name}"])) if is_plain else op

    def _advance(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        types = given[0].types
        return _as(op, Nature.EMITS, types) if all(name.startswith("over ") for name in types) else op

    def _next(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Op:
        items = {frozenset(["over range"]): INT, frozenset(["over str"]): STR}
        return _as(op, Nature.PURE, items.get(given[0].types, ANY))

    def _call(self, terms: Terms, op: Op, given: list[Term], heap: Term) -> Term | Op:
        callee, *arguments = given
        are_scalars = all(each.types <= SCALAR for each in arguments)
        if callee.op and callee.op.nature is Nature.PURE and callee.operands and callee.operands[0].types == STR:
            method = callee.op.name[1] if isinstance(callee.op.name, tuple) else ""
            if method in TEXT_METHODS and are_scalars:
                return _as(op, Nature.CHECKS, TEXT_METHODS[method])
        name: Hashable = callee.constant.value if callee.constant and callee.constant.type == "function" else ""
        if name in QUIET:
            return _as(op, Nature.EMITS, QUIET[str(name)])
        takes_one = op.name == ("call", "") and len(arguments) == 1
        if takes_one and name in ("str", "bool"):
            return self(terms, SHOWN if name == "str" else TRUTH, arguments, heap)
        if takes_one and name == "len":
            return self._length(terms, arguments[0], heap)
        if name in ("list", "dict", "set") and not arguments:
            return terms.apply(new(frozenset([str(name)]), ()), (), heap)
        if name in CONVERSIONS:
            result = CONVERSIONS[str(name)]
            return _as(op, Nature.CHECKS, result) if are_scalars else _as(op, Nature.READS, result | _open(result))
        return op

    def _length(self, terms: Terms, whole: Term, heap: Term) -> Term:
        nature = Nature.PURE if whole.types <= STR | TUPLE else Nature.LOOKS if whole.types <= SIZED else Nature.READS
        return terms.apply(Op("length", nature, INT), (whole,), heap)

    def _equal(self, terms: Terms, left: Term, right: Term, heap: Term) -> Term:
        is_size = left.op and left.op.name == "length" and left.operands[0].types == STR
        if is_size and right.constant == constant(0):
            left, right = left.operands[0], terms.constant(constant(""))
        if left.types <= SCALAR or right.types <= SCALAR:
            return terms.apply(EQUAL, (left, right), heap)
        return terms.apply(Op("alike", Nature.LOOKS, BOOL), sorted((left, right), key=lambda side: side.number), heap)


def _as(op: Op, nature: Nature, types: Types | None = None) -> Op:
    return Op(op.name, nature, types or op.types)


def _may_overflow(values: Iterable[Term]) -> bool:
    """Infinity, from which NaN comes, is a product or a quotient of finite numbers."""
    made = [(value.op.name, value.operands) for value in values if value.op and not value.types <= WHOLE]
    return any(
        isinstance(name, tuple) and (name[1:2] in (("Mult",), ("Div",), ("Pow",)) or _may_overflow(parts))
        for name, parts in made
    )


def _open(result: Types) -> Types:
    """`abs` and `round` of an unknown value give whatever it makes of them."""
    return ANY if result == NUMBER else frozenset()
