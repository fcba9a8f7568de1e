from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.editing import Changes, remove, rewrite
from refactorgpt.code.effects import is_fixed, is_harmless
from refactorgpt.code.expressions import Form, Index, Local, New, Not, call, is_literal, literal, method, words_of
from refactorgpt.code.loops import as_sum, length_term, starting
from refactorgpt.code.nodes import Effect, same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, For, ForEach, Loop, called, lone_arm, sole
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.joining import joining
from refactorgpt.techniques.support.reductions import in_place_of

STORING = Effect.READS | Effect.FAILS | Effect.WRITES
COPYING = Effect.READS | Effect.FAILS | Effect.CREATES
EXAMPLE = """\
class Prices {
    static int[] copyOf(int[] prices) {
        int[] copy = new int[prices.length];
        for (int i = 0; i < prices.length; i++) {
            copy[i] = prices[i];
        }
        return copy;
    }
}
"""


class UseBulkCall(Technique):
    name = "use_bulk_call"
    title = "Replace Loop with a Library Call"
    smell = "a loop copies, fills, joins, repeats or drops repeats, which the JDK does in one call"
    lesson = Lesson(
        ("Find what the loop does to every item.", "Call `addAll`, `Arrays.fill`, `clone`, `String.join` or `repeat`."),
        "When the call differs at an edge: `repeat` refuses a negative count, which a loop takes for none.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    dialect: JavaDialect
    order = 57

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            found = (
                self._over_items(loop, routine) if isinstance(loop, ForEach) else self._over_positions(loop, routine)
            )
            if found and not comments_inside(loop):
                yield Move(routine, [loop], f"In {routine.label}, a loop does what one call of the JDK does.", found)

    def _over_items(self, loop: ForEach, routine: Routine) -> Changes | None:
        source, added = loop.source, called(sole(loop.body))
        joined = joining(loop, loop.body.statements, routine)
        if joined and same(joined.piece, loop.target) and loop.target.type == "str":
            value = call("String.join", joined.separator, source, type="str")
            return {**in_place_of(joined.start, loop, value, routine), **(remove(joined.flag) if joined.flag else {})}
        if changes := self._without_repeats(loop, routine):
            return changes
        is_copied = (
            added and added.name == "add" and len(added.arguments) == 1 and same(added.arguments[0], loop.target)
        )
        if (
            (
                added
                and is_copied
                and isinstance(added.owner, Local)
                and added.owner.name in routine.private
                and not same(added.owner, source)
            )
            and types.is_a(source.type, "List", "Set", "Collection")
            and types.item_of(added.owner.type) == loop.target.type == types.item_of(source.type)
        ):
            return rewrite([loop], Evaluate(method(added.owner, "addAll", source, effect=STORING)))
        return None

    def _without_repeats(self, loop: ForEach, routine: Routine) -> Changes | None:
        """Only for the JDK's own values, whose `hashCode` is known to agree with their `equals`."""
        arm, item, source = lone_arm(sole(loop.body)), loop.target, loop.source
        added = called(sole(arm.body)) if arm else None
        kept = added.owner if added and added.name == "add" and same_run(added.arguments, [item]) else None
        if not arm or not isinstance(kept, Local) or not same(arm.test, Not(method(kept, "contains", item))):
            return None
        start = starting(kept.name, loop, routine)
        is_a_value = item.type == "str" or item.type in types.UNBOXED
        if not start or not is_a_value or not types.item_of(kept.type) == item.type == types.item_of(source.type):
            return None
        made = start.value
        if not isinstance(made, New) or made.arguments or made.members or not types.is_a(made.type, "List"):
            return None
        ordered = f"{self.dialect.names.written('java.util.LinkedHashSet')}<>"
        unique = replace(made, arguments=(New(ordered, (source,), effect=COPYING),), origin=None, effect=COPYING)
        is_a_collection = types.is_a(source.type, "List", "Set", "Collection") and kept.name not in mentions(source)
        return in_place_of(start, loop, unique, routine) if is_a_collection else None

    def _joined(self, loop: Loop, routine: Routine) -> Changes | None:
        count = self.dialect.count_of(loop)
        joined = joining(loop, loop.body.statements, routine) if count and is_literal(count.start, 0) else None
        entry = self.dialect.entry(joined.piece) if joined and joined.piece.type == "str" else None
        if not count or not joined or not entry or joined.flag or not isinstance(entry[0], Local):
            return None
        is_whole = same(entry[1], count.index) and same(self.dialect.measured(count.stop), entry[0])
        value = call("String.join", joined.separator, entry[0], type="str")
        return in_place_of(joined.start, loop, value, routine) if is_whole else None

    def _over_positions(self, loop: Loop, routine: Routine) -> Changes | None:
        count, action = self.dialect.count_of(loop), sole(loop.body)
        if changes := self._joined(loop, routine):
            return changes
        if not isinstance(loop, For) or not count or not is_literal(count.start, 0) or not isinstance(action, Assign):
            return None
        if (
            action.operator == "+"
            and self.dialect.may_use_java_11
            and isinstance(action.target, Local)
            and words_of(action.value)
            and is_harmless(count.stop)
            and not mentions(action.target) & mentions(count.stop)
        ):
            is_a_length = self.dialect.measured(count.stop) is not None
            times = (
                count.stop if is_a_length else call("Math.max", literal(0), count.stop, type="int", effect=Effect.NONE)
            )
            repeated, joined = (
                method(action.value, "repeat", times, type="str", effect=Effect.NONE),
                joining(loop, (action,), routine),
            )
            return (
                in_place_of(joined.start, loop, repeated, routine)
                if joined
                else rewrite([loop], replace(stripped(action), value=repeated, origin=None))
            )
        filled = (
            action.target.owner
            if isinstance(action.target, Index) and same(action.target.position, count.index)
            else None
        )
        if not isinstance(filled, Local) or action.operator:
            return None
        stop, value = as_sum(count.stop, routine), action.value
        if stop == Counter({length_term(filled): 1}) and is_fixed(value) and value.type == action.target.type:
            return rewrite(
                [loop],
                Evaluate(call(f"{self.dialect.names.written('java.util.Arrays')}.fill", filled, value, effect=STORING)),
            )
        start = starting(filled.name, loop, routine)
        if start and isinstance(value, Index) and same(value.position, count.index) and isinstance(value.owner, Local):
            sizes = start.value.operands if isinstance(start.value, Form) and start.value.kind == "array" else ()
            is_as_long = (
                len(sizes) == 1
                and same(self.dialect.measured(sizes[0]), value.owner)
                and filled.type == value.owner.type
            )
            if (
                is_as_long
                and stop in (Counter({length_term(each): 1}) for each in (filled, value.owner))
                and "." not in filled.type
            ):
                return in_place_of(
                    start,
                    loop,
                    method(value.owner, "clone", type=filled.type, effect=Effect.READS | Effect.CREATES),
                    routine,
                )
        return None
