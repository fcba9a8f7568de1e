"""A choice in a long statement gets lines of its own."""

from collections.abc import Iterator

from refactorgpt.code.conditions import negate
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import (
    Choice,
    Literal,
    Member,
    Name,
    is_literal,
)
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Return, when
from refactorgpt.domain.snippet import Language
from refactorgpt.smells.long_statements import long_statements
from refactorgpt.techniques.base import Lesson, Move, Offer
from refactorgpt.techniques.guard_clauses import GuardClauses


class ReturnShortCaseFirst(GuardClauses):
    name = "return_short_case_first"
    title = "Return Short Case First"
    smell = "a long statement returns one of two values, of which one is short"
    lesson = Lesson(
        ("Return the short value under an `if`.", "Return the other after it."),
        "When the two values differ in type, since the choice may convert one.",
    )
    case_of = "guard_clauses"
    language = Language.JAVA
    needs_a_project = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in long_statements(routine):
            if not isinstance(statement, Return) or not isinstance(choice := statement.value, Choice):
                continue
            short, long = sorted((choice.then, choice.otherwise), key=lambda each: each.size)
            # A choice between values of two types may convert or unbox one of them, which two returns would not.
            keeps_types = short.type == long.type != "" or (is_literal(short, None) and long.type == "str")
            if keeps_types and isinstance(short, Literal | Name | Member):
                test = choice.test if short is choice.then else negate(choice.test, self.dialect)
                why = f"A statement in {routine.label} is too long. With the special case first, the rest stands alone."
                yield Move(routine, [statement], why, rewrite([statement], when(test, [Return(short)]), Return(long)))
