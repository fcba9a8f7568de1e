from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.smells.indentation import strays
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
class Bell {
    static void ring(int hour) {
        if (hour > 12)
            System.out.println("afternoon");
            System.out.println("ding");
            System.out.println("dong");
    }
}
"""


class IndentByBlock(Technique):
    name = "indent_by_block"
    title = "Indent by Block"
    smell = "indentation hides which block a statement belongs to"
    lesson = Lesson(
        ("Find the block that the compiler puts each statement in.", "Indent each block one step further."),
        "When the indentation shows what was meant, and braces are missing. That is a bug to mend first.",
        EXAMPLE,
    )
    language = Language.JAVA
    phase = Phase.REFINE
    order = 90

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if found := strays(routine):
            why = f"In {routine.label}, {len(found)} statements are not indented as their blocks are."
            # The printer indents whatever it writes anew.
            yield Move(routine, found, why, {routine.body: replace(routine.body)})
