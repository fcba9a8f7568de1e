"""Reads a loop that makes one value of many: what it starts from, which items it takes, and what it does with each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.editing import Changes, remove, rewrite
from refactorgpt.code.expressions import Call, Clause, Comprehension, Expression, Local, is_call
from refactorgpt.code.loops import filtered, is_private, only_runs, starting
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, ForEach, Statement
from refactorgpt.code.variables import mentions

MOST_COMMENTS = 1


@dataclass(frozen=True)
class Reduction:
    routine: Routine
    loop: ForEach
    test: Expression | None
    actions: tuple[Statement, ...]

    def start_of(self, variable: Expression | None) -> Assign | None:
        """If neither the items nor the test depend on the variable."""
        if not isinstance(variable, Local) or any(
            variable.name in mentions(each) for each in (self.loop.source, self.test) if each
        ):
            return None
        return starting(variable.name, self.loop, self.routine)

    def generator(self, element: Expression, kind: str = "generator") -> Expression:
        """The source itself, where that is all that it would give."""
        if kind == "generator" and not self.test and same(element, self.loop.target):
            return self.loop.source
        clause = Clause(self.loop.target, self.loop.source, (self.test,) if self.test else ())
        return Comprehension(
            kind,
            (clause,),
            element,
            type=f"{kind}[{element.type}]",
            effect=Effect.READS | Effect.FAILS | Effect.CREATES,
        )

    def assigning(self, start: Assign, value: Expression) -> Changes:
        return in_place_of(start, self.loop, value, self.routine)


def in_place_of(start: Assign, loop: Statement, value: Expression, routine: Routine) -> Changes:
    """One assignment, for a loop and the start of its result."""
    new = replace(stripped(start), value=value, origin=None, group=None)
    if not routine.between(start, loop):
        return rewrite([start, loop], new)
    return {**remove(start), **rewrite([loop], replace(new, after=start.after))}


def reductions(routine: Routine) -> Iterator[Reduction]:
    for loop in routine.each(ForEach):
        test, actions = filtered(loop, routine)
        is_plain = not loop.otherwise and not loop.anchor and only_runs(loop.source, *filter(None, [test]))
        # Inside a generator, the end of another iterator becomes a RuntimeError.
        calls_own = any(each.callee and each.callee.is_own for each in find(Call, loop.body))
        may_stop = any(is_call(each, "next") and len(each.children) == 2 for each in loop.body.nodes) or (
            calls_own and "next" in routine.dialect.identifiers
        )
        if (
            actions
            and is_plain
            and not may_stop
            and is_private(loop.target, loop, routine)
            and len(comments_inside(loop)) <= MOST_COMMENTS
        ):
            yield Reduction(routine, loop, test, actions)
