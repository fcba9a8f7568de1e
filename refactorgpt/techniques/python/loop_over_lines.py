from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, trimmed
from refactorgpt.code.editing import refill, remove, rewrite
from refactorgpt.code.expressions import Call, Compare, Expression, Literal, Local, Not, literal
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Break,
    Continue,
    If,
    Statement,
    While,
    assigned,
    is_endless,
    lone_arm,
    own_jumps,
    sole,
)
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
import io


def count_words(text):
    total = 0
    file = io.StringIO(text)
    while True:
        line = file.readline()
        if not line:
            break
        total += len(line.split())
    return total
"""


class LoopOverLines(Technique):
    name = "loop_over_lines"
    title = "Loop over the Lines"
    smell = "a loop reads a file line by line, and tests for its end by hand"
    lesson = Lesson(
        ("Write `for line in file`.", "Delete the calls of `readline`, and the test for the end."),
        "When other code reads from the same file, or asks for its position.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 36

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(While):
            found = None if loop.otherwise else _read_first(loop) or _read_ahead(loop, routine)
            if not found:
                continue
            readings, body = found
            line, file = readings[0].target, _file_of(readings[0])
            if (
                file
                and body
                and _is_only_read_by(file, readings, routine)
                and not routine.is_read_after(loop, assigned(readings[0]))
            ):
                new = self.dialect.for_each(replace(line), replace(file), refill(loop.body, trimmed(body)))
                changes = rewrite([loop], new) | remove(*(each for each in readings if each not in loop.nodes))
                yield Move(
                    routine, [loop], f"In {routine.label}, a loop looks for the end of `{file.name}` by hand.", changes
                )


def _file_of(statement: Statement) -> Local | None:
    match statement:
        case Assign(target=Local(), operator="", value=Call(name="readline", owner=Local() as file, arguments=())):
            return None if comments_in(statement) else file
    return None


def _read_first(loop: While) -> tuple[list[Assign], Sequence[Statement]] | None:
    match loop.body.statements:
        case [Assign() as reading, If() as ending, *rest] if is_endless(loop) and _file_of(reading):
            arm = lone_arm(ending)
            if arm and isinstance(sole(arm.body), Break) and not comments_in(ending):
                return ([reading], rest) if _tests_for_the_end(arm.test, reading, "==") else None
    return None


def _read_ahead(loop: While, routine: Routine) -> tuple[list[Assign], Sequence[Statement]] | None:
    """Once before the loop, and again at the end of each turn."""
    match routine.preceding(loop)[-1:], loop.body.statements:
        case [Assign() as first], [*rest, Assign() as again] if (
            same(first, again) and _file_of(first) and _file_of(again)
        ):
            skips = any(isinstance(jump, Continue) for jump in own_jumps(loop))
            return ([first, again], rest) if _tests_for_the_end(loop.test, first, "!=") and not skips else None
    return None


def _tests_for_the_end(test: Expression, reading: Assign, operator: str) -> bool:
    plain = Not(reading.target) if operator == "==" else reading.target
    return same(test, plain) or same(test, Compare(reading.target, operator, literal("")))


def _is_only_read_by(file: Local, readings: Sequence[Assign], routine: Routine) -> bool:
    """It is opened here as text. A serial port or a pipe has `readline` too, and need not end with its first gap."""
    settings = [each.value for each in routine.settings(file.name) if isinstance(each, Assign)]
    is_opened = bool(settings) and all(
        isinstance(each, Call) and each.name in ("open", "StringIO") for each in settings
    )
    modes = find(Literal, *(argument for each in settings for argument in each.children[2:]))
    is_binary = any("b" in str(mode.value) for mode in modes)
    others = [use for use in routine.readings(file.name) if not any(use in each.nodes for each in readings)]
    is_alone = all(getattr(routine.parents[use], "name", "") == "close" for use in others)
    return routine.is_own(file.name) and is_opened and not is_binary and is_alone
