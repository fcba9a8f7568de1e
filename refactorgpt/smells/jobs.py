"""The jobs that an author has marked in a function: sections under headings, and the entries of a menu."""

import re
from dataclasses import dataclass
from itertools import groupby

from refactorgpt.code.comments import attached, gap, prose, said
from refactorgpt.code.conditions import Dispatch, Entry, dispatch_of
from refactorgpt.code.effects import effects_of
from refactorgpt.code.expressions import pieces_of, words_of
from refactorgpt.code.nodes import Effect, per_node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Definition, If, Import, Jump, Statement, Switch, blocks_of, length_of
from refactorgpt.naming.functions import NUMBERED

LEAST_STATEMENTS = 3
MOST_PLAIN_STATEMENTS = 4
MOST_WORDS = 9
LEAST_MENU_LINES = 4
MENU_LINE = re.compile(r"(?i)\W*((press|enter|type) )?\W?(\d{1,2}\b\W*|[a-z]\s?[-.):\]]\W*)[a-z]{2}")
REMARK = re.compile(r"(?i)\b(todo|fixme|note|xxx|hack|noqa|pylint|because|should|must|we|i|if|when|don'?t)\b|[=(){};?]")


@dataclass(frozen=True)
class Section:
    heading: str
    statements: tuple[Statement, ...]


def heading_of(statement: Statement) -> str:
    """The comment above it, if that is short enough for a title and is not a remark."""
    lines = prose(attached(statement)).split("\n")
    is_title = len(lines) == 1 and 0 < len(lines[0].split()) <= MOST_WORDS and not REMARK.search(lines[0])
    return lines[0] if is_title or (len(lines) == 1 and NUMBERED.match(lines[0])) else ""


@per_node
def sections_of(block: Block) -> list[Section]:
    """Those that are long enough for a function, if there are several.

    A section ends at a comment or a blank line. One with a number for its heading goes on until the next.
    """
    found: list[Section] = []
    for at, first in enumerate(block.statements):
        if heading := heading_of(first):
            rest = block.statements[at + 1 :]
            ends = _is_numbered if _is_numbered(first) else _parts_from
            end = next((count for count, each in enumerate(rest) if ends(each)), len(rest))
            statements = (first, *rest[:end])
            statements = statements[:-1] if isinstance(statements[-1], Jump) else statements
            is_plain = not any(isinstance(each, Definition | Import) for each in statements)
            is_inside = bool(found) and first in found[-1].statements
            if is_plain and not is_inside and length_of(statements) >= LEAST_STATEMENTS:
                found.append(Section(heading, statements))
    return found if len(found) > 1 else []


def _is_numbered(statement: Statement) -> bool:
    return bool(NUMBERED.match(heading_of(statement)))


def _parts_from(statement: Statement) -> bool:
    return bool(gap(statement.above) or said(statement.above))


def long_entries(dispatch: Dispatch) -> list[Entry]:
    """If there are several, and one is more than a few plain statements."""
    found = [entry for entry in dispatch.entries if length_of(entry.statements) >= LEAST_STATEMENTS]
    is_heavy = any(
        len(entry.statements) > MOST_PLAIN_STATEMENTS or any(map(blocks_of, entry.statements)) for entry in found
    )
    return found if len(found) > 1 and is_heavy else []


@per_node
def menus_of(routine: Routine) -> list[Dispatch]:
    """The choices by one value of which several lead to a long branch."""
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
        for is_fixed, together in groupby(block.statements, lambda each: _fixed_text(each, routine) is not None):
            run = tuple(together)
            if is_fixed and _ends_in_a_prompt(run, routine):
                run = run[:-1]
            entries = [each for each in run if is_fixed and MENU_LINE.match(_fixed_text(each, routine) or "")]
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
        and not routine.dialect.tests_any_value
    )


def _fixed_text(statement: Statement, routine: Routine) -> str | None:
    printed = routine.dialect.printed(statement)
    texts = [words_of(piece) for each in printed or () for piece in pieces_of(each)]
    return None if printed is None or None in texts else "".join(filter(None, texts))
