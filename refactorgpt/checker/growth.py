"""Times both versions on inputs of growing size. At a snippet's own size, a better algorithm is lost in the noise."""

import functools
from collections.abc import Callable
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import Call, Input, Kind, Tag, Value
from refactorgpt.checker.probe import Probe, Request
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.reference import Reference
from refactorgpt.domain.metrics import Curve

SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)
ENOUGH_MS = 8
REPEATS = 3
WARM_UP = 40
MOST_CURVES = 2
PARTING = 3
"""The ratio of the two times must move by this factor, or the versions grow alike."""
PLAIN: dict[Tag, Callable[[int], object]] = {
    Tag.INT: int,
    Tag.FLOAT: float,
    Tag.TEXT: "item{}".format,
    Tag.BOOL: lambda number: number % 2 == 0,
}


def curves(reference: Reference, candidate: CheckedProgram) -> list[Curve]:
    """For those functions of a collection whose cost now grows otherwise."""
    usable = {
        case.calls[0].routine: case
        for case in reference.corpus
        if len(case.calls) == 1 and all(case.calls[0].arguments) and case.is_plain
    }
    cases = [
        case
        for case in usable.values()
        if any(value and value.kind.tag is Tag.SEQUENCE for value in case.calls[0].arguments)
    ]
    original, toolchain = reference.program, reference.toolchain
    if not cases:
        return []
    with (
        Probe(toolchain, original, original, traced=False) as before,
        Probe(toolchain, candidate, original, traced=False) as after,
    ):
        found = (_curve(reference, case, (before, after)) for case in cases[: 2 * MOST_CURVES])
        return [curve for curve in found if curve and max(curve.parting, 1 / curve.parting) >= PARTING][:MOST_CURVES]


def _curve(reference: Reference, case: Input, probes: tuple[Probe, Probe]) -> Curve | None:
    call = case.calls[0]

    @functools.cache
    def request(size: int) -> Request:
        arguments = tuple(_grown(value, size) if value else None for value in call.arguments)
        return reference.request(replace(case, calls=(Call(call.routine, arguments),)), effort=4)

    def fastest(probe: Probe, size: int, repeats: int) -> float | None:
        probe.send([request(size)] * repeats)
        seen = probe.receive()
        return None if any(each.failed for each in seen) else round(min(each.nanoseconds for each in seen) / 1e6, 5)

    # A cold JVM would make the small sizes look slow. The sides take turns, so that they do not compete for a core.
    for probe in probes:
        if (fastest(probe, SIZES[1], 1) or ENOUGH_MS) < 1:
            fastest(probe, SIZES[2], WARM_UP)
    rows: list[tuple[int, float, float]] = []
    for size in SIZES:
        before, after = (fastest(probe, size, REPEATS) for probe in probes)
        if not before or not after:
            break
        rows.append((size, before, after))
        if max(before, after) > ENOUGH_MS:
            break
    return Curve(call.routine.name, *zip(*rows, strict=True)) if len(rows) > 2 else None


def _grown(value: Value, size: int) -> Value:
    """With items that all differ, in no order: the usual worst case of a search or a sort."""
    if value.kind.tag is not Tag.SEQUENCE:
        return value
    return Value(
        value.kind, tuple(_numbered(value.kind.parts[0], number) for number in Random(0).sample(range(size), size))
    )


def _numbered(kind: Kind, number: int) -> Value | None:
    if kind.tag is Tag.UNION:
        return _numbered(kind.parts[0], number)
    if kind.tag in (Tag.TUPLE, Tag.RECORD) and all(
        not part.parts or (part.tag is Tag.UNION and not part.parts[0].parts) for part in kind.parts
    ):
        return Value(kind, tuple(_numbered(part, number) for part in kind.parts))
    return Value(kind, PLAIN[kind.tag](number)) if kind.tag in PLAIN else None
