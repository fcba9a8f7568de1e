"""What is tried on every changed function, since chance alone would miss it too often."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.checker.heaps import with_alike_arguments
from refactorgpt.checker.inputs import NUMBERS, Input, Kind, Path, Tag, Value
from refactorgpt.checker.scalars import Scalars, fit
from refactorgpt.checker.sequences import Sequences, numbered

# Logarithms, roots and rounding go wrong at such numbers first.
ROUND = (
    0,
    -1,
    10,
    100,
    1000,
    10**6,
    10**15,
    10**18 - 1,
    8,
    64,
    125,
    243,
    1024,
    2**29,
    -7,
    2**31 - 1,
    -(2**31),
    2**63 - 1,
)
HALVES = (0.0, 0.5, 1.5, 2.5, -0.5, -2.5, 0.1, 1000.0, 1e16)
PLAIN_TEXTS = ("", " ", " a ", "A", "a\n")
LETTERS, PARTS = "abc", ("ab", "", "b")
EXTREMES = (1, 99_999)
SMALL_SIZES = (2, 3)
USUAL_SIZE = 12
MANY_ROUNDS = 130
"""Java keeps one box for each number below 128, so `==` on boxes holds until a count passes that."""
MOST_SIZES = 3
MOST_PLACES = 4
MOST_ITEMS = 40


def checklist(groups: Sequence[Sequence[Input]], scalars: Scalars, sequences: Sequences) -> Iterator[Input]:
    """A group has inputs that end with a call of one routine, the best first. Groups and sorts take turns."""
    bases = [group[0] for group in groups]
    sizes = list(dict.fromkeys([*scalars.sizes[:MOST_SIZES], USUAL_SIZE]))
    sorts = [
        sort
        for base, group in zip(bases, groups, strict=True)
        for sort in (
            sequences.meddled(base),
            sequences.interrupted(base),
            sequences.outdated(base),
            sequences.copied(base),
            sequences.revisited(base, (*SMALL_SIZES, *scalars.sizes[:1])),
            _full(base, sizes, sequences),
            _long(base, sizes),
            itertools.chain(*map(with_alike_arguments, group[:2])),
            _spelled(base),
            _echoed(base, group),
            _with_edges(base, scalars, sequences),
            _with_telling(base, scalars),
        )
    ]
    counting = [sequences.cycled(base, MANY_ROUNDS) for base in bases[:2] if scalars.has_boxes]
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(counting, *sorts)))


def _full(base: Input, sizes: Sequence[int], sequences: Sequences) -> Iterator[Input]:
    places = range(len(base.calls[-1].arguments))
    for differing in dict.fromkeys([tuple(places), (), *((at,) for at in places[:MOST_PLACES])]):
        for size in sizes:
            yield from sequences.filled(base, size + 1, differing)


def _long(base: Input, sizes: Sequence[int]) -> Iterator[Input]:
    for path, value in _arguments(base):
        for size in sizes if value.kind.tag is Tag.SEQUENCE and value.items else ():
            items = tuple(numbered(value.items[0], turn) for turn in range(size + 2))
            has_parts = any(item and item.items for item in items)
            for kind in (value.kind, *value.kind.variants.values()):
                if kind.tag is Tag.SEQUENCE and not ("set" in kind.name.lower() and has_parts):
                    yield base.with_value(path, Value(kind, items))
            yield base.with_value(path, replace(value, data=value.items[:1] * (size + 1) + value.items))


def _spelled(base: Input) -> Iterator[Input]:
    """A string may stand for a list. Then a part of it may be taken for one of its items."""
    given = [place for place in _arguments(base) if len(place[0]) == 2]
    for (path, value), (other, held) in itertools.permutations(given[:MOST_PLACES], 2):
        whole, part = _as_text(value.kind), _as_text(held.kind)
        if value.kind.tag is Tag.SEQUENCE and whole and part:
            spelled = base.with_value(path, Value(whole, LETTERS))
            yield from (spelled.with_value(other, Value(part, text)) for text in PARTS)


def _as_text(kind: Kind) -> Kind | None:
    return next((each for each in (kind, *kind.variants.values()) if each.tag is Tag.TEXT), None)


def _echoed(base: Input, fellows: Sequence[Input]) -> Iterator[Input]:
    """Items of all sorts come again with far smaller or larger numbers, then as they were. What did the loop keep?"""
    for path, value in _arguments(base):
        if value.kind.tag is Tag.SEQUENCE:
            lists = (held for case in fellows for _, held in _arguments(case) if held.kind is value.kind)
            items = tuple(dict.fromkeys(item for held in lists for item in held.items if item))[:MOST_ITEMS]
            for number in EXTREMES if items else ():
                middle = (_with_numbers(item, number) for item in items)
                yield base.with_value(path, replace(value, data=(*items, *middle, *items)))


def _with_numbers(value: Value, number: int) -> Value:
    if value.kind.tag is Tag.TEXT:
        return replace(value, data=re.sub(r"\d+", str(number), value.data))
    if value.kind.tag in NUMBERS:
        return replace(value, data=fit(number, value.kind) if value.kind.tag is Tag.INT else float(number))
    items = tuple(item and _with_numbers(item, number) for item in value.items)
    return replace(value, data=items) if items else value


def _with_edges(base: Input, scalars: Scalars, sequences: Sequences) -> Iterator[Input]:
    """And with the program's own numbers."""
    for path, value in _scalars(base):
        whole = [fit(int(number), value.kind) for number in (*scalars.own, *ROUND)]
        edges = {
            Tag.INT: whole,
            Tag.FLOAT: (*map(float, scalars.own), *HALVES),
            Tag.TEXT: (*scalars.damaged, *scalars.framed, *PLAIN_TEXTS),
        }
        for edge in dict.fromkeys(edges[value.kind.tag]):
            yield sequences.questioned(base.with_value(path, replace(value, data=edge)))


def _with_telling(base: Input, scalars: Scalars) -> Iterator[Input]:
    """While one text is odd, the others hold what the program looks for."""
    texts = [(path, value) for path, value in _scalars(base) if value.kind.tag is Tag.TEXT]
    for telling, (path, value) in itertools.product(scalars.telling, texts):
        odd = base.with_value(path, replace(value, data=telling))
        yield odd
        for other, held in texts:
            odd = odd if other == path else odd.with_value(other, replace(held, data=scalars.sought))
        if len(texts) > 1:
            yield odd


def _arguments(base: Input) -> list[tuple[Path, Value]]:
    return [(path, value) for path, value in base.places() if path[0] == len(base.calls) - 1 and not any(path[2:])]


def _scalars(base: Input) -> list[tuple[Path, Value]]:
    return [place for place in _arguments(base) if place[1].kind.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT)][:MOST_PLACES]
