"""Works out what a function does once the value of a flag is known at each place."""

from collections.abc import Collection
from dataclasses import replace

from refactorgpt.code.comments import opened
from refactorgpt.code.conditions import join, truth
from refactorgpt.code.editing import Changes, rebuilt, remove, rewrite, substitute, unshared
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Choice, Compare, Expression, Literal, Local, Logical, Not, literal
from refactorgpt.code.nodes import Node, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Declare, If, Return, Statement, assigned, leaves
from refactorgpt.code.variables import mentions


def simplified(test: Expression) -> Expression:
    """Without the parts that a constant decides."""
    if not isinstance(test, Not | Logical | Choice | Compare):
        return test
    inner = rebuilt(test, simplified)
    match inner:
        case Not(operand=operand) if truth(operand) is not None:
            return literal(not truth(operand))
        case Logical(operator=operator, operands=parts) if any(truth(part) is not None for part in parts):
            joined = join(operator, parts)
            is_decided = isinstance(joined, Logical) and truth(joined.operands[-1]) is not None and is_harmless(joined)
            return joined.operands[-1] if isinstance(joined, Logical) and is_decided else joined
        case Choice(test=condition, then=then, otherwise=otherwise) if truth(condition) is not None:
            return then if truth(condition) else otherwise
        case Compare(
            left=Literal() as left, operator="==" | "is" | "!=" | "is not" as operator, right=Literal() as right
        ):
            if left.type == right.type != "str":
                return literal(same(left, right) == (operator in ("==", "is")))
    return inner


def decided(statement: If) -> tuple[Statement, ...] | None:
    """What is left of an `if` of which a test is constant. None if none is."""
    if all(truth(arm.test) is None for arm in statement.arms):
        return None
    arms, otherwise = [], statement.otherwise
    for arm in statement.arms:
        if truth(arm.test):
            otherwise = arm.body
            break
        arms += [arm] if truth(arm.test) is None else []
    return (replace(statement, arms=tuple(arms), otherwise=otherwise),) if arms else opened(otherwise)


def edited(routine: Routine, changes: Changes) -> Routine:
    """For looking at a function as it would be."""
    return Routine(unshared(substitute(routine.function, changes)), routine.dialect, ())


def folded(routine: Routine, names: Collection[str]) -> Block:
    """Its body, with the value of these variables wherever that is known, and without what is then idle."""
    for step in (_with_known_values, _without_decided_tests) * 3:
        while changes := step(routine, names):
            routine = edited(routine, changes)
    while changes := _without_dead_stores(routine, names):
        routine = edited(routine, changes)
    return routine.body


def _with_known_values(routine: Routine, names: Collection[str]) -> Changes:
    changes: dict[Node, Node] = {}
    for read in (read for name in names for read in routine.readings(name)):
        value = _value_at(read, routine)
        around = routine.parents[read]
        is_decisive = truth(value) is not None or isinstance(around, Return) or _is_compared_with_a_literal(around)
        if value and is_decisive and (converted := routine.dialect.converted(value, read.type) or _as_null(value)):
            is_converted_anyway = isinstance(around, Return) and routine.function.result == read.type
            changes[read] = replace(value if is_converted_anyway else converted)
    return changes


def _as_null(value: Literal) -> Literal | None:
    return value if value.value is None else None


def _is_compared_with_a_literal(test: Node) -> bool:
    return (
        isinstance(test, Compare)
        and isinstance(test.right, Literal)
        and test.operator[0] not in "<>"
        and test.right.type != "str"
    )


def _value_at(read: Local, routine: Routine) -> Literal | None:
    values = [
        source.value if isinstance(source, Assign) and assigned(source) else None for source in routine.sources(read)
    ]
    first = values[0] if values else None
    return first if isinstance(first, Literal) and all(same(first, value) for value in values) else None


def _without_decided_tests(routine: Routine, names: Collection[str]) -> Changes:
    for block in routine.blocks:
        end = next((at + 1 for at, each in enumerate(block.statements) if leaves([each])), len(block.statements))
        if block.statements[end:]:
            return dict.fromkeys(block.statements[end:], ())
    for test in (*routine.all(Not), *routine.all(Logical), *routine.all(Choice), *routine.all(Compare)):
        if any(isinstance(part, Literal) for part in test.children) and not same(simpler := simplified(test), test):
            return {test: simpler}
    for statement in routine.each(If):
        if (rest := decided(statement)) is not None:
            return rewrite([statement], *rest) if rest else {statement: ()}
    return {}


def _without_dead_stores(routine: Routine, names: Collection[str]) -> Changes:
    for statement in routine.statements:
        name = assigned(statement)
        if isinstance(statement, Assign) and name in names and not routine.is_read_after(statement, name):
            if is_harmless(statement.value):
                return remove(statement)
        elif (
            isinstance(statement, Declare)
            and (declared := mentions(statement) & set(names))
            and len(routine.uses(min(declared))) == 1
        ):
            return remove(statement)
    return {}
