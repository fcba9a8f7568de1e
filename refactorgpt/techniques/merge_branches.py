from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.clones import Copy, Hole, Likeness, Run, unify
from refactorgpt.code.comments import comments_in, comments_inside, stripped, trimmed
from refactorgpt.code.conditions import chosen, dispatch_of, truth
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import rewrite, substitute, substitute_in
from refactorgpt.code.effects import commutes, path_to
from refactorgpt.code.expressions import Call, Compare, Global, Keyword, Local, Not
from refactorgpt.code.nodes import Node, find, same_run, size_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    If,
    Jump,
    Statement,
    Switch,
    blocks_of,
    branches,
    escapes_of,
    leaves,
)
from refactorgpt.code.variables import mentions, writes_of
from refactorgpt.naming import words
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support import holes

MOST_VALUES = 2
LEAST_SHARED = 8
LEAST_SHARED_BY_TWO = 16
LEAST_SHARED_AT_A_COST = 48
"""Where a sentence must be cut, or several variables declared."""
LARGEST_IN_PLACE = 14
EXAMPLE = """\
def announce(name, mark):
    if mark >= 70:
        print(name, "has", mark, "and the grade is A")
    elif mark >= 50:
        print(name, "has", mark, "and the grade is B")
    else:
        print(name, "has", mark, "and the grade is F")
"""
IN_JAVA = """\
class Exam {
    static void announce(String name, int mark) {
        if (mark >= 70) {
            System.out.println(name + " has " + mark + " and the grade is A");
        } else if (mark >= 50) {
            System.out.println(name + " has " + mark + " and the grade is B");
        } else {
            System.out.println(name + " has " + mark + " and the grade is F");
        }
    }
}
"""


class MergeBranches(Technique):
    name = "merge_branches"
    title = "Merge Like Branches"
    smell = "the branches of one choice do the same, with different values"
    lesson = Lesson(
        ("Let each branch only pick its values.", "Write what they all did once, below the choice."),
        "When some case does nothing, or the branches have little in common.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.SHARE
    order = 25

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.statements:
            runs = self._runs(statement)
            if len(runs) > 2 and leaves(runs[-1]) and not unify(runs):
                runs = runs[:-1]
            likeness = unify(runs) if len(runs) > 1 and all(runs) else None
            likeness = likeness and self._with_the_test(likeness, statement)
            if (
                likeness
                and self._is_worth_it(likeness, runs, statement)
                and not _declare_unlike_types(runs)
                and not holes.are_read_later(likeness)
                and holes.can_go_first(likeness, [Copy(routine, run) for run in runs])
            ) and (
                new := self._in_place(statement, likeness, routine) or self._picking(statement, likeness, runs, routine)
            ):
                why = f"In {routine.label}, {len(runs)} branches do the same with different values."
                is_plain = 2 < len(runs) == len(self._runs(statement))
                yield Move(routine, [statement], why, rewrite([statement], *new), is_a_matter_of_taste=not is_plain)

    def _runs(self, statement: Statement) -> list[Run]:
        """Of a choice that always takes one of its branches."""
        if isinstance(statement, If):
            return [body.statements for body in branches(statement)] if statement.otherwise else []
        found = dispatch_of(statement, self.dialect) if isinstance(statement, Switch) else None
        return [entry.statements for entry in (*found.entries, found.default)] if found and found.default else []

    def _with_the_test(self, likeness: Likeness, statement: Statement) -> Likeness:
        """A value that is true in one branch and false in the other, and that they end with, is the test itself."""
        test = statement.arms[0].test if isinstance(statement, If) and not statement.arms[1:] else None
        *earlier, last = likeness.pattern
        if not isinstance(test, Local) or test.type != "bool" or test.name in writes_of(earlier) or blocks_of(last):
            return likeness
        for hole in likeness.holes:
            if set(map(truth, hole.values)) == {True, False} and all(place in last.nodes for place in hole.places):
                value = replace(test, origin=None) if truth(hole.values[0]) else Not(replace(test, origin=None))
                pattern = substitute_in(likeness.pattern, dict.fromkeys(hole.places, value))
                return replace(
                    likeness, pattern=pattern, holes=tuple(each for each in likeness.holes if each is not hole)
                )
        return likeness

    def _is_worth_it(self, likeness: Likeness, runs: Sequence[Run], statement: Statement) -> bool:
        pattern = likeness.pattern
        is_renamed = any(len(set(names)) > 1 for names in likeness.variables.values())
        is_commented = len({comments_in(Block(run)) for run in runs}) > 1
        leaves_a_switch = isinstance(statement, Switch) and bool(escapes_of(pattern)) and not leaves(pattern)
        is_a_value = (
            len(pattern) == 1
            and isinstance(pattern[0], Assign | Jump)
            and len(runs) > 2
            and size_of(pattern) < 2 * LEAST_SHARED
        )
        is_little = (
            size_of(pattern) < LEAST_SHARED * len(likeness.holes)
            or holes.only_prints_it(pattern, self.dialect)
            or is_a_value
        )
        return 0 < len(likeness.holes) <= MOST_VALUES and not (
            is_renamed or is_commented or leaves_a_switch or is_little
        )

    def _in_place(self, statement: Statement, likeness: Likeness, routine: Routine) -> Sequence[Statement]:
        """For one small value that is needed at once."""
        hole, first = likeness.holes[0], likeness.pattern[0]
        if (
            not isinstance(statement, If)
            or len(statement.arms) > 1
            or likeness.holes[1:]
            or hole.places[1:]
            or hole.is_words
            or comments_inside(statement)
        ):
            return ()
        choice = chosen(statement.arms[0].test, hole.values[0], hole.values[1], hole.type)
        around = path_to(hole.places[0], first)[-2] if hole.places[0] in first.nodes else None
        is_whole = isinstance(around, Statement | Keyword) or (
            isinstance(around, Call) and hole.places[0] in around.arguments
        )
        is_early = is_whole and not blocks_of(first) and commutes(choice.test, hole.places[0], first)
        if (
            not is_early
            or choice.size > LARGEST_IN_PLACE
            or not self.dialect.can_choose(choice.then, choice.otherwise, hole.type)
        ):
            return ()
        new = trimmed(likeness.filled([choice]))
        return new if routine.fits(new[0], statement) else ()

    def _picking(
        self, statement: Statement, likeness: Likeness, runs: Sequence[Run], routine: Routine
    ) -> Sequence[Statement]:
        taken = {*mentions(routine.body), *routine.parameters, *(each.name for each in routine.all(Global))}
        taken.update(self.program.names if routine.is_script else ())
        extremes = {hole: self.first_free([_extreme(hole, statement)], taken) for hole in likeness.holes}
        given = {hole: Local(name, type=hole.type) for hole, name in extremes.items() if name and hole.type}
        names = holes.named(likeness, self, taken, given=given)
        if not names or any(
            words.split(each.name)[0] in (*words.ORDINALS, "text", "number", "values") for each in names.values()
        ):
            return ()
        is_declared = self.dialect.features.has_static_types and bool(likeness.holes[1:])
        is_costly = is_declared or any(hole.is_words for hole in likeness.holes)
        if len(runs) == 2 and size_of(likeness.pattern) < (
            LEAST_SHARED_AT_A_COST if is_costly else LEAST_SHARED_BY_TWO
        ):
            return ()
        changes: dict[Node, tuple[Statement, ...]] = {}
        for at, run in enumerate(runs):
            changes |= {run[0]: _picks(names, at), **dict.fromkeys(run[1:], ())}
        shared = trimmed(likeness.filled([names[hole] for hole in likeness.holes]))
        return [stripped(substitute(statement, changes)), *shared]


def _extreme(hole: Hole, statement: Statement) -> Words:
    """Where its two values are those that the test compares."""
    test = statement.arms[0].test if isinstance(statement, If) and not statement.arms[1:] else None
    if not isinstance(test, Compare) or test.operator[0] not in "<>":
        return ()
    greater, less = test.children if test.operator[0] == ">" else test.children[::-1]
    picks = {("larger",): (greater, less), ("smaller",): (less, greater)}
    return next((name for name, values in picks.items() if same_run(hole.values, values)), ())


def _declare_unlike_types(runs: Sequence[Run]) -> bool:
    """The same arithmetic gives other results on an `int` than on a `long`."""
    columns = zip(*(find(Assign, *run) for run in runs), strict=False)
    return any(
        any(each.declared for each in column) and len({each.target.type for each in column}) > 1 for column in columns
    )


def _picks(names: dict[Hole, Local], at: int) -> tuple[Statement, ...]:
    return tuple(Assign(replace(variable), hole.values[at]) for hole, variable in names.items())
