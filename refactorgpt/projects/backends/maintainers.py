"""What the maintainers of a tidy file would not dispute. They chose its forms, and one poor hunk costs a commit."""

import re
from dataclasses import replace

from refactorgpt.code.comments import attached, prose
from refactorgpt.code.dialect import Helper
from refactorgpt.code.expressions import Call, Name
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.printer import widest
from refactorgpt.code.program import Program
from refactorgpt.code.statements import Assign, Function, Statement, Throw, assigned
from refactorgpt.engine.planner import Kind
from refactorgpt.naming import words
from refactorgpt.techniques.base import Move, Offer, Phase, Rewrite

MATTERS_OF_TASTE = frozenset(
    "remove_assignments_to_parameters remove_commented_code rename_variable split_temporary_variable name_table "
    "inline_method compound_assignment use_loop use_plain_form replace_temp_with_query hoist_shared_code "
    "RET501 RUF005 SIM201 SIM202 UP030".split()
)
"""Techniques, and rules of Ruff."""
WRITE_F_STRINGS = frozenset({"use_f_string", "UP031", "UP032"})
"""They seldom reach every message, and so would leave a file of the older style with two."""
GUESSES_AT_NAMES = frozenset(
    "share_code pass_the_operation extract_method extract_branch extract_calculation name_constant use_table "
    "use_lookup extract_set_up extract_menu_entries split_method name_number".split()
)
"""They name code by what it looks like, which suits a program's dialogue and seldom a library's insides."""


def welcome(kind: Kind, offer: Offer, program: Program) -> Offer | None:
    """A move that lacks only a sure name, or the comment that its neighbours have, is left for a model to finish."""
    name = offer.rule if isinstance(offer, Rewrite) else kind.name
    if name in MATTERS_OF_TASTE or (name in WRITE_F_STRINGS and not _prefers_f_strings(program.dialect.source.code)):
        return None
    if not isinstance(offer, Move):
        return offer
    if offer.is_a_matter_of_taste or _is_excused(offer):
        return None
    is_a_guess = kind.name in GUESSES_AT_NAMES and bool(offer.names) and not _is_in_the_authors_words(offer)
    is_bare = bool(offer.constants) or any(not attached(each.function) for each in offer.helpers)
    lacks_a_comment = is_bare and _documents_helpers(program)
    if not is_a_guess and not lacks_a_comment:
        return offer
    return None if kind.phase is Phase.SIMPLIFY else replace(offer, unnamed=offer.names)


def overruns_a_line(before: Program, after: Program) -> bool:
    width, old = before.dialect.printer.style.width, set(before.text.split("\n"))
    new = set(after.text.split("\n"))
    return max(map(widest, new - old), default=0) > max(width, *map(widest, old - new), 0)


def _is_excused(move: Move) -> bool:
    """Its author has told a linter that the line is meant as it is."""
    source, start = move.routine.dialect.source, move.place[0].origin.start if move.place[0].origin else None
    return start is not None and "noqa" in source.code[start : source.line_end(start)]


def _prefers_f_strings(code: str) -> bool:
    return len(re.findall(r"""\bf["']""", code)) > len(re.findall(r"""["'](\.format\(|\s*% )""", code))


def _documents_helpers(program: Program) -> bool:
    helpers = [each.function for each in program.routines if each.function.is_private and each.function.origin]
    return 3 * sum(1 for each in helpers if attached(each)) > 2 * len(helpers) > 2


def _is_in_the_authors_words(move: Move) -> bool:
    return bool(move.helpers) and all(_follows_a_heading(each, move) or _gets(each, move) for each in move.helpers)


def _follows_a_heading(helper: Helper, move: Move) -> bool:
    """The copies' own comment gives the order that it carries out."""
    first, name = move.place[0], words.stem(helper.function.name)
    said = words.all_words(prose(attached(first))) if isinstance(first, Statement) else ()
    return len(_users(helper.function, move)) > 1 and said[:1] == name[:1] and set(name) <= set(said)


def _gets(helper: Helper, move: Move) -> bool:
    """It only works out what the author has given one name to, in several places, from values that have names."""
    function, users = helper.function, _users(helper.function, move)
    verb, *noun = words.stem(function.name)
    calls = [each.value for each in users if isinstance(each, Assign) and isinstance(each.value, Call)]
    is_that_value = all(words.stem(assigned(each))[-len(noun) :] == tuple(noun) for each in users)
    given = (pair for call in calls for pair in zip(function.parameters, call.arguments, strict=False))
    is_plain = all(isinstance(value, Name) and _is_called(value.name, each.name) for each, value in given)
    return verb == "get" and len(calls) == len(users) > 1 and is_that_value and is_plain and not find(Throw, function)


def _is_called(name: str, general: str) -> bool:
    return set(words.stem(general)) <= set(words.stem(name))


def _users(function: Function, move: Move) -> list[Statement]:
    new: list[Node] = [each for change in move.changes.values() if isinstance(change, tuple) for each in change]
    calling = (each for each in new if any(call.callee is function.callee for call in find(Call, each)))
    return [each for each in calling if isinstance(each, Statement)]
