"""The jobs that an author has marked in a function: sections under headings, and the entries of a menu."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby, takewhile

from refactorgpt.code import complexity
from refactorgpt.code.comments import attached, gap, prose, said
from refactorgpt.code.conditions import Dispatch, Entry, dispatch_of
from refactorgpt.code.effects import effect_of, effects_of, is_fixed
from refactorgpt.code.expressions import (
    Call,
    Expression,
    Index,
    Keyword,
    Literal,
    Member,
    Name,
    New,
    Pair,
    is_local,
    pieces_of,
    words_of,
)
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Effect, per_node, size_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import KEEP
from refactorgpt.code.statements import (
    Assign,
    Block,
    Declare,
    Definition,
    If,
    Import,
    Jump,
    Loop,
    Statement,
    Switch,
    assigned,
    blocks_of,
    called,
    escapes,
    escapes_of,
    length,
    length_of,
)
from refactorgpt.code.variables import mentions_of, reads, writes, writes_of
from refactorgpt.naming import words
from refactorgpt.naming.functions import NUMBERED

LEAST_STATEMENTS = 3
LONGEST_GUARD = 6
LEAST_CALCULATION = 4
MOST_PLAIN_STATEMENTS = 4
LEAST_LONE_BRANCH = 8
"""Statements of a branch that dwarfs its short siblings, and may have a function although they have none."""
LEAST_HOST_COMPLEXITY, LEAST_HOST_LENGTH = 12, 24
LEAST_FIELDS, LEAST_OTHER_WORK = 10, 7
LEAST_SET_UP, LEAST_SET_UP_SIZE = 7, 90
"""Statements, or tokens."""
MOST_WORDS = 9
FAR_RIGHT = 9
LEAST_MENU_LINES = 4
MENU_LINE = re.compile(r"(?i)\W*((press|enter|type) )?\W?(\d{1,2}\b\W*|[a-z]\s?[-.):\]]\W*)[a-z]{2}")
REMARK = re.compile(r"(?i)\b(todo|fixme|note|xxx|hack|noqa|pylint|because|should|must|we|i|if|when|don'?t)\b|[=(){};?]")


@dataclass(frozen=True)
class Section:
    heading: str
    statements: tuple[Statement, ...]


def is_large(routine: Routine) -> bool:
    """Any other function is left whole, unless its author has marked its parts."""
    return (
        complexity.cognitive(routine.function) >= LEAST_HOST_COMPLEXITY or len(routine.statements) >= LEAST_HOST_LENGTH
    )


@per_node
def heading_of(statement: Statement) -> str:
    """The comment above it, if that is short enough for a title and is not a remark."""
    lines = prose(attached(statement) or statement.above).split("\n")
    # One that stands far to the right goes on from the end of the line above.
    is_level = all(len(line) - len(line.lstrip(KEEP + " \t")) < FAR_RIGHT for line in said(statement.above))
    is_title = is_level and len(lines) == 1 and 0 < len(lines[0].split()) <= MOST_WORDS and not REMARK.search(lines[0])
    return lines[0] if is_title or (len(lines) == 1 and NUMBERED.match(lines[0])) else ""


def _line_of(statement: Statement) -> str:
    """The fixed text that it prints."""
    call = called(statement)
    is_shown = call is not None and call.name in ("print", "println", "info") and len(call.arguments) == 1
    return (words_of(call.arguments[0]) or "").strip() if call and is_shown else ""


@per_node
def _banner_of(statement: Statement) -> str:
    """What it announces, as `print("Installing the schema")` does."""
    text = _line_of(statement)
    first = words.all_words(text)[:1]
    return text if first and first[0].endswith("ing") and words.as_order(first) else ""


@per_node
def sections_of(block: Block) -> list[Section]:
    """Those that are long enough for a function, if there are several."""
    for found in (_sections(block, _number_of), _sections(block, _banner_of), _sections(block, heading_of)):
        if len(found) > 1:
            return found
    return []


def _sections(block: Block, title_of: Callable[[Statement], str]) -> list[Section]:
    found: list[Section] = []
    for at, first in enumerate(block.statements):
        if heading := title_of(first):
            statements = [first, *takewhile(lambda each: not title_of(each), block.statements[at + 1 :])]
            if title_of is heading_of and not attached(first) and any(gap(each.above) for each in statements[1:]):
                # It stands apart, and may speak of any number of the paragraphs below it.
                continue
            statements = statements if title_of is _number_of else _paragraph(statements, title_of is heading_of)
            statements = statements[:-1] if isinstance(statements[-1], Jump) else statements
            is_plain = not any(isinstance(each, Definition | Import) for each in statements)
            # A single check that leaves belongs to the function whose work it guards.
            is_a_guard = len(escapes_of(statements)) == 1 and length_of(statements) <= LONGEST_GUARD
            if is_plain and not is_a_guard and length_of(statements) >= LEAST_STATEMENTS:
                found.append(Section(heading, tuple(statements)))
    return found


@per_node
def _number_of(statement: Statement) -> str:
    """A heading or a printed line such as "Question 2", which covers all up to the next."""
    return next((each for each in (heading_of(statement), _line_of(statement)) if NUMBERED.match(each)), "")


def _paragraph(statements: list[Statement], ends_at_a_comment: bool) -> list[Statement]:
    """Up to a blank line, unless all before it only prepares the loop that follows."""
    for at, each in enumerate(statements[1:], 1):
        if ends_at_a_comment and said(each.above):
            return statements[:at]
        if gap(each.above):
            loop = next((other for other in statements[at : at + 2] if isinstance(other, Loop)), None)
            only_starts = all(isinstance(other, Assign | Declare) for other in statements[:at])
            if not (loop and only_starts and writes_of(statements[:at]) <= mentions_of([each, loop])):
                return statements[:at]
    return statements


def long_entries(dispatch: Dispatch) -> list[Entry]:
    """If there are several, and one is more than a few plain statements. Or one that dwarfs several others."""
    found = [entry for entry in dispatch.entries if length_of(entry.statements) >= LEAST_STATEMENTS]
    is_heavy = any(
        len(entry.statements) > MOST_PLAIN_STATEMENTS or any(map(blocks_of, entry.statements)) for entry in found
    )
    is_lone = len(found) == 1 and len(dispatch.entries) > 2 and length_of(found[0].statements) >= LEAST_LONE_BRANCH
    return found if is_lone or (len(found) > 1 and is_heavy) else []


@per_node
def menus_of(routine: Routine) -> list[Dispatch]:
    """The choices by one value that lead to long branches."""
    choices = (
        each for each in routine.statements if isinstance(each, Switch) or (isinstance(each, If) and each.arms[1:])
    )
    found = (dispatch_of(choice, routine.dialect, is_exact=False) for choice in choices)
    return [dispatch for dispatch in found if dispatch and long_entries(dispatch)]


@per_node
def menu_texts(routine: Routine) -> list[tuple[Statement, ...]]:
    """Runs of statements that only print the fixed lines of a menu, in a function that does more."""
    found = []
    for block in routine.blocks if len(routine.statements) > 2 * LEAST_MENU_LINES else ():
        for is_text, together in groupby(block.statements, lambda each: _fixed_text(each, routine) is not None):
            run = tuple(together)
            if is_text and _ends_in_a_prompt(run, routine):
                run = run[:-1]
            entries = [each for each in run if is_text and MENU_LINE.match(_fixed_text(each, routine) or "")]
            if (
                len(entries) >= LEAST_MENU_LINES - 1
                and len(run) >= LEAST_MENU_LINES
                and len(routine.statements) - len(run) > 3
            ):
                found.append(run)
    return found


def _ends_in_a_prompt(run: tuple[Statement, ...], routine: Routine) -> bool:
    is_asked_next = bool(effects_of(routine.following(run[-1])[:1]) & Effect.ASKS)
    return (
        is_asked_next
        and not MENU_LINE.match(_fixed_text(run[-1], routine) or "")
        and not routine.dialect.features.input_takes_a_prompt
    )


def _fixed_text(statement: Statement, routine: Routine) -> str | None:
    printed = routine.dialect.printed(statement)
    texts = [words_of(piece) for each in printed or () for piece in pieces_of(each)]
    return None if printed is None or None in texts else "".join(filter(None, texts))


@dataclass(frozen=True)
class Calculation:
    start: Assign | None
    """The first value of its result."""
    statement: Statement
    result: str


@per_node
def calculations(routine: Routine) -> list[Calculation]:
    """Branches and loops that only work one value out, in a `main` or a script that also talks to the user."""
    if routine.name not in ("main", "") or not effects_of(routine.statements) & Effect.ASKS:
        return []
    found: list[Calculation] = []
    for each in routine.statements:
        is_inside = any(each in other.statement.nodes for other in found)
        if isinstance(each, If | Loop | Switch) and not is_inside and (calculation := _as_calculation(each, routine)):
            found.append(calculation)
    return found


def _as_calculation(statement: Statement, routine: Routine) -> Calculation | None:
    results = [name for name in writes(statement) if routine.is_read_after(statement, name)]
    is_quiet = not effect_of(statement) & Effect.ACTS and not escapes(statement)
    if len(results) != 1 or not is_quiet or length(statement) < LEAST_CALCULATION or words.is_vague(results[0]):
        return None
    start = starting(results[0], statement, routine)
    start = start if start and is_fixed(start.value) else None
    is_given = results[0] in routine.liveness.before[statement]
    return None if is_given and not start else Calculation(start if is_given else None, statement, results[0])


@per_node
def long_records(routine: Routine) -> list[Assign]:
    """Dictionaries and calls with many named fields that are worked out, in a function that does more."""
    settings = routine.each(Assign) if len(routine.statements) > LEAST_OTHER_WORK and not routine.is_script else []
    return [each for each in settings if assigned(each) and _worked_out_fields(each.value) >= LEAST_FIELDS]


def _worked_out_fields(value: Expression) -> int:
    fields = (each for each in value.children if isinstance(each, Pair | Keyword))
    return sum(1 for each in fields if not isinstance(each.children[-1], Literal | Name) and reads(each))


@per_node
def set_ups(routine: Routine) -> list[tuple[Statement, ...]]:
    """Runs that make an object and then only fill it in, in a function that has other work to do."""
    found = []
    for making in routine.each(Assign) if not routine.is_script and not routine.is_inner else ():
        value, name = making.value, assigned(making)
        is_made = isinstance(value, New) or (isinstance(value, Call) and value.name[:1].isupper())
        filling = takewhile(partial(_fills_in, name), routine.following(making))
        run = (making, *filling) if name and is_made else ()
        is_long = len(run) >= LEAST_SET_UP or (len(run) > LEAST_STATEMENTS and size_of(run) >= LEAST_SET_UP_SIZE)
        if is_long and len(routine.statements) - len(run) >= LEAST_OTHER_WORK and routine.is_read_after(run[-1], name):
            found.append(run)
    return found


def _fills_in(name: str, statement: Statement) -> bool:
    if call := called(statement):
        return is_local(call.owner, name) and words.stem(call.name)[:1] in (("set",), ("add",), ("put",))
    target = statement.target if isinstance(statement, Assign) and not statement.operator else None
    return isinstance(target, Member | Index) and is_local(target.owner, name)
