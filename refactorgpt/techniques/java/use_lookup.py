from collections.abc import Iterator

from refactorgpt.code.comments import trimmed
from refactorgpt.code.conditions import join
from refactorgpt.code.dialect import Constant
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Binary, Compare, Expression, Global, Index, Local, Member, Name, literal
from refactorgpt.code.nodes import Effect
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, escapes_of, leaves, when
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support.tables import Table, can_look_up_in_place, names_for, tables

LEAST_ROWS = 5
"""Fewer read as well in a `switch`."""
EXAMPLE = """\
class Week {
    static void show(int day) {
        if (day == 1) {
            System.out.println("Today is Monday");
        } else if (day == 2) {
            System.out.println("Today is Tuesday");
        } else if (day == 3) {
            System.out.println("Today is Wednesday");
        } else if (day == 4) {
            System.out.println("Today is Thursday");
        } else if (day == 5) {
            System.out.println("Today is Friday");
        }
    }
}
"""


class UseLookup(Technique):
    name = "use_lookup"
    title = "Replace Branches with an Array"
    smell = "many branches pick one value by numbers that follow each other"
    lesson = Lesson(
        (
            "Put the values in a constant array, in the order of their numbers.",
            "Test the range once, and look the value up.",
        ),
        "When the numbers have gaps, or the branches do different things.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    phase = Phase.SHARE
    order = 20

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        found = list(tables(routine))
        meanings = [next(names_for(table, routine), ()) for table in found]
        # Of several that would have one name, the first would claim it falsely, and the others would stay.
        for table in (each for each, meaning in zip(found, meanings, strict=True) if meanings.count(meaning) == 1):
            likeness, subject = table.likeness, table.dispatch.subject
            rows = sorted(
                ((key.value, row[0]) for key, row in table.rows if type(key.value) is int), key=lambda row: row[0]
            )
            numbers = [number for number, _ in rows if isinstance(number, int)]
            is_dense = len(numbers) >= LEAST_ROWS and numbers == list(range(numbers[0], numbers[0] + len(table.rows)))
            if (
                not is_dense
                or likeness.holes[1:]
                or subject.type != "int"
                or not (isinstance(subject, Name | Member) or self.new_local([("index",)], routine))
            ):
                continue
            name, value = (
                self.new_constant(names_for(table, routine)),
                self.dialect.sequence([each for _, each in rows]),
            )
            if (
                name
                and value
                and (not isinstance(subject, Name | Member) or can_look_up_in_place(table, routine))
                and (leaves(likeness.pattern) or not escapes_of(likeness.pattern))
            ):
                yield self._move(table, Global(name, type=value.type), value, numbers[0], routine)

    def _move(self, table: Table, use: Global, value: Expression, first: int, routine: Routine) -> Offer:
        subject, default = table.dispatch.subject, table.dispatch.default
        held: list[Statement] = []
        if not isinstance(subject, Name | Member):
            index = Local(self.new_local([("index",)], routine) or "", type="int")
            subject, held = index, [Assign(index, subject)]
        length = Member(use, "length", type="int")
        last = (
            Compare(subject, "<=" if first else "<", length)
            if first in (0, 1)
            else Compare(subject, "<=", literal(first + len(table.rows) - 1))
        )
        position = Binary(subject, "-", literal(first), type="int") if first else subject
        work = trimmed(
            table.likeness.filled([Index(use, position, type=table.likeness.holes[0].type, effect=Effect.FAILS)])
        )
        rest = trimmed(default.statements) if default else ()
        old = table.old[1:] if table.fallback and not default else table.old
        test = join("and", [Compare(subject, ">=", literal(first)), last])
        new = [when(test, work), *rest] if leaves(work) else [when(test, work, rest)]
        why = (
            f"In {routine.label}, {len(table.rows)} branches only pick a value by "
            f"{self.quote(table.dispatch.subject)}. `{use.name}` lists them."
        )
        return Move(
            routine,
            old,
            why,
            rewrite(old, *held, *new),
            constants=[Constant(use, value, (routine.function,))],
            names=[use.name],
        )
