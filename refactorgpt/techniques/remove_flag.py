from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import opened
from refactorgpt.code.conditions import join, operands, truth
from refactorgpt.code.editing import Changes, put_for, refill
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import WHOLE, Compare, Expression, Literal, Local, Not, literal
from refactorgpt.code.iterators import may_run_out
from refactorgpt.code.nodes import Node, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Break,
    For,
    ForEach,
    If,
    Loop,
    Statement,
    Try,
    While,
    With,
    assigned,
    escapes_of,
    leaves,
    lone_arm,
    own_jumps,
    sole,
)
from refactorgpt.code.variables import reads, writes, writes_of
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.folding import edited, folded, simplified

EXAMPLE = """\
def first_gap(seats):
    position = 0
    found = False
    while not found and position < len(seats):
        if seats[position] == 0:
            found = True
        else:
            position += 1
    return position
"""
IN_JAVA = """\
class Lift {
    static int load(int[] weights, int limit) {
        int total = 0;
        boolean isFull = false;
        for (int i = 0; i < weights.length && !isFull; i++) {
            total += weights[i];
            if (total >= limit) {
                isFull = true;
            }
        }
        return total;
    }
}
"""


class RemoveFlag(Technique):
    name = "remove_flag"
    title = "Remove Control Flag"
    smell = "a variable is set only to stop a loop"
    lesson = Lesson(
        (
            "Find each place that sets the flag, and check that nothing more happens on that turn.",
            "Leave the loop there with `break`.",
            "Take the flag out of the loop's test.",
        ),
        "When the rest of the turn still has work to do, or a `break` would only leave a `switch`.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 40
    opens_up = True
    reshapes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            if isinstance(loop, ForEach) and may_run_out(loop.source, routine):
                continue
            guard = lone_arm(sole(loop.body))
            own = loop.test if isinstance(loop, While | For) else None
            for test in filter(None, [own, guard.test if guard else None]) if not loop.otherwise else ():
                for part in operands(test, "and"):
                    flag = part.operand if isinstance(part, Not) else part
                    changes = (
                        self._breaks(loop, flag.name, isinstance(part, Not), routine)
                        if isinstance(flag, Local)
                        else None
                    )
                    if isinstance(flag, Local) and changes is not None:
                        rest = join("and", [each for each in operands(test, "and") if each is not part])
                        is_first = operands(test, "and")[0] is part and (test is own or self.dialect.count_of(loop))
                        if is_first or is_harmless(rest, *filter(None, [own])):
                            body = folded(edited(routine, {**changes, **_with_test(loop, test, rest)}), [flag.name])
                            why = (
                                f"In {routine.label}, `{flag.name}` is set only to stop a loop, which `break` does at "
                                "once."
                            )
                            yield Move(routine, [loop], why, {routine.body: body})

    def _breaks(self, loop: Loop, name: str, stops: bool, routine: Routine) -> Changes | None:
        """`stops` is the value that ends the loop."""
        settings = [each for each in routine.settings(name) if loop in routine.ancestors(each)]
        if not routine.is_own(name) or not _starts_as(not stops, name, loop, routine):
            return None
        changes: dict[Node, tuple[Statement, ...]] = {}
        for setting in settings:
            if (
                not isinstance(setting, Assign)
                or not assigned(setting)
                or truth(setting.value) is None
                or setting not in routine.statements
            ):
                return None
            rest = routine.following(setting)
            if truth(setting.value) != stops or (leaves(rest) and _leaves_the_loop(setting, rest, loop, routine)):
                continue
            if (
                escapes_of(rest)
                or name in writes_of(rest)
                or not self._ends_the_turn(setting, name, stops, loop, routine)
            ):
                return None
            last = (setting, *rest)[-1]
            changes[last] = (replace(last, below=()), Break(below=last.below))
        # One that is never set is an endless loop in disguise, if that has a way out. Otherwise it is a slip.
        is_idle = not settings and isinstance(loop, While) and any(isinstance(each, Break) for each in own_jumps(loop))
        return changes if changes or is_idle else None

    def _ends_the_turn(self, setting: Statement, name: str, stops: bool, loop: Loop, routine: Routine) -> bool:
        """Whether all that would run after its block, before the loop's next test, can be skipped."""
        skipped: list[Statement] = list(loop.updates) if isinstance(loop, For) else []
        inner = setting
        for holder in routine.holders(setting):
            if holder is loop:
                break
            is_last_part = (
                not isinstance(holder, Try) or not holder.otherwise or routine.block_of(inner) is not holder.body
            )
            if (
                not isinstance(holder, If | Try | With)
                or not is_last_part
                or (isinstance(holder, Try) and holder.final)
            ):
                return False
            rest = routine.following(holder)
            skipped += rest[1:] if rest and _excludes(holder, rest[0]) else rest
            inner = holder
        return all(_is_idle(each, name, stops, loop, routine) for each in skipped)


def _starts_as(value: bool, name: str, loop: Loop, routine: Routine) -> bool:
    sources = routine.reaching(name).before[loop]
    return bool(sources) and all(
        isinstance(each, Assign) and assigned(each) and truth(each.value) is value for each in sources
    )


def _leaves_the_loop(setting: Statement, rest: Sequence[Statement], loop: Loop, routine: Routine) -> bool:
    catcher = next(each for each in routine.holders(setting) if not isinstance(each, If | Try | With))
    return all(catcher is loop if isinstance(jump, Break) else not hasattr(jump, "name") for jump in escapes_of(rest))


def _excludes(earlier: Statement, later: Statement) -> bool:
    """Whether the one branch of the second cannot be taken after that of the first."""
    first, second = (arm.test if (arm := lone_arm(each)) else None for each in (earlier, later))
    if (
        not isinstance(first, Compare)
        or not isinstance(second, Compare)
        or not same_run(first.children, second.children)
    ):
        return False
    is_whole = all(isinstance(each, Local | Literal) and each.type in WHOLE for each in first.children)
    is_steady = not reads(first) & writes(earlier)
    return is_whole and is_steady and {first.operator, second.operator} in ({"<", ">"}, {"<", "=="}, {">", "=="})


def _is_idle(statement: Statement, name: str, value: bool, loop: Loop, routine: Routine) -> bool:
    if arm := lone_arm(statement):
        return truth(simplified(put_for(name, literal(value), arm).test)) is False
    is_plain = isinstance(statement, Assign) and isinstance(statement.target, Local) and is_harmless(statement.value)
    return (
        is_plain and not statement.effect and not any(routine.is_read_after(loop, each) for each in writes(statement))
    )


def _with_test(loop: Loop, test: Expression, rest: Expression) -> Changes:
    guard = lone_arm(sole(loop.body))
    if guard and guard.test is test and truth(rest):
        return {loop.body: refill(loop.body, opened(guard.body))}
    if isinstance(loop, While) and loop.tests_last and truth(rest):
        return {loop: replace(loop, test=rest, tests_last=False, origin=None)}
    return {test: rest}
