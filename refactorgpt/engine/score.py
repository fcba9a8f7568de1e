"""One score for a whole version: what it costs to read. Lower is better, and the unit is one token.

No technique says what its move is worth. Whoever made a version, it is judged here.
"""

from collections.abc import Iterable, Sequence

from refactorgpt.code import complexity
from refactorgpt.code.clones import shape
from refactorgpt.code.conditions import is_awkward
from refactorgpt.code.expressions import Call, Compare, Index, Lambda, Not
from refactorgpt.code.nodes import per_node, size_of
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Declare,
    ForEach,
    Handler,
    If,
    Loop,
    Statement,
    Switch,
    While,
    length_of,
    own_jumps,
)
from refactorgpt.code.variables import own_names
from refactorgpt.smells import indentation, jobs, measures
from refactorgpt.smells.fields import concrete_fields, steady_fields

BRANCHING = 3.0
"""A point of cognitive complexity. A nested `if` then costs about as much as a short statement more."""
TANGLE, EASY_COMPLEXITY = 2.0, 12
"""For each point of one function beyond what can be held in mind at once. This is what makes dividing pay."""
SPRAWL, EASY_LENGTH = 2.0, 20
"""For each statement of one function beyond a screenful."""
DENSITY, EASY_OPERATIONS = 3.0, 6
"""For each operation of one expression beyond those that can be read aloud. It stops golfing, and pays for a name."""
UNNAMED_TEST, EASY_TEST = 8.0, 8
"""The test of a branch that has more operations, and does not say what they ask. It pays for a variable."""

FUNCTION = 9.0
"""A new name, and a place to jump to. With its header, a helper must save about three statements."""
PARAMETER, CROWDING, EASY_PARAMETERS = 1.0, 8.0, 4
"""Each must be matched with its argument, and that gets hard beyond four."""
HOP = 1.0
"""Each call of the snippet's own functions sends the reader elsewhere."""
VARIABLE, VAGUE_NAME = 1.0, 2.0
"""One more thing to remember, and more so if its name does not help."""
EARLY_EXIT = 2.0
"""A `break` or `continue` must save more than one level of nesting, or plain nesting reads better."""
NEEDLESS_ELSE = 2.0
"""After a branch that leaves, it makes a guard look like one of several cases."""
AWKWARD_TEST = 5.0
"""`not (a < b)` must be turned round to be understood."""
FALSE_LOOP = 3.0
"""A loop that never goes round promises more than it does."""
CLUMSY_TEST = 1.0
"""`== None`, where the language has `is`."""
SUBSCRIPT = 1.0
"""`items[i]` makes the reader work out what a name would say."""
LAMBDA = 6.0
"""So that a stream takes the place of a loop only where it is clearly shorter."""

FLAG = 5.0
"""Control that passes through a variable must be traced by hand."""
REUSE, OVERWRITING = 10.0, 8.0
"""A name that means one thing here and another there. Of a parameter, the value that was given is lost."""
DISTANT_DECLARATION = 1.0
"""A variable that is declared in one place, and set in another."""
OPEN_COUNTER = 1.0
"""A `while` whose counting is spread over three places says less than a `for` of the same size."""
BY_HAND = 8.0
"""A resource that is closed by hand, or not at all, stays open on any path that its author forgot."""
MISSING_DEFAULT = 3.0
"""The reader must look below the switch for what happens otherwise."""
REBUILT_TEXT = 16.0
"""A string that is copied on each turn of a loop costs time that grows with the square."""
SECOND_LOOKUP = 14.0
"""A loop that has each key of a map, and searches for its value. It pays for the longer header of `entrySet`."""
CHANGEABLE_FIELD = 1.0
"""A field that never changes and does not say so must be traced through its whole class."""
INNER_TABLE = 4.0
"""A fixed table among the statements of a function interrupts them, and is built anew on each call."""
DATED = 4.0
"""A form that the language has replaced, or brackets that say nothing."""
STRAY_INDENTATION = 0.5
"""Any change of a function mends it, so it weighs too little to pay for a change that is poor in itself."""
COMMENTED_CODE = 2.0
"""A reader must wonder whether it still matters."""
JOB, JOB_STATEMENT = 24.0, 4.0
"""A headed section, a menu's entry or text, a long record or set-up, or a calculation amid a dialogue, that has no
 function. It pays for one with three parameters."""
LOOSE_SCRIPT, EASY_SCRIPT = 48.0, 4
"""A script that is long, or whose variables its functions could all see. It pays for a `main` and its guard."""

REPEAT, LEAST_REPEAT = 0.35, 12
"""For each token of a statement that has a like copy, on top of the token itself: the two must be kept in step."""
REPEATED_PAIR = 0.5
"""Likewise for two statements in a row, which are seldom alike by chance."""
REPEATED_FORMULA = 28.0
"""A fact about an object that several methods work out for themselves. It pays for one query."""
REPEATED_LITERAL, BARE_LIMIT = 6.0, 8.0
"""A chosen value that stands in several places, and a limit that does not say what it limits."""


def score(program: Program) -> float:
    repeatable = [part for routine in program.routines for part in _repeatable(routine)]
    repeated = sum(cost for _, cost in repeatable) - sum(dict(repeatable).values())
    menus = (menu for routine in program.routines for menu in jobs.menus_of(routine))
    entries = _jobs(entry.statements for menu in menus for entry in jobs.long_entries(menu))
    found = (each for routine in program.routines for each in jobs.calculations(routine))
    return without_repetition(program) + repeated + entries + _jobs([each.statement] for each in found)


def without_repetition(program: Program) -> float:
    """For simplifying, which may bring copies or a menu to light, and must not be blamed for that."""
    loose = measures.loose_statements(program.routines[-1])
    functions = [routine for routine in program.routines[:-1] if not routine.is_inner]
    has_gained_one = any(not routine.function.origin and not routine.owner for routine in functions)
    is_loose = loose > (2 if has_gained_one else EASY_SCRIPT if functions else EASY_LENGTH)
    dated = program.dialect.outdated_spellings + len(concrete_fields(program))
    conventions = CHANGEABLE_FIELD * len(steady_fields(program)) + DATED * dated
    return program.module.size + sum(map(_own, program.routines)) + conventions + (LOOSE_SCRIPT if is_loose else 0)


def is_worse(version: Program, original: Program) -> bool:
    return all(measure(version) > measure(original) for measure in (without_repetition, score))


@per_node
def _own(routine: Routine) -> float:
    return _bulk(routine) + _names(routine) + _small_smells(routine)


def _bulk(routine: Routine) -> float:
    cognitive = complexity.cost(complexity.own_statements(routine.function))
    heads = (head for statement in routine.statements for head in measures.heads(statement))
    marked = [section.statements for block in routine.blocks for section in jobs.sections_of(block)]
    marked += [*jobs.menu_texts(routine), *jobs.set_ups(routine)]
    return (
        (0 if routine.is_inner else BRANCHING * cognitive + TANGLE * max(0, cognitive - EASY_COMPLEXITY))
        + SPRAWL * max(0, len(routine.statements) - EASY_LENGTH)
        + DENSITY * sum(max(0, measures.operations(head) - EASY_OPERATIONS) for head in heads)
        + UNNAMED_TEST * sum(1 for arm in routine.all(Arm) if measures.operations(arm.test) > EASY_TEST)
        + _jobs(marked)
        + sum(JOB + JOB_STATEMENT * len(each.value.children) for each in jobs.long_records(routine))
    )


def _jobs(marked: Iterable[Sequence[Statement]]) -> float:
    return sum(JOB + JOB_STATEMENT * length_of(statements) for statements in marked)


def _names(routine: Routine) -> float:
    parameters = len(routine.function.parameters)
    return (
        FUNCTION
        + PARAMETER * parameters
        + CROWDING * max(0, parameters - EASY_PARAMETERS)
        + HOP * sum(1 for call in routine.all(Call) if call.callee and call.callee.is_own)
        + VARIABLE * len(own_names(routine.function) - routine.parameters)
        + VAGUE_NAME * (len(measures.vague_variables(routine)) + len(measures.lettered_items(routine)))
    )


def _small_smells(routine: Routine) -> float:
    return (
        EARLY_EXIT * sum(1 for loop in routine.each(Loop) for _ in own_jumps(loop))
        + NEEDLESS_ELSE * sum(map(measures.needless_elses, routine.all(If)))
        + AWKWARD_TEST * sum(1 for test in routine.all(Not) if is_awkward(test))
        + FALSE_LOOP * len(measures.single_turns(routine))
        + CLUMSY_TEST * sum(1 for test in routine.all(Compare) if measures.compares_with_none(test, routine))
        + SUBSCRIPT * len(routine.all(Index))
        + LAMBDA * len(routine.all(Lambda))
        + FLAG * len(measures.flags(routine))
        + REUSE * len(measures.reuses(routine))
        + OVERWRITING * len(measures.overwritten_parameters(routine))
        + DISTANT_DECLARATION * len(routine.all(Declare))
        + OPEN_COUNTER * sum(1 for loop in routine.all(While) if isinstance(loop.test, Compare))
        + BY_HAND * len(measures.unmanaged_resources(routine))
        + MISSING_DEFAULT
        * sum(1 for switch in routine.all(Switch) if not any(case.is_default for case in switch.cases))
        + SECOND_LOOKUP * sum(1 for loop in routine.all(ForEach) if measures.lookups_by_key(loop))
        + REBUILT_TEXT * len(measures.rebuilt_texts(routine))
        + INNER_TABLE * len(measures.fixed_tables(routine))
        + DATED * len(measures.dated_forms(routine))
        + (STRAY_INDENTATION if indentation.strays(routine) else 0)
        + COMMENTED_CODE * len(measures.commented_code(routine))
        + BARE_LIMIT * sum(1 for number in measures.notable_literals(routine) if measures.is_limit(number, routine))
    )


@per_node
def _repeatable(routine: Routine) -> list[tuple[object, float]]:
    """What a second copy of each of its parts would cost."""
    found: list[tuple[object, float]] = [(each.key, REPEATED_LITERAL) for each in measures.notable_literals(routine)]
    found += [(("formula", each.value.key), REPEATED_FORMULA) for each in measures.formulas(routine)]
    for part in (*routine.statements, *routine.all(Handler)):
        if part.size >= LEAST_REPEAT:
            found.append((shape(part), REPEAT * part.size))
    for block in routine.blocks:
        for pair in zip(block.statements, block.statements[1:], strict=False):
            if shape(pair[0]) != shape(pair[1]) and size_of(pair) >= LEAST_REPEAT:
                found.append(((shape(pair[0]), shape(pair[1])), REPEATED_PAIR * min(size_of(pair), 3 * LEAST_REPEAT)))
    return found
