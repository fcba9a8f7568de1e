from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.expressions import Call, New
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.statements import Assign, Return
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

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
    order = 80

    def offers(self) -> Iterator[Offer]:
        """For the whole file at once, since fields have them too."""
        changes: dict[Node, Node] = {}
        wanted = [
            (each.value, each.declared or each.target.type)
            for each in find(Assign, self.program.module)
            if not each.operator
        ]
        wanted += [
            (each.value, routine.function.returns)
            for routine in self.routines
            for each in routine.each(Return)
            if each.value
        ]
        wanted += [
            (each.arguments[-1], types.arguments_of(each.owner.type)[-1])
            for each in find(Call, self.program.module)
            if each.name in ("put", "add") and each.arguments and each.owner and _holds_items(each.owner.type)
        ]
        for made, type in wanted:
            if (
                isinstance(made, New)
                and not made.members
                and _arguments(made.written)
                and _arguments(made.written) == _arguments(type)
            ):
                changes[made] = replace(made, written=made.written.partition("<")[0] + "<>", origin=None)
        if changes:
            why = "Type arguments are written twice, where `<>` would do."
            yield Move(self.program.routines[-1], list(changes)[:1], why, changes)


def _arguments(type: str) -> list[str]:
    return [
        part.rpartition(".")[2]
        for part in type.partition("<")[2].replace("<", ",").replace(">", "").replace(" ", "").split(",")
        if part
    ]


def _holds_items(type: str) -> bool:
    return types.is_a(type, "Map", "List", "Set") and bool(types.arguments_of(type))
