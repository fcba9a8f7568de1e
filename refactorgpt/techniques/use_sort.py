from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.editing import rewrite, substitute
from refactorgpt.code.expressions import FLOATING, WHOLE, Expression, Index, Keyword, Local
from refactorgpt.code.loops import as_sum
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Loop
from refactorgpt.code.variables import writes_of
from refactorgpt.naming import values
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support import keys
from refactorgpt.techniques.support.sorts import Sort, sort_at

EXAMPLE = """\
def ranked(points):
    rows = list(points)
    for i in range(len(rows)):
        for j in range(len(rows) - 1 - i):
            if rows[j] < rows[j + 1]:
                rows[j], rows[j + 1] = rows[j + 1], rows[j]
    return rows
"""
IN_JAVA = """\
class Race {
    static int[] fastestFirst(int[] laps) {
        int[] times = laps.clone();
        for (int i = 0; i < times.length; i++) {
            for (int j = 0; j < times.length - 1 - i; j++) {
                if (times[j] > times[j + 1]) {
                    int slower = times[j];
                    times[j] = times[j + 1];
                    times[j + 1] = slower;
                }
            }
        }
        return times;
    }
}
"""


class UseSort(Technique):
    name = "use_sort"
    title = "Use the Library's Sort"
    smell = "two loops sort by hand"
    lesson = Lesson(
        ("Find what the items are compared by, and in which direction.", "Call the library's sort with that key."),
        "When the hand-written sort does not keep equal items in order, and they can be told apart. Or when it is "
        "the exercise.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "substitute_algorithm"
    order = 12

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        named = f"{routine.name} {getattr(routine.owner, 'name', '')}".lower()
        is_the_exercise = any(word in named for word in ("bubble", "selection", "insertion"))
        for loop in routine.each(Loop) if self.is_forced or not is_the_exercise else ():
            found = sort_at(loop, routine)
            if found and not any(routine.is_read_after(loop, name) for name in writes_of(found.statements)):
                yield from self._replaced(found, routine)

    def _replaced(self, found: Sort, routine: Routine) -> Iterator[Offer]:
        type = self.dialect.item_type(found.whole)
        item = Local(self.new_local(values.of_item(found.whole, type), routine) or "each", type=type)
        sides = [
            [_key(side, found.whole, at, item, routine) for side in (found.test.left, found.test.right)]
            for at in found.places
        ]
        is_in_order = sides[0][0] is not None and same(sides[0][0], sides[1][1])
        key = sides[0][0] if is_in_order else sides[0][1] if sides[0][1] and same(sides[0][1], sides[1][0]) else None
        if key is None:
            return
        if doubt := _doubt(found, item, key, routine):
            yield self.refuse(routine, found.statements, doubt)
        elif new := self.dialect.sorting(found.whole, item, key, (found.test.operator == "<") == is_in_order):
            why = f"In {routine.label}, two loops sort by hand, in time that grows with the square of the length."
            yield Move(routine, found.statements, why, rewrite(found.statements, new), is_faster=True)


def _doubt(found: Sort, item: Local, key: Expression, routine: Routine) -> str | None:
    if not found.is_stable and not (same(key, item) and item.type in (*WHOLE, "str")):
        return "equal items may come in another order, and be told apart"
    if key.type in FLOATING:
        return "NaN has no place in an order, and each way of sorting leaves it elsewhere"
    return None if keys.cannot_fail(key, routine) else "the key may fail on a lone item, or when half the work is done"


def _key(side: Expression, whole: Expression, at: Counter[object], item: Local, routine: Routine) -> Expression | None:
    """This side of the comparison, if the item at `at` is all that it depends on."""
    entries: Sequence[Expression] = [
        each for each in find(Index, side) if same(each.owner, whole) and as_sum(each.position, routine) == at
    ]
    entries = entries or [
        each for each in find(Local, side) if at == Counter({each.name: 1}) and find(Index, side)[:1] != [side]
    ]
    if len(entries) != 1:
        return None
    key = substitute(Keyword("", side), {entries[0]: replace(item)}).value
    return key if [each.name for each in find(Local, key)] == [item.name] else None
