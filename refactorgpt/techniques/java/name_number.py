"""A number gets a name where the code around it shows what it means. Any other is left as it is."""

import re
from collections import defaultdict
from collections.abc import Iterator

from refactorgpt.code.comments import attached
from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Call, Literal, Name
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import constants, values, words
from refactorgpt.naming.constants import Place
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
        sizes: dict[tuple[int, Words], list[Place]] = defaultdict(list)
        for routine in self.routines:
            for each in routine.all(Literal):
                if each.origin and each.value not in (0, 1) and (name := _size_of(routine.parents[each], each)):
                    sizes[each.key, name].append((routine, each))
        for (_, name), places in sizes.items():
            yield from self._named([name], places) if places[1:] else ()


def _size_of(call: Node, number: Literal) -> Words:
    """Of the copy of an array that it sizes, or of the start of a text that it cuts off."""
    match call:
        case Call(name="copyOf", arguments=[whole, size]) if size is number:
            item = words.singular(values.of_thing(whole)[-1:])
            return (*item, "count") if item else ()
        case Call(name="substring", owner=Name() as whole, arguments=[Literal(value=0), cut] | [cut]) if cut is number:
            thing = values.of_thing(whole)
            return (*thing, "prefix", "length") if words.says_something(thing) else ()
    return ()


def _is_explained(routine: Routine, number: Literal) -> bool:
    """By a comment that names a constant, which a second one would only compete with."""
    statement, source = routine.statement_of(number), routine.dialect.source
    line = source.code.split("\n")[routine.lines(number)[0] - 1]
    return bool(CONSTANT_NAME.search(" ".join([*attached(statement), line.partition("//")[2]])))
