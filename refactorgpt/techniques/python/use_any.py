from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.conditions import is_awkward, negate, truth
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Compare, Expression, Not, call
from refactorgpt.code.iterators import may_run_out
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Break, Return
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.reductions import Reduction, reductions

LARGEST = 40
EXAMPLE = """\
def all_paid(bills: list[int]):
    for bill in bills:
        if bill > 0:
            return False
    return True
"""


class UseAny(Technique):
    name = "use_any"
    title = "Use Any or All"
    smell = "a loop only finds out whether some item passes a test"
    lesson = Lesson(
        (
            "Take the test that settles the answer.",
            "Hand it to `any`, or its opposite to `all`. For equality, use `in`.",
        ),
        "When the loop goes on after a find, and its test has an effect or may fail.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 38

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine) if not {"any", "all"} & routine.variables else ():
            action, why = each.actions[0], f"In {routine.label}, a loop only finds out whether some item passes a test."
            answer = truth(getattr(action, "value", None))
            value = self._answer(each, each.test, answer) if each.test and answer is not None else None
            if not value or value.size > LARGEST or not each.test:
                continue
            ending = next(iter(routine.following(each.loop)), None)
            if isinstance(action, Return) and isinstance(ending, Return) and truth(ending.value) is (not answer):
                yield Move(routine, [each.loop], why, rewrite([each.loop, ending], Return(value)))
            elif (
                isinstance(action, Assign)
                and (start := each.start_of(action.target))
                and truth(start.value) is (not answer)
            ):
                stops = len(each.actions) == 2 and isinstance(each.actions[1], Break)
                if not stops and may_run_out(each.loop.source, routine):
                    yield self.refuse(routine, [each.loop], "`any` would leave the rest of what may be an iterator")
                elif (stops or (len(each.actions) == 1 and is_harmless(each.test))) and (
                    changes := each.assigning(start, value)
                ):
                    yield Move(routine, [each.loop], why, changes)

    def _answer(self, each: Reduction, test: Expression, answer: bool) -> Expression:
        source, item = each.loop.source, each.loop.target
        for left, right in (sides, sides[::-1]) if (sides := self.dialect.equality(test)) else ():
            # `in` finds a part of a string, and finds NaN by identity.
            is_exact = source.type.startswith(("list", "tuple")) and right.type in ("int", "str")
            if same(left, item) and is_exact and is_harmless(right) and not mentions(item) & mentions(right):
                return Compare(right, "in" if answer else "not in", source, effect=Effect.READS)
        plain, opposite = replace(each, test=None), negate(test, self.dialect)
        if not answer and not is_awkward(opposite) and not isinstance(opposite, Not):
            return call("all", plain.generator(opposite), type="bool")
        found = call("any", plain.generator(test), type="bool")
        return found if answer else Not(found)
