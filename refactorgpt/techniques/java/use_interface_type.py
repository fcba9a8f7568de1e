import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.expressions import Call, Local, Member, Text
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, ForEach, Return, assigned
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

INTERFACES = {"ArrayList": "List", "HashMap": "Map", "HashSet": "Set"}
OF_THE_CLASS_ALONE = ("clone", "ensureCapacity", "trimToSize")
EXAMPLE = """\
import java.util.*;

class Names {
    static int count(String first, String second) {
        HashSet<String> names = new HashSet<>();
        names.add(first);
        names.add(second);
        return names.size();
    }
}
"""


class UseInterfaceType(Technique):
    name = "use_interface_type"
    title = "Declare by the Interface"
    smell = "a variable names the class of its collection, and needs only the interface"
    lesson = Lesson(
        ("Check that the variable is only asked what any list, set or map can answer.", "Declare it as one of those."),
        "When it is passed on to code that wants the class, or other variables of that class have to stay.",
        EXAMPLE,
    )
    language = Language.JAVA
    dialect: JavaDialect
    phase = Phase.REFINE
    order = 55

    def offers(self) -> Iterator[Offer]:
        """All of a file's or none."""
        found = {each: routine for routine in self.routines for each in measures.concrete_collections(routine)}
        named = (
            re.findall(rf"(?<!new )\b({'|'.join(INTERFACES)}) *<", lexer.without_comments(self.program.text))
            if found
            else ()
        )
        if found and len(named) == len(found) and all(_needs_no_class(*each) for each in found.items()):
            changes = {each: replace(each, declared=self._widened(each.declared)) for each in found}
            why = "Variables name the class of their collection, where its interface says all that they need."
            yield Move(next(iter(found.values())), list(found)[:1], why, changes)

    def _widened(self, declared: str) -> str:
        start, kind, rest = re.split(f"({'|'.join(INTERFACES)})", declared, maxsplit=1)
        return start + self.dialect.names.written(f"java.util.{INTERFACES[kind]}") + rest


def _needs_no_class(setting: Assign, routine: Routine) -> bool:
    def is_plain(use: Local) -> bool:
        around = routine.parents[use]
        if isinstance(around, Member):
            return around.name not in OF_THE_CLASS_ALONE
        is_for_the_jdk = isinstance(around, Call) and around.callee and around.callee.owner.startswith("java.")
        return isinstance(around, ForEach | Return | Text) or bool(is_for_the_jdk)

    return not setting.group and all(map(is_plain, routine.readings(assigned(setting))))
