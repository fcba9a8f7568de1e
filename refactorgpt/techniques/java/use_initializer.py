from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Collection, Expression, Form, Index, Literal, literal
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
class Coins {
    static int worth(int kind) {
        int[] cents = new int[3];
        cents[0] = 5;
        cents[1] = 10;
        cents[2] = 25;
        return cents[kind];
    }
}
"""


class UseInitializer(Technique):
    name = "use_initializer"
    title = "Write the Array Out"
    smell = "a new array is filled one statement at a time"
    lesson = Lesson(
        ("Check that every position is set, in order.", "List the values where the array is declared."),
        "When a value depends on an earlier one, or the positions mean more than their order.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 57

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for start in routine.each(Assign):
            sizes = start.value.operands if isinstance(start.value, Form) and start.value.kind == "array" else ()
            size = sizes[0].value if len(sizes) == 1 and isinstance(sizes[0], Literal) else None
            if not isinstance(size, int) or size < 2 or not start.declared or start.group:
                continue
            stores = routine.following(start)[:size]
            items = [item for at, each in enumerate(stores) if (item := _item(each, start.target, at))]
            value = self.dialect.sequence(items) if len(items) == size else None
            if isinstance(value, Collection) and value.type == start.value.type == start.target.type:
                new = replace(stripped(start), value=replace(value, is_bare=True), origin=None)
                why = f"In {routine.label}, {self.quote(start.target)} is filled one statement at a time."
                yield Move(routine, [start, *stores], why, rewrite([start, *stores], new))


def _item(statement: Statement, whole: Expression, at: int) -> Expression | None:
    if not isinstance(statement, Assign) or statement.operator or comments_in(statement):
        return None
    is_next = same(statement.target, Index(whole, literal(at))) and mentions(whole).isdisjoint(
        mentions(statement.value)
    )
    return statement.value if is_next else None
