from collections.abc import Iterator

from refactorgpt.code.clones import shape
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Expression, Lambda, Logical
from refactorgpt.code.nodes import find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, If, Return, While
from refactorgpt.code.variables import reads
from refactorgpt.naming import conditions
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

LEAST_OPERATIONS = 3
MOST_PARAMETERS = 3
EXAMPLE = """\
def entry(age, height, has_adult):
    if age < 0 or height < 0 or (age < 8 and not has_adult) or height > 250:
        return "refused"
    return "welcome"
"""
IN_JAVA = """\
class Fairground {
    static String entry(int age, int height, boolean hasAdult) {
        if (height < 110 || height > 200 || age < 5 || (age < 8 && !hasAdult)) {
            return "refused";
        }
        return "welcome";
    }
}
"""


class DecomposeConditional(Extraction):
    name = "decompose_conditional"
    title = "Decompose Conditional"
    smell = "a condition has too many parts to take in"
    lesson = Lesson(
        (
            "Name the question that the condition asks.",
            "Move it into a function of that name, for every place that asks it.",
        ),
        "When the condition has an effect, or a name could only spell it out.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.DIVIDE
    order = 30

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        holders: list[Arm | While] = [*routine.all(Arm), *routine.all(While)]
        for holder in holders if not routine.is_inner else ():
            test = holder.test
            for part in (test, *test.operands) if isinstance(test, Logical) else ():
                if isinstance(part, Logical) and measures.operations(part) >= LEAST_OPERATIONS:
                    yield from self._extracted(
                        routine, part, holder if isinstance(holder, Arm) and part is test else None
                    )

    def _extracted(self, routine: Routine, test: Expression, arm: Arm | None) -> Iterator[Offer]:
        statement = routine.statement_of(test)
        inputs = Region(routine, [statement]).ordered(reads(test))
        is_set = all(routine.is_set_before(statement, each.name) for each in inputs)
        if (
            not is_pure(test)
            or find(Lambda, test)
            or any(part.anchor for part in test.nodes)
            or len(inputs) > MOST_PARAMETERS
            or not is_set
        ):
            yield self.refuse(routine, [statement], "the condition has an effect, or needs too many values")
            return
        names = [
            *conditions.of_question(test, self.dialect),
            *(conditions.of_consequence(arm, routine) if arm else ()),
        ]
        if _has_a_like_sibling(test, arm, routine):
            names = []
        if not (any(names) or self.is_forced or isinstance(routine.parents[test], Arm | While)):
            # A placeholder stands for the whole test on its line.
            return
        additions = Additions()
        helper = self.add(
            additions,
            routine,
            [*names, *(conditions.plainly(test) if self.is_forced else ())],
            inputs,
            [test.type],
            [Return(test)],
        )
        if isinstance(helper, str):
            yield self.refuse(routine, [statement], helper)
            return
        copies = [
            each
            for other in self.routines
            if _can_call(other, routine)
            for each in other.all(Logical)
            if _is_a_copy(each, test)
        ]
        why = f"A condition in {routine.label} has too many parts to take in. {additions.listed} says what they ask."
        yield additions.move(routine, [statement], why, dict.fromkeys(copies, helper.call))


def _has_a_like_sibling(test: Expression, arm: Arm | None, routine: Routine) -> bool:
    """One rung of a ladder, or one of several ranges, reads best like the others."""
    match routine.parents[arm or test]:
        case If(arms=arms):
            siblings = tuple(each.test for each in arms)
        case Logical(operands=siblings):
            pass
        case _:
            return False
    return sum(shape(each) == shape(test) for each in siblings) > 1


def _can_call(other: Routine, host: Routine) -> bool:
    is_beside = getattr(other.owner, "name", "") == getattr(host.owner, "name", "") and not other.is_inner
    return other is host or (is_beside and other.function.receiver == host.function.receiver)


def _is_a_copy(other: Expression, test: Expression) -> bool:
    return other.key == test.key and [each.type for each in find(Expression, other)] == [
        each.type for each in find(Expression, test)
    ]
