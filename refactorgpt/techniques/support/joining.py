"""Reads a loop that only puts a text together."""

from dataclasses import dataclass, replace

from refactorgpt.code.conditions import truth
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import (
    Binary,
    Compare,
    Expression,
    Local,
    Not,
    is_literal,
    is_local,
    literal,
    words_of,
)
from refactorgpt.code.loops import only_runs, starting
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Loop, Statement, assigned, lone_arm, sole
from refactorgpt.code.variables import mentions, mentions_of


@dataclass(frozen=True)
class Joining:
    start: Assign
    piece: Expression
    separator: Expression
    flag: Assign | None = None
    """The start of a variable that only tells the first turn from the others."""


def joining(loop: Loop, actions: tuple[Statement, ...], routine: Routine, index: str = "") -> Joining | None:
    """`index` counts its turns from zero."""
    if separator := _after_all_but_the_last(loop, actions, routine):
        plain = joining(loop, actions[:1], routine)
        return plain and replace(plain, separator=separator)
    guard = lone_arm(actions[0]) if actions else None
    parting, rest = (sole(guard.body), actions[1:]) if guard else (None, actions)
    adding = rest[0] if rest else None
    if (
        not isinstance(adding, Assign)
        or adding.operator != "+"
        or not isinstance(adding.target, Local)
        or not only_runs(adding.value)
    ):
        return None
    start = starting(adding.target.name, loop, routine)
    if (
        not start
        or words_of(start.value) != ""
        or adding.target.name in mentions(adding.value) | mentions_of(loop.children[:1])
    ):
        return None
    if not guard:
        return None if rest[1:] else Joining(start, adding.value, literal(""))
    if (
        not isinstance(parting, Assign)
        or parting.operator != "+"
        or not same(parting.target, adding.target)
        or not words_of(parting.value)
    ):
        return None
    test = guard.test
    if (
        isinstance(test, Compare)
        and is_local(test.left, index)
        and test.operator in (">", "!=")
        and is_literal(test.right, 0)
    ):
        return None if rest[1:] or index in mentions(adding.value) else Joining(start, adding.value, parting.value)
    name = test.operand.name if isinstance(test, Not) and isinstance(test.operand, Local) else ""
    flag = starting(name, loop, routine) if name and not routine.is_read_after(loop, name) else None
    is_cleared = len(rest) == 2 and assigned(rest[1]) == name and truth(rest[1].children[0]) is False
    return (
        Joining(start, adding.value, parting.value, flag)
        if flag and truth(flag.value) and is_cleared and name not in mentions(adding.value)
        else None
    )


def _after_all_but_the_last(loop: Loop, actions: tuple[Statement, ...], routine: Routine) -> Expression | None:
    """The `", "` of a closing `if i < n - 1: text += ", "`."""
    is_all_of_it = len(actions) == 2 and actions == loop.body.statements
    count, guard = routine.dialect.count_of(loop), lone_arm(actions[1]) if is_all_of_it else None
    parting = sole(guard.body) if guard else None
    if not count or not guard or not isinstance(parting, Assign) or parting.operator != "+":
        return None
    match guard.test:
        case Compare(left=index, operator="<" | "!=", right=Binary(left=stop, operator="-", right=one)):
            is_not_last = same(index, count.index) and same(stop, count.stop) and is_literal(one, 1)
            is_steady = is_pure(stop) and not routine.disturbs(actions, stop)
            is_a_separator = (
                actions[0].targets and same(parting.target, actions[0].targets[0]) and words_of(parting.value)
            )
            return parting.value if is_not_last and is_steady and is_a_separator else None
    return None
