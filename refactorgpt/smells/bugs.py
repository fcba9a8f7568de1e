"""Likely bugs that the code itself shows. Few and sure beats many."""

from collections.abc import Iterator

from refactorgpt.code.conditions import bound_of, tested_value
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import FLOATING, WHOLE, Binary, Compare, Expression, Literal, Logical, Text, words_of
from refactorgpt.code.nodes import Node, same
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, If, Statement, called, leaves, length_of
from refactorgpt.domain.findings import Bug

CHANGE_NOTHING = frozenset("lower upper strip title replace toLowerCase toUpperCase trim substring concat".split())
"""Methods of a string, which give a new one."""
Fault = tuple[Node, str]


def find_bugs(program: Program) -> list[Bug]:
    found = []
    for routine in program.routines:
        faults = (*_of_tests(routine), *_of_values(routine), *_of_flow(routine))
        found += [Bug(routine.lines(place), why) for place, why in faults]
    return found


def _of_tests(routine: Routine) -> Iterator[Fault]:
    for joined in routine.all(Logical):
        if why := _constant(joined, routine) if is_pure(joined) else None:
            yield joined, why
    for test in routine.all(Compare):
        sides = {test.left.type, test.right.type}
        if test.operator in ("==", "!=") and routine.dialect.features.compares_strings_by_identity and sides == {"str"}:
            yield test, f"`{test.operator}` asks whether two strings are the same object. `equals` compares their text."
        elif (
            test.operator in ("==", "!=")
            and sides == {"str", "int"}
            and any(isinstance(side, Literal) for side in test.children)
        ):
            yield (
                test,
                "A text is compared with a number, so this test is always "
                f"{'false' if test.operator == '==' else 'true'}.",
            )
    for statement in routine.each(If):
        tests = [arm.test for arm in statement.arms]
        for at, later in enumerate(tests):
            if any(same(earlier, later) for earlier in tests[:at]) and is_pure(*tests[: at + 1]):
                yield later, "An earlier branch has the same test, so this one is never taken."


def _constant(test: Logical, routine: Routine) -> str | None:
    if (
        test.operator == "or"
        and isinstance(test.operands[0], Compare)
        and test.operands[0].operator == "=="
        and (words := next(filter(None, map(words_of, test.operands[1:])), None))
    ):
        return f"`{words!r}` is not compared with anything, and counts as true, so this test always holds."
    if len({part.key for part in test.operands}) < len(test.operands):
        return "This test asks the same thing twice. One of its parts was probably meant to differ."
    is_or = test.operator == "or"
    tested = [each for part in test.operands if (each := tested_value(part, routine.dialect)) and each[2] != is_or]
    if any(same(a[0], b[0]) and a[1].value != b[1].value for a in tested for b in tested):
        return f"No value equals two different things, so this test is always {'true' if is_or else 'false'}."
    bounds = [bound for part in test.operands if not is_or and (bound := bound_of(part))]
    lower, upper = ([each for each in bounds if each.operator[0] == sign] for sign in "><")
    for low, high in ((a, b) for a in lower for b in upper if same(a.subject, b.subject)):
        if low.limit > high.limit:
            return (
                f"No value is both {low.operator} {low.limit} and {high.operator} {high.limit}, so this test is "
                "always false."
            )
    return None


def _of_values(routine: Routine) -> Iterator[Fault]:
    for division in routine.all(Binary):
        around = routine.parents[division]
        is_whole = division.operator == "/" and division.type in WHOLE and routine.dialect.features.truncates_division
        if is_whole and _wants_a_fraction(around, division):
            yield (
                division,
                "Both sides are whole numbers, so the division drops its fraction before the result becomes a "
                "floating one.",
            )
    for statement in routine.statements:
        call = called(statement)
        if call and call.owner and call.owner.type == "str" and call.name in CHANGE_NOTHING:
            yield (
                statement,
                f"`{call.name}` gives a new string and leaves this one as it is, and the result is thrown away.",
            )
    for text in routine.all(Text) if routine.dialect.features.adds_anything_to_a_string else ():
        if len(text.pieces) == 3 and all(piece.type in (*WHOLE - {"char"}, *FLOATING) for piece in text.pieces[1:]):
            yield text, "After a string, `+` writes the two numbers side by side. To add them, put them in parentheses."


def _wants_a_fraction(around: Node, division: Expression) -> bool:
    if isinstance(around, Assign):
        return around.target.type in FLOATING and not around.operator
    return (
        isinstance(around, Binary)
        and around.operator == "*"
        and around.type in FLOATING
        and all(isinstance(each, Literal) for each in division.children)
    )


def _of_flow(routine: Routine) -> Iterator[Fault]:
    for block in routine.blocks:
        statements: tuple[Statement, ...] = block.statements
        end = next((at + 1 for at, each in enumerate(statements) if leaves([each])), len(statements))
        if length_of(statements[end:]) > 2 and not routine.is_script:
            yield statements[end], "Nothing can reach the code from here on, since every path has left before it."
