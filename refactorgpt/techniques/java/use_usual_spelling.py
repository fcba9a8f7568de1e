from collections.abc import Iterator

from refactorgpt.code.source import splice
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import spelling
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Offer, Rewrite, Technique

BRACKETS, MODIFIERS = "Brackets belong with an array's type.", "Modifiers have a usual order."
EXAMPLE = """\
class Marks {
    final static int PASS = 40;

    static boolean firstPasses(int marks[]) {
        return marks[0] >= PASS;
    }
}
"""


class UseUsualSpelling(Technique):
    name = "use_usual_spelling"
    title = "Spell It the Usual Way"
    smell = "an array's brackets follow its name, or modifiers stand out of order or say nothing"
    lesson = Lesson(
        ("Put the brackets with the type.", "Put the modifiers in the order of the language specification."),
        "When one declaration names both an array and a plain variable.",
        EXAMPLE,
    )
    language = Language.JAVA
    dialect: JavaDialect
    order = 1

    def offers(self) -> Iterator[Offer]:
        source = self.dialect.source
        if self.is_as_read and (edits := spelling.outdated(source.code)):
            line = source.line(min(each.start for each in edits))
            are_brackets = ("[" in source.code[each.start : each.end] + each.text for each in edits)
            why = " ".join(dict.fromkeys(BRACKETS if is_so else MODIFIERS for is_so in are_brackets))
            yield Rewrite((line, line), why, "declarations", splice(source.code, edits))
        if self.is_as_read and (edits := spelling.implied_modifiers(source, self.dialect.tree)):
            line = source.line(edits[0].start)
            why = "Some modifiers say what holds for an interface or an enum anyway."
            yield Rewrite((line, line), why, "modifiers", splice(source.code, edits))
