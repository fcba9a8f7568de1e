from collections.abc import Iterator

from refactorgpt.code.conditions import equates_objects, is_awkward, is_only_tested, negate, truth
from refactorgpt.code.expressions import Choice, Compare, Expression, Logical, Not
from refactorgpt.code.routine import Routine
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def fee(age):
    is_child = age < 12
    if is_child == True:
        return 0
    return 5 + age
"""
IN_JAVA = """\
class Museum {
    static int fee(int rooms, boolean isMember) {
        if (isMember == true) {
            return 0;
        }
        return 5 + rooms;
    }
}
"""


class SimplifyBoolean(Technique):
    name = "simplify_boolean"
    title = "Simplify Boolean"
    smell = "a test compares with true or false, or says no twice"
    lesson = Lesson(
        ("Check that the value is a boolean already.", "Use it as it is, or put one `not` before it."),
        "When it may be another value. In Python, `2 == True` is false although 2 counts as true.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 15
    clears_up = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for test in (*routine.all(Compare), *routine.all(Not), *routine.all(Choice)):
            if simpler := self._simpler(test, routine):
                why = f"{self.quote(test)} says no more than {self.quote(simpler)}."
                is_spread = isinstance(test, Not) and isinstance(test.operand, Logical)
                is_risky = equates_objects(test) if isinstance(test, Not) else getattr(test, "operator", "") == "is"
                yield Move(routine, [test], why, {test: simpler}, is_a_matter_of_taste=is_spread or is_risky)

    def _simpler(self, test: Expression, routine: Routine) -> Expression | None:
        match test:
            case Compare(operator="is" | "is not") if getattr(routine.statement_of(test), "kind", "") == "assert":
                # It is there to catch a value that belies its hint.
                return None
            case Compare(left=left, operator="==" | "!=" | "is" | "is not" as operator, right=right):
                value, constant = (right, left) if truth(left) is not None else (left, right)
                if truth(constant) is not None and self._is_boolean(value, is_only_tested(test, routine)):
                    return value if truth(constant) == (operator in ("==", "is")) else negate(value, self.dialect)
                # Outside a test, `== None` may build a query or compare a whole array.
                if measures.compares_with_none(test, routine) and is_only_tested(test, routine):
                    return Compare(left, "is" if operator == "==" else "is not", right)
            case Not(operand=operand) if operand.type == "bool" or is_only_tested(test, routine):
                simpler = negate(operand, self.dialect)
                keeps_its_type = simpler.type == "bool" or is_only_tested(test, routine)
                return simpler if keeps_its_type and simpler.key != test.key and not is_awkward(simpler) else None
            case Choice(test=condition, then=then, otherwise=otherwise) if {truth(then), truth(otherwise)} == {
                True,
                False,
            }:
                return self.dialect.as_boolean(condition if truth(then) else negate(condition, self.dialect))
        return None

    def _is_boolean(self, value: Expression, is_tested: bool) -> bool:
        """A box may be null, on which the comparison fails and so does a test."""
        may_be_a_box = not self.dialect.features.tests_any_value and value.type in ("", "java.lang.Boolean")
        return value.type == "bool" or (is_tested and may_be_a_box)
