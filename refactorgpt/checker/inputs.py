"""What a program can be called with, and one input to it, in a form that serves every language."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any


class Tag(Enum):
    """The comment gives the `data` of such a Value."""

    NONE = auto()
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    TEXT = auto()
    CHAR = auto()
    CHOICE = auto()  # one of `likely`, which the language knows how to write
    SEQUENCE = auto()  # items
    MAPPING = auto()  # items, each a TUPLE of key and value
    TUPLE = auto()  # one item for each part
    RECORD = auto()  # one item for each part, or None where it is left out
    OBJECT = auto()  # the arguments of its `maker`
    REFERENCE = auto()  # the number that an earlier call bound
    UNION = auto()  # never a Value's: it takes the kind of one part


NUMBERS = (Tag.INT, Tag.FLOAT)
TEXTS = (Tag.TEXT, Tag.CHAR)


@dataclass(eq=False, repr=False)
class Kind:
    tag: Tag
    name: str = ""
    """The language's name for the type."""
    parts: "list[Kind]" = field(default_factory=list)
    """Of a UNION, a part that stands twice is twice as likely."""
    keys: list[str] = field(default_factory=list)
    """Of a RECORD. A key that ends with `?` may be left out."""
    likely: list[Any] = field(default_factory=list)
    """Values that it was seen to have, or is compared with."""
    makers: "list[EntryPoint]" = field(default_factory=list)
    bounds: tuple[int, int] | None = None
    variants: "dict[str, Kind]" = field(default_factory=dict)
    """What else the code may be given here, by flavour. All values of an input take the same flavour."""
    flavour: str = ""
    """Of a variant."""
    is_callback: bool = False

    def within(self) -> "list[Kind]":
        """Itself, and all that its values can hold."""
        found, seen = [self], {self}
        for kind in found:
            taken = (parameter.kind for maker in kind.makers for parameter in maker.parameters)
            new = [part for part in dict.fromkeys([*kind.parts, *taken]) if part not in seen]
            found += new
            seen.update(new)
        return found


NOTHING = Kind(Tag.NONE)
LINE = Kind(Tag.TEXT, "line")
LINES = Kind(Tag.SEQUENCE, "lines", [LINE])
ANSWERS = Kind(Tag.TUPLE, "answers")


def optional(kind: Kind) -> Kind:
    return Kind(Tag.UNION, kind.name, [kind, kind, kind, kind, NOTHING])


class Way(Enum):
    CALL = "method"
    NEW = "new"
    GET = "get"
    SET = "set"


@dataclass(eq=False, repr=False)
class Parameter:
    name: str
    kind: Kind
    optional: bool = False
    by_position: bool = True
    by_keyword: bool = False
    guesses: list[Kind] = field(default_factory=list)
    """Other kinds to try if the original does not accept this one."""
    default_size: float = 0
    """The magnitude of what it is when it is left out."""


@dataclass(eq=False, repr=False)
class EntryPoint:
    way: Way
    name: str
    owner: str = ""
    parameters: list[Parameter] = field(default_factory=list)
    receiver: Kind | None = None
    returns: Kind | None = None
    """Set where it gives an object of one of the snippet's own classes."""
    sure: bool = True
    """Its kinds are declared, so a type error in it is behaviour and not a wrong guess."""
    origin: Any = None
    is_lazy: bool = False
    """It was seen to return an iterator."""
    only_links: bool = False
    """It sets a field, and serves only to make objects refer to each other."""


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    data: Any = None
    maker: EntryPoint | None = None
    shared: int = 0
    """Values of an input with the same number are one object, which the first of them makes."""
    meddling: "Call | Resizing | None" = None
    """What a callback does before it answers."""

    @property
    def items(self) -> "Arguments":
        return self.data if isinstance(self.data, tuple) and self.kind.tag is not Tag.CHOICE else ()


Arguments = tuple[Value | None, ...]
Path = tuple[int, ...]


def reference(kind: Kind, number: int) -> Value:
    return Value(Kind(Tag.REFERENCE, kind.name, [kind]), number)


@dataclass(frozen=True, slots=True)
class Resizing:
    """Adds an item to a shared list, or takes one away."""

    whole: Value
    grows: bool


class Use(Enum):
    """What the caller does with an iterator that a call returns."""

    AT_ONCE = ""
    LATER = "its result is used only after the last call"
    PARTLY = "one item of its result is taken now, and the rest after the last call"
    DROPPED = "two items of its result are taken, and then it is dropped"


@dataclass(frozen=True, slots=True)
class Call:
    routine: EntryPoint
    arguments: Arguments = ()
    """None where an optional one is left out."""
    receiver: int | None = None
    binds: int | None = None
    by_keyword: bool = False
    use: Use = Use.AT_ONCE


@dataclass(frozen=True)
class Luck:
    """What stand-ins draw from. With the seed 0, they give the plainest answers."""

    seed: int = 0
    numbers: tuple[int, ...] = ()
    fractions: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Input:
    calls: tuple[Call, ...] = ()
    stdin: Value = field(default_factory=lambda: Value(LINES, ()))
    argv: Value = field(default_factory=lambda: Value(LINES, ()))
    script: bool = False
    examples: tuple[str, ...] = ()
    """Statements that a person wrote."""
    typed: str | None = None
    """Standard input that a person wrote, which takes the place of `stdin`."""
    seed: int = 1
    at_terminal: bool = False
    """Standard input comes a line at a time, so that a second reader of it does not find it empty."""
    questions: tuple[str, ...] = ()
    answers: Value = field(default_factory=lambda: Value(ANSWERS, ()))
    """What stand-ins say to those `questions`. `luck` answers any other."""
    luck: Luck | None = None

    @property
    def is_generated(self) -> bool:
        return bool(self.calls or self.stdin.data or self.argv.data or self.luck)

    @property
    def is_plain(self) -> bool:
        """It has no other flavour, shared object or meddling callback, and keeps no result for later."""
        is_unusual = any(value.meddling or value.shared or value.kind.flavour for _, value in self.places())
        return not is_unusual and all(call.use is Use.AT_ONCE for call in self.calls)

    @property
    def may_have_a_cycle(self) -> bool:
        return any(call.receiver and any(_references(call.arguments)) for call in self.calls)

    @property
    def text(self) -> str:
        return self.typed if self.typed is not None else "".join(line.data + "\n" for line in self.stdin.data)

    def places(self) -> Iterator[tuple[Path, Value]]:
        """Every value in it, however deep. A path starts with a call's index, or with -1 for any other."""
        roots: list[tuple[Path, Value | None]] = [
            ((-1, at), stream) for at, stream in enumerate((self.stdin, self.argv, self.answers)) if stream.data
        ]
        roots += [((n, at), value) for n, call in enumerate(self.calls) for at, value in enumerate(call.arguments)]
        for path, value in roots:
            if value:
                yield path, value
                roots += [((*path, at), item) for at, item in enumerate(value.items)]

    def with_value(self, path: Path, value: Value | None) -> "Input":
        if path[0] < 0:
            stdin, argv, answers = _put((self.stdin, self.argv, self.answers), path[1:], value)
            assert stdin and argv and answers
            return replace(self, stdin=stdin, argv=argv, answers=answers)
        call = self.calls[path[0]]
        changed = replace(call, arguments=_put(call.arguments, path[1:], value))
        return replace(self, calls=(*self.calls[: path[0]], changed, *self.calls[path[0] + 1 :]))

    def with_calls(self, calls: list[Call]) -> "Input":
        """Drops any call that needs an object which no call before it makes."""
        kept: list[Call] = []
        bound: set[int | None] = {None}
        for call in calls:
            if call.receiver in bound and all(number in bound for number in _references(call.arguments)):
                kept.append(call)
                bound.add(call.binds)
        return replace(self, calls=tuple(kept))

    @property
    def magnitude(self) -> float:
        """The largest number or length in it."""
        pairs = (pair for call in self.calls for pair in zip(call.routine.parameters, call.arguments, strict=True))
        sizes = [0.0, *(parameter.default_size for parameter, value in pairs if not value)]
        for _, value in self.places():
            if value.kind.tag in NUMBERS:
                sizes.append(abs(value.data))
            elif value.kind.tag is Tag.TEXT:
                sizes += [len(value.data), *(int(word) for word in value.data.split() if word.isdecimal())]
            else:
                sizes.append(len(value.items))
        return max(sizes)


def _put(items: Arguments, path: Path, new: Value | None) -> Arguments:
    at, old = path[0], items[path[0]]
    if len(path) > 1 and old:
        new = replace(old, data=_put(old.items, path[1:], new))
    return (*items[:at], new, *items[at + 1 :])


def _references(items: Arguments) -> Iterator[int]:
    for value in filter(None, items):
        if value.kind.tag is Tag.REFERENCE:
            yield value.data
        if isinstance(value.meddling, Call):
            yield from filter(None, [value.meddling.receiver])
            yield from _references(value.meddling.arguments)
        yield from _references(value.items)
