import re
from collections.abc import Iterator

from refactorgpt.code.comments import comments_inside
from refactorgpt.code.conditions import truth
from refactorgpt.code.editing import Changes, rewrite
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Expression, Not, call, is_literal, method
from refactorgpt.code.loops import filtered, indexed, starting
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Break, ForEach, Loop, Return, Statement, assigned
from refactorgpt.code.variables import mentions, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.nulls import may_be_null
from refactorgpt.techniques.support.reductions import in_place_of

EXAMPLE = """\
import java.util.List;

class Seats {
    static int seatOf(List<String> codes, String code) {
        for (int i = 0; i < codes.size(); i++) {
            if (codes.get(i).equals(code)) {
                return i;
            }
        }
        return -1;
    }
}
"""


class UseSearch(Technique):
    name = "use_search"
    title = "Use the List's Search"
    smell = "a loop looks through a list for an equal item"
    lesson = Lesson(
        (
            "Use `contains` if the loop only says whether the item is there.",
            "Use `indexOf` if it says where, and -1 for nowhere.",
        ),
        "When the loop finds the last match, or compares in some other way than `equals`.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    dialect: JavaDialect
    order = 38

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            walk, (test, actions) = indexed(loop, routine), filtered(loop, routine)
            whole = walk.whole if walk else loop.source if isinstance(loop, ForEach) else None
            item = walk.items[0] if walk else getattr(loop, "target", None)
            sides = self.dialect.equality(test) if test and actions and not comments_inside(loop) else None
            whole = self._as_list(whole) if whole and sides else None
            if not whole or not sides or not any(same(side, item) and side.type == "str" for side in sides):
                continue
            needle = sides[1] if same(sides[0], item) else sides[0]
            if (
                needle.type == "str"
                and is_harmless(needle)
                and not mentions(needle) & writes(loop)
                and (
                    changes := self._answered(loop, actions, whole, needle, walk.count.index if walk else None, routine)
                )
            ):
                yield Move(
                    routine,
                    [loop],
                    f"In {routine.label}, a loop looks through a list for an equal item.",
                    changes,
                )

    def _as_list(self, whole: Expression) -> Expression | None:
        """Not one that may have empty places, on which the loop would fail."""
        if types.is_a(whole.type, "List"):
            return None if may_be_null("str", self.program) else whole
        may_have_gaps = re.search(r"\bnull\b|new\s+String\s*\[\s*[^\s\]]", self.dialect.source.code)
        if types.item_of(whole.type) != "str" or not whole.type.endswith("[]") or may_have_gaps:
            return None
        return call(f"{self.dialect.names.written('java.util.Arrays')}.asList", whole, type="java.util.List<str>")

    def _answered(
        self,
        loop: Loop,
        actions: tuple[Statement, ...],
        whole: Expression,
        needle: Expression,
        index: Expression | None,
        routine: Routine,
    ) -> Changes | None:
        action, ending = actions[0], next(iter(routine.following(loop)), None)
        if isinstance(action, Return) and isinstance(ending, Return) and action.value and ending.value:
            value = _answer(action.value, ending.value, whole, needle, index)
            return rewrite([loop, ending], Return(value)) if value else None
        start = starting(assigned(action), loop, routine) if assigned(action) else None
        stops = len(actions) == 2 and isinstance(actions[1], Break) and not actions[1].name
        if (
            not start
            or not isinstance(action, Assign)
            or not (stops or (len(actions) == 1 and truth(action.value) is not None))
        ):
            return None
        value = _answer(action.value, start.value, whole, needle, index)
        return in_place_of(start, loop, value, routine) if value else None


def _answer(
    found: Expression, missing: Expression, whole: Expression, needle: Expression, index: Expression | None
) -> Expression | None:
    if {truth(found), truth(missing)} == {True, False}:
        is_there = method(whole, "contains", needle, type="bool")
        return is_there if truth(found) else Not(is_there)
    return method(whole, "indexOf", needle, type="int") if same(found, index) and is_literal(missing, -1) else None
