import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.expressions import Binary, Call, Choice, Expression, Literal, Text, is_call, text, words_of
from refactorgpt.code.nodes import find
from refactorgpt.code.printer import Unwritable, widest
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LARGEST_FIELD = 14
EXAMPLE = """\
def score_line(points: int, rounds: int):
    return "Scored " + str(points) + " in " + str(rounds) + " rounds"
"""


class UseFString(Technique):
    name = "use_f_string"
    title = "Use an F-String"
    smell = "a message is added up from pieces and calls of `str`"
    lesson = Lesson(
        (
            "Write the fixed words as one string, with an `f` before it.",
            "Put each value in its place, in braces and without `str`.",
        ),
        "When a piece may be something other than text, which `+` refuses and an f-string would print.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 52

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for sum in routine.all(Binary):
            around = routine.parents[sum]
            if sum.operator != "+" or (isinstance(around, Binary) and around.operator == "+"):
                continue
            pieces = list(map(_as_piece, _added(sum)))
            fields = [each for each in pieces if each and words_of(each) is None]
            has_words = any(re.search(r"\S", words_of(each) or "") for each in pieces) or len(pieces) > 2
            if fields and has_words and len(fields) < len(pieces) and all(pieces) and all(map(_is_simple, fields)):
                new = replace(text(*filter(None, pieces)), origin=None)
                if self._fits(new, sum, routine):
                    yield Move(routine, [sum], f"In {routine.label}, a message is added up from pieces.", {sum: new})

    def _fits(self, new: Expression, old: Expression, routine: Routine) -> bool:
        printer = self.dialect.printer
        try:
            written = printer.expression(new)
        except Unwritable:
            return False
        room = printer.room_at(routine.depth(routine.statement_of(old))) - len("print()")
        return len(written) <= max(room, widest(printer.expression(old)))


def _added(expression: Expression) -> list[Expression]:
    is_sum = isinstance(expression, Binary) and expression.operator == "+"
    return [*_added(expression.left), expression.right] if isinstance(expression, Binary) and is_sum else [expression]


def _as_piece(operand: Expression) -> Expression | None:
    if isinstance(operand, Call) and is_call(operand, "str") and len(operand.arguments) == 1:
        inner = operand.arguments[0]
        return None if getattr(inner, "kind", "") == "starred" else inner
    return operand if operand.type == "str" else None


def _is_simple(field: Expression) -> bool:
    is_repeated = isinstance(field, Binary) and field.type == "str"
    has_prose = any(" " in str(each.value) for each in find(Literal, field)) and not isinstance(field, Text)
    return isinstance(field, Text) or (
        field.size <= LARGEST_FIELD and not is_repeated and not has_prose and not find(Choice, field)
    )
