from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, opened, said
from refactorgpt.code.conditions import truth
from refactorgpt.code.editing import remove, substitute
from refactorgpt.code.expressions import Local, Not
from refactorgpt.code.loops import starting
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Break, ForEach, lone_arm, own_jumps
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def greet(names, wanted):
    found = False
    for name in names:
        if name == wanted:
            print('Hello', name)
            found = True
            break
    if not found:
        print('Nobody')
    print('Done with', wanted, len(names))
    names.clear()
    return len(wanted), names, wanted
"""


class UseForElse(Technique):
    name = "use_for_else"
    title = "Use the Loop's Else"
    smell = "a flag only tells whether a search ended with `break`"
    lesson = Lesson(
        (
            "Check that the flag is set before every `break`, and nowhere else.",
            "Move what happens when it is not set into the loop's `else`.",
        ),
        "When the function could simply return from inside the loop.",
        EXAMPLE,
    )
    case_of = "remove_flag"
    language = Language.PYTHON
    order = 80
    reshapes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(ForEach):
            check = next(iter(routine.following(loop)), None)
            arm = lone_arm(check)
            flag = arm.test.operand if arm and isinstance(arm.test, Not) else None
            start = starting(flag.name, loop, routine) if isinstance(flag, Local) and not loop.otherwise else None
            if not check or not arm or not start or not isinstance(flag, Local) or truth(start.value) is not False:
                continue
            settings = [each for each in routine.settings(flag.name) if loop in routine.ancestors(each)]
            breaks = [jump for jump in own_jumps(loop) if isinstance(jump, Break)]
            sets = [
                each for each in settings if isinstance(each, Assign) and truth(each.value) and not comments_in(each)
            ]
            is_paired = len(sets) == len(settings) == len(breaks) > 0 and all(
                b in routine.following(s) for s, b in zip(sets, breaks, strict=True)
            )
            is_only_for_this = len([use for use in routine.readings(flag.name) if loop in routine.ancestors(use)]) == 0
            if (
                is_paired
                and arm.body.statements
                and is_only_for_this
                and not routine.is_read_after(check, flag.name)
                and not comments_in(start)
            ):
                # What is said above the test speaks of what happens when nothing was found.
                first, *rest = opened(arm.body)
                otherwise = Block((replace(first, above=(*said(check.above), *first.above)), *rest))
                new = replace(substitute(loop, remove(*sets)), otherwise=otherwise, below=(*loop.below, *check.below))
                why = f"In {routine.label}, `{flag.name}` only tells whether the loop ended with `break`."
                yield Move(routine, [loop], why, {**remove(start), loop: new, check: ()})
