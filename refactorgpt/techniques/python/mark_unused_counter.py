from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.editing import renaming
from refactorgpt.code.expressions import Binary, Call, Expression, Global, Local, is_literal
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach
from refactorgpt.code.variables import reads_of, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
def ring(times):
    for i in range(times):
        print("ding")
"""


class MarkUnusedCounter(Technique):
    name = "mark_unused_counter"
    title = "Mark the Unused Counter"
    smell = "a loop only repeats, and its counter has a name all the same"
    lesson = Lesson(
        ("See that nothing reads the counter, in the loop or after it.", "Call it `_`."),
        "When `_` means something else in the file, as it does with `gettext`.",
        EXAMPLE,
    )
    case_of = "rename_variable"
    language = Language.PYTHON
    phase = Phase.REFINE
    order = 35

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        counters = measures.idle_counters(routine)
        mentioned = (each.name for other in self.program.routines for each in other.all(Global))
        if (
            counters
            and "_" not in reads_of(routine.statements)
            and not _discards_inside(counters, routine)
            and "_" not in mentioned
        ):
            why = f"In {routine.label}, nothing reads `{counters[0].name}`, and `_` says so."
            changes = renaming(counters, "_")
            for counting in (each.source for each in routine.all(ForEach) if each.target in counters):
                changes |= _from_zero(counting)
            yield Move(routine, counters, why, changes)


def _from_zero(counting: Expression) -> dict[Node, Node]:
    """`range(1, n + 1)` goes round as often as `range(n)`."""
    match counting:
        case Call(name="range", arguments=[start, Binary(left=count, operator="+", right=step)]):
            if is_literal(start, 1) and is_literal(step, 1) and count.type == "int":
                return {counting: replace(counting, arguments=(count,))}
    return {}


def _discards_inside(counters: Sequence[Local], routine: Routine) -> bool:
    """Then `_` would stand for two things in one loop."""
    return any("_" in writes(loop.body) for loop in routine.all(ForEach) if loop.target in counters)
