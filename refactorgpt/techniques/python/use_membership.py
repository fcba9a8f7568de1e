from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.conditions import join
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import (
    Call,
    Collection,
    Compare,
    Expression,
    Form,
    Global,
    Literal,
    Logical,
    Name,
    is_call,
)
from refactorgpt.code.nodes import same
from refactorgpt.code.printer import COMPARISON
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

MIRRORED = {">": "<", ">=": "<="}
EXAMPLE = """\
def is_weekday_hour(day, hour):
    if day == "sat" or day == "sun":
        return False
    return hour >= 9 and hour < 17
"""


class UseMembership(Technique):
    name = "use_membership"
    title = "Ask Once"
    smell = "a test names one value again for each thing that it is compared with"
    lesson = Lesson(
        (
            "For alternatives, ask whether the value is `in` them.",
            "For a range, write the value between its two bounds.",
        ),
        "When working the value out has an effect, which would then happen once and not twice.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 75

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for test in routine.all(Logical):
            parts = test.operands
            for at in range(len(parts) - 1):
                of_two = _range if test.operator == "and" else _either_type
                found = _membership(parts[at:], test.operator) or of_two(parts[at], parts[at + 1])
                if found:
                    new = join(test.operator, [*parts[:at], found[0], *parts[at + found[1] :]])
                    why = f"{self.quote(found[0])} names its subject once."
                    is_another_style = isinstance(found[0], Compare) and _prefers_sets(self.dialect.source.code)
                    yield Move(routine, [test], why, {test: new}, is_a_matter_of_taste=is_another_style)


def _prefers_sets(code: str) -> bool:
    """A set cannot take the tuple's place, since the value may have no hash."""
    return code.count(" in {") > code.count(" in (")


def _is_constant(value: Expression) -> bool:
    return (isinstance(value, Literal) and value.type in ("str", "int")) or (
        isinstance(value, Global) and value.name.isupper()
    )


def _membership(parts: Sequence[Expression], operator: str) -> tuple[Expression, int] | None:
    """With how many of the parts it stands for."""
    equal, among = ("==", "in") if operator == "or" else ("!=", "not in")
    first = parts[0]
    if not isinstance(first, Compare) or not is_pure(first.left):
        return None
    groups: list[Sequence[Expression]] = []
    for part in parts:
        if not isinstance(part, Compare) or not same(part.left, first.left):
            break
        is_listed = part.operator == among and isinstance(part.right, Collection) and part.right.kind == "tuple"
        values = part.right.items if is_listed and isinstance(part.right, Collection) else (part.right,)
        if not (is_listed or part.operator == equal) or not all(map(_is_constant, values)):
            break
        groups.append(values)
    together = Collection("tuple", tuple(value for values in groups for value in values))
    return (Compare(first.left, among, together), len(groups)) if groups[1:] else None


def _range(first: Expression, second: Expression) -> tuple[Expression, int] | None:
    if not isinstance(first, Compare) or not isinstance(second, Compare) or not same(first.left, second.left):
        return None
    if first.operator not in MIRRORED or second.operator not in ("<", "<=") or not is_pure(first):
        return None
    pieces = ("", f" {MIRRORED[first.operator]} ", f" {second.operator} ", "")
    return Form(
        "chain", pieces, (first.right, first.left, second.right), COMPARISON, type="bool", effect=first.effect
    ), 2


def _either_type(first: Expression, second: Expression) -> tuple[Expression, int] | None:
    tests = [each for each in (first, second) if isinstance(each, Call) and is_call(each, "isinstance")]
    if [len(each.arguments) for each in tests] != [2, 2] or not same(tests[0].arguments[0], tests[1].arguments[0]):
        return None
    given = (each.arguments[1] for each in tests)
    kinds = tuple(kind for each in given for kind in (each.items if isinstance(each, Collection) else (each,)))
    if not isinstance(tests[0].arguments[0], Name) or not all(isinstance(each, Global) for each in kinds):
        return None
    return replace(tests[0], arguments=(tests[0].arguments[0], Collection("tuple", kinds)), origin=None), 2
