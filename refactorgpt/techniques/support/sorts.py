"""Recognises bubble, exchange, selection and insertion sort."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.code.conditions import operands, truth
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Collection, Compare, Expression, Index, Local, Not, is_literal, is_local
from refactorgpt.code.loops import Sum, as_sum, length_term, starting
from refactorgpt.code.nodes import same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Break, Declare, Loop, Statement, While, assigned, lone_arm, sole


@dataclass(frozen=True)
class Sort:
    statements: Sequence[Statement]
    whole: Expression
    test: Compare
    """Holds when the earlier of two items belongs after the later."""
    places: tuple[Sum, Sum]
    """Of those two."""
    is_stable: bool


@dataclass(frozen=True)
class _Range:
    index: str
    start: Sum
    stop: Sum


@dataclass(frozen=True)
class _Pass:
    """A loop that compares, and acts on the answer."""

    range: _Range
    test: Compare
    actions: Sequence[Statement]


def sort_at(loop: Loop, routine: Routine) -> Sort | None:
    body = [each for each in loop.body.statements if not isinstance(each, Declare)]
    if not body or loop.otherwise:
        return None
    return _exchanging(loop, body, routine) or _flagged(loop, body, routine) or _inserting(loop, body, routine)


def _range(loop: Statement, routine: Routine) -> _Range | None:
    count = routine.dialect.count_of(loop)
    return _Range(count.index.name, as_sum(count.start, routine), as_sum(count.stop, routine)) if count else None


def _pass(loop: Statement, routine: Routine) -> _Pass | None:
    counted, arm = _range(loop, routine), lone_arm(sole(loop.body)) if isinstance(loop, Loop) else None
    is_ordering = arm and isinstance(arm.test, Compare) and arm.test.operator in ("<", ">") and is_pure(arm.test)
    return (
        _Pass(counted, arm.test, arm.body.statements)
        if counted and arm and is_ordering and isinstance(arm.test, Compare)
        else None
    )


def _exchanging(loop: Loop, body: Sequence[Statement], routine: Routine) -> Sort | None:
    least = assigned(body[0])
    outer, inner = _range(loop, routine), _pass(body[1] if least and body[1:] else body[0], routine)
    swapped = _swap(body[2:] if least else inner.actions) if inner and (least or len(body) == 1) else None
    if not outer or not inner or not swapped:
        return None
    places = [as_sum(each.position, routine) for each in swapped]
    i: Sum = Counter({outer.index: 1})
    j: Sum = Counter({inner.range.index: 1})
    if least:
        settings = [
            as_sum(each.value, routine)
            for each in (body[0], *inner.actions)
            if isinstance(each, Assign) and assigned(each) == least
        ]
        earlier, later = Counter[object]({least: 1}), j
        is_right = settings == [i, j] and len(inner.actions) == 1 and places in ([i, earlier], [earlier, i])
    else:
        earlier, later = (i, j) if i in places else (j, j + Counter({1: 1}))
        is_right = places in ([earlier, later], [later, earlier])
    whole = swapped[0].owner
    return (
        Sort([loop], whole, inner.test, (earlier, later), earlier == j)
        if is_right and _covers(outer, inner.range, whole, earlier == j)
        else None
    )


def _flagged(loop: Loop, body: Sequence[Statement], routine: Routine) -> Sort | None:
    """A bubble sort that stops after a pass without a swap."""
    flag = assigned(body[0]) if body[1:] and assigned(body[0]) and truth(body[0].children[0]) is False else ""
    inner = _pass(body[1], routine) if flag else None
    is_set = inner and inner.actions and assigned(inner.actions[-1]) == flag and truth(inner.actions[-1].children[0])
    swapped = _swap(inner.actions[:-1]) if inner and is_set else None
    if not inner or not swapped or inner.range.start != Counter({1: inner.range.start[1]}):
        return None
    whole, shift, outer = swapped[0].owner, inner.range.start[1], _range(loop, routine)
    earlier, later = (Counter[object]({inner.range.index: 1, 1: offset - shift}) for offset in (0, 1))
    stop = inner.range.stop.copy()
    stop.subtract({1: shift})
    start = starting(flag, loop, routine)
    if outer:
        ending = lone_arm(body[2]) if len(body) == 3 else None
        stops = ending and same(ending.test, Not(Local(flag))) and isinstance(sole(ending.body), Break)
        is_whole = bool(stops) and _covers(outer, _Range("", Counter(), stop), whole, True)
    else:
        starts = (
            isinstance(loop, While)
            and is_local(loop.test, flag)
            and (loop.tests_last or (start and truth(start.value)))
        )
        is_whole = bool(starts) and len(body) == 2 and stop == Counter({length_term(whole): 1, 1: -1})
    is_right = [as_sum(each.position, routine) for each in swapped] in ([earlier, later], [later, earlier])
    return Sort([loop], whole, inner.test, (earlier, later), True) if is_whole and is_right else None


def _inserting(loop: Loop, body: Sequence[Statement], routine: Routine) -> Sort | None:
    outer = _range(loop, routine)
    match body:
        case [Assign() as first, Assign() as second, While(test=test, body=moves), Assign(operator="") as put] if outer:
            taken, start = (first, second) if isinstance(first.value, Index) else (second, first)
        case _:
            return None
    match operands(test, "and"), moves.statements, taken.value:
        case [Compare(operator=">=") as bound, Compare(operator="<" | ">") as order], [
            Assign(operator="") as shift,
            Assign() as step,
        ], Index(owner=whole):
            held, j = assigned(taken), assigned(start)
        case _:
            return None

    def is_at(entry: Expression, **terms: int) -> bool:
        wanted = Counter[object]({j: terms.get("j", 0), outer.index: terms.get("i", 0), 1: terms.get("plus", 0)})
        return isinstance(entry, Index) and same(entry.owner, whole) and as_sum(entry.position, routine) == wanted

    is_right = (
        (outer.start, outer.stop) == (Counter({1: 1}), Counter({length_term(whole): 1}))
        and is_at(taken.value, i=1)
        and as_sum(start.value, routine) == Counter({outer.index: 1, 1: -1})
        and is_local(bound.left, j)
        and is_literal(bound.right, 0)
        and is_at(shift.target, j=1, plus=1)
        and is_at(shift.value, j=1)
        and is_local(step.target, j)
        and as_sum(step.value, routine) == Counter({1: 1} if step.operator == "-" else {j: 1, 1: -1})
        and is_at(put.target, j=1, plus=1)
        and is_local(put.value, held)
        and is_pure(order)
    )
    return Sort([loop], whole, order, (Counter({j: 1}), Counter({held: 1})), True) if is_right else None


def _covers(outer: _Range, inner: _Range, whole: Expression, is_bubble: bool) -> bool:
    length = {length_term(whole): 1}
    is_enough = not any(outer.start.values()) and outer.stop in (Counter(length), Counter({**length, 1: -1}))
    if is_bubble:
        return (
            is_enough
            and not any(inner.start.values())
            and inner.stop in (Counter({**length, 1: -1}), Counter({**length, 1: -1, outer.index: -1}))
        )
    return is_enough and inner.start == Counter({outer.index: 1, 1: 1}) and inner.stop == Counter(length)


def _swap(statements: Sequence[Statement]) -> tuple[Index, Index] | None:
    match statements:
        case [
            Assign(target=Collection(items=[Index() as a, Index() as b]), value=Collection(items=values), operator="")
        ]:
            return (a, b) if same_run(values, [b, a]) and same(a.owner, b.owner) else None
        case [
            Assign(target=Local() as held, operator="") as keep,
            Assign(target=Index() as a, operator="") as move,
            Assign(target=Index() as b, operator="") as put,
        ]:
            return (
                (a, b)
                if same_run([keep.value, move.value, put.value], [a, b, held]) and same(a.owner, b.owner)
                else None
            )
    return None
