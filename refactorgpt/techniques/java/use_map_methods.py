from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_inside
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Choice,
    Compare,
    Expression,
    Form,
    Lambda,
    Local,
    New,
    Not,
    Text,
    literal,
    method,
)
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.printer import LAMBDA
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, If, Return, Statement, called, sole
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.nulls import may_be_null

STORING = Effect.READS | Effect.FAILS | Effect.WRITES
Entry = tuple[Expression, Expression]
EXAMPLE = """\
import java.util.*;

class Words {
    static Map<String, Integer> tally(List<String> words) {
        Map<String, Integer> counts = new TreeMap<>();
        for (String word : words) {
            if (counts.containsKey(word)) {
                counts.put(word, counts.get(word) + 1);
            } else {
                counts.put(word, 1);
            }
        }
        return counts;
    }
}
"""


class UseMapMethods(Technique):
    name = "use_map_methods"
    title = "Use the Map's Methods"
    smell = "a key is tested for, and then looked up or stored"
    lesson = Lesson(
        (
            "Use `getOrDefault` for a value with a default, and `merge` for a count.",
            "Use `computeIfAbsent` for an entry that may have to be made.",
        ),
        "When the default has an effect, or the map may hold null.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    order = 42

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        why = f"In {routine.label}, a key is tested for and then used, which one call does."
        for statement in routine.each(If):
            test = statement.arms[0].test
            entry = _entry(test) if len(statement.arms) == 1 and not comments_inside(statement) else None
            then, otherwise = sole(statement.arms[0].body), sole(statement.otherwise)
            old: list[Statement] = (
                [statement] if statement.otherwise else [statement, *routine.following(statement)[:1]]
            )
            if not entry or (statement.otherwise and not otherwise) or self._may_hold_null(entry):
                continue
            if isinstance(test, Not) and not statement.otherwise:
                new = self._made_first(entry, then, old[-1], routine)
            else:
                second = otherwise or (old[-1] if isinstance(then, Return) else None)
                new = _either(entry, *((second, then) if isinstance(test, Not) else (then, second)), routine)
            if new and routine.fits(new, statement):
                yield Move(routine, old, why, rewrite(old, new))
        for choice in routine.all(Choice):
            if (
                (entry := _entry(choice.test))
                and not isinstance(choice.test, Not)
                and not self._may_hold_null(entry)
                and _may_be_a_box(choice, routine)
                and (found := _or_default(entry, choice.then, choice.otherwise))
            ):
                yield Move(routine, [choice], why, {choice: found})

    def _may_hold_null(self, entry: Entry) -> bool:
        """As a number or a collection, for which these methods take null to mean that there is none."""
        held = "".join(types.arguments_of(entry[0].type)[1:])
        return held != "str" and may_be_null(held, self.program)

    def _made_first(self, entry: Entry, making: Statement | None, use: Statement, routine: Routine) -> Statement | None:
        made, added, name = _stored(entry, making), called(use), self.new_local([("k",), ("key",)], routine)
        if (
            isinstance(made, New)
            and not made.arguments
            and name
            and added
            and added.name == "add"
            and _is_lookup(added.owner, entry)
            and _has_an_order(entry[0], routine)
        ):
            found = method(entry[0], "computeIfAbsent", entry[1], Lambda((Local(name),), made), effect=STORING)
            return Evaluate(method(found, "add", *added.arguments, effect=STORING))
        return None


def _entry(test: Expression) -> Entry | None:
    asked = test.operand if isinstance(test, Not) else test
    is_asked = (
        isinstance(asked, Call) and asked.name == "containsKey" and asked.owner and types.is_a(asked.owner.type, "Map")
    )
    return (
        (asked.owner, asked.arguments[0])
        if isinstance(asked, Call) and asked.owner and is_asked and is_pure(asked)
        else None
    )


def _may_be_a_box(choice: Choice, routine: Routine) -> bool:
    """A box is compared by identity, and may pick another overload than the number that the choice gives."""
    around = routine.parents[choice]
    if choice.type == choice.then.type or isinstance(around, Binary | Text | Return):
        return True
    if isinstance(around, Compare):
        return around.operator[0] in "<>" or {around.left.type, around.right.type} <= NUMBERS
    if isinstance(around, Assign):
        return around.declared != "var"
    return isinstance(around, Call) and around.name in ("put", "print", "println")


def _is_lookup(value: Expression | None, entry: Entry) -> bool:
    return same(value, method(entry[0], "get", entry[1]))


def _stored(entry: Entry, statement: Statement | None) -> Expression | None:
    put = called(statement)
    return (
        put.arguments[1]
        if put and put.name == "put" and same(put.owner, entry[0]) and same(put.arguments[0], entry[1])
        else None
    )


def _or_default(entry: Entry, found: Expression, default: Expression) -> Expression | None:
    is_alike = default.type in (found.type, types.UNBOXED.get(found.type))
    return (
        method(entry[0], "getOrDefault", entry[1], default, type=found.type)
        if _is_lookup(found, entry) and is_harmless(default) and is_alike
        else None
    )


def _has_an_order(whole: Expression, routine: Routine) -> bool:
    """A `HashMap` does not, and walks its keys in another order after `merge` or `computeIfAbsent` than after `put`."""
    name = whole.name if isinstance(whole, Local) and whole.name not in routine.parameters else ""
    made = [getattr(each, "value", whole) for each in routine.settings(name)]
    return all(any(types.is_a(each.type, kind) for kind in ("TreeMap", "LinkedHashMap")) for each in made or [whole])


def _either(entry: Entry, present: Statement | None, absent: Statement | None, routine: Routine) -> Statement | None:
    more, first = _stored(entry, present), _stored(entry, absent)
    if (
        isinstance(more, Binary)
        and first
        and more.operator == "+"
        and _is_lookup(more.left, entry)
        and same(more.right, first)
    ):
        is_count = more.left.type == "java.lang.Integer" and first.type == "int" and is_harmless(first)
        if is_count and not _has_an_order(entry[0], routine):
            old = method(entry[0], "getOrDefault", entry[1], literal(0), type=more.left.type, effect=more.left.effect)
            return Evaluate(method(entry[0], "put", entry[1], replace(more, left=old, origin=None), effect=STORING))
        return (
            Evaluate(
                method(
                    entry[0], "merge", entry[1], first, Form("reference", ("Integer::sum",), (), LAMBDA), effect=STORING
                )
            )
            if is_count
            else None
        )
    if isinstance(present, Return) and isinstance(absent, Return) and present.value and absent.value:
        found = _or_default(entry, present.value, absent.value)
        return Return(found) if found else None
    return None
