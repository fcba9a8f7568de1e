"""Reads, joins and turns round conditions."""

from collections.abc import Iterable
from dataclasses import dataclass

from refactorgpt.code.dialect import Dialect
from refactorgpt.code.expressions import (
    Call,
    Choice,
    Clause,
    Collection,
    Compare,
    Expression,
    Literal,
    Logical,
    Not,
    is_literal,
    literal,
    method,
)
from refactorgpt.code.nodes import Node, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Block, Break, For, If, Statement, Switch, While, leaves

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
OTHER = {"and": "or", "or": "and"}


def truth(expression: Node | None) -> bool | None:
    """The value of `True` or `False`."""
    return expression.value if isinstance(expression, Literal) and isinstance(expression.value, bool) else None


def operands(test: Expression, operator: str) -> tuple[Expression, ...]:
    return test.operands if isinstance(test, Logical) and test.operator == operator else (test,)


def join(operator: str, tests: Iterable[Expression]) -> Expression:
    """A constant that decides nothing is left out, and so is all after one that decides."""
    decisive = operator == "or"
    parts: list[Expression] = []
    for part in (inner for test in tests for inner in operands(test, operator)):
        if truth(part) is not (not decisive):
            parts.append(part)
        if truth(part) is decisive:
            break
    if len(parts) < 2:
        return parts[0] if parts else literal(not decisive)
    return Logical(operator, tuple(parts), type="bool" if all(part.type == "bool" for part in parts) else "")


def negate(test: Expression, dialect: Dialect) -> Expression:
    """As a test. Its value need not be a boolean."""
    if truth(test) is not None:
        return literal(not truth(test))
    if isinstance(test, Not):
        return test.operand
    if isinstance(test, Compare) and test.operator == ">" and dialect.measured(test.left) and is_literal(test.right, 0):
        return Compare(test.left, "==", test.right, effect=test.effect)
    if isinstance(test, Compare) and (opposite := dialect.opposite(test)):
        if opposite == "<=" and test.left.type == "int" and is_literal(test.right, -1):
            return Compare(test.left, "<", literal(0), effect=test.effect)
        return Compare(test.left, opposite, test.right, effect=test.effect)
    if isinstance(test, Logical):
        parts = [negate(part, dialect) for part in test.operands]
        if not any(map(is_awkward, parts)) and sum(isinstance(part, Not) for part in parts) < 2:
            return join(OTHER[test.operator], parts)
    return Not(test)


def chosen(test: Expression, then: Expression, otherwise: Expression, type: str) -> Choice:
    """With a test that is not negated."""
    return (
        Choice(test.operand, otherwise, then, type=type)
        if isinstance(test, Not)
        else Choice(test, then, otherwise, type=type)
    )


def is_awkward(test: Expression) -> bool:
    """A reader must turn it round to understand it."""
    return isinstance(test, Not) and isinstance(test.operand, Compare | Logical | Choice)


def is_only_tested(expression: Node, routine: Routine) -> bool:
    """Whether only its truth matters where it stands."""
    around = routine.parents[expression]
    if isinstance(around, Logical):
        return is_only_tested(around, routine)
    if isinstance(around, Clause):
        return expression in around.tests
    return isinstance(around, Not) or (isinstance(around, Arm | While | For | Choice) and expression is around.test)


def tested_value(test: Node, dialect: Dialect) -> tuple[Expression, Literal, bool] | None:
    """The subject, the literal, and whether the test holds when they are equal."""
    if isinstance(test, Not):
        inner = tested_value(test.operand, dialect)
        return inner and (inner[0], inner[1], not inner[2])
    is_unequal = isinstance(test, Compare) and test.operator == "!="
    sides = dialect.equality(Compare(test.left, "==", test.right) if isinstance(test, Compare) and is_unequal else test)
    for subject, value in (sides, sides[::-1]) if sides else ():
        if isinstance(value, Literal) and value.type in ("int", "str", "char") and not isinstance(subject, Literal):
            return subject, value, not is_unequal
    return None


def tested_values(test: Expression, dialect: Dialect) -> tuple[Expression, tuple[Literal, ...]] | None:
    """Of a test that a subject is one of some literals."""
    found = [each for part in operands(test, "or") if (each := _one_of(part, dialect))]
    if len(found) < len(operands(test, "or")) or not all(same(each[0], found[0][0]) for each in found):
        return None
    return found[0][0], tuple(value for _, values in found for value in values)


def _one_of(test: Expression, dialect: Dialect) -> tuple[Expression, tuple[Literal, ...]] | None:
    if isinstance(test, Compare) and test.operator == "in" and isinstance(test.right, Collection):
        values = tuple(item for item in test.right.items if isinstance(item, Literal))
        return (test.left, values) if values and len(values) == len(test.right.items) else None
    found = tested_value(test, dialect)
    return (found[0], (found[1],)) if found and found[2] else None


@dataclass(frozen=True)
class Bound:
    """A test of a subject against a number."""

    subject: Expression
    operator: str
    limit: float


def bound_of(test: Expression) -> Bound | None:
    if not isinstance(test, Compare) or test.operator not in MIRRORED:
        return None
    for subject, operator, limit in (
        (test.left, test.operator, test.right),
        (test.right, MIRRORED[test.operator], test.left),
    ):
        if isinstance(limit, Literal) and isinstance(limit.value, int | float) and not isinstance(subject, Literal):
            return Bound(subject, operator, limit.value)
    return None


@dataclass(frozen=True)
class Entry:
    values: tuple[Expression, ...]
    body: Block
    statements: tuple[Statement, ...]
    """Without the `break` that ends a case."""


@dataclass(frozen=True)
class Dispatch:
    """A chain of tests, or a switch, that picks one branch by the value of one subject."""

    statement: Statement
    subject: Expression
    entries: tuple[Entry, ...]
    default: Entry | None


def dispatch_of(statement: Statement, dialect: Dialect, is_exact: bool = True) -> Dispatch | None:
    """Unless `is_exact`, a test may also ignore case."""
    if isinstance(statement, Switch):
        return _of_switch(statement) if statement.takes_break else None
    if not isinstance(statement, If):
        return None
    tested = [tested_values(arm.test if is_exact else _exact(arm.test), dialect) for arm in statement.arms]
    found = [each for each in tested if each]
    if len(found) < len(tested) or not all(same(each[0], found[0][0]) for each in found):
        return None
    entries = tuple(
        Entry(each[1], arm.body, arm.body.statements) for each, arm in zip(found, statement.arms, strict=True)
    )
    rest = statement.otherwise
    return Dispatch(statement, found[0][0], entries, Entry((), rest, rest.statements) if rest else None)


def _exact(test: Expression) -> Expression:
    if isinstance(test, Call) and test.name == "equalsIgnoreCase" and test.owner:
        return method(test.owner, "equals", *test.arguments)
    return test


def _of_switch(switch: Switch) -> Dispatch | None:
    entries: list[Entry] = []
    default, values = None, tuple[Expression, ...]()
    for case in switch.cases:
        statements, values = case.body.statements, (*values, *case.values)
        if not statements and case.falls_through and not case.is_default and case is not switch.cases[-1]:
            continue
        if case.falls_through and not leaves(statements) and case is not switch.cases[-1]:
            return None
        if statements and isinstance(statements[-1], Break) and not statements[-1].name:
            statements = statements[:-1]
        if case.is_default:
            default = Entry((), case.body, statements)
        else:
            entries.append(Entry(values, case.body, statements))
        values = ()
    return Dispatch(switch, switch.subject, tuple(entries), default)


def equates_objects(test: Expression) -> bool:
    """Of classes that are not known, whose `==` and `!=` need not agree."""
    equations = (each for each in test.nodes if isinstance(each, Compare) and each.operator in ("==", "!="))
    return any(not (each.left.type or each.right.type) for each in equations)
