"""`c == 'a' || c == 'b' || ...`, in a method that only asks that and whose name says what they are."""

from collections.abc import Iterator

from refactorgpt.code.conditions import tested_values
from refactorgpt.code.dialect import Constant, Words
from refactorgpt.code.expressions import (
    Compare,
    Expression,
    Global,
    Local,
    literal,
    method,
)
from refactorgpt.code.nodes import Effect
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Return, sole
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import words
from refactorgpt.smells.long_statements import long_statements
from refactorgpt.techniques.base import Lesson, Move, Offer
from refactorgpt.techniques.name_constant import NameConstant

LEAST_CHARACTERS = 6


class ListCharacters(NameConstant):
    name = "list_characters"
    title = "List Characters"
    smell = "a method compares one character with many others"
    lesson = Lesson(
        ("List the characters in a constant.", "Ask `indexOf` whether it holds the character."),
        "When there are only a few.",
    )
    case_of = "name_constant"
    language = Language.JAVA
    needs_a_project = True

    def offers(self) -> Iterator[Offer]:
        for routine in self.routines:
            only, own = sole(routine.body), words.stem(routine.name)
            if isinstance(only, Return) and only.value and own[1:] and own[0] == "is" and long_statements(routine):
                yield from self._listed(routine, only.value, words.plural(own[1:]))

    def _listed(self, routine: Routine, test: Expression, things: Words) -> Iterator[Offer]:
        found, name = tested_values(test, self.dialect), self.new_constant([things])
        if not found or not name:
            return
        subject, choices = found
        letters = "".join(str(each.value) for each in choices)
        is_plain = isinstance(subject, Local) and {each.type for each in (subject, *choices)} == {"char"}
        if is_plain and len(choices) >= LEAST_CHARACTERS and letters.isascii() and letters.isprintable():
            use = Global(name, type="str")
            asked = Compare(method(use, "indexOf", subject, type="int", effect=Effect.NONE), ">=", literal(0))
            why = f"{routine.label} compares one character with {len(choices)} others. `{name}` lists them."
            constant = Constant(use, literal(letters), (routine.function,))
            yield Move(routine, [test], why, {test: asked}, constants=[constant], names=[name])
