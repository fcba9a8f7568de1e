"""All that is known of a Python value's kind. Values that flow into each other share one Shape."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

MOST_LIKELY = 24
SURE = 10
"""The vote of a use that works for one kind only."""
NARROWED = "narrowed"
"""Marks a value of which the code asks more than that it can be compared, kept or shown."""
SCALARS: dict[type, str] = {bool: "bool", int: "int", float: "float", str: "str", bytes: "bytes", complex: "complex"}


class Shape:
    """A vote is for a type's name, or for one of the traits `number`, `iterated`, `indexed`, `searched`, `tested`.

    A part is `item`, `key`, `value` or `result`, or a pair: a `field`, `position` or `attribute`, and which.
    """

    def __init__(self, vote: str = "", weight: int = SURE) -> None:
        self._merged: Shape | None = None
        self.votes: Counter[str] = Counter({vote: weight} if vote else {})
        self.parts: dict[Hashable, Shape] = {}
        self.likely: list[Any] = []
        self.names: list[str] = []
        self.lengths: set[int] = set()
        """Of a tuple; for a function, how many arguments it is given."""
        self.marks: set[str] = set()
        """`none?`: the code tests it for None.

        `none!`: the code itself makes it None. Others start with `is` or `has`.
        """

    @property
    def root(self) -> "Shape":
        shape = self
        while shape._merged:
            shape = shape._merged
        return shape

    def vote(self, name: str, weight: int = SURE) -> "Shape":
        votes = self.root.votes
        votes[name] = max(votes[name], weight)
        return self

    def mark(self, mark: str) -> "Shape":
        self.root.marks.add(mark)
        return self

    def expect(self, value: object) -> "Shape":
        likely = self.root.likely
        if len(likely) < MOST_LIKELY and value not in likely:
            likely.append(value)
        return self

    def part(self, name: Hashable) -> "Shape":
        parts = self.root.parts
        if name not in parts:
            parts[name] = Shape()
        return parts[name].root

    def group(self, sort: str) -> "dict[Any, Shape]":
        return {
            name[1]: part.root for name, part in self.root.parts.items() if isinstance(name, tuple) and name[0] == sort
        }

    def join(self, other: "Shape") -> "Shape":
        pending = [(self, other)]
        while pending:
            kept, gone = (shape.root for shape in pending.pop())
            if kept is not gone:
                gone._merged = kept
                kept.votes |= gone.votes
                kept.names += [name for name in gone.names if name not in kept.names]
                kept.lengths |= gone.lengths
                kept.marks |= gone.marks
                for value in gone.likely:
                    kept.expect(value)
                pending += [(kept.parts.setdefault(name, part), part) for name, part in gone.parts.items()]
        return self.root


def reachable(roots: Iterable[Shape]) -> Iterator[Shape]:
    """Each once. Its parts are looked at after it has been yielded."""
    pending, seen = list(roots), set()
    while pending:
        shape = pending.pop().root
        if shape not in seen:
            seen.add(shape)
            yield shape
            pending += shape.root.parts.values()


def holding(vote: str, *items: Shape) -> Shape:
    shape = Shape(vote)
    for item in items:
        shape.part("item").join(item)
    return shape


def tuple_of(*items: Shape) -> Shape:
    shape = Shape("tuple")
    shape.lengths.add(len(items))
    for index, item in enumerate(items):
        shape.part(("position", index)).join(item)
    return shape


def observe(shape: Shape, outline: Any) -> Shape:
    """Add a value that the probe saw. `guest.watching.outline` gives its form."""
    if outline is None:
        return shape.mark("none?")
    if not isinstance(outline, list):
        return shape.vote(SCALARS[type(outline)]).expect(outline)
    name, items = outline
    shape.vote(name).root.lengths.add(len(items or ()))
    for index, item in enumerate(items or ()):
        if name == "dict":
            observe(shape.part("key"), item[0])
            observe(shape.part("value"), item[1])
            if isinstance(item[0], str):
                observe(shape.part(("field", item[0])), item[1])
        else:
            observe(shape.part("item"), item)
            if len(items) <= 6:
                observe(shape.part(("position", index)), item)
    return shape
