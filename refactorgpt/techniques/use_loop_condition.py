from collections.abc import Iterator

from refactorgpt.code.comments import comments_in, opened
from refactorgpt.code.conditions import is_awkward, negate
from refactorgpt.code.editing import refill, rewrite
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Break, For, If, While, is_endless, lone_arm, own_jumps, sole
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def digits(number: int):
    count = 1
    while True:
        if number < 10:
            break
        number //= 10
        count += 1
    return count
"""
IN_JAVA = """\
class Digits {
    static int digitCount(int number) {
        int count = 1;
        while (true) {
            if (number < 10) {
                break;
            }
            number /= 10;
            count++;
        }
        return count;
    }
}
"""


class UseLoopCondition(Technique):
    name = "use_loop_condition"
    title = "Give the Loop Its Test"
    smell = "an endless loop starts by testing whether to leave, or a loop never goes round"
    lesson = Lesson(
        ("Turn the leading test round.", "Make it the loop's own, and delete the `break`."),
        "When something must run before the test, such as reading the value that it asks about.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 35

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for single in measures.single_turns(routine):
            why = f"In {routine.label}, a loop always leaves on its first turn, so it is an `if`."
            yield Move(routine, [single], why, rewrite([single], If((Arm(single.test, single.body),))))
        for once in filter(_ends_at_once, routine.each(While)):
            why = f"In {routine.label}, a loop always ends after its first turn, so it is no loop."
            yield Move(routine, [once], why, rewrite([once], *opened(once.body)[:-1]))
        for loop in (*routine.each(While), *(each for each in routine.each(For) if not each.starts + each.updates)):
            first, *rest = loop.body.statements or [None]
            arm = lone_arm(first) if is_endless(loop) and not loop.otherwise and rest else None
            way_out = sole(arm.body) if arm else None
            if not arm or not first or not isinstance(way_out, Break) or way_out.name or len(comments_in(first)) > 1:
                continue
            if not is_awkward(test := negate(arm.test, self.dialect)):
                new = While(test, body=refill(loop.body, filter(None, rest)))
                yield Move(
                    routine,
                    [loop],
                    f"In {routine.label}, an endless loop starts by testing whether to leave.",
                    rewrite([loop], new),
                )


def _ends_at_once(loop: While) -> bool:
    """Where its author wrote it so, the `break` may be a slip that a reader should see."""
    read = loop.origin.node if loop.origin else None
    is_as_written = isinstance(read, While) and any(isinstance(each, Break) for each in read.body.statements)
    is_plain = is_endless(loop) and not loop.otherwise and bool(loop.body.statements[1:]) and not is_as_written
    return is_plain and own_jumps(loop) == [loop.body.statements[-1]] and isinstance(loop.body.statements[-1], Break)
