"""A number gets a name where the code around it shows what it means. Any other is left as it is."""

import re
from collections.abc import Iterator

from refactorgpt.code.comments import attached
from refactorgpt.code.expressions import Literal
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import constants
from refactorgpt.techniques.base import Lesson, Move, Offer
from refactorgpt.techniques.name_constant import NameConstant

CONSTANT_NAME = re.compile(r"\b[A-Z]+_[A-Z]")


class NameNumber(NameConstant):
    name = "name_number"
    title = "Name Number"
    smell = "the code around a bare number shows what it means"
    lesson = Lesson(
        ("Check that the number means the same wherever it stands.", "Declare a constant, and use it there."),
        "When a comment beside it already names a constant.",
    )
    case_of = "name_constant"
    language = Language.JAVA
    needs_a_project = True

    def offers(self) -> Iterator[Offer]:
        for move in (offer for offer in super().offers() if isinstance(offer, Move)):
            places = [(user, each) for user in self.routines for each in user.all(Literal) if each in move.changes]
            is_one_meaning = len({constants.of_number(*place) for place in places}) == 1
            if places[0][1].type != "str" and is_one_meaning and not any(_is_explained(*place) for place in places):
                yield move


def _is_explained(routine: Routine, number: Literal) -> bool:
    """By a comment that names a constant, which a second one would only compete with."""
    statement, source = routine.statement_of(number), routine.dialect.source
    line = source.code.split("\n")[routine.lines(number)[0] - 1]
    return bool(CONSTANT_NAME.search(" ".join([*attached(statement), line.partition("//")[2]])))
