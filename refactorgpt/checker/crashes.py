"""Tells which of the original's crashes are likely bugs. Most are not, since nobody meant the made-up input."""

import re
from collections import defaultdict
from collections.abc import Sequence

from refactorgpt.checker.inputs import NUMBERS, Input, Tag
from refactorgpt.checker.observation import Crash, Observation
from refactorgpt.checker.reference import Reference
from refactorgpt.checker.shrinking import shrink
from refactorgpt.domain.findings import Bug

LEAST_INPUTS = 40
LEAST_AGREEING = 5
"""How many inputs must fail on a line, and none get past it, before it is taken always to fail."""
MOST_BUGS = 3
SHRINKING_TRIES = 64
DIVISION = ("ZeroDivisionError", "ArithmeticException")
MISUSE = ("TypeError", "AttributeError", "NameError", "NullPointerException", "ClassCastException")
PAST_THE_END = ("IndexError", "ArrayIndexOutOfBoundsException")
Seen = tuple[Input, Observation]


def likely_bugs(reference: Reference) -> list[Bug]:
    if len(reference.history) < LEAST_INPUTS:
        _try_some(reference)
    history = [(case, seen) for case, seen in reference.history if not seen.limit and case.is_plain]
    failing: dict[tuple[int, str], list[Seen]] = defaultdict(list)
    for case, seen in history:
        if seen.crash and _may_be_a_bug(case, seen, seen.crash):
            failing[seen.crash.line, seen.crash.error].append((case, seen))
    sure = [
        found for (line, error), found in sorted(failing.items()) if _is_sure(line, error, found, history, reference)
    ]
    return [
        _reported(min(found, key=lambda each: len(reference.show(each[0]))), reference) for found in sure[:MOST_BUGS]
    ]


def _try_some(reference: Reference) -> None:
    if any(seen.limit for seen in reference.run(reference.written)) or not reference.may_generate:
        return
    routines, _ = reference.callable
    generator, traits = reference.generator(routines, []), reference.program.traits
    routines = generator.routines
    turns = range(LEAST_INPUTS // (len(routines) + 1) + 1)
    batches = [[generator.calling(routine, alone=True) for routine in routines] for _ in turns]
    work = 0
    for batch in batches:
        scripts = [generator.script()] if traits.has_script and traits.reads_input else []
        seen = reference.run_some([*batch, *scripts])
        work += sum(each.work for each in seen)
        if any(each.limit for each in seen) or work > LEAST_INPUTS * reference.program.steps:
            return


def _may_be_a_bug(case: Input, seen: Observation, crash: Crash) -> bool:
    if crash.error in DIVISION:
        return not seen.ill and not _holds_a_zero(case)
    if crash.error in MISUSE:
        return case.script and not case.argv.data
    return not seen.ill and crash.error in ("UnboundLocalError", *PAST_THE_END)


def _holds_a_zero(case: Input) -> bool:
    """Whoever divides by a zero that they were given has done what they were asked."""
    values = [value for _, value in case.places()]
    texts = [case.text, *case.examples, *(value.data for value in values if value.kind.tag is Tag.TEXT)]
    is_written = any(re.search(r"(?<![\d.])0+(?![\d.]*[1-9])", text) for text in texts)
    return is_written or any(value.kind.tag in NUMBERS and abs(value.data) < 1 for value in values)


def _is_sure(line: int, error: str, found: Sequence[Seen], history: Sequence[Seen], reference: Reference) -> bool:
    if error == "UnboundLocalError":
        return True
    if error in DIVISION:
        return any(not case.text and _has_nothing_to_count(case) for case, _ in found)
    program = reference.program
    own = [at for at, site in enumerate(program.sites) if site.first <= line <= site.last][-1:]
    passing = [
        seen for _, seen in history if own and own[0] in seen.seen and not (seen.crash and seen.crash.line == line)
    ]
    takes_nothing = not (program.traits.reads_input or program.traits.reads_arguments or program.traits.reaches_out)
    if takes_nothing and any(case.script for case, _ in found):
        return True
    # An index that works at first, and fails on every input in the end, is one too far.
    has_worked = sum(1 for case, seen in found if own and seen.seen.get(own[0], 0) > (1 if case.script else 0))
    return not passing and (len(found) if error in MISUSE else has_worked) >= LEAST_AGREEING


def _has_nothing_to_count(case: Input) -> bool:
    """It holds an empty collection, or takes nothing at all."""
    values = [value for _, value in case.places()]
    return not values or any(value.kind.tag in (Tag.SEQUENCE, Tag.MAPPING) and not value.data for value in values)


def _reported(first: Seen, reference: Reference) -> Bug:
    case, crash = first[0], first[1].crash
    assert crash
    fault = crash.line, crash.error

    def is_the_same(seen: Observation) -> bool:
        return bool(seen.crash and (seen.crash.line, seen.crash.error) == fault and not seen.ill)

    def still_show(cases: list[Input]) -> list[bool]:
        return list(map(is_the_same, reference.run(cases)))

    if case.is_generated:
        case = shrink(case, still_show, SHRINKING_TRIES)
    crash = reference.run([case])[0].crash or crash
    return Bug(
        (crash.line, crash.line),
        f"It fails here with {crash.error}: {crash.message.rstrip('.')}.",
        reference.show(case),
    )
