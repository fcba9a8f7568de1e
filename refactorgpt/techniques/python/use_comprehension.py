from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_inside
from refactorgpt.code.editing import put_for, rewrite
from refactorgpt.code.effects import commutes, effect_of, is_pure
from refactorgpt.code.expressions import (
    Call,
    Choice,
    Collection,
    Comprehension,
    Expression,
    Index,
    Local,
    Pair,
    call,
    is_call,
    method,
)
from refactorgpt.code.loops import only_runs
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Evaluate, Statement, assigned, called
from refactorgpt.code.variables import mentions, mentions_of, uses
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import COPIES, LOOKS
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.reductions import Reduction, reductions

LARGEST = 48
ADDERS = {"append": "list", "add": "set"}
EXAMPLE = """\
def long_words(words):
    found = []
    for word in words:
        if len(word) > 3:
            found.append(word.upper())
    return found
"""


class UseComprehension(Technique):
    name = "use_comprehension"
    title = "Use a Comprehension"
    smell = "a loop only fills a new list, set or dictionary"
    lesson = Lesson(
        (
            "Take the value that is added, the loop's header and its test.",
            "Write them in that order, in the brackets of the collection.",
        ),
        "When the loop does anything else, or the result would be too much for one reading.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 58

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine):
            inner = next((other for other in reductions(routine) if each.actions == (other.loop,)), None)
            filled, kind, element = _filling(_one_action(inner or each)) or (None, "", None)
            start = each.start_of(filled)
            if element and not inner and not (start and _empty_kind(start.value)):
                yield from self._extended(each, filled, element)
            if (
                not start
                or not element
                or _empty_kind(start.value) != kind
                or mentions(element) & mentions(start.target)
                or _has_a_twin(each.loop, routine)
            ):
                continue
            value = each.generator(element, kind)
            if inner:
                if (each.test and inner.test) or mentions(start.target) & mentions(inner.loop.source):
                    continue
                value = _nested(value, inner.generator(element, kind))
            elif not each.test and same(element, each.loop.target) and kind not in routine.variables:
                value = call(kind, each.loop.source, type=value.type, effect=COPIES)
            most_parts = 1 if each.test and find(Choice, value) else 2
            is_simple = value.size <= LARGEST and len(find(Comprehension, value) + find(Choice, value)) <= most_parts
            only_prints = effect_of(element) & Effect.PRINTS and not effect_of(element) & Effect.ASKS
            if is_simple and only_runs(element) and not only_prints and (changes := each.assigning(start, value)):
                why = f"In {routine.label}, a loop only fills `{assigned(start)}`."
                has_several_filters = len(find(Arm, each.loop)) > 1
                yield Move(routine, [each.loop], why, changes, is_a_matter_of_taste=has_several_filters)

    def _extended(self, each: Reduction, filled: Expression | None, element: Expression) -> Iterator[Offer]:
        """For a list that has items already. If the loop fails half-way, `extend` too has added those before."""
        routine, loop = each.routine, each.loop
        if not isinstance(filled, Local) or filled.name not in routine.private or not filled.type.startswith("list"):
            return
        is_apart = filled.name not in mentions_of([loop.source, element, *filter(None, [each.test])])
        is_alone = not any(called(other) and filled.name in mentions(other) for other in routine.preceding(loop)[-1:])
        new = Evaluate(method(filled, "extend", each.generator(element), effect=LOOKS | Effect.WRITES))
        is_plain = only_runs(element) and not effect_of(element) & Effect.ACTS and not isinstance(element, Pair)
        if is_apart and is_alone and is_plain and not comments_inside(loop) and routine.fits(new, loop):
            why = f"In {routine.label}, a loop only adds to `{filled.name}`."
            yield Move(routine, [loop], why, rewrite([loop], new), is_a_matter_of_taste=True)


def _has_a_twin(loop: Statement, routine: Routine) -> bool:
    """The next loop goes on filling it in the same way, and would stay as it is."""
    filled = {each.owner.key for each in find(Call, loop) if each.name in ADDERS and each.owner}
    others = (each for each in routine.following(loop)[:1] if type(each) is type(loop))
    return any(each.name in ADDERS and each.owner and each.owner.key in filled for each in find(Call, *others))


def _one_action(each: Reduction) -> Statement | None:
    """With a variable that only carries the item to the next line put back in place."""
    if len(each.actions) != 2:
        return each.actions[0] if len(each.actions) == 1 else None
    first, second = each.actions
    name = assigned(first)
    found = (
        uses(name, second)
        if name and each.routine.is_own(name) and not each.routine.is_read_after(second, name)
        else []
    )
    is_passed = (
        len(found) == 1
        and isinstance(each.routine.parents[found[0]], Call)
        and (called(second) or second).children[-1] is found[0]
    )
    return (
        put_for(name, first.value, second)
        if isinstance(first, Assign) and is_passed and commutes(first.value, found[0], second)
        else None
    )


def _filling(action: Statement | None) -> tuple[Expression, str, Expression] | None:
    added = called(action)
    if added and added.name in ADDERS and isinstance(added.owner, Local) and len(added.arguments) == 1:
        return added.owner, ADDERS[added.name], added.arguments[0]
    if isinstance(action, Assign) and not action.operator and isinstance(action.target, Index):
        # A comprehension works the key out first, and an assignment the value.
        is_either_order = is_pure(action.target.position, action.value) or isinstance(action.target.position, Local)
        return (action.target.owner, "dict", Pair(action.target.position, action.value)) if is_either_order else None
    return None


def _empty_kind(value: Expression) -> str:
    if isinstance(value, Call) and is_call(value, "list", "set", "dict") and not value.arguments:
        return value.name
    return value.kind if isinstance(value, Collection) and not value.items else ""


def _nested(outer: Expression, inner: Expression) -> Expression:
    assert isinstance(outer, Comprehension) and isinstance(inner, Comprehension)
    return replace(outer, clauses=(*outer.clauses, *inner.clauses))
