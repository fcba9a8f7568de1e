"""javac's attributed tree. Kinds and roles have the names that `com.sun.source.tree` gives them."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

CLASSES = {"CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE"}
LOOPS = {"FOR_LOOP", "ENHANCED_FOR_LOOP", "WHILE_LOOP", "DO_WHILE_LOOP"}
LOCALS = {"LOCAL_VARIABLE", "PARAMETER", "EXCEPTION_PARAMETER", "RESOURCE_VARIABLE", "BINDING_VARIABLE"}
COMPARISONS = {"LESS_THAN", "LESS_THAN_EQUAL", "GREATER_THAN", "GREATER_THAN_EQUAL", "EQUAL_TO", "NOT_EQUAL_TO"}
STEPPINGS = {"PREFIX_INCREMENT", "PREFIX_DECREMENT", "POSTFIX_INCREMENT", "POSTFIX_DECREMENT"}
PRIMITIVES = {"int", "long", "short", "byte", "char", "double", "float", "boolean"}


@dataclass(eq=False, repr=False)
class Symbol:
    kind: str
    name: str
    flags: list[str]
    own: bool
    """Declared in the snippet."""
    type: str
    """For a method, what it returns."""
    owner: "Symbol | None" = None
    members: "list[Symbol]" = field(default_factory=list)
    """Of the snippet's own classes; for its methods, the parameters."""
    thrown: "list[Symbol]" = field(default_factory=list)
    lineage: list[str] = field(default_factory=list)
    """The erased type, then all of its supertypes."""
    constant: Any = None
    qualified: str = ""
    binary: str = ""
    erasure: str = ""
    """Of a method: its parameters' types in brackets, then what it returns."""
    taken: list[str] = field(default_factory=list)
    """Of a method: its parameters' names, or arg0 and so on where its class file lacks them."""
    varargs: bool = False
    generic: bool = False
    functional: bool = False
    """An interface that a lambda can stand for."""

    @property
    def path(self) -> str:
        return self.qualified or (f"{self.owner.qualified}.{self.name}" if self.owner else self.name)

    @property
    def key(self) -> str:
        """Names a class or a member in any compilation."""
        taken = self.erasure[: self.erasure.find(")") + 1]
        return self.binary or f"{self.owner.binary if self.owner else ''}#{self.name}{taken}"

    @property
    def static(self) -> bool:
        return "static" in self.flags

    @property
    def visible(self) -> bool:
        """Whether other code of its package can name it."""
        nameless = self.kind in CLASSES and (not self.qualified or (not self.owner and "$" in self.binary))
        return "private" not in self.flags and not nameless and (self.owner is None or self.owner.visible)


@dataclass(eq=False, repr=False, slots=True)
class JavacNode:
    kind: str
    role: str
    start: int
    end: int
    parent: "JavacNode | None"
    type: str = ""
    symbol: Symbol | None = None
    name: str = ""
    value: Any = None
    """A literal's value; for a lambda, whether it returns nothing; for a method, whether it overrides another."""
    children: "list[JavacNode]" = field(default_factory=list)

    def all(self, *roles: str) -> "list[JavacNode]":
        return [child for child in self.children if child.role in roles]

    def get(self, role: str) -> "JavacNode | None":
        return next((child for child in self.children if child.role == role), None)

    def __getitem__(self, role: str) -> "JavacNode":
        return self.all(role)[0]

    def walk(self) -> "Iterator[JavacNode]":
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def ancestors(self) -> "Iterator[JavacNode]":
        node = self
        while node.parent:
            node = node.parent
            yield node

    @property
    def bare(self) -> "JavacNode":
        """Without its parentheses."""
        return self.children[0].bare if self.kind == "PARENTHESIZED" else self

    @property
    def is_local(self) -> bool:
        return self.symbol is not None and self.symbol.kind in LOCALS

    @property
    def is_constant(self) -> bool:
        """Whether javac may fold it, and so treat it differently from any other expression."""
        if self.kind in ("IDENTIFIER", "MEMBER_SELECT"):
            return self.symbol is not None and self.symbol.constant is not None
        if self.kind.endswith("_LITERAL"):
            return self.kind != "NULL_LITERAL"
        operands = self.all(
            "leftOperand", "rightOperand", "expression", "condition", "trueExpression", "falseExpression"
        )
        folds = self.kind not in ("NEW_CLASS", "MEMBER_REFERENCE", "INSTANCE_OF", "SWITCH_EXPRESSION", "ARRAY_ACCESS")
        return (
            folds and not self.kind.endswith("ASSIGNMENT") and bool(operands) and all(o.is_constant for o in operands)
        )


def read_tree(code: str, root: dict[str, Any], described: list[dict[str, Any]]) -> JavacNode:
    links = ("owner", "members", "thrown")
    symbols = [Symbol(**{key: value for key, value in entry.items() if key not in links}) for entry in described]
    for symbol, entry in zip(symbols, described, strict=True):
        symbol.owner = symbols[entry["owner"]] if "owner" in entry else None
        symbol.members = [symbols[number] for number in entry.get("members", ())]
        symbol.thrown = [symbols[number] for number in entry.get("thrown", ()) if number is not None]
    offset = offsets(code)

    def read(entry: dict[str, Any], parent: JavacNode | None) -> JavacNode:
        node = JavacNode(entry["kind"], entry["role"], offset(entry["start"]), offset(entry["end"]), parent)
        node.type, node.name, node.value = entry.get("type", ""), entry.get("name", ""), entry.get("value")
        node.symbol = symbols[entry["symbol"]] if "symbol" in entry else None
        # What javac adds by itself, such as a default constructor, has no end.
        written = (child for child in entry.get("children", ()) if child["end"] >= 0 or child["kind"] in _UNPLACED)
        node.children = [read(child, node) for child in written]
        return node

    return read(root, None)


# An enum constant's `new`, and the class around a compact source file, hold written code but may have no position.
_UNPLACED = ("NEW_CLASS", "CLASS")


@functools.lru_cache(maxsize=1)
def offsets(code: str) -> Callable[[int], int]:
    """Java counts UTF-16 units, and Python code points."""
    if code.isascii() or max(code) <= "\uffff":
        return int
    units = itertools.accumulate((2 if letter > "\uffff" else 1 for letter in code), initial=0)
    points = {unit: point for point, unit in enumerate(units)}
    return lambda unit: points.get(unit, -1)
