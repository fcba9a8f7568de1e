from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.conditions import is_only_tested
from refactorgpt.code.effects import is_pure, moves_target
from refactorgpt.code.expressions import (
    NUMBERS,
    WHOLE,
    Binary,
    Collection,
    Compare,
    Expression,
    Literal,
    Local,
    Text,
    is_literal,
    text,
)
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, assigned
from refactorgpt.code.variables import uses
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

COMPARING = ("==", "!=", "<", "<=", ">", ">=")
EXAMPLE = """\
def steps_to_one(number):
    steps = 0
    while number > 1:
        number = number // 2
        steps = steps + 1
    return steps
"""
IN_JAVA = """\
class Digits {
    static int digitSum(int number) {
        int sum = 0;
        while (number > 0) {
            sum = sum + number % 10;
            number = number / 10;
        }
        return sum;
    }
}
"""


class CompoundAssignment(Technique):
    name = "compound_assignment"
    title = "Use Compound Assignment"
    smell = "a variable is named on both sides of its own update"
    lesson = Lesson(
        ("Check that the variable is the left operand of the last operation.", "Write the operator before the `=`."),
        "When it may hold a list or an array, which `+=` changes for everyone who holds it.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 20

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for old in routine.all(Assign):
            if old.operator or old.declared or not is_pure(old.target):
                continue
            update = self._update(old, routine)
            if not update or moves_target(old.value, old.target, routine.private):
                continue
            operator, operand = update
            effect = old.effect | (old.value.effect & Effect.FAILS)
            new = Assign(old.target, operand, operator, effect=effect, anchor=old.anchor)
            new = replace(new, above=old.above, after=old.after, below=old.below)
            why = f"In {routine.label}, {self.quote(old.target)} is updated from itself."
            yield Move(routine, [old], why, {old: new})

    def _update(self, assignment: Assign, routine: Routine) -> tuple[str, Expression] | None:
        """The operator, and what stands to its right."""
        target = assignment.target
        match assignment.value:
            case Text(pieces=[first, *rest]) if same(first, target) and first.type == "str" and rest:
                is_whole = len(rest) == 1 and self.dialect.features.adds_anything_to_a_string
                return "+", rest[0] if is_whole else text(*rest)
            case Binary(left=left, operator=operator, right=right) if same(left, target) and not same(right, target):
                is_a_template = operator == "%" and (left.type == "str" or isinstance(right, Collection))
                if not left.type and _is_a_running_figure(assignment, routine):
                    assignment = replace(assignment, value=Binary(replace(left, type="number"), operator, right))
                elif not left.type and self._may_be_an_array(target, operator, right, routine):
                    return None
                if self.dialect.can_update(assignment) and not is_a_template:
                    return operator, right
            case Binary(left=left, operator="+" | "*" as operator, right=right) if same(right, target):
                if {left.type, right.type} <= NUMBERS and is_pure(left):
                    return operator, left
            case Binary(left=Binary(left=first, operator="+", right=second), operator="+", right=third):
                # Regrouping a sum changes nothing for text and for whole numbers of one type.
                types = {first.type, second.type, third.type}
                if same(first, target) and len(types) == 1 and types <= {"str", *WHOLE}:
                    return "+", Binary(second, "+", third, type=first.type)
        return None

    def _may_be_an_array(self, target: Expression, operator: str, operand: Expression, routine: Routine) -> bool:
        """A caller can give one to a file that imports no such package. It could not be tested, or count things."""
        if self.dialect.features.has_static_types or self.dialect.is_whole_program or operand.type == "str":
            return False
        is_a_counter = not isinstance(target, Local) and operator in ("+", "-") and is_literal(operand, 1)
        tests = (each for each in routine.all(Compare) if each.operator in COMPARING and is_only_tested(each, routine))
        return not is_a_counter and not any(same(side, target) for test in tests for side in test.children)


def _is_a_running_figure(update: Assign, routine: Routine) -> bool:
    """It starts as a number, and nothing else sees it until its loop is over. So it is no list that others share."""
    name = assigned(update)
    loop = routine.loop_around(update) if update in routine.statements else None
    if not loop or routine.dialect.has_arrays or uses(name, loop) != uses(name, update):
        return False
    start = starting(name, loop, routine)
    return start is not None and isinstance(start.value, Literal) and start.value.type in NUMBERS
