import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.expressions import Call, Global, Member, New, Text
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach, Return, assigned
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.smells import measures
from refactorgpt.smells.fields import FILLED_BY_TOOLS, concrete_fields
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
        own = {each: routine for routine in self.routines for each in measures.concrete_collections(routine)}
        fields = concrete_fields(self.program)
        found = [*fields, *own]
        code = lexer.without_comments(self.program.text) if found else ""
        named = re.findall(rf"(?<!new )\b({'|'.join(INTERFACES)}) *<", code)
        if not found or len(named) != len(found) or (fields and FILLED_BY_TOOLS.search(code)):
            return
        names = {getattr(each.target, "name", "") for each in fields}
        mentioned: list[tuple[Node, Routine]] = [
            (use, routine) for each, routine in own.items() for use in routine.readings(assigned(each))
        ]
        mentioned += [
            (use, routine)
            for routine in self.program.routines
            for use in (*routine.all(Global), *routine.all(Member))
            if getattr(use, "name", "") in names and use not in routine.parents[use].targets
        ]
        if not any(each.group for each in found) and all(_needs_no_class(*each) for each in mentioned):
            changes = {each: replace(each, declared=self._widened(each.declared)) for each in found}
            why = "Variables name the class of their collection, where its interface says all that they need."
            yield Move(self.program.routines[-1] if fields else next(iter(own.values())), found[:1], why, changes)

    def _widened(self, declared: str) -> str:
        start, kind, rest = re.split(f"({'|'.join(INTERFACES)})", declared, maxsplit=1)
        return start + self.dialect.names.written(f"java.util.{INTERFACES[kind]}") + rest


def _needs_no_class(use: Node, routine: Routine) -> bool:
    around = routine.parents[use]
    if isinstance(around, Member):
        return around.name not in OF_THE_CLASS_ALONE
    is_for_the_jdk = isinstance(around, Call | New) and around.callee and around.callee.owner.startswith("java.")
    return isinstance(around, ForEach | Return | Text) or bool(is_for_the_jdk)
