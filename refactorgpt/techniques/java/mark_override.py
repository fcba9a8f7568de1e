from collections.abc import Iterator

from refactorgpt.code.source import splice
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import spelling
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Offer, Rewrite, Technique

EXAMPLE = """\
class Coin {
    public String toString() {
        return "coin";
    }
}
"""


class MarkOverride(Technique):
    name = "mark_override"
    title = "Mark Override"
    smell = "a method overrides another, and does not say so"
    lesson = Lesson(
        ("Put `@Override` above the method.", "The compiler now objects if the two ever stop matching."),
        "When the code must compile against a version of the supertype that lacks the method.",
        EXAMPLE,
    )
    language = Language.JAVA
    dialect: JavaDialect
    order = 2

    def offers(self) -> Iterator[Offer]:
        source = self.dialect.source
        if self.is_as_read and (edits := spelling.missing_overrides(source, self.dialect.tree)):
            line = source.line(edits[0].start)
            why = "Methods that override others now say so, and the compiler checks it."
            yield Rewrite((line, line), why, "methods", splice(source.code, edits))
