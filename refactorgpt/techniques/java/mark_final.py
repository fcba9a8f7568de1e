import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import lexer
from refactorgpt.smells.fields import FILLED_BY_TOOLS, steady_fields
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

IN_COLUMNS = re.compile(r"^\s*private [^=(;\n]*[\w>\]](\t| [ \t])[ \t]*\w+\s*[;=]", re.MULTILINE)
"""A field whose name is lined up with those of others."""
EXAMPLE = """\
import java.util.*;

class Guests {
    private List<String> names = new ArrayList<>();

    int add(String name) {
        names.add(name);
        return names.size();
    }
}
"""


class MarkFinal(Technique):
    name = "mark_final"
    title = "Mark Field Final"
    smell = "a private field is set only once, when its object is made, and does not say so"
    lesson = Lesson(
        ("Check that nothing assigns the field again.", "Add `final`, so that the compiler keeps it that way."),
        "When a framework or a serializer may fill it.",
        EXAMPLE,
    )
    language = Language.JAVA
    phase = Phase.REFINE
    order = 60

    def offers(self) -> Iterator[Offer]:
        fields = steady_fields(self.program)
        if fields and not FILLED_BY_TOOLS.search(lexer.without_comments(self.dialect.source.code)):
            changes = {
                each: replace(each, declared=re.sub(r"^private (static )?", r"\g<0>final ", each.declared))
                for each in fields
            }
            names = ", ".join(dict.fromkeys(self.quote(each.target) for each in fields))
            why = f"Nothing assigns {names} again, and `final` says so."
            is_a_table = bool(IN_COLUMNS.search(self.dialect.source.code))
            yield Move(self.program.routines[-1], fields[:1], why, changes, is_a_matter_of_taste=is_a_table)
