from collections.abc import Iterator

from refactorgpt.code.expressions import Literal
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
            yield Move(routine, codes, f"In {routine.label}, numbers stand for characters.", changes)
