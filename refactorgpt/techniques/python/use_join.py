from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.editing import Changes, remove
from refactorgpt.code.effects import is_fixed, is_pure
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Collection,
    Expression,
    Form,
    Index,
    Local,
    is_call,
    is_literal,
    method,
    words_of,
)
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Effect, same
from refactorgpt.code.printer import LAMBDA
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, assigned
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.joining import joining
from refactorgpt.techniques.support.reductions import Reduction, reductions

LARGEST = 40
EXAMPLE = """\
def banner(names: list[str]):
    text = ""
    for i, name in enumerate(names):
        if i > 0:
            text += " | "
        text += name.upper()
    return text
"""


class UseJoin(Technique):
    name = "use_join"
    title = "Use Join"
    smell = "a loop only puts a text together"
    lesson = Lesson(
        (
            "Take the piece that each turn adds, and what goes between pieces.",
            "Hand them to `join`. For one piece many times, multiply it.",
        ),
        "When the separator also follows the last piece only sometimes, or the loop does anything else.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 62

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine):
            why = f"In {routine.label}, a loop only puts a text together."
            if changes := self._reversed(each):
                yield Move(routine, [each.loop], why, changes)
                continue
            index, plain = _without_its_index(each)
            found = joining(each.loop, each.actions, routine, "" if each.test else index)
            if not found or (each.test and assigned(found.start) in mentions(each.test)):
                continue
            # `join` takes all pieces before it refuses one that is no text, and the loop stops at that one.
            if found.piece.type != "str" and not is_pure(found.piece, *filter(None, [each.test])):
                continue
            is_numbered = index in mentions(found.piece) or (each.test and index in mentions(each.test))
            value = self._repeated(each, found.piece) or method(
                found.separator, "join", (each if is_numbered else plain).generator(found.piece), type="str"
            )
            if value.size <= LARGEST and (changes := each.assigning(found.start, value)):
                yield Move(routine, [each.loop], why, {**changes, **(remove(found.flag) if found.flag else {})})

    def _repeated(self, each: Reduction, piece: Expression) -> Expression | None:
        count = self.dialect.count_of(each.loop)
        is_plain = count and is_literal(count.start, 0) and not each.test and len(each.actions) == 1 and is_fixed(piece)
        return Binary(piece, "*", count.stop, type="str") if count and is_plain and count.stop.type == "int" else None

    def _reversed(self, each: Reduction) -> Changes | None:
        """For `text = letter + text`, and for adding its letters from the last to the first."""
        action, source = each.actions[0], each.loop.source
        if (whole := _walked_backwards(each)) and (found := joining(each.loop, each.actions, each.routine)):
            return each.assigning(found.start, _backwards(whole))
        if (
            each.test
            or each.actions[1:]
            or not isinstance(action, Assign)
            or not assigned(action)
            or source.type != "str"
        ):
            return None
        start = starting(assigned(action), each.loop, each.routine)
        if (
            not start
            or words_of(start.value) != ""
            or not same(action.value, Binary(each.loop.target, "+", action.target))
        ):
            return None
        return each.assigning(start, _backwards(source))


def _backwards(text: Expression) -> Expression:
    return Index(text, Form("slice", ("::-1",), (), LAMBDA), type="str", effect=Effect.NONE)


def _walked_backwards(each: Reduction) -> Expression | None:
    """The text, in `for i in range(len(text) - 1, -1, -1): result += text[i]`."""
    match each.loop.source, each.actions:
        case Call(arguments=[Binary(left=length, operator="-", right=one), stop, step]) as source, [
            Assign(value=Index(owner=Local(type="str") as text, position=position))
        ] if is_call(source, "range") and not each.test:
            is_all = is_literal(one, 1) and is_literal(stop, -1) and is_literal(step, -1)
            is_its_letter = same(position, each.loop.target) and same(each.routine.dialect.measured(length), text)
            return text if is_all and is_its_letter else None
    return None


def _without_its_index(each: Reduction) -> tuple[str, Reduction]:
    match each.loop.target, each.loop.source:
        case Collection(items=[Local(name=index), item]), Call(arguments=[items]) as source if is_call(
            source, "enumerate"
        ):
            item = replace(item, is_bare=True, origin=None) if isinstance(item, Collection) else item
            return index, replace(each, loop=replace(each.loop, target=item, source=items))
    return "", each
