"""What the techniques that share code ask of the values in which copies differ."""

from collections.abc import Collection, Mapping, Sequence

from refactorgpt.code.clones import Copy, Hole, Likeness
from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.effects import commutes, is_fixed, is_harmless, makes_an_object, runs_later
from refactorgpt.code.expressions import Local
from refactorgpt.code.nodes import find
from refactorgpt.code.statements import Statement, blocks_of
from refactorgpt.naming import differences, words
from refactorgpt.techniques.base import Technique


def can_go_first(likeness: Likeness, copies: Sequence[Copy]) -> bool:
    """Whether each copy's values can be worked out before the rest of it runs."""
    first = likeness.pattern[0]
    for at, copy in enumerate(copies):
        lively = 0
        for hole in likeness.holes:
            value, place = hole.values[at], hole.places[0]
            is_alone = len(hole.places) == 1
            is_early = is_alone and place in first.nodes and not any(place in body.nodes for body in blocks_of(first))
            if _is_read_later(hole, likeness) and not is_fixed(value):
                return False
            if is_early and commutes(value, place, first):
                lively += 0 if is_harmless(value) else 1
            elif not is_harmless(value) or copy.routine.disturbs(copy.statements, value) or makes_an_object(value):
                return False
        if lively > 1:
            return False
    return True


def are_read_later(likeness: Likeness) -> bool:
    """Whether a lambda or the like holds on to one. It would see the last value of a variable that stood for it."""
    return any(_is_read_later(hole, likeness) for hole in likeness.holes)


def _is_read_later(hole: Hole, likeness: Likeness) -> bool:
    return any(runs_later(place, each) for place in hole.places for each in likeness.pattern if place in each.nodes)


def in_order(likeness: Likeness) -> list[Hole]:
    """As a reader meets them."""
    places = {place: at for at, place in enumerate(find(Local, *likeness.pattern))}
    return sorted(likeness.holes, key=lambda hole: min(places[place] for place in hole.places))


def named(
    likeness: Likeness,
    technique: Technique,
    taken: Collection[str],
    may_be_plain: bool = False,
    given: Mapping[Hole, Local] | None = None,
) -> dict[Hole, Local] | None:
    """A variable for each hole, after those that are `given`. None if one has no name."""
    found = dict(given or {})
    dialect, holes = technique.dialect, [each for each in in_order(likeness) if each not in found]
    options = {
        hole: [each for each in differences.of_hole(hole, likeness.pattern, dialect) if _is_usable(each)]
        for hole in holes
    }
    options = {hole: [*_telling_apart(hole, options), *own] for hole, own in options.items()}
    best = [options[hole][0] if options[hole] else () for hole in holes]
    for at, hole in enumerate(holes):
        rank = best[:at].count(best[at])
        numbered = (
            [(words.ORDINALS[rank], *best[at])]
            if best[at] and best.count(best[at]) > 1 and rank < len(words.ORDINALS)
            else []
        )
        plain = [("value",)] if may_be_plain and (technique.is_forced or not hole.is_fixed or not holes[1:]) else []
        name = technique.first_free(
            [*numbered, *options[hole], *plain], {*taken, *(each.name for each in found.values())}
        )
        if not name or not dialect.can_name(hole.type):
            return None
        found[hole] = Local(name, type=hole.type)
    return found


def _telling_apart(hole: Hole, options: Mapping[Hole, Sequence[Words]]) -> list[Words]:
    """`input_stream`, where another hole is a `stream` too."""
    own, others = options[hole], [each for other in options if other is not hole for each in options[other]]
    return [each for each in own[1:] if own[0] in others and each not in others and each[1:] == own[0]]


def _is_usable(name: tuple[str, ...]) -> bool:
    return words.says_something(name) or name in (("values",), ("index",))


def only_prints_it(pattern: Sequence[Statement], dialect: Dialect) -> bool:
    """The copies have nothing in common but that they print."""
    printed = [dialect.printed(statement) for statement in pattern]
    return all(each is not None and all(isinstance(part, Local) and not part.name for part in each) for each in printed)
