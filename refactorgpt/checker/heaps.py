"""Ties the values of an input together: one object in two places, and callbacks that change what calls them."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import Call, Input, Kind, Path, Resizing, Tag, Value

MOST_PLACES = 24
MOST_ARGUMENTS = 4
KEYS = Kind(Tag.TUPLE, "keys", flavour="dict views")
"""Of the map that is its one item."""


def with_a_shared_object(case: Input, random: Random) -> Input:
    places = [(path, value) for path, value in case.places() if path[0] >= 0 and _can_change(value)]
    places = sorted(random.sample(places, min(len(places), MOST_PLACES)), key=lambda place: place[0])
    pairs = [
        (first, second)
        for at, first in enumerate(places)
        for second in places[at + 1 :]
        if _are_alike(first[1].kind, second[1].kind) and second[0][: len(first[0])] != first[0]
    ]
    views = [(whole, part) for whole in places for part in places if _may_be_a_view(whole, part)]
    if views and (not pairs or random.random() < 0.5):
        (path, whole), (other, _) = random.choice(views)
        case, whole = _shared(case, path, whole)
        return case.with_value(other, Value(KEYS, (whole,)))
    if not pairs:
        return case
    (first, value), (second, _) = random.choices(pairs, [1 / len(one[0] + other[0]) ** 3 for one, other in pairs])[0]
    case, value = _shared(case, first, value)
    return case.with_value(second, value)


def with_alike_arguments(case: Input) -> Iterator[Input]:
    """One argument of its last call has the items of another, or is that very object."""
    given = [(path, value) for path, value in case.places() if path[0] == len(case.calls) - 1 and len(path) == 2]
    for (path, value), (other, held) in itertools.permutations(given[:MOST_ARGUMENTS], 2):
        if value.items and (_are_alike(value.kind, held.kind) or _is_a_short_list(value.kind, held.kind)):
            yield case.with_value(other, value)
            if _can_change(value) or value.kind.name == "list":
                tied, shared = _shared(case, path, value)
                yield tied.with_value(other, shared)


def _is_a_short_list(fixed: Kind, other: Kind) -> bool:
    """One of which only the first items are read may stand for any list of such items."""
    are_lists = (fixed.tag, other.tag) == (Tag.TUPLE, Tag.SEQUENCE) and fixed.name == other.name
    return are_lists and all(_are_alike(part, other.parts[0]) for part in fixed.parts)


def with_a_meddling_callback(case: Input, random: Random, call_like: Callable[[Call], Call | None]) -> Input:
    """`call_like` makes another call that the caller of this one could have made just before it."""
    places = list(case.places())
    callbacks = [(path, value) for path, value in places if value.kind.is_callback]
    if not callbacks:
        return case
    path, callback = random.choice(callbacks)
    lists = [
        (other, value)
        for other, value in places
        if len(other) == 2 and other[0] == path[0] and other != path[:2] and _is_a_list(value)
    ]
    if lists and random.random() < 0.7:
        case, whole = _shared(case, *random.choice(lists))
        return case.with_value(path, replace(callback, meddling=Resizing(whole, random.random() < 0.5)))
    return case.with_value(path, replace(callback, meddling=call_like(case.calls[path[0]])))


def _shared(case: Input, path: Path, value: Value) -> tuple[Input, Value]:
    value = replace(value, shared=value.shared or 1 + max(other.shared for _, other in case.places()))
    return case.with_value(path, value), value


def _may_be_a_view(whole: tuple[Path, Value], part: tuple[Path, Value]) -> bool:
    are_arguments = len(whole[0]) == len(part[0]) == 2 and whole[0][0] == part[0][0]
    return are_arguments and whole[1].kind.tag is Tag.MAPPING and KEYS.flavour in part[1].kind.variants


def _is_a_list(value: Value) -> bool:
    return value.kind.tag is Tag.SEQUENCE and value.kind.name.lower().endswith("list")


def _can_change(value: Value) -> bool:
    is_made = value.maker is not None and value.maker.returns is not None
    is_container = value.kind.tag in (Tag.SEQUENCE, Tag.MAPPING, Tag.RECORD) and not value.kind.is_callback
    return is_made or (is_container and value.kind.name not in ("tuple", "frozenset"))


def _are_alike(first: Kind, second: Kind, depth: int = 0) -> bool:
    if first is second or depth > 3:
        return True
    if (first.tag, first.name, first.keys, len(first.parts)) != (
        second.tag,
        second.name,
        second.keys,
        len(second.parts),
    ):
        return False
    return all(_are_alike(*pair, depth + 1) for pair in zip(first.parts, second.parts, strict=True))
