from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.dialect import Dialect
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Call, Choice, Compare, Expression, Literal, Name
from refactorgpt.code.iterators import drains
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, If, lone_arm, sole
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def parking_fee(hours):
    fee = hours * 3
    if fee > 18:
        fee = 18
    return fee + 1
"""
IN_JAVA = """\
class CarPark {
    static void charge(int hours) {
        int fee = hours * 3;
        if (fee > 18) {
            fee = 18;
        }
        System.out.println("To pay: " + fee);
    }
}
"""


class UseMinMax(Technique):
    name = "use_min_max"
    title = "Use Min or Max"
    smell = "a test only keeps a value within a bound, or picks the greater of two"
    lesson = Lesson(
        ("Find the two values that are compared.", "Put first the one that wins a tie."),
        "When the values may be fractions in Java, whose `Math.max` treats NaN and the two zeros differently.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 55

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            arm = lone_arm(statement)
            setting = sole(arm.body) if arm else None
            if not arm or not isinstance(setting, Assign) or setting.operator or len(comments_inside(statement)) > 1:
                continue
            is_plain = isinstance(setting.target, Name) or (
                not setting.target.effect & Effect.WRITES and setting.target.type
            )
            if is_plain and (value := self._extreme(arm.test, setting.value, setting.target, routine)):
                new = replace(stripped(setting), value=value, origin=None)
                why = f"In {routine.label}, a test only keeps {self.quote(setting.target)} at a bound."
                if routine.fits(new, statement):
                    yield Move(routine, [statement], why, rewrite([statement], new))
        for choice in routine.all(Choice):
            value = self._extreme(choice.test, choice.then, choice.otherwise, routine)
            if value and _reads_backwards(value, choice, routine):
                value = _turned(value, self.dialect)
            if value:
                yield Move(routine, [choice], f"{self.quote(choice)} is {self.quote(value)}.", {choice: value})

    def _extreme(
        self, test: Expression, then: Expression, otherwise: Expression, routine: Routine
    ) -> Expression | None:
        if not isinstance(test, Compare) or test.operator[0] not in "<>" or not is_pure(test):
            return None
        if {test.left.key, test.right.key} != {then.key, otherwise.key} or drains(test, routine):
            return None
        # A target has the type of what is stored, and the test has that of what it held.
        otherwise = test.right if same(test.left, then) else test.left
        word = "max" if (test.operator[0] == ">") == same(test.left, then) else "min"
        are_whole = {then.type, otherwise.type} <= {"int", "long"}
        if word in routine.variables or ("=" in test.operator and not are_whole):
            return None
        first, second = (then, otherwise) if are_whole and isinstance(otherwise, Literal) else (otherwise, then)
        return self.dialect.math_call(word, first, second)


def _reads_backwards(extreme: Expression, choice: Choice, routine: Routine) -> bool:
    """`min(b, a)` is what keeps a tie of `a if a < b else b`, and a reader would wonder why."""
    first, second = extreme.children[-2:]
    is_updated = any(same(each, first) for each in routine.parents[choice].targets)
    are_letters = isinstance(first, Name) and isinstance(second, Name) and _differ_by_a_letter(first.name, second.name)
    return are_letters and getattr(first, "name", "") > getattr(second, "name", "") and not is_updated


def _differ_by_a_letter(first: str, second: str) -> bool:
    """As `x1` and `x2` do, or `ii` and `jj`."""
    return first.rstrip(first[-1]) == second.rstrip(second[-1]) or first[:-1] == second[:-1]


def _turned(extreme: Expression, dialect: Dialect) -> Expression | None:
    """Of two whole numbers, it does not matter which wins a tie."""
    assert isinstance(extreme, Call)
    first, second = extreme.arguments
    return dialect.math_call(extreme.name, second, first) if first.type == second.type in ("int", "long") else None
