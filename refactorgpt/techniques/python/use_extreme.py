from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.conditions import operands
from refactorgpt.code.editing import put_for
from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import (
    Call,
    Collection,
    Compare,
    Expression,
    Form,
    Index,
    Keyword,
    Lambda,
    Literal,
    Local,
    call,
    is_call,
    is_literal,
)
from refactorgpt.code.loops import may_resize, starting
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.printer import UNARY
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, assigned, leaves, lone_arm
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support import keys
from refactorgpt.techniques.support.reductions import Reduction, reductions

EXAMPLE = """\
def largest(teams):
    best = None
    for team in teams:
        if best is None or len(team) > len(best):
            best = team
    return best
"""


class UseExtreme(Technique):
    name = "use_extreme"
    title = "Use Min or Max of All"
    smell = "a loop only looks for the greatest or the least item"
    lesson = Lesson(
        (
            "Find what the items are compared by.",
            "Hand the items to `max` or `min`, with that as the key.",
            "Keep what happens when there are none.",
        ),
        "When the last of several equal items must win. `max` keeps the first.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 58

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine):
            action = each.actions[0]
            start = (
                starting(assigned(action), each.loop, routine) if len(each.actions) == 1 and assigned(action) else None
            )
            if not start or not isinstance(action, Assign) or assigned(action) in mentions(each.loop.source):
                continue
            value = self._by_key(each, action, start.value) if each.test else self._plain(each, action, start)
            if (
                value
                and getattr(value, "name", "") not in routine.variables
                and (changes := each.assigning(start, value))
            ):
                yield Move(
                    routine, [each.loop], f"In {routine.label}, a loop only looks for the extreme item.", changes
                )

    def _plain(self, each: Reduction, action: Assign, start: Assign) -> Expression | None:
        """For `best = max(best, value)`."""
        step, source = action.value, each.loop.source
        if (
            not isinstance(step, Call)
            or not is_call(step, "min", "max")
            or len(step.arguments) != 2
            or not same(step.arguments[0], action.target)
        ):
            return None
        term = step.arguments[1]
        if assigned(action) in mentions(term) or not is_pure(term):
            return None
        if _is_first_of(start.value, source) and same(term, each.loop.target):
            return call(step.name, source, *_default(start, each), type=term.type)
        if isinstance(start.value, Literal) and same(term, each.loop.target):
            everything = Collection(
                "list", (start.value, Form("starred", ("*", ""), (source,), UNARY)), effect=Effect.CREATES
            )
            return call(step.name, everything, type=term.type)
        return None

    def _by_key(self, each: Reduction, action: Assign, start: Expression) -> Expression | None:
        item, best, source = each.loop.target, action.target, each.loop.source
        *unset, test = operands(each.test, "or") if each.test else (start,)
        is_from_none = is_literal(start, None) and len(unset) == 1 and same(unset[0], Compare(best, "is", start))
        is_ordered = isinstance(test, Compare) and test.operator in ("<", ">") and is_pure(test)
        if (
            not isinstance(test, Compare)
            or not is_ordered
            or not isinstance(item, Local)
            or not same(action.value, item)
        ):
            return None
        is_new_first = item.name in mentions(test.left)
        new, old = (test.left, test.right) if is_new_first else (test.right, test.left)
        if not same(put_for(item.name, best, Keyword("", new)).value, old) or mentions(best) & mentions(new):
            return None
        if not (keys.cannot_fail(new, each.routine) if is_from_none else not unset and _is_first_of(start, source)):
            return None
        is_called = isinstance(new, Call) and is_call(new, "len", "abs") and same(new.arguments[0], item)
        key = (
            []
            if same(new, item)
            else [
                Keyword("key", new.function if isinstance(new, Call) and is_called else Lambda((replace(item),), new))
            ]
        )
        word = "max" if (test.operator == ">") == is_new_first else "min"
        default = [Keyword("default", start)] if is_from_none or not _has_items(source, each.loop, each.routine) else []
        return call(word, source, *key, *default, type=item.type)


def _is_first_of(value: Expression, source: Expression) -> bool:
    return (
        isinstance(value, Index) and same(value.owner, source) and is_literal(value.position, 0) and is_harmless(source)
    )


def _default(start: Assign, each: Reduction) -> list[Expression]:
    """Reading the first item fails on an empty list with another error than `max` would, and callers may catch it."""
    return [] if _has_items(each.loop.source, each.loop, each.routine) else [Keyword("default", start.value)]


def _has_items(source: Expression, loop: Statement, routine: Routine) -> bool:
    if (
        isinstance(source, Local)
        and source.name in routine.private
        and len(settings := routine.settings(source.name)) == 1
    ):
        made = getattr(settings[0], "value", None)
        is_left_alone = not any(
            isinstance(each, Call) and same(each.owner, source) and each.effect & Effect.WRITES
            for each in routine.all(Call)
        )
        if isinstance(made, Collection) and made.items and is_left_alone:
            return True
    steady = (each for each in routine.preceding(loop) if not may_resize(routine.between(each, loop), source, routine))
    guards = (arm.test for each in steady if (arm := lone_arm(each)) and leaves(arm.body.statements))
    asked = (part.children[0] for test in guards for part in operands(test, "or") if _means_empty(part))
    return any(same(each, source) or same(routine.dialect.measured(each), source) for each in asked)


def _means_empty(test: Expression) -> bool:
    return type(test).__name__ == "Not" or (
        isinstance(test, Compare) and test.operator == "==" and is_literal(test.right, 0)
    )
