from collections.abc import Iterator

from refactorgpt.code.dialect import Count
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Binary, Expression, Form, Index, Literal, Local
from refactorgpt.code.loops import is_private, may_alter
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.printer import LAMBDA
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach
from refactorgpt.code.variables import uses
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.items import named_items

EXAMPLE = """\
def show_folders(path: str):
    parts = path.split("/")
    for i in range(len(parts) - 1):
        print(parts[i].title())
"""


class LoopOverSlice(Technique):
    name = "loop_over_slice"
    title = "Loop over a Slice"
    smell = "a loop counts positions only to take each item but the first or last few"
    lesson = Lesson(
        ("Work out the first and the last position that the loop reads.", "Loop over the slice between them."),
        "When the collection cannot be sliced, or is so long that a copy would matter.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 48

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(ForEach):
            count = self.dialect.count_of(loop)
            if count and not loop.otherwise and is_private(count.index, loop, routine):
                yield from self._sliced(loop, count, routine)

    def _sliced(self, loop: ForEach, count: Count, routine: Routine) -> Iterator[Offer]:
        size, short = _offset(count.stop, "-")
        whole = self.dialect.measured(size)
        if not isinstance(whole, Local) or not whole.type.startswith(("list", "tuple", "str")):
            return
        items = [each for each in find(Index, loop.body) if same(each.owner, whole)]
        places = {(place.key, ahead) for place, ahead in (_offset(each.position, "+") for each in items)}
        start = count.start.value if isinstance(count.start, Literal) else None
        if len(places) != 1 or len(uses(count.index.name, loop.body)) != len(items) or not isinstance(start, int):
            return
        key, ahead = places.pop()
        is_inside = key == count.index.key and start >= 0 and ahead <= short and bool(start or short)
        if not is_inside or may_alter([loop.body], whole, routine):
            return
        if named := named_items(self, routine, loop, whole, items):
            bounds = f"{start + ahead or ''}:{ahead - short or ''}"
            part = Index(whole, Form("slice", (bounds,), (), LAMBDA), type=whole.type, effect=Effect.READS)
            why = f"In {routine.label}, `{count.index.name}` serves only to take each item of {self.quote(part)}."
            yield Move(routine, [loop], why, rewrite([loop], self.dialect.for_each(named[0], part, named[1])))


def _offset(sum: Expression, operator: str) -> tuple[Expression, int]:
    """What a whole number is added to or taken from, and that number."""
    if isinstance(sum, Binary) and sum.operator == operator and isinstance(sum.right, Literal):
        number = sum.right.value
        if type(number) is int and number > 0:
            return sum.left, number
    return sum, 0
