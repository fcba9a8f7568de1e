"""An input that has found a way of its own is tried again with each limit, and in each other kind of container."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import Case, Path, Tag, Value

WHOLE_LIMITS = (2**31 - 1, 2**31, -(2**31), 2**53 + 1, 2**63 - 1, 2**63)
NUMERAL = re.compile(r"(?<![\d.])\d+(?![\d.])")
MOST_PLACES = 2


def recast(case: Case, random: Random) -> Iterator[Case]:
    places = list(case.places())
    for path, value in places:
        is_a_list = value.kind.tag is Tag.SEQUENCE and value.items and not value.shared
        for other in value.kind.variants.values() if is_a_list else ():
            is_hashable = not any(item and item.items for item in value.items) or "set" not in other.name.lower()
            if other.tag is Tag.SEQUENCE and is_hashable:
                # An item to spare shows how much of a generator is used up.
                yield case.with_value(path, replace(value, kind=other, data=(*value.items, value.items[0])))
    numbers = [place for place in places if _limits(*place)]
    for path, value in random.sample(numbers, min(len(numbers), MOST_PLACES)):
        yield from (case.with_value(path, replace(value, data=limit)) for limit in _limits(path, value))


def _limits(path: Path, value: Value) -> list[object]:
    if value.kind.tag is Tag.INT:
        return list(value.kind.bounds or (2**53 + 1,))
    numerals = list(NUMERAL.finditer(value.data)) if value.kind.tag is Tag.TEXT else []
    if not numerals:
        return []
    numeral = numerals[sum(path) % len(numerals)]
    return [value.data[: numeral.start()] + str(limit) + value.data[numeral.end() :] for limit in WHOLE_LIMITS]
