from collections.abc import Iterator

from refactorgpt.code.editing import renaming
from refactorgpt.code.expressions import Global
from refactorgpt.code.routine import Routine
from refactorgpt.code.variables import reads_of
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
        if counters and "_" not in reads_of(routine.statements) and "_" not in mentioned:
            why = f"In {routine.label}, nothing reads `{counters[0].name}`, and `_` says so."
            yield Move(routine, counters, why, renaming(counters, "_"))
