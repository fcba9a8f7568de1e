"""Counts the things in a function that make it harder to read than its size alone would."""

import functools
import re
from collections.abc import Iterator
from itertools import groupby

from refactorgpt.code.comments import is_blank
from refactorgpt.code.conditions import truth
from refactorgpt.code.dialect import Dialect
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Choice,
    Collection,
    Compare,
    Comprehension,
    Expression,
    Index,
    Keyword,
    Lambda,
    Literal,
    Local,
    Logical,
    Member,
    Text,
    is_literal,
    is_local,
)
from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import KEEP
from refactorgpt.code.statements import Assign, Block, Definition, Lines, Statement, assigned, blocks_of
from refactorgpt.code.variables import reads, writes
from refactorgpt.naming import constants, words

ORDINARY_NUMBERS = (0, 1, -1, 2)
LEAST_LETTERS = 8


def flags(routine: Routine) -> set[str]:
    """Variables that are set to true or false in several places, and so carry control from one to another."""
    settings = [assigned(each) for each in routine.each(Assign) if truth(each.value) is not None]
    return {name for name in settings if name and settings.count(name) > 1}


def overwritten_parameters(routine: Routine) -> list[str]:
    """Those that serve as a running figure. To tidy or default a parameter once is idiom."""
    found = []
    for name in sorted(routine.parameters & writes(routine.body)):
        updates = [each for each in routine.each(Assign) if is_local(each.target, name) and _is_arithmetic(each)]
        found += [name] if len(updates) > 1 or any(map(routine.loop_around, updates)) else []
    return found


def _is_arithmetic(update: Assign) -> bool:
    return (
        bool(update.operator or isinstance(update.value, Binary))
        and update.target.type in ("", *NUMBERS)
        and update.value.type != "str"
    )


def formulas(routine: Routine) -> list[Assign]:
    """Variables that are worked out once, from fields and parameters alone."""
    found = []
    for each in routine.each(Assign) if not routine.is_script else ():
        value = each.value
        is_computed = isinstance(value, Binary) or (
            isinstance(value, Call) and value.size > 6 and value.type in NUMBERS
        )
        is_given = reads(value) <= {routine.function.receiver} | routine.parameters - writes(routine.body)
        uses_fields = any(isinstance(part, Member) or getattr(part, "needs_instance", False) for part in value.nodes)
        if assigned(each) and is_computed and is_given and uses_fields and is_pure(value):
            found += [each] if len(routine.settings(assigned(each))) == 1 and not words.is_vague(assigned(each)) else []
    return found


def commented_code(routine: Routine) -> list[Lines]:
    """Runs of comment lines that are statements."""
    around = (lines for each in routine.statements for lines in (each.above, each.below) if lines)
    runs = (tuple(run) for lines in around for is_gap, run in groupby(lines, is_blank) if not is_gap)
    return [run for run in runs if _is_code(run, routine.dialect)]


@functools.lru_cache(maxsize=1024)
def _is_code(run: Lines, dialect: Dialect) -> bool:
    marked = [re.fullmatch(r"\s*(?:#|//)(.*)", line.replace(KEEP, "")) for line in run]
    text = "\n".join(found[1] for found in marked if found)
    return all(marked) and bool(text.strip()) and dialect.is_code(text)


def vague_variables(routine: Routine) -> list[str]:
    names = dict.fromkeys(assigned(each) for each in routine.each(Assign))
    return [name for name in names if name and words.is_vague(name) and name not in routine.parameters]


def reuses(routine: Routine) -> list[Assign]:
    """Where a variable with a vague name starts a new life, in the block in which it had one."""
    found = []
    for name in vague_variables(routine):
        settings = [each for each in routine.each(Assign) if assigned(each) == name and name not in reads(each)]
        for earlier, later in zip(settings, settings[1:], strict=False):  # noqa: RUF007
            block = routine.block_of(earlier)
            place = next((each for each in (later, *routine.holders(later)) if routine.block_of(each) is block), None)
            if place and any(name in reads(each) for each in routine.between(earlier, place)):
                found += [later] if name not in routine.liveness.before[place] else []
    return found


def rebuilt_texts(routine: Routine) -> list[Assign]:
    """Where a string is copied on every turn of a loop, to add to it."""
    adding = (each for each in routine.each(Assign) if isinstance(each.target, Local) and each.target.type == "str")
    return [each for each in adding if writes(each) & reads(each) and _outlives_a_turn(each, routine)]


def _outlives_a_turn(adding: Assign, routine: Routine) -> bool:
    loop = routine.loop_around(adding)
    is_addition = adding.operator == "+" or isinstance(adding.value, Text | Binary)
    return is_addition and loop is not None and writes(adding) <= routine.liveness.before[loop]


def heads(statement: Statement) -> Iterator[Expression]:
    """Its expressions, without those of its blocks."""
    for part in () if isinstance(statement, Definition) else statement.children:
        inner = part.children if not isinstance(part, Expression | Block) else [part]
        yield from (each for each in inner if isinstance(each, Expression))


@per_node
def operations(expression: Node) -> int:
    """How many a reader must keep in mind at once. The items of a list and named arguments are read one by one."""
    if isinstance(expression, Block | Definition):
        return 0
    inner = [operations(part) for part in expression.children]
    if isinstance(expression, Collection | Lambda) or any(isinstance(part, Keyword) for part in expression.children):
        return max(inner, default=0)
    if isinstance(expression, Logical):
        is_mixed = any(isinstance(part, Logical) for part in expression.operands)
        return sum(inner) + len(inner) - 1 + (3 if is_mixed else 0)
    own = 2 if isinstance(expression, Choice | Comprehension) else 1 if isinstance(expression, Binary | Compare) else 0
    return own + sum(inner)


def compares_with_none(test: Compare, routine: Routine) -> bool:
    """By value, in a language that has `is` for that."""
    return routine.dialect.tests_any_value and test.operator in ("==", "!=") and is_literal(test.right, None)


def notable_literals(routine: Routine) -> list[Literal]:
    """Numbers and texts that someone chose, and that would have to be found again to be changed."""
    return [each for each in routine.all(Literal) if _is_notable(each, routine.parents[each])]


def is_limit(number: Literal, routine: Routine) -> bool:
    """Or a rate that needs a comment."""
    around = routine.parents[number]
    is_compared = isinstance(around, Compare) and around.operator[0] in "<>"
    is_bound = is_compared or getattr(around, "name", "") in ("min", "max")
    return number.type != "str" and (is_bound or bool(constants.explained(routine, number)))


def _is_notable(literal: Literal, around: Node) -> bool:
    if isinstance(around, Collection) or (isinstance(around, Index) and literal is around.position):
        return False
    if isinstance(literal.value, str):
        return (
            len(literal.value) >= LEAST_LETTERS and bool(re.search(r"\w", literal.value)) and literal.origin is not None
        )
    return isinstance(literal.value, int | float) and literal.value not in ORDINARY_NUMBERS


def loose_statements(routine: Routine) -> int:
    """Of a script: those that run whenever it is imported."""
    running = (
        each
        for each in routine.body.statements
        if not isinstance(each, Definition) and (writes(each) or blocks_of(each))
    )
    return sum(1 for each in running for part in each.nodes if isinstance(part, Statement)) if routine.is_script else 0
