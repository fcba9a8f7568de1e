from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.clones import shape
from refactorgpt.code.comments import stripped, trimmed
from refactorgpt.code.conditions import truth
from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import Binary, Call, Literal, Local, Not
from refactorgpt.code.iterators import ends_with_its_source, may_run_out
from refactorgpt.code.loops import indexed
from refactorgpt.code.nodes import Effect, Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    ForEach,
    If,
    Loop,
    Return,
    Statement,
    Switch,
    Try,
    While,
    With,
    assigned,
    blocks_of,
    escapes_of,
    is_endless,
    leaves,
    length_of,
    lone_arm,
    own_jumps,
    statements_in,
)
from refactorgpt.code.variables import reads, writes
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.folding import edited, folded

LONGEST_TAIL = 12
Sites = dict[Node, tuple[Statement, ...]]
EXAMPLE = """\
def first_negative(numbers):
    found = None
    for number in numbers:
        if number < 0:
            print('at last')
            found = number
            break
    return found
"""
IN_JAVA = """\
class Weather {
    static int firstFrostyDay(int[] temperatures) {
        int found = -1;
        for (int day = 0; day < temperatures.length; day++) {
            if (temperatures[day] < 0) {
                found = day;
                break;
            }
        }
        return found;
    }
}
"""


class ReturnEarly(Technique):
    name = "return_early"
    title = "Return Early"
    smell = "a variable only carries the answer, or the news of it, to the end of its function"
    lesson = Lesson(
        (
            "Find each place where the answer is settled.",
            "Do there what the end of the function would do, and return.",
            "Delete the variable.",
        ),
        "When the code at the end is long, and would have to stand twice.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 65
    opens_up = True
    reshapes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.statements:
            tail = self._tail(statement, routine) if blocks_of(statement) else ()
            carried = [name for name in sorted(writes(statement)) if tail and _is_carried(name, tail, routine)]
            arm = lone_arm(statement)
            earlier = [own for each in routine.preceding(statement)[-1:] if (own := lone_arm(each))]
            is_last_of_a_series = arm and any(
                writes(each) & {*carried}
                and (reads(arm.test).isdisjoint(carried) or shape(each.body) == shape(arm.body))
                for each in earlier
            )
            sites = self._sites(statement, carried, tail, routine) if carried and not is_last_of_a_series else None
            if sites:
                body = folded(edited(routine, sites), carried)
                why = f"In {routine.label}, `{carried[0]}` only carries to the end what is known where it is set."
                is_plain = not isinstance(statement, If) and not find(Assign, *tail)
                yield Move(routine, [statement], why, {routine.body: body}, is_a_matter_of_taste=not is_plain)

    def _tail(self, statement: Statement, routine: Routine) -> tuple[Statement, ...]:
        """All that the function does after it, if that can be done anywhere else."""
        rest = trimmed(routine.following(statement))
        if (
            not rest
            or routine.is_script
            or length_of(rest) > LONGEST_TAIL
            or (isinstance(statement, Loop) and find(Loop, *rest))
            or not all(isinstance(j, Return) for j in escapes_of(rest))
        ):
            return ()
        if leaves(rest):
            return rest
        return (
            (*rest, Return())
            if routine.gives_nothing and routine.is_last_in(routine.following(statement)[-1], routine.body)
            else ()
        )

    def _sites(
        self, statement: Statement, carried: Sequence[str], tail: Sequence[Statement], routine: Routine
    ) -> Sites | None:
        """What takes the place of each way out of the statement on which a carried variable has just been set."""
        is_plain = len(tail) == 1 and isinstance(tail[0], Return) and isinstance(tail[0].value, Local)
        copy = (stripped(tail[0]),) if is_plain else tuple(tail)
        exits: list[Statement] = []
        if isinstance(statement, Loop):
            exits += [jump for jump in own_jumps(statement) if isinstance(jump, Break)]
            exits = exits or _settled_for_good(statement, carried, routine)
        elif is_plain:
            exits += _last_settings(statement, carried[0])
            # One early exit among branches that go on to the end would only make them unlike.
            ways = sum(1 for body in blocks_of(statement) if body.statements)
            exits = exits if (len(exits) >= ways - 1 and len(exits) != 1) or ways == 1 else []
            # A value that is added to on one way reads best with one `return`.
            exits = [] if ways == 1 and any(carried[0] in reads(each) for each in exits) else exits
            exits = [] if _keeps_its_start(statement, carried[0], routine) else exits
        elif lone_arm(statement) and isinstance(tail[0], If):
            exits += _last_settings(statement, carried[0])
        settled = [
            each for each in exits if any(assigned(other) in carried for other in (*routine.preceding(each), each))
        ]
        is_a_counter = any(each.operator for each in find(Assign, statement) if carried[0] in writes(each))
        if is_plain and isinstance(statement, Loop) and is_endless(statement) and not (is_a_counter and exits[1:]):
            settled = exits
        holders = (
            holder
            for each in settled
            for holder in routine.holders(each)
            if statement in (holder, *routine.holders(holder))
        )
        is_guarded = any(
            (isinstance(holder, Try | With) or ends_with_its_source(holder))
            and (not is_plain or getattr(holder, "final", None))
            for holder in holders
        )
        if not settled or is_guarded or (isinstance(statement, Loop) and statement.otherwise):
            return None
        sites: Sites = {}
        for each in settled:
            first = replace(copy[0], above=(*each.above, *copy[0].above)) if isinstance(each, Break) else copy[0]
            sites[each] = (first, *copy[1:]) if isinstance(each, Break) else (each, *copy)
        return sites


def _is_carried(name: str, tail: Sequence[Statement], routine: Routine) -> bool:
    """It is returned as it is, or it is a flag that the next statement asks about."""
    first = tail[0]
    if not routine.is_own(name):
        return False
    if isinstance(first, Return):
        value = first.value.operand if isinstance(first.value, Not) else first.value
        return isinstance(value, Local) and value.name == name
    is_a_flag = all(isinstance(each, Assign) and truth(each.value) is not None for each in routine.settings(name))
    return isinstance(first, If) and name in reads(first.arms[0].test) - routine.parameters and is_a_flag


def _keeps_its_start(statement: Statement, name: str, routine: Routine) -> bool:
    """Where no branch is taken, a first value that is no literal is returned, and so the variable would stay."""
    starts = [each for each in routine.preceding(statement) if assigned(each) == name]
    is_open = isinstance(statement, If) and not statement.otherwise
    return is_open and any(not isinstance(each.children[0], Literal | Local) for each in starts[-1:])


def _last_settings(statement: Statement, name: str) -> list[Statement]:
    """Those after which nothing more happens in it. Empty unless they are all that set the variable."""

    def ending(body: Block) -> list[Statement]:
        statements = body.statements
        if isinstance(statement, Switch) and statements and isinstance(statements[-1], Break):
            statements = statements[:-1]
        elif (
            isinstance(statement, Switch) and body is not statement.cases[-1].body and statement.cases[0].falls_through
        ):
            return []
        last = statements[-1] if statements else None
        if last and blocks_of(last) and not isinstance(last, Loop):
            return _last_settings(last, name)
        is_constant = [each for each in statements if assigned(each) == name and isinstance(each.children[0], Literal)]
        return [last] if last and (assigned(last) == name or len(is_constant) == 1) else []

    if isinstance(statement, Try) and statement.otherwise:
        return []
    found = [each for body in blocks_of(statement) for each in ending(body)]
    return (
        found
        if len(found) == sum(1 for each in statement.nodes if any(getattr(t, "name", "") == name for t in each.targets))
        else []
    )


def _settled_for_good(loop: Loop, carried: Sequence[str], routine: Routine) -> list[Statement]:
    """In a loop that only looks, and whose answer cannot change once it is given."""
    inside = list(statements_in([loop]))
    settings = [each for each in inside if isinstance(each, Assign)]
    answers = {(assigned(each), truth(each.value)) for each in settings}
    headers = [
        part for each in inside if not isinstance(each, Assign) for part in each.children if not isinstance(part, Block)
    ]
    tests = [getattr(part, "test", part) for part in headers if not isinstance(part, Assign)]
    is_final = (
        len(answers) == 1 and answers <= {(carried[0], True), (carried[0], False)} and carried[0] not in reads(loop)
    )
    only_looks = (
        all(isinstance(each, Assign | If | Loop) for each in inside) and is_pure(*tests) and not find(While, loop)
    )
    is_private = not any(routine.is_read_after(loop, name) for name in writes(loop) - {carried[0]})
    is_noticed = _may_fail(loop, routine) or any(may_run_out(each.source, routine) for each in find(ForEach, loop))
    return list(settings) if is_final and only_looks and is_private and not is_noticed else []


def _may_fail(loop: Loop, routine: Routine) -> bool:
    """In a test, so that leaving early could skip the round that fails. A counter makes some operations safe."""
    safe: set[Node] = set()
    for each in find(Loop, loop):
        if walk := indexed(each, routine):
            safe.update(walk.items)
        count = routine.dialect.count_of(each)
        if count and isinstance(count.start, Literal) and isinstance(count.start.value, int) and count.start.value > 0:
            safe.update(part for part in find(Binary, each.body) if same(part.right, count.index))
    parts = (part for arm in find(Arm, loop) for part in arm.test.nodes if part not in safe)
    return any(not is_harmless(part) if isinstance(part, Call) else part.effect & Effect.FAILS for part in parts)
