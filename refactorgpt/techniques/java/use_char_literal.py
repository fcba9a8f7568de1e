from collections.abc import Iterator

from refactorgpt.code.expressions import Compare, Literal
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.smells import characters
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
class Digits {
    static int valueOf(char letter) {
        return letter >= 48 && letter <= 57 ? letter - 48 : -1;
    }
}
"""


class UseCharLiteral(Technique):
    name = "use_char_literal"
    title = "Write the Character"
    smell = "a character is compared with the code of another"
    lesson = Lesson(
        ("Look the code up.", "Write the character in its place, which has the same value."),
        "When the character cannot be seen, or the numbers come from a specification that gives them so.",
        EXAMPLE,
    )
    case_of = "name_constant"
    language = Language.JAVA
    order = 77

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if codes := characters.codes(routine):
            changes = {each: Literal(chr(int(str(each.value))), type="char") for each in codes}
            why = f"In {routine.label}, numbers stand for characters."
            yield Move(routine, codes, why, changes, is_a_matter_of_taste=any(_is_a_limit(c, routine) for c in codes))


def _is_a_limit(code: Literal, routine: Routine) -> bool:
    """`c < 33` tells a reader more than `c < '!'`, since few know where a sign stands among the characters."""
    around, character = routine.parents[code], chr(int(str(code.value)))
    return isinstance(around, Compare) and around.operator[0] in "<>" and not (character.isalnum() or character == " ")
