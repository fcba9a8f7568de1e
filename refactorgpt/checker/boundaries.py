"""Moves an input towards the point at which a comparison flips, using the operands that it was seen to have."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from refactorgpt.checker.inputs import NUMBERS, Input, Path, Tag, Value
from refactorgpt.checker.scalars import fit

MOST_PLACES = 5
MOST_TEXTS = 3
LONGEST = 300
MOST_REPEATS = 40
NUMERAL = re.compile(r"-?\d{1,15}")


@dataclass(frozen=True)
class Slope:
    """One point of the line from a number in the input to the gap between a comparison's operands."""

    path: Path
    number: float
    gap: float


Nudge = tuple[Input, Slope | None]


def towards(case: Input, left: object, right: object, random: Random) -> Iterator[Nudge]:
    places = list(case.places())
    if isinstance(left, str) and isinstance(right, str):
        yield from ((varied, None) for varied in _texts(case, places, left, right))
    elif isinstance(left, int | float) and isinstance(right, int | float):
        direct = [
            (path, replacement)
            for old, new in ((left, right), (right, left))
            for path, value in places
            for replacement in _replacements(value, old, new)
        ]
        yield from ((case.with_value(*each), None) for each in random.sample(direct, min(len(direct), 2 * MOST_PLACES)))
        is_given = any(_number(value) == left for _, value in places)
        if not is_given and left == int(left) and 0 < abs(right - left) <= MOST_REPEATS:
            yield from ((varied, None) for varied in _repeated(case, places, int(abs(right - left)) + 1, random))
        numbers = [(path, value) for path, value in places if _number(value) is not None]
        # Numbers that must keep their order, as an amount and a stock do, can only move together.
        together = case
        for path, value in numbers[: 4 * MOST_PLACES]:
            together = together.with_value(path, _with_number(value, (_number(value) or 0) + right - left + 1))
        yield together, None
        for path, value in random.sample(numbers, min(len(numbers), 1 if direct else MOST_PLACES)):
            number = _number(value) or 0
            yield (
                case.with_value(path, _with_number(value, number + (right - left or 1))),
                Slope(path, number, left - right),
            )


def follow(case: Input, slope: Slope, gap: float) -> Iterator[Input]:
    """The secant step: where the gap would close if it is linear in that number, and the neighbours of that place."""
    value = dict(case.places()).get(slope.path)
    number = _number(value) if value else None
    if value and number is not None and gap != slope.gap:
        root = number - gap * (number - slope.number) / (gap - slope.gap)
        for offset in (0, 1, -1) if abs(root) < 1e18 else ():
            yield case.with_value(slope.path, _with_number(value, root + offset))


def _repeated(case: Input, places: list[tuple[Path, Value]], times: int, random: Random) -> Iterator[Input]:
    """A count may grow with all that led to it. The last item stays last, since it may be what ends the run."""
    sequences = [(path, value) for path, value in places if value.kind.tag is Tag.SEQUENCE and value.items]
    for path, value in random.sample(sequences, min(len(sequences), 2)):
        items = value.items
        if len(items) * times <= LONGEST:
            yield case.with_value(path, replace(value, data=(items[:-1] or items) * times + items[-1:]))
    texts = [(path, value) for path, value in places if value.kind.tag is Tag.TEXT and len(value.data) > 1]
    for path, value in random.sample(texts, min(len(texts), 1)):
        middle = len(value.data) // 2
        yield case.with_value(
            path, replace(value, data=value.data[:middle] + value.data[middle] * times + value.data[middle:])
        )
    makers = [call for call in case.calls if call.binds]
    others = [call for call in case.calls if not call.binds]
    if len(case.calls) > 1 and 0 < len(others) * times <= LONGEST // 3:
        yield case.with_calls([*makers, *(others[:-1] or others) * times, others[-1]])


def _number(value: Value) -> float | None:
    if value.kind.tag in NUMBERS:
        return value.data if abs(value.data) < 1e19 else None
    return int(value.data) if value.kind.tag is Tag.TEXT and NUMERAL.fullmatch(value.data) else None


def _with_number(value: Value, number: float) -> Value:
    if value.kind.tag is Tag.FLOAT:
        return Value(value.kind, float(number))
    return Value(value.kind, fit(round(number), value.kind) if value.kind.tag is Tag.INT else str(round(number)))


def _replacements(value: Value, old: float, new: float) -> Iterator[Value]:
    tag = value.kind.tag
    if _number(value) == old:
        step = 1 if tag is not Tag.FLOAT else max(0.01, math.ulp(new))
        yield from (_with_number(value, new + offset) for offset in (0, step, -step))
    elif tag is Tag.TEXT and re.search(own := rf"(?<!\d)0*{int(old)}(?!\d)", value.data):
        yield from (
            Value(value.kind, re.sub(own, str(int(new) + offset), value.data, count=1)) for offset in (0, 1, -1)
        )
    if tag in (Tag.TEXT, Tag.CHAR) and min(old, new) >= 32 and max(old, new) < 0xD7FF and chr(int(old)) in value.data:
        yield Value(value.kind, value.data.replace(chr(int(old)), chr(int(new)), 1))
    if tag in (Tag.TEXT, Tag.SEQUENCE) and 0 < len(value.data) == old and 0 <= new <= LONGEST:
        yield from (Value(value.kind, (value.data * (int(new) + 1))[: int(new) + extra]) for extra in (0, 1))


def _texts(case: Input, places: list[tuple[Path, Value]], left: str, right: str) -> Iterator[Input]:
    for old, new in ((left, right), (right, left)) if left != right else ():
        texts = [p for p in places if p[1].kind.tag is Tag.TEXT or (p[1].kind.tag is Tag.CHAR and len(new) == 1)]
        whole = [(path, value) for path, value in texts if value.data.strip().lower() == old.lower()]
        holding = [(path, value) for path, value in texts if old and old.lower() in value.data.lower()]
        for path, value in (whole or holding)[:MOST_TEXTS]:
            at = value.data.lower().find(old.lower())
            yield case.with_value(path, Value(value.kind, value.data[:at] + new + value.data[at + len(old) :]))
            if old == value.data and path[0] >= 0 and len(new) > 1:
                # The test may be for a beginning or an end.
                yield from (case.with_value(path, Value(value.kind, text)) for text in (old + new, new + old))
