"""An input that has found a way of its own is tried again in other kinds, which leave it on that way."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import Input, Kind, Path, Tag, Value

WHOLE_LIMITS = (2**31 - 1, 2**31, -(2**31), 2**53 + 1, 10**18 - 1, 2**63 - 1, 2**63)
NUMERAL = re.compile(r"(?<![\d.])\d+(?![\d.])")
WORD = re.compile(r"[^\W\d_]+")
ODD_LETTERS = ("𠮷", "İ", "ß")
MOST_PLACES = 2
Places = list[tuple[Path, Value]]


def in_other_kinds(case: Input) -> Iterator[Input]:
    places = list(case.places())
    yield from _with_other_elements(case, places)
    yield from _in_other_containers(case, places)


def with_odd_values(case: Input, random: Random) -> Iterator[Input]:
    places = list(case.places())
    for others in (_limits, _odd_letters, _without_a_field):
        fitting = [place for place in places[:40] if others(place[1], random)]
        for path, value in random.sample(fitting, min(len(fitting), MOST_PLACES)):
            yield from (case.with_value(path, replace(value, data=data)) for data in others(value, random))


def _in_other_containers(case: Input, places: Places) -> Iterator[Input]:
    for path, value in places:
        is_a_list = value.kind.tag is Tag.SEQUENCE and value.items and not value.shared
        for other in value.kind.variants.values() if is_a_list else ():
            is_hashable = not any(item and item.items for item in value.items) or "set" not in other.name.lower()
            if other.tag is Tag.SEQUENCE and is_hashable:
                # An item to spare shows how much of a generator is used up.
                yield case.with_value(path, replace(value, kind=other, data=(*value.items, value.items[0])))


def _with_other_elements(case: Input, places: Places) -> Iterator[Input]:
    """Each is wrapped alike, so those that were equal still are."""
    wrappers = {name for _, value in places for name, kind in value.kind.variants.items() if _wraps(kind, value)}
    for name in sorted(wrappers):
        wrapped = case
        for path, value in places:
            if (kind := value.kind.variants.get(name)) and _wraps(kind, value):
                wrapped = wrapped.with_value(path, Value(kind, value.items or (value,)))
        yield wrapped


def _wraps(kind: Kind, value: Value) -> bool:
    is_a_scalar = value.kind.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT)
    return kind.tag is value.kind.tag is Tag.TUPLE or (is_a_scalar and kind.tag in (Tag.SEQUENCE, Tag.RECORD))


def _limits(value: Value, random: Random) -> list[object]:
    if value.kind.tag is Tag.INT:
        return list(value.kind.bounds or (2**53 + 1,))
    numerals = list(NUMERAL.finditer(value.data)) if value.kind.tag is Tag.TEXT else []
    chosen = dict.fromkeys([numerals[0], random.choice(numerals)]) if numerals else {}
    return [
        value.data[: old.start()] + str(limit) + value.data[old.end() :] for old in chosen for limit in WHOLE_LIMITS
    ]


def _without_a_field(value: Value, random: Random) -> list[object]:
    fields = list(re.finditer(r"[^\W_]+", value.data)) if value.kind.tag is Tag.TEXT else []
    chosen = [fields[0], fields[-1], random.choice(fields)] if len(fields) > 1 else []
    return list(dict.fromkeys(value.data[: field.start()] + value.data[field.end() :] for field in chosen))


def _odd_letters(value: Value, random: Random) -> list[object]:
    """One takes two of Java's chars; the others grow when their case is changed."""
    words = list(WORD.finditer(value.data)) if value.kind.tag is Tag.TEXT else []
    starts = sorted({words[0].start(), random.choice(words).start()}) if words else []
    return [
        value.data[:at] + letter + value.data[at + 1 :]
        for at in starts
        for letter in ODD_LETTERS[: 1 + (2 if at == starts[0] else 0)]
    ]
