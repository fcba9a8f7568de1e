from collections.abc import Iterator

from refactorgpt.code.source import splice
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.languages.java.diamonds import diamonds
from refactorgpt.techniques.base import Lesson, Offer, Rewrite, Technique

EXAMPLE = """\
import java.util.*;

class Names {
    static int count(String name) {
        List<String> names = new ArrayList<String>();
        names.add(name);
        return names.size();
    }
}
"""


class UseDiamond(Technique):
    name = "use_diamond"
    title = "Use the Diamond"
    smell = "type arguments are written on both sides of an assignment"
    lesson = Lesson(
        ("Check that the variable's type has the same arguments.", "Write `<>` after `new`."),
        "When the variable is a `var`, or the object is of an anonymous class.",
        EXAMPLE,
    )
    language = Language.JAVA
    dialect: JavaDialect
    order = 3

    def offers(self) -> Iterator[Offer]:
        source, width = self.dialect.source, self.dialect.printer.style.width
        if self.is_as_read and (edits := list(diamonds(source, self.dialect.tree, width))):
            line = source.line(edits[0].start)
            why = "Type arguments are written twice, where `<>` would do."
            yield Rewrite((line, line), why, "type arguments", splice(source.code, edits))
