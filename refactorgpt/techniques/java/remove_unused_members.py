import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, gap, said
from refactorgpt.code.editing import Removed
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Name
from refactorgpt.code.nodes import Node
from refactorgpt.code.statements import Assign, Declare, Function, Statement
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import lexer
from refactorgpt.smells.fields import FILLED_BY_TOOLS
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

REFLECTION = re.compile(r"getDeclared|\bnative\b|SuppressWarnings|MethodHandles|Updater|Unsafe")
FOR_SERIALIZATION = frozenset(
    "serialVersionUID serialPersistentFields readObject readObjectNoData readResolve writeObject writeReplace".split()
)
"""The JDK finds these by their names."""
EXAMPLE = """\
public class Ticket {
    private int printed = 0;

    public static int price(int zones) {
        return 120 + 40 * zones;
    }

    private static int oldPrice(int zones) {
        return 100 + 30 * zones;
    }
}
"""


class RemoveUnusedMembers(Technique):
    name = "remove_unused_members"
    title = "Remove Unused Members"
    smell = "nothing mentions a private field or method"
    lesson = Lesson(
        ("Search the file for its name.", "Delete it."),
        "When a framework or reflection may reach it.",
        EXAMPLE,
    )
    case_of = "remove_dead_code"
    language = Language.JAVA
    order = 11

    def offers(self) -> Iterator[Offer]:
        code = self.dialect.source.code
        if (
            self.program.module.body in self.spent
            or self.dialect.is_cut
            or REFLECTION.search(code)
            or FILLED_BY_TOOLS.search(lexer.without_comments(code))
        ):
            return
        words_used = Counter(re.findall(r"[\w$]+", code))
        for owner in self.program.classes:
            members = owner.body.statements
            # A class that offers nothing is an excerpt, whose callers are elsewhere.
            is_whole = any(isinstance(each, Function) and not each.is_private for each in members)
            unused = [each for each in members if (name := _private_name(each)) and words_used[name] == 1]
            unused = [each for each in unused if _private_name(each) not in FOR_SERIALIZATION]
            # What a class inherits may make it serializable, and then each field is part of what is stored.
            unused = [each for each in unused if isinstance(each, Function) or not owner.has_bases]
            has_fields = self.dialect.is_whole_program or any(isinstance(each, Assign | Declare) for each in members)
            if unused and is_whole and has_fields:
                names = ", ".join(f"`{_private_name(each)}`" for each in unused)
                changes: dict[Node, Node | tuple[Statement, ...]] = {
                    each: (Removed(above=gap(each.above), below=each.below),) for each in unused
                }
                dropped = [line for each in unused for line in comments_in(replace(each, below=()))]
                yield Move(self.program.routines[-1], unused, f"Nothing uses {names}.", changes, drops=dropped)


def _private_name(member: Statement) -> str:
    """Of one that can go without any effect. A comment above a field may head several."""
    if isinstance(member, Function):
        return member.name if member.is_private and member.origin and not member.is_constructor else ""
    if not isinstance(member, Assign | Declare) or not member.declared.startswith("private") or member.group:
        return ""
    is_idle = not said(member.above) and (isinstance(member, Declare) or is_harmless(member.value))
    return member.target.name if isinstance(member.target, Name) and member.origin and is_idle else ""
