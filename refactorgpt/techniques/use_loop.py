from collections.abc import Iterator, Sequence

from refactorgpt.code.clones import Hole, Likeness, Run, shape, unify
from refactorgpt.code.comments import comments_in, stripped, trimmed
from refactorgpt.code.dialect import Count
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Binary, Collection, Expression, Global, Index, Literal, Local, literal
from refactorgpt.code.nodes import find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Declare,
    Definition,
    Evaluate,
    Import,
    Jump,
    Loop,
    Return,
    blocks_of,
    escapes_of,
)
from refactorgpt.code.variables import mentions
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support import holes

LEAST_COPIES = 3
LEAST_SHORT_COPIES = 4
"""Of one short statement, three in a row are read faster than a loop."""
LONGEST_TURN = 8
MOST_COLUMNS = 3
EXAMPLE = """\
def busiest(a, b, c, d):
    visits = [0] * 10
    visits[a - 1] += 1
    visits[b - 1] += 1
    visits[c - 1] += 1
    visits[d - 1] += 1
    return visits.index(max(visits)) + 1
"""
IN_JAVA = """\
class Shop {
    static void showWeek(int[] sales) {
        System.out.println("Day 1: " + sales[0]);
        System.out.println("Day 2: " + sales[1]);
        System.out.println("Day 3: " + sales[2]);
        System.out.println("Day 4: " + sales[3]);
        System.out.println("Day 5: " + sales[4]);
    }
}
"""


class UseLoop(Technique):
    name = "use_loop"
    title = "Replace Repetition with a Loop"
    smell = "statements in a row differ only in a value or two"
    lesson = Lesson(
        ("List the values in which the copies differ.", "Write the statements once, in a loop over that list."),
        "When the copies fill variables that later code tells apart, or have nothing in common but that they print.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.SHARE
    order = 10

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for block in routine.blocks:
            for copies in _periods(block.statements):
                if (self.is_forced or not _are_some_of_more(copies, block)) and (loop := self._loop(routine, copies)):
                    old = [statement for copy in copies for statement in copy]
                    why = (
                        f"In {routine.label}, {len(copies)} runs of statements differ only in their values. A loop "
                        "says so."
                    )
                    yield Move(routine, old, why, rewrite(old, loop))

    def _loop(self, routine: Routine, copies: Sequence[Run]) -> Loop | None:
        everything = [statement for copy in copies for statement in copy]
        remarks = {comments_in(Block(copy)) for copy in copies[1:]}
        likeness = unify(copies)
        if not likeness or len(likeness.holes) > MOST_COLUMNS or holes.only_prints_it(likeness.pattern, self.dialect):
            return None
        if not all(isinstance(jump, Return) for jump in escapes_of(everything)) or remarks not in (
            {()},
            {comments_in(Block(copies[0]))},
        ):
            return None
        renamed = {name for names in likeness.variables.values() if len(set(names)) > 1 for name in names}
        is_kept = any(
            name in routine.liveness.before[copy[0]] | routine.liveness.after[copy[-1]]
            for copy in copies
            for name in renamed
        )
        values = [value for hole in likeness.holes for value in hole.values]
        if (
            is_kept
            or renamed
            or holes.are_read_later(likeness)
            or not is_harmless(*values)
            or any(routine.disturbs(everything, value) for value in values)
        ):
            return None
        if not self.is_forced and not _is_worth_a_loop(likeness, len(copies)):
            return None
        taken = {*mentions(routine.body), *routine.parameters, *(each.name for each in routine.all(Global))}
        taken |= self.program.names if routine.is_script else set()
        return self._counted(likeness, len(copies), taken) or self._listed(likeness, taken)

    def _counted(self, likeness: Likeness, times: int, taken: set[str]) -> Loop | None:
        starts = [_start_of(hole) for hole in likeness.holes]
        name = self.first_free(
            [("i",), ("j",), ("index",)] if starts or not self.dialect.features.has_throwaway_name else [("_",)],
            taken - {"_"},
        )
        if None in starts or not name:
            return None
        first, index = min((start for start in starts if start is not None), default=0), Local(name, type="int")
        values = [
            Binary(index, "+", literal(start - first), type="int") if start != first else index
            for start in starts
            if start is not None
        ]
        return self.dialect.counting(Count(index, literal(first), literal(first + times)), _body(likeness, values))

    def _listed(self, likeness: Likeness, taken: set[str]) -> Loop | None:
        names = holes.named(likeness, self, taken, may_be_plain=len(likeness.holes) == 1)
        if not names or (len(names) > 1 and not self.dialect.features.has_tables):
            return None
        if (
            sum(1 for each in names.values() if each.name.lower().endswith(("text", "value", "label"))) > 1
            and not self.is_forced
        ):
            return None
        columns = list(names)
        rows = [
            row[0] if len(row) == 1 else Collection("tuple", row)
            for row in zip(*(hole.values for hole in columns), strict=True)
        ]
        source = self.dialect.sequence(rows)
        item = names[columns[0]] if len(columns) == 1 else Collection("tuple", tuple(names.values()), is_bare=True)
        return (
            self.dialect.for_each(item, source, _body(likeness, [names[hole] for hole in likeness.holes]))
            if source
            else None
        )


def _body(likeness: Likeness, values: Sequence[Expression]) -> Block:
    first, *rest = likeness.filled(values)
    return Block(trimmed([stripped(first) if not rest or not comments_in(Block(tuple(rest))) else first, *rest]))


def _start_of(hole: Hole) -> int | None:
    """Its first value, if its values count up by one."""
    numbers = [value.value for value in hole.values if isinstance(value, Literal) and type(value.value) is int]
    is_count = len(numbers) == len(hole.values) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return numbers[0] if is_count else None


def _is_worth_a_loop(likeness: Likeness, times: int) -> bool:
    """A list of settings or of things to add reads as well as the list that a loop would need."""
    pattern = likeness.pattern
    only = pattern[0] if len(pattern) == 1 else None
    if not isinstance(only, Assign | Evaluate):
        return times >= LEAST_SHORT_COPIES or not (likeness.holes[1:] and find(Jump, *pattern))
    values = [value for hole in likeness.holes for value in hole.values]
    fills = (
        isinstance(only, Assign)
        and not only.operator
        and isinstance(only.target, Index)
        and isinstance(only.value, Local)
    )
    is_listing = len(likeness.holes) > 1 and any(_start_of(hole) is None for hole in likeness.holes)
    is_prose = any(
        isinstance(value, Literal) and " " in str(value.value).strip() and len(str(value.value)) > 20
        for value in values
    )
    return (
        times >= LEAST_SHORT_COPIES
        and not fills
        and not is_listing
        and not is_prose
        and only is not None
        and len(find(Expression, only)) > 2
    )


def _periods(statements: Run) -> Iterator[list[Run]]:
    """Each longest stretch in which a few statements repeat."""
    shapes = [None if isinstance(each, Definition | Import | Declare) else shape(each) for each in statements]
    at = 0
    while at < len(statements):
        best: list[Run] = []
        for length in range(1, min(LONGEST_TURN, (len(statements) - at) // LEAST_COPIES) + 1):
            turn, times = shapes[at : at + length], 1
            while shapes[at + times * length : at + (times + 1) * length] == turn:
                times += 1
            if times >= LEAST_COPIES and None not in turn and times * length > sum(map(len, best)):
                best = [statements[at + each * length : at + (each + 1) * length] for each in range(times)]
        if best:
            yield best
        at += sum(map(len, best)) or 1


def _are_some_of_more(copies: Sequence[Run], block: Block) -> bool:
    """Part of one more turn follows them. Or they are branches, and several like them would stay outside the loop."""
    first, taken = copies[0][0], {each for copy in copies for each in copy}
    following = block.statements[block.statements.index(copies[-1][-1]) + 1 :][:1]
    if isinstance(first, Assign) and any(shape(each) == shape(first) and first.operator for each in following):
        return True
    left = [each for each in block.statements if each not in taken and shape(each) == shape(first)]
    return bool(blocks_of(first)) and len(left) > 1
