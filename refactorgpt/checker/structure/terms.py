"""Values as the operations that made them. A variable leaves no trace in a term, so its name and its copies do not."""

from collections.abc import Hashable, Iterable
from enum import IntEnum, auto
from typing import NamedTuple

Types = frozenset[str]
"""The types that a value may have."""
ANY, BOOL, STR = (frozenset([name]) for name in ("?", "bool", "str"))


class Nature(IntEnum):
    """From CHECKS on an operation is an event: both versions must make it, at the same point."""

    PURE = auto()
    """It depends on its operands alone, and cannot fail."""
    LOOKS = auto()
    """It also depends on what objects hold, and cannot fail."""
    CHECKS = auto()
    """Like PURE, but it may fail. Once it has not, it can be repeated unnoticed."""
    READS = auto()
    """Like LOOKS, but it may fail."""
    EMITS = auto()
    """It counts each time, and changes nothing that LOOKS or READS can see."""
    ACTS = auto()


class Op(NamedTuple):
    name: Hashable
    nature: Nature = Nature.ACTS
    types: Types = ANY


def kind_of(op: Op) -> Hashable:
    return op.name[0] if isinstance(op.name, tuple) else op.name


class Constant(NamedTuple):
    value: Hashable
    type: str
    """Tells `1` from `1.0`."""
    written: str = ""
    """Tells `0.0` from `-0.0`."""


def constant(value: Hashable, type_name: str = "") -> Constant:
    return Constant(value, type_name or type(value).__name__, repr(value) if isinstance(value, float | complex) else "")


TRUE, FALSE, NOTHING, UNSET = constant(True), constant(False), constant(None), constant(None, "unset")
NOT, EQUAL, LESS = (Op(name, Nature.PURE, BOOL) for name in ("not", "equal", "less"))
TEXT = Op("text", Nature.PURE, STR)
"""Joins strings."""


class Term:
    """A constant, an operation on other terms, or a symbol: a value of which only the types are known."""

    __slots__ = ("constant", "number", "op", "operands", "symbols", "types")

    def __init__(
        self, number: int, types: Types, op: Op | None, operands: "tuple[Term, ...]", fixed: Constant | None
    ) -> None:
        self.number = number
        self.types = types
        self.op = op
        self.operands = operands
        self.constant = fixed
        self.symbols: frozenset[Term] = (
            frozenset().union(*[operand.symbols for operand in operands]) if op or fixed else frozenset([self])
        )


class Terms:
    """Makes each term once, so that equal terms are one object."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._count = 0

    def symbol(self, types: Types = ANY) -> Term:
        return self._new(types, None, (), None)

    def constant(self, fixed: Constant) -> Term:
        if fixed not in self._made:
            self._made[fixed] = self._new(frozenset([fixed.type]), None, (), fixed)
        return self._made[fixed]

    def exactly(self, op: Op, operands: tuple[Term, ...]) -> Term:
        if (op, operands) not in self._made:
            self._made[op, operands] = self._new(op.types, op, operands, None)
        return self._made[op, operands]

    def apply(self, op: Op, operands: Iterable[Term], heap: Term) -> Term:
        """In its simplest form. `heap` stands for what all objects hold at this point."""
        given = tuple(operands)
        if op is NOT:
            return self.negated(given[0])
        if op is TEXT:
            return self._text(given)
        if op is EQUAL:
            return self._equal(*given)
        return self.exactly(op, (*given, heap) if op.nature in (Nature.LOOKS, Nature.READS) else given)

    def negated(self, test: Term) -> Term:
        if test.constant:
            return self.constant(constant(not test.constant.value))
        return test.operands[0] if test.op is NOT else self.exactly(NOT, (test,))

    def _equal(self, left: Term, right: Term) -> Term:
        if left.constant and right.constant and left.types == right.types and not left.constant.written:
            return self.constant(constant(left is right))
        left, right = sorted((left, right), key=lambda side: (side.constant is not None, side.number))
        if left.types == BOOL and right.constant in (TRUE, FALSE):
            return left if right.constant == TRUE else self.negated(left)
        return self.exactly(EQUAL, (left, right))

    def _text(self, pieces: tuple[Term, ...]) -> Term:
        joined: list[Term] = []
        for piece in (inner for outer in pieces for inner in (outer.operands if outer.op is TEXT else (outer,))):
            if piece.constant and joined and (earlier := joined[-1].constant):
                joined[-1] = self.constant(constant(f"{earlier.value}{piece.constant.value}"))
            elif piece.constant != constant(""):
                joined.append(piece)
        if len(joined) > 1:
            return self.exactly(TEXT, tuple(joined))
        return joined[0] if joined else self.constant(constant(""))

    def _new(self, types: Types, op: Op | None, operands: tuple[Term, ...], fixed: Constant | None) -> Term:
        self._count += 1
        return Term(self._count, types, op, operands, fixed)
