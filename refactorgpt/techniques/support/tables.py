"""What both languages' tables share: which choices can become one, and what it is called."""

from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.code.clones import Likeness, unify
from refactorgpt.code.comments import comments_in
from refactorgpt.code.conditions import Dispatch
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import can_swap, commutes, is_fixed
from refactorgpt.code.expressions import Expression, Literal, Member, Name
from refactorgpt.code.loops import starting
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Return, Statement, assigned, blocks_of
from refactorgpt.naming import differences, values, words
from refactorgpt.techniques.support import holes
from refactorgpt.techniques.support.choices import LEAST_ENTRIES, choices

MOST_COLUMNS = 3


@dataclass(frozen=True)
class Table:
    old: tuple[Statement, ...]
    dispatch: Dispatch
    likeness: Likeness
    rows: list[tuple[Literal, tuple[Expression, ...]]]
    """Each key, and its value for each hole."""
    fallback: tuple[Expression, ...]
    """The values for any other key, where that case is like the rest."""


def can_look_up_in_place(table: Table, routine: Routine) -> bool:
    """Whether the key may be worked out where the branches have their values, and not before they begin."""
    key, pattern = table.dispatch.subject, table.likeness.pattern
    for place in (place for hole in table.likeness.holes for place in hole.places):
        at = next(at for at, each in enumerate(pattern) if place in each.nodes)
        is_ready = all(can_swap(each, key, routine.private) for each in pattern[:at])
        is_steady = not blocks_of(pattern[at]) or not routine.disturbs(pattern[at : at + 1], key)
        if not (is_ready and is_steady and commutes(key, place, pattern[at], routine.private)):
            return False
    return True


def tables(routine: Routine, least: int = LEAST_ENTRIES) -> Iterator[Table]:
    for old, dispatch in choices(routine, least):
        runs = [entry.statements for entry in dispatch.entries]
        start = starting(assigned(runs[0][0]), old[0], routine) if runs[0] and assigned(runs[0][0]) else None
        is_default = start and not dispatch.default and not routine.between(start, old[0])
        rest = (start,) if start and is_default else dispatch.default.statements if dispatch.default else ()
        whole = unify([*runs, rest]) if rest and all(runs) else None
        if whole and not _is_data(whole):
            whole = None
        likeness = whole or (unify(runs) if all(runs) else None)
        keys = [[value for value in entry.values if isinstance(value, Literal)] for entry in dispatch.entries]
        is_commented = any(comments_in(entry.body) for entry in dispatch.entries)
        if (
            likeness
            and _is_data(likeness)
            and all(keys)
            and not is_commented
            and len({key.type for each in keys for key in each}) == 1
        ):
            columns = [hole.values for hole in likeness.holes]
            rows = [(key, tuple(column[at] for column in columns)) for at, each in enumerate(keys) for key in each]
            fallback = tuple(column[-1] for column in columns) if whole else ()
            yield Table((start, *old) if start and is_default and whole else old, dispatch, likeness, rows, fallback)


def _is_data(likeness: Likeness) -> bool:
    is_renamed = any(len(set(names)) > 1 for names in likeness.variables.values())
    is_plain = all(isinstance(value, Literal) and is_fixed(value) for hole in likeness.holes for value in hole.values)
    return (
        0 < len(likeness.holes) <= MOST_COLUMNS and is_plain and not is_renamed and not holes.are_read_later(likeness)
    )


def names_for(table: Table, routine: Routine) -> Iterator[Words]:
    likeness, subject = table.likeness, table.dispatch.subject
    key = values.of_thing(subject) if isinstance(subject, Name | Member) or values.of_thing(subject) else ()
    # A table for `p1_points` serves `p2_points` as well.
    key = tuple(word for word in key if word.isalpha()) if words.says_something(key) else ()
    key = key[key.index("of") + 1 :] if "of" in key else key
    only = likeness.pattern[0] if len(likeness.pattern) == 1 and len(likeness.holes) == 1 else None
    is_whole = isinstance(only, Assign | Return) and only.value is likeness.holes[0].places[0]
    own = ("name",) if routine.name in ("toString", "__str__") else words.stem(routine.name)
    found = [values.of_thing(only.target)] if is_whole and isinstance(only, Assign) else []
    found += [own[1:] if own[:1] and own[0] in words.VERBS else own] if is_whole and routine.name != "main" else []
    found += (
        differences.of_hole(likeness.holes[0], likeness.pattern, routine.dialect) if len(likeness.holes) == 1 else ()
    )
    for value in (each for each in found if words.says_something(each) and words.says_something(each[-1:])):
        is_a_phrase = bool({"to", "for", "of", "from", "by"} & set(value))
        is_a_role = value in (("label",), ("message",), ("name",), ("text",), ("number",))
        if key and (is_a_role or not set(key) & set(value)) and not is_a_phrase:
            yield (*value, "by", *key) if not is_a_role else (*key, *words.plural(value))
        yield value if is_a_phrase else words.plural(value) if value not in (("text",), ("number",)) else ()
    yield (*key, "table") if key else ()
