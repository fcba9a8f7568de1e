from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.conditions import operands
from refactorgpt.code.dialect import Count
from refactorgpt.code.editing import remove, rewrite, substitute
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Binary, Compare, Expression, Literal, Local, is_literal, is_local, literal
from refactorgpt.code.loops import may_resize, starting
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Continue, For, Loop, While, escapes_of
from refactorgpt.code.variables import mentions, mentions_of, writes_of
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def countdown(steps: int):
    step = 0
    while step < steps:
        print(steps - step)
        step += 1
"""
IN_JAVA = """\
class TimesTable {
    static void show(int number) {
        int row = 1;
        while (row <= 10) {
            System.out.println(row + " x " + number + " = " + row * number);
            row++;
        }
    }
}
"""


class UseForLoop(Technique):
    name = "use_for_loop"
    title = "Use a For Loop"
    smell = "a `while` loop counts by hand"
    lesson = Lesson(
        ("Find where the counter starts, where it is tested and where it steps.", "Put the three in one header."),
        "When a `continue` skips the step, the limit moves, or later code needs the counter.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 32

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(While):
            compared = [part.left for part in operands(loop.test, "and") if isinstance(part, Compare)]
            if loop.tests_last or loop.otherwise or _counts_two(loop):
                continue
            for index in compared:
                if isinstance(index, Local) and index.type == "int" and not routine.is_read_after(loop, index.name):
                    yield from self._counted(loop, index, routine)

    def _counted(self, loop: While, index: Local, routine: Routine) -> Iterator[Offer]:
        start = starting(index.name, loop, routine)
        steps = [each for each in routine.settings(index.name) if loop in routine.ancestors(each)]
        step = steps[0] if len(steps) == 1 else None
        if not start or not isinstance(step, Assign) or step not in loop.body.statements or not _is_a_step(step):
            return
        skips = any(isinstance(jump, Continue) for jump in escapes_of(routine.preceding(step)))
        if skips or index.name in mentions_of(routine.following(step)):
            return
        if comments_in(step) or (comments_in(start) and start is not routine.preceding(loop)[-1]):
            return
        body = substitute(loop.body, remove(step))
        if new := self._loop(loop, start, step, body, routine):
            old = [start, loop] if start is routine.preceding(loop)[-1] else [loop]
            changes = (remove(start) if start not in old else {}) | rewrite(old, new)
            yield Move(routine, [loop], f"In {routine.label}, a `while` loop counts `{index.name}` by hand.", changes)

    def _loop(self, loop: While, start: Assign, step: Assign, body: Block, routine: Routine) -> Loop | None:
        index = start.target
        assert isinstance(index, Local)
        if self.dialect.features.has_counting_loop:
            first = replace(stripped(start), declared="int", group=None, origin=None)
            return For((first,), loop.test, (stripped(step),), body=body)
        match loop.test:
            case Compare(left=left, operator="<" | "<=" as operator, right=limit) if is_local(left, index.name):
                if step.operator == "+" and is_literal(step.value, 1) and self._stays(limit, body, routine):
                    shown = index if index.name in mentions(body) else replace(index, name="_")
                    return self.dialect.counting(
                        Count(shown, start.value, limit if operator == "<" else _plus_one(limit)), body
                    )
        return None

    def _stays(self, limit: Expression, body: Block, routine: Routine) -> bool:
        if limit.type != "int" or not is_pure(limit) or "range" in routine.variables:
            return False
        whole = self.dialect.measured(limit)
        return not may_resize([body], whole, routine) if whole else not routine.disturbs([body], limit)


def _counts_two(loop: While) -> bool:
    """With one of a pair in the header, they would no longer look like a pair."""
    stepped = writes_of([each for each in loop.body.statements if isinstance(each, Assign) and _is_a_step(each)])
    return len(stepped & mentions(loop.test)) > 1


def _is_a_step(setting: Assign) -> bool:
    return setting.operator in ("+", "-") and isinstance(setting.value, Literal)


def _plus_one(limit: Expression) -> Expression:
    if isinstance(limit, Literal) and isinstance(limit.value, int):
        return literal(limit.value + 1)
    if isinstance(limit, Binary) and limit.operator == "-" and is_literal(limit.right, 1):
        return limit.left
    return Binary(limit, "+", literal(1), type="int")
