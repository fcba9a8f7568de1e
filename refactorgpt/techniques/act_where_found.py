from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from refactorgpt.code.comments import comments_in, opened
from refactorgpt.code.conditions import truth
from refactorgpt.code.editing import remove
from refactorgpt.code.expressions import Local
from refactorgpt.code.iterators import ends_with_its_source
from refactorgpt.code.loops import starting
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Break, If, Loop, blocks_of, escapes_of, lone_arm, own_jumps
from refactorgpt.code.variables import mentions_of
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LONGEST_ACTION = 3
EXAMPLE = """\
def warn(line, words):
    found = False
    for word in words:
        print("trying", word)
        if word in line:
            found = True
            break
    if found:
        print("blocked")
    print("done")
"""
IN_JAVA = """\
class Filter {
    static void warn(String line, String[] words) {
        boolean found = false;
        for (String word : words) {
            System.out.println("trying " + word);
            if (line.contains(word)) {
                found = true;
                break;
            }
        }
        if (found) {
            System.out.println("blocked");
        }
        System.out.println("done");
    }
}
"""


class ActWhereFound(Technique):
    name = "act_where_found"
    title = "Act Where It Is Found"
    smell = "a flag only tells the statement after a loop that the loop has found something"
    lesson = Lesson(
        ("Move what depends on the flag to the place where it is set, before the `break`.", "Delete the flag."),
        "When there is also something to do if nothing was found, or the action is long.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "remove_flag"
    order = 66
    reshapes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            asking = next(iter(routine.following(loop)), None)
            arm = lone_arm(asking)
            if not asking or not arm or not isinstance(arm.test, Local) or loop.otherwise or comments_in(asking):
                continue
            name, action = arm.test.name, opened(arm.body)
            start = starting(name, loop, routine)
            is_plain = 0 < len(action) <= LONGEST_ACTION and not any(map(blocks_of, action)) and not escapes_of(action)
            is_apart = mentions_of(action).isdisjoint({name, *_declared_in(loop, routine)})
            if start and truth(start.value) is False and is_plain and is_apart and len(routine.readings(name)) == 1:
                settings = [each for each in routine.settings(name) if each is not start]
                if (
                    len(settings) == 1
                    and isinstance(settings[0], Assign)
                    and _ends_the_search(settings[0], loop, routine)
                ):
                    moved = (replace(action[0], above=settings[0].above), *action[1:])
                    why = f"In {routine.label}, `{name}` only tells the next statement what the loop has found."
                    yield Move(routine, [loop, asking], why, {**remove(start), settings[0]: moved, asking: ()})


def _declared_in(loop: Loop, routine: Routine) -> set[str]:
    """Its variables that end with it, and whose names later code may use for others."""
    return {name for name in mentions_of([loop]) if not routine.is_set_before(loop, name)}


def _ends_the_search(setting: Assign, loop: Loop, routine: Routine) -> bool:
    if truth(setting.value) is not True or setting not in routine.statements or loop not in routine.holders(setting):
        return False
    rest = routine.following(setting)
    between = takewhile(lambda each: each is not loop, routine.holders(setting))
    is_last = len(rest) == 1 and isinstance(rest[0], Break) and rest[0] in own_jumps(loop)
    return is_last and not ends_with_its_source(loop) and all(isinstance(each, If) for each in between)
