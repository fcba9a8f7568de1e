import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from refactorgpt.code.clones import shape
from refactorgpt.code.comments import (
    attached,
    bare,
    comments_in,
    comments_inside,
    gap,
    opened,
    prose,
    said,
    spaced,
    stripped,
)
from refactorgpt.code.complexity import nesting
from refactorgpt.code.conditions import dispatch_of, equates_objects, is_awkward, negate, tested_values, truth
from refactorgpt.code.editing import Changes, refill, rewrite, substitute
from refactorgpt.code.expressions import Call, Compare, Form, Literal, Local, Logical, Not, Store, is_call, is_literal
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Continue,
    If,
    Jump,
    Layout,
    Other,
    Return,
    Statement,
    Throw,
    Try,
    While,
    assigned,
    blocks_of,
    branches,
    called,
    leaves,
    length_of,
    lone_arm,
    sole,
    statements_in,
)
from refactorgpt.code.variables import mentions, reads, writes
from refactorgpt.naming.job import is_logging
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique, Wishes
from refactorgpt.techniques.support.folding import edited, folded

LONGEST_GUARD = 4
LEAST_MAIN_WORK = 4
"""Statements for which it is worth adding an exit."""
LARGEST_SKIP = 16
"""Tokens of a test of several parts that is still easy to read once it is turned round."""
ABOUT_THE_TEST = re.compile(
    r"(?i)(todo\W*)?(check|test|see|verify|ensure|make sure|validate)\w* (if|whether|that|for)\b"
)
EXAMPLE = """\
def pay(balance: int, amount: int):
    if amount > 0:
        if amount > balance:
            return 'refused'
        return 'paid'
    else:
        return 'invalid'
"""
IN_JAVA = """\
class Till {
    static String pay(int balance, int amount) {
        if (amount > 0) {
            if (amount <= balance) {
                int left = balance - amount;
                System.out.println("You have " + left + " left");
                return "paid";
            } else {
                return "refused";
            }
        } else {
            return "invalid";
        }
    }
}
"""


class GuardClauses(Technique):
    name = "guard_clauses"
    title = "Guard Clauses"
    smell = "the main work is nested inside tests for special cases"
    lesson = Lesson(
        (
            "Turn the test round, so that it asks for the special case.",
            "Deal with that case, and leave at once.",
            "Let the main work stand below, one level further out.",
        ),
        "When both branches are equally ordinary, or the test cannot be turned round plainly.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 70
    reshapes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            why = (
                f"In {routine.label}, the main work is nested inside a test. With the special case first, it stands "
                "alone."
            )
            if _is_one_of_a_series(statement, routine):
                continue
            if len(statement.arms) == 1 and (found := self._turned(statement, routine)):
                twins = {} if self.is_forced else self._with_its_twins(statement, routine)
                if twins is None:
                    continue
                old, new = found
                changes = rewrite(old, *_set_apart(new, routine))
                returned = [
                    each.value.name
                    for each in new[0].nodes
                    if isinstance(each, Return) and isinstance(each.value, Local)
                ]
                if returned and len(old) == 1 and not statement.otherwise:
                    changes = {
                        routine.body: _with_its_start_below(folded(edited(routine, changes), returned), returned[0])
                    }
                is_new = len(old) == 1 and not statement.otherwise
                is_plain = _turns_plainly(statement, routine) and _is_a_plain_guard(new[0], new[1:], is_new)
                # Whatever a constructor is later given to set up would be skipped.
                is_plain = is_plain and not (is_new and routine.function.is_constructor)
                yield Move(routine, [statement], why, {**changes, **twins}, is_a_matter_of_taste=not is_plain)
            elif new := self._without_else(statement, routine):
                last = len(statement.arms) - 1
                changes = rewrite([statement], *new[:last], *_set_apart(new[last:], routine))
                is_new = not leaves(statement.arms[0].body.statements)
                is_plain = (
                    not last and not _is_in_a_branch(statement, routine) and _is_a_plain_guard(new[0], new[1:], is_new)
                )
                yield Move(routine, [statement], why, changes, is_a_matter_of_taste=not is_plain)
            elif new := self._unchained(statement):
                yield Move(
                    routine,
                    [statement],
                    why,
                    rewrite([statement], *_set_apart(new, routine)),
                    is_a_matter_of_taste=True,
                )
            elif chain := self._as_chain(statement):
                yield Move(routine, [statement], why, rewrite([statement], chain), is_a_matter_of_taste=True)

    def _with_its_twins(self, statement: If, routine: Routine) -> Changes | None:
        """Turns those of other functions that have the same test. None if one would stay as it is."""
        arm = statement.arms[0]
        changes: dict[Node, Node | tuple[Statement, ...]] = {}
        if any(
            _outline(each.arms[0]) == _outline(arm) for each in routine.preceding(statement) if isinstance(each, If)
        ):
            return None
        others = (each for each in routine.each(If) if each is not statement and each.otherwise)
        if statement.otherwise and any(same(each.arms[0].test, arm.test) for each in others):
            return None
        willing = GuardClauses(self.program, Wishes(is_forced=True))
        for other in (each for each in self.routines if each is not routine):
            for twin in (each for each in other.body.statements if isinstance(each, If)):
                if same(twin.arms[0].test, arm.test) and length_of(twin.arms[0].body.statements) > 1:
                    found = None if twin.arms[1:] else willing._turned(twin, other)
                    if not found:
                        return None
                    changes |= rewrite(found[0], *_set_apart(found[1], other))
        return changes

    def _without_else(self, statement: If, routine: Routine) -> tuple[Statement, ...]:
        """Where the branches before it leave, or could."""
        rest, last = opened(statement.otherwise), statement.arms[-1]
        if not rest:
            return ()
        if any(isinstance(each, While) for arm in statement.arms for each in arm.body.statements[-1:]):
            # That an endless loop never falls through is not plain to see.
            return ()
        if all(leaves(arm.body.statements) or measures.ends_the_program(arm.body.statements) for arm in statement.arms):
            slack = 0 if statement.arms[1:] else 1
            is_main_work = length_of(rest) > max(1, *(length_of(arm.body.statements) - slack for arm in statement.arms))
            refuses = len(statement.arms) == 1 and isinstance(last.body.statements[-1], Throw)
            follows_a_guard = _follows_a_guard(statement, routine)
            # Inside one of two branches, it is one of three outcomes that read best side by side.
            is_free = isinstance(last.body.statements[-1], Break) or not _is_in_a_branch(statement, routine)
            is_short = length_of(last.body.statements) <= LONGEST_GUARD
            stops = len(statement.arms) == 1 and is_free and is_short and not leaves(rest)
            is_better = is_main_work or refuses or stops or (follows_a_guard and len(statement.arms) == 1)
            return (*_one_by_one(statement), *rest) if is_better else ()
        ending = self._exit(statement, routine)
        if len(statement.arms) > 1 or not ending or not self._is_special(last.body.statements, rest):
            return ()
        if isinstance(ending, Continue) and self._is_work(last.body.statements) and not self.is_forced:
            return ()
        guard = replace(last, body=refill(_braced(last.body), [*last.body.statements, ending]))
        return (If((guard,)), *rest)

    def _unchained(self, statement: If) -> tuple[Statement, ...]:
        """A short exit at the head of a chain, whose next test is about something else."""
        first, *others = statement.arms
        is_a_guard = leaves(first.body.statements) and not any(map(blocks_of, first.body.statements))
        if not others or not is_a_guard or dispatch_of(statement, self.dialect, is_exact=False):
            return ()
        goes_on = not any(leaves(each.body.statements) for each in others)
        is_heavy = any(map(blocks_of, others[0].body.statements)) and not others[1:]
        if not (is_heavy or (goes_on and isinstance(first.body.statements[-1], Break | Continue))):
            return ()
        layout = others[0].body.layout
        second = replace(others[0], body=replace(others[0].body, layout=replace(layout, preface=(), lead=None)))
        rest = If((second, *others[1:]), statement.otherwise, above=tuple(map(bare, said(layout.preface))))
        return (If((first,)), rest)

    def _turned(self, statement: If, routine: Routine) -> tuple[Sequence[Statement], Sequence[Statement]] | None:
        """The statements that go, and those that come."""
        arm, rest = statement.arms[0], routine.following(statement)
        main, special, old = opened(arm.body), opened(statement.otherwise), list[Statement]([statement])
        if not main:
            return None
        if not statement.otherwise and leaves(main) and leaves(rest):
            special, old = tuple(rest), [statement, *rest]
            is_an_afterthought = length_of(routine.preceding(statement)) > 2 * length_of(main) and not self.is_forced
            if is_an_afterthought or not self._is_special(special, main):
                return None
        elif not leaves(special):
            ending = self._exit(statement, routine)
            if not ending or not self._is_special(special, main, _follows_a_guard(statement, routine)):
                return None
            if leaves(main) and isinstance(ending, Return) and ending.value:
                # Only the special case reached the `return` below.
                old += rest
            if (
                isinstance(ending, Continue)
                and (self._is_work(special) or _ends_the_loop(statement, routine) or isinstance(main[-1], Break))
                and not self.is_forced
            ):
                return None
            special = special if measures.ends_the_program(special) else (*special, ending)
        elif length_of(special) > LONGEST_GUARD or not (self._is_longer(main, special) or _goes_on(statement, routine)):
            return None
        if not self.is_forced and _reads_no_better(main, special):
            return None
        holder = routine.holder(routine.block_of(statement))
        if length_of(main) == 1 and isinstance(holder, If) and holder.arms[1:] and not self.is_forced:
            # Two short ways inside one case of many read best side by side.
            return None
        test = negate(arm.test, self.dialect)
        only_skips = (
            isinstance(special[-1], Continue)
            and isinstance(arm.test, Logical)
            and (arm.test.operator == "or" or test.size > LARGEST_SKIP or bool(statement.otherwise))
        )
        denies_a_truth = any(each.operator == "!=" and truth(each.right) is not None for each in find(Compare, test))
        is_clumsy = is_awkward(test) or denies_a_truth or (isinstance(test, Not) and isinstance(test.operand, Store))
        if (is_clumsy or only_skips) and not self.is_forced:
            return None
        body = refill(Block((), Layout(opening=arm.body.layout.opening)), special)
        if (heading := attached(statement)) and not attached(main[0]) and not ABOUT_THE_TEST.match(prose(heading)):
            # It speaks of the main work, and would say the opposite of the guard.
            main = (replace(main[0], above=(*map(bare, heading), *said(main[0].above))), *main[1:])
        return old, (If((Arm(test, body),)), *main)

    def _as_chain(self, statement: If) -> If | None:
        """Where nothing leaves: with the short special case first, the test inside the other becomes its `else if`."""
        *earlier, arm = statement.arms
        special = statement.otherwise
        inner, test = sole(arm.body), negate(arm.test, self.dialect)
        if not special or not isinstance(inner, If) or not inner.otherwise or is_awkward(test):
            return None
        if length_of(special.statements) > 2 or comments_inside(statement) or any(map(blocks_of, special.statements)):
            return None
        first = Arm(test, refill(arm.body, special.statements))
        is_a_ladder = any(shape(each.test) == shape(arm.test) for each in earlier)
        # Turned round, a test that picks a case by its value would leave that case without its heading.
        picked = tested_values(arm.test, self.dialect)
        picks_a_case = picked is not None and any(each.type == "str" for each in picked[1])
        return None if is_a_ladder or picks_a_case else If((*earlier, first, *inner.arms), inner.otherwise)

    def _is_work(self, statements: Sequence[Statement]) -> bool:
        """It is one of two ways to do the job, and not a case that is only reported or counted."""
        calls = [each for each in statements if called(each) and not is_logging(each)]
        return sum(self.dialect.printed(each) is None for each in calls) > 1 or any(
            isinstance(each, Assign) and (find(Call, each.value) or each.size > LARGEST_SKIP) for each in statements
        )

    def _is_longer(self, main: Sequence[Statement], special: Sequence[Statement]) -> bool:
        refuses = isinstance(special[-1], Throw) and not any(isinstance(each, Throw) for each in main)
        gives_nothing = isinstance(special[0], Return) and is_literal(special[0].value, None)
        return (
            length_of(main) > length_of(special) + (0 if gives_nothing else 1)
            or refuses
            or (any(map(blocks_of, main)) and not any(map(blocks_of, special)))
        )

    def _is_special(self, special: Sequence[Statement], main: Sequence[Statement], is_next: bool = False) -> bool:
        """With `is_next`, it would be one more in a row of guards."""
        is_short = length_of(special) < LONGEST_GUARD and not any(map(blocks_of, special))
        is_short = is_short and not any(isinstance(each, Other) and each.kind == "pass" for each in special)
        is_nested = ((is_next and bool(special)) or any(map(nesting, main))) and length_of(main) >= LEAST_MAIN_WORK
        return is_short and (self.is_forced or is_nested)

    def _exit(self, statement: If, routine: Routine) -> Jump | None:
        """A statement that does all that would follow this one."""
        loop, rest = routine.loop_around(statement), routine.following(statement)
        # Inside one of several branches, a guard would leave the work half flattened.
        around = list(takewhile(lambda each: each is not loop, routine.holders(statement)))
        is_inside = not self.is_forced and any(isinstance(each, If) and branches(each)[1:] for each in around)
        if loop and routine.is_last_in(statement, loop.body):
            return None if is_inside else Continue()
        if routine.gives_nothing and routine.is_last_in(statement, routine.body):
            return None if is_inside else Return()
        attempt = routine.holder(routine.block_of(statement))
        if (
            isinstance(attempt, Try)
            and statement in attempt.body.statements[-1:]
            and not (attempt.otherwise or attempt.final)
        ):
            rest = routine.following(attempt)
        is_plain = len(rest) == 1 and isinstance(rest[0], Return) and isinstance(rest[0].value, Local | Literal | None)
        if not is_plain or not isinstance(rest[0], Return) or comments_in(rest[0]):
            return None
        # A value can only go straight into its `return` if no other code sees the variable.
        return replace(stripped(rest[0])) if all(map(routine.is_own, reads(rest[0]) & writes(statement))) else None


def _turns_plainly(statement: If, routine: Routine) -> bool:
    """Its test is short and uncommented, is no case of a dispatch, and calls no other method once it is turned.

    Its body is more than one of two short ways.
    """
    test = statement.arms[0].test
    parts = sum(len(each.operands) for each in find(Logical, test))
    earlier = [arm.test for each in routine.preceding(statement)[-1:] if (arm := lone_arm(each))]
    is_a_case = bool(statement.otherwise) and shape(test) in map(shape, earlier)
    is_a_case = is_a_case or any(_asks_for_a_type(each) and _asks_for_a_type(test) for each in earlier)
    body = statement.arms[0].body.statements
    is_a_choice = length_of(body) == 1 and not (leaves(body) and body[0].children)
    return parts <= 2 and not (
        attached(statement) or equates_objects(test) or is_a_case or is_a_choice or find(Store, test)
    )


def _asks_for_a_type(test: Node) -> bool:
    return is_call(test, "isinstance") or (isinstance(test, Form) and "instanceof" in "".join(test.pieces))


def _is_in_a_branch(statement: If, routine: Routine) -> bool:
    outer = routine.holder(routine.block_of(statement))
    return isinstance(outer, If) and bool(outer.otherwise)


def _is_a_plain_guard(guard: Statement, main: Sequence[Statement], is_new: bool) -> bool:
    """It only refuses, or leaves with nothing to work out. With `is_new`, the author did not write its exit."""
    arm = lone_arm(guard)
    match arm.body.statements if arm else ():
        case [*work, Throw()]:
            return length_of(work) <= length_of(main) and not all(isinstance(each, Throw) for each in main)
        case [Continue()] if is_new:
            return False
        case [Continue() | Return(value=None)]:
            return length_of(main) > LEAST_MAIN_WORK and (not is_new or max(map(nesting, main)) > 1)
        case [Return(value=Literal() | Local())]:
            return length_of(main) >= LEAST_MAIN_WORK and not is_new
    return False


def _reads_no_better(main: Sequence[Statement], special: Sequence[Statement]) -> bool:
    """The body only refuses, and so is no main work; or it is the one way to handle an error that is else passed on.

    Nor if it is itself the short way out.
    """
    only_refuses = all((arm := lone_arm(each)) and isinstance(sole(arm.body), Throw) for each in main)
    ending = special[-1]
    passes_on = isinstance(ending, Throw) and not ending.children and length_of(main) == 1
    is_a_guard = length_of(main) == 1 and leaves(main) and length_of(special) > 2
    return passes_on or is_a_guard or (only_refuses and isinstance(ending, Return) and ending.value is not None)


def _follows_a_guard(statement: If, routine: Routine) -> bool:
    return any(leaves(arm.body.statements) for each in routine.preceding(statement) if (arm := lone_arm(each)))


def _goes_on(statement: If, routine: Routine) -> bool:
    """Its `else` is one more guard of the function, and its body only a step of the work below."""
    is_a_step = bool(routine.following(statement)) and not leaves(statement.arms[0].body.statements)
    return is_a_step and _follows_a_guard(statement, routine)


def _one_by_one(statement: If) -> list[If]:
    """Each arm as a guard of its own, since a chain without its `else` looks unfinished."""
    first, *others = statement.arms
    guards = [If((first,)) if others else replace(stripped(statement), otherwise=None)]
    for arm in others:
        layout = arm.body.layout
        body = replace(arm.body, layout=replace(layout, preface=(), lead=None))
        guards.append(If((Arm(arm.test, body),), above=tuple(map(bare, said(layout.preface)))))
    return guards


def _with_its_start_below(body: Block, name: str) -> Block:
    """A guard that no longer needs a variable goes above the variable's first value."""
    for start, guard in pairwise(body.statements):
        is_plain = assigned(start) == name and isinstance(start.children[0], Literal) and not said(start.above)
        if is_plain and lone_arm(guard) and name not in mentions(guard) and not said(guard.above):
            swapped = (replace(guard, above=start.above), replace(start, above=guard.above))
            return substitute(body, {start: swapped, guard: ()})
    return body


def _set_apart(statements: Sequence[Statement], routine: Routine) -> Sequence[Statement]:
    """With a blank line below the guard, if the author parts paragraphs so."""
    guard, first, *rest = statements
    return (guard, spaced(first), *rest) if rest and any(gap(each.above) for each in routine.statements) else statements


def _braced(body: Block) -> Block:
    return replace(body, layout=replace(body.layout, is_braced=True, is_inline=False))


def _is_one_of_a_series(statement: If, routine: Routine) -> bool:
    """It asks what the test before it asked, of another value, and reads best like that one."""
    earlier = next(iter(routine.preceding(statement)[-1:]), None)
    if not isinstance(earlier, If):
        return False
    if leaves(earlier.arms[0].body.statements):
        first, second = (tested_values(each.arms[0].test, routine.dialect) for each in (earlier, statement))
        return bool(first and second and same(first[0], second[0]))
    return shape(earlier.arms[0].test) == shape(statement.arms[0].test) and bool(earlier.otherwise) == bool(
        statement.otherwise
    )


def _outline(arm: Arm) -> tuple[int, list[type]]:
    """Long bodies that are built alike are twins, whatever their tests."""
    kinds: list[type] = [type(each) for each in statements_in(arm.body.statements)]
    return 0 if len(kinds) > LEAST_MAIN_WORK else shape(arm.test), kinds


def _ends_the_loop(statement: If, routine: Routine) -> bool:
    """It asks about what the loop's own test asks, so a `continue` would promise a turn that may not come."""
    loop = routine.loop_around(statement)
    return isinstance(loop, While) and not reads(loop.test).isdisjoint(reads(statement.arms[0].test))
