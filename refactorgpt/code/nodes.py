"""What all nodes share.

A tree never changes. An edit makes a new one that shares what it did not touch, so a move can be tried and thrown away
cheaply, and whatever was worked out about a node stays true.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import ClassVar, TypeVar, dataclass_transform

from refactorgpt.code.source import Span
from refactorgpt.domain.caching import cached

T = TypeVar("T")
K = TypeVar("K")
N = TypeVar("N", bound="Node")
Names = frozenset[str]
NO_NAMES: Names = frozenset()


class Effect(Flag):
    NONE = 0
    READS = auto()
    """Depends on state other than local variables."""
    FAILS = auto()
    CREATES = auto()
    """Gives a new object each time, whose identity matters."""
    WRITES = auto()
    PRINTS = auto()
    ASKS = auto()
    """Takes something from standard input."""
    UNKNOWN = READS | FAILS | CREATES | WRITES
    ACTS = WRITES | PRINTS | ASKS


@dataclass(eq=False, slots=True)
class Origin:
    """Where a node was read. An edited copy keeps it, and is written by patching that text."""

    start: int
    end: int
    """Of a statement with blocks, the end of its header."""
    outer: Span | None = None
    """With the parentheses around it."""
    stop: int = 0
    """The end of the last block of a statement that has any."""
    node: "Node | None" = None
    """As it was read."""


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@node
class Node:
    parts: ClassVar[tuple[str, ...]] = ()
    """The fields that hold other nodes, in the order of evaluation."""
    labels: ClassVar[tuple[str, ...]] = ()
    """The other fields that tell two nodes apart."""
    weight: ClassVar[int] = 1
    """Roughly, the tokens that it is written with, without those of its parts."""

    origin: Origin | None = field(default=None, kw_only=True)
    effect: Effect = field(default=Effect.NONE, kw_only=True)
    """Its own, without that of its parts."""
    anchor: str = field(default="", kw_only=True)
    """Why it cannot move to another function."""

    def __post_init__(self) -> None:
        if self.origin and not self.origin.node:
            self.origin.node = self

    @cached
    def children(self) -> "tuple[Node, ...]":
        found: list[Node] = []
        for name in self.parts:
            part = getattr(self, name)
            if isinstance(part, tuple):
                found += part
            elif part is not None:
                found.append(part)
        return tuple(found)

    @cached
    def nodes(self) -> "tuple[Node, ...]":
        """Itself and all below it."""
        found = [self]
        for child in self.children:
            found += child.nodes
        return tuple(found)

    @cached
    def label(self) -> tuple[object, ...]:
        """Equal for nodes that differ only in what their parts are."""
        counts = [len(part) if isinstance(part, tuple) else part is None for part in map(self.__dict__.get, self.parts)]
        return self.attributes, *counts

    @cached
    def attributes(self) -> tuple[object, ...]:
        return type(self), *[repr(getattr(self, name)) for name in self.labels]

    @cached
    def key(self) -> int:
        """Equal for nodes that differ at most in layout, comments and parentheses."""
        return hash((self.label, *[child.key for child in self.children]))

    @cached
    def size(self) -> int:
        return self.own_size + sum([child.size for child in self.children])

    @property
    def own_size(self) -> int:
        return self.weight

    @property
    def targets(self) -> "tuple[Node, ...]":
        """The parts that it stores into."""
        return ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(getattr(self, n)) for n in (*self.labels, *self.parts))})"


def per_node(compute: Callable[[K], T]) -> Callable[[K], T]:
    """Keeps the answer with the node, or with the routine, that it is about."""
    slot = f"{compute.__module__}.{compute.__name__}"

    @functools.wraps(compute)
    def answer(subject: K) -> T:
        known: dict[str, T] = subject.__dict__
        if slot not in known:
            known[slot] = compute(subject)
        return known[slot]

    return answer


def same(first: Node | None, second: Node | None) -> bool:
    return first is second or (first is not None and second is not None and first.key == second.key)


def same_run(first: Iterable[Node], second: Iterable[Node]) -> bool:
    return [each.key for each in first] == [each.key for each in second]


def find(kind: type[N], *roots: Node) -> list[N]:
    return [each for root in roots for each in root.nodes if isinstance(each, kind)]


def size_of(nodes: Iterable[Node]) -> int:
    return sum(each.size for each in nodes)
