from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, comments_inside, stripped, trimmed
from refactorgpt.code.conditions import is_awkward, negate
from refactorgpt.code.editing import refill, rewrite, substitute
from refactorgpt.code.effects import can_swap
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Continue,
    Declare,
    If,
    Return,
    Statement,
    Throw,
    assigned,
    branches,
    called,
    leaves,
)
from refactorgpt.code.variables import mentions, mentions_of
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LEAST_ARMS = 3
EXAMPLE = """\
def ship(weight, log):
    if weight > 20:
        print("freight")
        log.append(weight)
    else:
        print("post")
        log.append(weight)
"""
IN_JAVA = """\
class Depot {
    static void ship(int weight) {
        if (weight > 20) {
            System.out.println("By freight");
            System.out.println("Sent " + weight + " kg");
        } else {
            System.out.println("By post");
            System.out.println("Sent " + weight + " kg");
        }
    }
}
"""


class HoistSharedCode(Technique):
    name = "hoist_shared_code"
    title = "Hoist Shared Code"
    smell = "every branch starts or ends with the same code"
    lesson = Lesson(
        (
            "Find the statements that all branches start with, or end with.",
            "Write them once, before the test or after it.",
        ),
        "When the shared code would change what the test sees, or a branch is missing.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 45

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            bodies = branches(statement)
            if new := _past_the_odd_one(statement, routine):
                why = f"In {routine.label}, all branches but the last end with the same code."
                yield Move(routine, [statement], why, rewrite([statement], *new))
            if not statement.otherwise or not self._leaves_something(statement):
                continue
            if _is_shared([body.statements[-1] for body in bodies]) and not any(
                leaves(body.statements[:-1]) or _ends_on_its_own_variable(body) for body in bodies
            ):
                new = [_without(statement, bodies, -1), trimmed(bodies[0].statements[-1:])[0]]
                yield Move(
                    routine,
                    [statement],
                    f"In {routine.label}, every branch ends with the same code.",
                    rewrite([statement], *new),
                    is_a_matter_of_taste=bool(called(new[-1])),
                )
            first = bodies[0].statements[0]
            if _is_shared([body.statements[0] for body in bodies]) and not _is_a_start(first):
                if all(can_swap(arm.test, first, routine.private) for arm in statement.arms):
                    why = f"In {routine.label}, every branch starts with the same code."
                    yield Move(routine, [statement], why, rewrite([statement], first, _without(statement, bodies, 0)))
                else:
                    yield self.refuse(
                        routine, [statement], "the code that the branches start with could affect the test"
                    )

    def _leaves_something(self, statement: If) -> bool:
        """Of two branches one may end up empty, if the test can then do without it."""
        first, *others = (len(body.statements) for body in branches(statement))
        if len(others) > 1 or min(first, *others) != 1:
            return min(first, *others) > 1
        is_turnable = not is_awkward(negate(statement.arms[0].test, self.dialect))
        return not comments_inside(statement) and (first > 1 or (others[0] > 1 and is_turnable))


def _past_the_odd_one(statement: If, routine: Routine) -> list[Statement]:
    """For a chain whose `else` turns a value away, and leaves or can go on to the next turn."""
    odd, loop = statement.otherwise, routine.loop_around(statement)
    bodies = [arm.body for arm in statement.arms]
    if not odd or len(bodies) < LEAST_ARMS or any(leaves(body.statements) for body in bodies):
        return []
    if not leaves(odd.statements):
        if not loop or not routine.is_last_in(statement, loop.body):
            return []
        odd = refill(replace(odd, layout=replace(odd.layout, is_braced=True)), [*odd.statements, Continue()])
    tail: list[Statement] = []
    while all(body.statements[1:] and not _ends_on_its_own_variable(body) for body in bodies):
        if not _is_shared([body.statements[-1] for body in bodies]):
            break
        tail.insert(0, bodies[0].statements[-1])
        bodies = [replace(body, statements=trimmed(body.statements[:-1])) for body in bodies]
    arms = tuple(replace(arm, body=body) for arm, body in zip(statement.arms, bodies, strict=True))
    return [replace(stripped(statement), arms=arms, otherwise=odd), *trimmed(tail)] if tail else []


def _is_shared(copies: Sequence[Statement]) -> bool:
    return (
        not isinstance(copies[0], Return | Throw | Continue)
        and len({(copy.key, comments_in(copy)) for copy in copies}) == 1
    )


def _ends_on_its_own_variable(body: Block) -> bool:
    """One that it declares, and that is out of scope below it."""
    *earlier, last = body.statements
    declared = [each.target for each in earlier if isinstance(each, Assign | Declare) and each.declared]
    return not mentions_of(declared).isdisjoint(mentions(last))


def _without(statement: If, bodies: Sequence[Block], at: int) -> Statement:
    rest = {
        body: replace(body, statements=trimmed(body.statements[:-1] if at else body.statements[1:])) for body in bodies
    }
    return stripped(substitute(statement, rest))


def _is_a_start(statement: Statement) -> bool:
    """A variable's first value belongs beside the code that works on it."""
    is_plain = isinstance(statement, Assign) and bool(assigned(statement)) and not statement.value.children
    return is_plain or isinstance(statement, Declare)
