from collections.abc import Iterator

from refactorgpt.code.conditions import negate, truth
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Call, Expression, Form, Lambda, Local, New, Not, call, is_literal, method
from refactorgpt.code.nodes import same
from refactorgpt.code.printer import LAMBDA
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Return, called
from refactorgpt.code.variables import mentions, reads
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import exceptions, types
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.reductions import Reduction, reductions

EXAMPLE = """\
class Marks {
    static int total(int[] marks) {
        int total = 0;
        for (int mark : marks) {
            total += mark;
        }
        return total;
    }
}
"""


class UseStream(Technique):
    name = "use_stream"
    title = "Use a Stream"
    smell = "a loop only sums, filters or asks whether any item passes, and one line would say so"
    lesson = Lesson(
        (
            "Turn the loop's test into `filter` or `anyMatch`, and what it takes from each item into `map`.",
            "End with `sum` or `collect`.",
        ),
        "When the stream would be longer than a line, or the loop throws a checked exception. A plain loop is often "
        "the clearer.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    dialect: JavaDialect
    order = 85

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine):
            stream = self._stream(each) if len(each.actions) == 1 and _can_be_a_lambda(each) else None
            action, ending = each.actions[0], next(iter(routine.following(each.loop)), None)
            why = f"In {routine.label}, a loop says less plainly what a stream says in one line."
            if stream and each.test and isinstance(action, Return) and isinstance(ending, Return):
                if {truth(action.value), truth(ending.value)} == {True, False}:
                    new = Return(self._matching(stream, each, each.test, bool(truth(action.value))))
                    yield from (
                        [Move(routine, [each.loop], why, rewrite([each.loop, ending], new))]
                        if routine.fits(new, ending)
                        else ()
                    )
            elif stream and (
                found := self._summed(stream, each) or (self._collected(stream, each) if self.is_forced else None)
            ):
                is_short = self.is_forced or routine.fits(
                    Assign(found[0].target, found[1], declared=found[0].declared), each.loop
                )
                if is_short and (changes := each.assigning(*found)):
                    yield Move(routine, [each.loop], why, changes)

    def _written(self, name: str) -> str:
        return self.dialect.names.written(name)

    def _stream(self, each: Reduction) -> Expression | None:
        source, type = each.loop.source, each.loop.target.type
        if types.item_of(source.type) != type:
            return None
        if source.type.endswith("[]"):
            return (
                call(f"{self._written('java.util.Arrays')}.stream", source)
                if type not in ("char", "byte", "short", "float", "bool")
                else None
            )
        return method(source, "stream") if source.type.startswith("java.util.") else None

    def _matching(self, stream: Expression, each: Reduction, test: Expression, answer: bool) -> Expression:
        if not answer and isinstance(test, Not):
            return method(stream, "allMatch", _lambda(each, negate(test, self.dialect)), type="bool")
        return method(stream, "anyMatch" if answer else "noneMatch", _lambda(each, test), type="bool")

    def _summed(self, stream: Expression, each: Reduction) -> tuple[Assign, Expression] | None:
        action = each.actions[0]
        start = each.start_of(action.target) if isinstance(action, Assign) and action.operator == "+" else None
        if (
            not start
            or not isinstance(action, Assign)
            or not is_literal(start.value, 0)
            or mentions(action.target) & mentions(action.value)
        ):
            return None
        # A stream adds fractions differently, and `int`s without widening them.
        if action.target.type != "int" or action.value.type != "int" or is_literal(action.value, 1):
            return None
        stream = method(stream, "filter", _lambda(each, each.test)) if each.test else stream
        if not same(action.value, each.loop.target):
            stream = method(
                stream, "map" if each.loop.target.type == "int" else "mapToInt", _lambda(each, action.value)
            )
        return start, method(stream, "sum", type="int")

    def _collected(self, stream: Expression, each: Reduction) -> tuple[Assign, Expression] | None:
        added = called(each.actions[0])
        start = each.start_of(added.owner) if added and added.name == "add" and len(added.arguments) == 1 else None
        is_a_list = (
            start
            and isinstance(start.value, New)
            and start.value.written.startswith("ArrayList")
            and not start.value.arguments
        )
        if (
            not added
            or not start
            or not is_a_list
            or not start.target.type.startswith("java.util.List")
            or each.loop.target.type in types.BOXES
        ):
            return None
        stream = method(stream, "filter", _lambda(each, each.test)) if each.test else stream
        stream = (
            stream
            if same(added.arguments[0], each.loop.target)
            else method(stream, "map", _lambda(each, added.arguments[0]))
        )
        return start, method(
            stream, "collect", call(f"{self._written('java.util.stream.Collectors')}.toList"), type=start.target.type
        )


def _can_be_a_lambda(each: Reduction) -> bool:
    """It may read only variables that never change, and may throw nothing that is checked."""
    routine, action = each.routine, each.actions[0]
    parts = [*filter(None, [each.test]), *(getattr(called(action), "arguments", None) or action.children[:1])]
    names = {name for part in parts for name in reads(part)} - mentions(each.loop.target)
    is_final = all(len(routine.settings(name)) <= (0 if name in routine.parameters else 1) for name in names)
    return is_final and is_pure(*parts) and not exceptions.thrown_by(parts)


def _lambda(each: Reduction, body: Expression) -> Expression:
    item = each.loop.target
    assert isinstance(item, Local)
    if (
        isinstance(body, Call)
        and same(body.owner, item)
        and not body.arguments
        and "<" not in item.type
        and item.type != "java.lang.Integer"
    ):
        return (
            Form("reference", (f"{each.loop.declared.split()[-1]}::{body.name}",), (), LAMBDA)
            if each.loop.declared != "var"
            else Lambda((item,), body)
        )
    return Lambda((item,), body)
