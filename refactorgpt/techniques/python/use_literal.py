from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Collection, Expression, Index, Literal, Local, Pair
from refactorgpt.code.loops import only_runs
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, called
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LEAST_ITEMS = 2
EXAMPLE = """\
def card(name, year):
    fields = {}
    fields["name"] = name
    fields["year"] = year
    return fields
"""


class UseLiteral(Technique):
    name = "use_literal"
    title = "Write the Collection Out"
    smell = "a new list or dictionary is filled one statement at a time"
    lesson = Lesson(
        ("Put the items between its brackets, in the same order.", "Delete the statements that added them."),
        "When an item is worked out from the collection itself, or has a comment of its own.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 57

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for start in routine.each(Assign):
            made, whole = start.value, start.target
            if not isinstance(made, Collection) or made.items or not isinstance(whole, Local) or start.operator:
                continue
            items = list(takewhile(bool, (_item(each, whole, made.kind) for each in routine.following(start))))
            old = [start, *routine.following(start)[: len(items)]]
            is_unseen = routine.is_own(whole.name) and whole.name not in routine.liveness.on_error[old[-1]]
            if len(items) >= LEAST_ITEMS and is_unseen:
                new = replace(stripped(start), value=replace(made, items=tuple(filter(None, items)), origin=None))
                why = f"In {routine.label}, `{whole.name}` is filled one statement at a time."
                yield Move(routine, old, why, rewrite(old, replace(new, origin=None)))


def _item(statement: Statement, whole: Local, kind: str) -> Expression | None:
    added = called(statement)
    match statement:
        case Assign(target=Index(owner=owner, position=Literal() as key), value=value, operator="") if kind == "dict":
            item: Expression = Pair(key, value)
        case _ if added and added.name == "append" and len(added.arguments) == 1 and added.owner and kind == "list":
            owner, item = added.owner, added.arguments[0]
        case _:
            return None
    is_plain = only_runs(item) and whole.name not in mentions(item) and getattr(item, "kind", "") != "starred"
    return item if same(owner, whole) and is_plain and not comments_in(statement) else None
