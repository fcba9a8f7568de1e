from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.editing import substitute
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def sign(number):
    if (number < 0):
        return (-1)
    print("not negative")
    return (1)
"""


class RemoveParentheses(Technique):
    name = "remove_parentheses"
    title = "Remove Needless Parentheses"
    smell = "a whole test or result stands in parentheses, as it would in C"
    lesson = Lesson(
        ("Find parentheses around all that follows `if`, `while` or `return`.", "Delete them."),
        "When they hold several lines together, or make a tuple.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 86

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        changes: dict[Node, Node] = {}
        for each in measures.bracketed(routine):
            assert each.origin
            unbracketed = replace(each, origin=replace(each.origin, outer=None))
            changes[routine.parents[each]] = replace(
                substitute(routine.parents[each], {each: unbracketed}), origin=None
            )
        if changes:
            yield Move(
                routine, list(changes), f"In {routine.label}, parentheses stand around a whole test or result.", changes
            )
