"""The ready-made forms that a language has for hand-written algorithms. None means that it has no good one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.analysis.skeleton import Function, Node
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code


@dataclass(frozen=True)
class Query:
    """For each `item` of `source` that passes `test`, take `value`."""

    source: Node
    item: str
    item_type: str
    test: Code | None = None
    value: Code | None = None
    """None takes the item itself."""
    value_type: str = ""


@dataclass(frozen=True)
class Arm:
    labels: tuple[Node, ...]
    """None of them, for the last resort."""
    action: Node


class Idioms(ABC):
    """Serves one move, and remembers what that needs imported."""

    @abstractmethod
    def imports(self) -> list[Edit]: ...

    @abstractmethod
    def can_defer(self, parts: Sequence[Node], own: Sequence[Node]) -> bool:
        """Whether these expressions can stand in a lambda or comprehension. `own` are the places of its item."""

    @abstractmethod
    def for_each(self, loop: Node, query: Query) -> Edit | None:
        """Rewrites the loop's header."""

    @abstractmethod
    def total(self, query: Query, total_type: str) -> Code | None: ...

    @abstractmethod
    def count(self, query: Query, total_type: str) -> Code | None: ...

    @abstractmethod
    def collect(self, query: Query, empty: Node, key: Code | None = None) -> Code | None:
        """`empty` made the container that the loop filled."""

    @abstractmethod
    def distinct(self, source: Node, empty: Node) -> Code | None: ...

    @abstractmethod
    def has_duplicates(self, source: Node) -> Code | None: ...

    @abstractmethod
    def join(self, query: Query, separator: str) -> Code | None: ...

    @abstractmethod
    def reverse(self, source: Node, empty: Node) -> Code | None: ...

    @abstractmethod
    def matches(self, query: Query, every: bool) -> Code | None:
        """Whether any item passes the test, or every one."""

    @abstractmethod
    def contains(self, source: Node, needle: Node) -> Code | None: ...

    @abstractmethod
    def position(self, source: Node, needle: Node) -> Code | None:
        """Of the first such item, or -1."""

    @abstractmethod
    def first(self, query: Query, default: Node) -> Code | None: ...

    @abstractmethod
    def extreme(self, query: Query, word: str, start: Node | None, key: Code | None) -> Code | None:
        """`word` is min or max. `start` is what the loop started from, unless the source is known not to be empty."""

    @abstractmethod
    def sort(self, query: Query, key: Code | None, descending: bool) -> str | None:
        """A stable sort in place."""

    @abstractmethod
    def one_of(self, subject: Node, options: Sequence[Node], negated: bool) -> Code | None: ...

    @abstractmethod
    def tally(self, counts: Node, key: Node, step: Node) -> str | None:
        """Adds `step` to an entry that may not be there yet."""

    @abstractmethod
    def as_set(self, made: Node) -> list[Edit] | None:
        """Makes a set of the empty list that this statement assigns."""

    @abstractmethod
    def look_up(
        self, subject: Node, arms: Sequence[Arm], name: str, function: Function
    ) -> tuple[str, list[Edit]] | None:
        """The statement that replaces a chain of tests, and any table that it needs, which may be called `name`."""
