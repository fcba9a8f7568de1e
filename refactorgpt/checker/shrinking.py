"""Makes an input as small as it can be while it still shows what it showed."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from refactorgpt.checker import answers
from refactorgpt.checker.inputs import Input, Tag, Use, Value

MOST_TRIES = 600
BATCH = 16


def shrink(case: Input, still_show: Callable[[list[Input]], list[bool]], tries: int = MOST_TRIES) -> Input:
    """Every simplification is strictly smaller, so this ends. `tries` bounds its cost."""
    skipped = 0
    while tries > 0:
        batch = list(itertools.islice(_simpler(case), skipped, skipped + BATCH))
        if not batch:
            break
        tries -= len(batch)
        smaller = next(itertools.compress(batch, still_show(batch)), None)
        case, skipped = (smaller, 0) if smaller else (case, skipped + BATCH)
    return case


def with_ordinary_numbers(case: Input) -> Iterator[Input]:
    """Its numbers made small, positive and unlike each other."""
    numbers = [(path, value) for path, value in case.places() if value.kind.tag in (Tag.INT, Tag.FLOAT)]
    for ordinary in ((1, 2, 3), (3, 2, 1), (7, 3, 10)) if numbers else ():
        other = case
        for (path, value), number in zip(numbers, itertools.cycle(ordinary)):
            other = other.with_value(
                path, replace(value, data=float(number) if value.kind.tag is Tag.FLOAT else number)
            )
        yield other


def _simpler(case: Input) -> Iterator[Input]:
    if case.at_terminal:
        yield replace(case, at_terminal=False)
    yield from answers.simpler(case)
    yield from _with_simpler_calls(case)
    yield from _with_simpler_values(case)


def _with_simpler_calls(case: Input) -> Iterator[Input]:
    for calls in _shorter(case.calls):
        if (fewer := case.with_calls(list(calls))).calls:
            yield fewer
    for index, call in enumerate(case.calls):
        for plain in (replace(call, by_keyword=False), replace(call, use=Use.AT_ONCE)):
            if plain != call:
                yield case.with_calls([*case.calls[:index], plain, *case.calls[index + 1 :]])
        for at, parameter in enumerate(call.routine.parameters):
            if parameter.optional and call.arguments[at]:
                yield case.with_value((index, at), None)


def _with_simpler_values(case: Input) -> Iterator[Input]:
    places = list(case.places())
    # Equal values are often equal for a reason, such as a key and its lookup, so they first shrink together.
    scalars = [(path, value) for path, value in places if value.kind.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT)]
    for data in dict.fromkeys(value.data for _, value in scalars):
        twins = [(path, value) for path, value in scalars if value.data == data and type(value.data) is type(data)]
        for simpler in _simpler_data(twins[0][1]) if len(twins) > 1 else ():
            together = case
            for path, value in twins:
                together = together.with_value(path, Value(value.kind, simpler))
            yield together
    for path, value in places:
        if value.maker and len(value.items) == 1 and (inner := value.items[0]) and inner.kind.name == value.kind.name:
            yield case.with_value(path, inner)
        if value.shared or value.meddling:
            yield case.with_value(path, replace(value, shared=0, meddling=None))
        yield from (case.with_value(path, replace(value, data=data)) for data in _simpler_data(value))


def _simpler_data(value: Value) -> Iterator[object]:
    tag, data = value.kind.tag, value.data
    if tag in (Tag.SEQUENCE, Tag.MAPPING):
        yield from _shorter(data)
    elif tag is Tag.TEXT:
        if len(data) > 1 or data > "a":
            yield "a"
        yield from _shorter(data)
    elif tag is Tag.INT:
        yield from _nearer_zero(data)
    elif tag is Tag.FLOAT and abs(data) < 1e300:
        yield from map(float, _nearer_zero(int(data)))
        yield from (round(data, digits) + 0.0 for digits in (0, 1, 2) if round(data, digits) != data)
    elif tag is Tag.BOOL and data:
        yield False


def _nearer_zero(number: int) -> list[int]:
    size, sign = abs(number), -1 if number < 0 else 1
    rounded = [size - size % 10**digits for digits in range(1, len(str(size)))]
    sizes = sorted(
        {
            0,
            1,
            2,
            3,
            10,
            100,
            size // 1000,
            size // 10,
            size // 2,
            size * 3 // 4,
            *rounded,
            size - 1 if size < 500 else 0,
        }
    )
    return [sign * smaller for smaller in sizes if 0 <= smaller < size]


def _shorter(items: tuple[object, ...] | str) -> Iterator:  # type: ignore[type-arg]
    width = len(items)
    while width:
        for start in range(0, len(items), width):
            yield items[:start] + items[start + width :]  # type: ignore[operator]
        width //= 2
