from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from refactorgpt.code.clones import shape
from refactorgpt.code.comments import attached, bare, comments_in, comments_inside, is_end_mark, said, stripped
from refactorgpt.code.conditions import Bound, bound_of, chosen, join, negate, operands, tested_values, truth
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import WHOLE, Compare, Expression, Local
from refactorgpt.code.nodes import same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Block, If, Return, escapes, leaves, lone_arm, sole
from refactorgpt.code.variables import reads, writes, writes_of
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LARGEST_MIXED = 20
"""Tokens of two tests that are still easy to read with both `and` and `or` between their parts."""
WIDEST = 80
"""In letters, without its margin. Two short exits read better than one long one."""
EXAMPLE = """\
def announce(items):
    if items:
        if items[0] > 3:
            print("big")
"""
IN_JAVA = """\
class Greeter {
    static void greet(String name) {
        if (name != null) {
            if (!name.isEmpty()) {
                System.out.println("Hello, " + name);
            }
        }
    }
}
"""


class MergeConditionals(Technique):
    name = "merge_conditionals"
    title = "Merge Conditionals"
    smell = "several tests make one decision"
    lesson = Lesson(
        (
            "Join a test and the lone test inside it with `and`, in the same order.",
            "Join tests that lead to the same code with `or`.",
            "Make tests of which only one can hold into one chain, and drop what an earlier link has ruled out.",
        ),
        "When an `else` belongs to only one of the tests.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 30

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            for change, why in (
                (self._chained, "an `else` holds nothing but the next test"),
                (self._nested, "one test stands right inside another"),
                (self._alike, "several tests lead to the same code"),
                (self._halves, "two tests differ only in the answer to their last question"),
                (self._ruled_out, "a test asks what an earlier one has settled"),
            ):
                if new := change(statement):
                    changes, is_plain = (
                        rewrite([statement], stripped(new)),
                        change != self._alike and _stays_plain(statement, new, routine),
                    )
                    yield Move(
                        routine, [statement], f"In {routine.label}, {why}.", changes, is_a_matter_of_taste=not is_plain
                    )
            yield from self._neighbours(statement, routine)

    def _chained(self, statement: If) -> If | None:
        inner, around = sole(statement.otherwise), statement.otherwise
        if not isinstance(inner, If) or not around or _ends_with_a_remark(around):
            return None
        twin = sole(statement.arms[-1].body)
        if isinstance(twin, If) and _are_halves(twin, inner):
            return None
        test = inner.arms[0].test
        if same(negate(statement.arms[-1].test, self.dialect), test) and not inner.otherwise and not is_harmless(test):
            # As an `else if`, a test that always holds would suggest a third way.
            return None
        remarks = [bare(line) for line in said([*around.layout.preface, around.layout.note, *inner.above])]
        first = inner.arms[0]
        body = replace(first.body, layout=replace(first.body.layout, preface=tuple(remarks), lead=around.layout.lead))
        return replace(
            statement, arms=(*statement.arms, replace(first, body=body), *inner.arms[1:]), otherwise=inner.otherwise
        )

    def _nested(self, statement: If) -> If | None:
        outer = statement.arms[-1]
        inner = sole(outer.body)
        if not isinstance(inner, If) or len(inner.arms) > 1 or not _is_same_block(inner.otherwise, statement.otherwise):
            return None
        has_like_siblings = any(isinstance(sole(arm.body), If) for arm in statement.arms[:-1])
        is_its_own_step = bool(said([*inner.above, outer.body.layout.note]) or operands(inner.arms[0].test, "or")[1:])
        are_both_explained = bool(attached(statement) and said(inner.above))
        if has_like_siblings or are_both_explained or (len(statement.arms) > 1 and is_its_own_step):
            return None
        if _ends_with_a_remark(outer.body):
            return None
        body = inner.arms[0].body
        body = replace(
            body, layout=replace(body.layout, preface=outer.body.layout.preface, lead=outer.body.layout.lead)
        )
        return replace(statement, arms=(*statement.arms[:-1], Arm(join("and", [outer.test, inner.arms[0].test]), body)))

    def _alike(self, statement: If) -> If | None:
        arms = statement.arms
        for at, (first, second) in enumerate(zip(arms, arms[1:], strict=False)):  # noqa: RUF007
            is_mixed = any(operands(each.test, "and")[1:] for each in (first, second))
            if _are_rungs(first.test, second.test) or (is_mixed and first.test.size + second.test.size > LARGEST_MIXED):
                continue
            if _can_be_one(first, second) and comments_in(first.body) == comments_in(second.body):
                return replace(
                    statement,
                    arms=(*arms[:at], Arm(join("or", [first.test, second.test]), first.body), *arms[at + 2 :]),
                )
        return None

    def _halves(self, statement: If) -> If | None:
        """`a and b`, then `a and not b`, where each only sets the same thing. All such pairs of a chain, or none."""
        arms, joined = statement.arms, []
        for first, second in zip(arms[::2], arms[1::2], strict=False):
            (*ours, asked), (*theirs, opposite) = operands(first.test, "and"), operands(second.test, "and")
            then, otherwise = sole(first.body), sole(second.body)
            if not isinstance(then, Assign) or not isinstance(otherwise, Assign) or then.operator or otherwise.operator:
                return None
            is_a_pair = ours and same_run(ours, theirs) and same(negate(asked, self.dialect), opposite)
            is_one_place = same(then.target, otherwise.target) and is_pure(first.test, then.target)
            if (
                not is_a_pair
                or not is_one_place
                or not self.dialect.can_choose(then.value, otherwise.value, then.target.type)
            ):
                return None
            setting = replace(then, value=chosen(asked, then.value, otherwise.value, then.target.type), origin=None)
            joined.append(Arm(join("and", ours), replace(first.body, statements=(setting,))))
        is_plain = not comments_inside(statement) and all(each.body.size <= LARGEST_MIXED for each in joined)
        return replace(statement, arms=tuple(joined)) if is_plain and 2 * len(joined) == len(arms) else None

    def _ruled_out(self, statement: If) -> If | None:
        arms, last = list(statement.arms), statement.arms[-1]
        if not is_pure(*(arm.test for arm in arms)):
            return None
        failed: list[Bound] = []
        for at, arm in enumerate(arms):
            parts = operands(arm.test, "and")
            kept = [part for part in parts if not _follows(bound_of(part), failed)]
            # The part that stays must turn NaN away, as the one that goes did.
            subjects = {bound.subject.key for part in kept if (bound := bound_of(part))}
            if (
                kept
                and len(kept) < len(parts)
                and all(bound.subject.key in subjects for part in parts if (bound := bound_of(part)))
            ):
                arms[at] = Arm(join("and", kept), arm.body)
            failed += filter(None, map(bound_of, operands(arms[at].test, "or")))
        is_whole = isinstance(last.test, Compare) and {last.test.left.type, last.test.right.type} <= WHOLE
        is_the_rest = any(same(negate(arm.test, self.dialect), last.test) for arm in arms[:-1]) and is_harmless(
            last.test
        )
        if not statement.otherwise and (is_the_rest or (is_whole and _follows(bound_of(last.test), failed[:-1]))):
            return replace(statement, arms=tuple(arms[:-1]), otherwise=last.body)
        return replace(statement, arms=tuple(arms)) if tuple(arms) != statement.arms else None

    def _neighbours(self, statement: If, routine: Routine) -> Iterator[Offer]:
        following = next(iter(routine.following(statement)), None)
        if statement.otherwise or not isinstance(following, If) or said([following.after, statement.after]):
            return
        first, second = lone_arm(statement), lone_arm(following)
        if first and second and leaves(first.body.statements) and _can_be_one(first, second):
            new = If((Arm(join("or", [first.test, second.test]), first.body),))
            is_plain = not comments_in(following) and not comments_inside(statement)
            if is_plain and not _only_gives_a_truth(following, routine) and routine.fits(new, statement, WIDEST):
                why = f"In {routine.label}, two tests in a row lead to the same exit."
                changes = rewrite([statement, following], new)
                yield Move(routine, [statement, following], why, changes, is_a_matter_of_taste=True)
        elif escapes(statement) and leaves(following.arms[0].body.statements):
            # A row of guards reads best as it is.
            return
        elif not following.otherwise and self._exclude_each_other(statement.arms, following.arms, routine):
            arm = following.arms[0]
            arm = replace(arm, body=replace(arm.body, layout=replace(arm.body.layout, preface=said(following.above))))
            new = replace(stripped(statement), arms=(*statement.arms, arm, *following.arms[1:]))
            why = f"In {routine.label}, only one of several tests in a row can hold."
            are_equalities = all(tested_values(each.test, self.dialect) for each in new.arms)
            changes = rewrite([statement, following], new)
            yield Move(routine, [statement, following], why, changes, is_a_matter_of_taste=not are_equalities)

    def _exclude_each_other(self, earlier: Sequence[Arm], later: Sequence[Arm], routine: Routine) -> bool:
        bodies, test = [arm.body for arm in earlier], later[0].test
        # What equals a literal is no object that a call could change.
        key = tested_values(test, self.dialect)
        is_steady = key is not None and isinstance(key[0], Local) and routine.is_own(key[0].name)
        may_change = bool(reads(test) & writes_of(bodies)) if is_steady else routine.disturbs(bodies, test)
        if any(leaves(body.statements) for body in bodies) or not is_pure(test) or may_change:
            return False
        if len(earlier) == len(later) == 1 and same(negate(earlier[0].test, self.dialect), test):
            return True
        if all(_are_apart(first.test, second.test) for first in earlier for second in later):
            return all(is_pure(arm.test) and not routine.disturbs(bodies, arm.test) for arm in later)
        tested = [found for arm in (*earlier, *later) if (found := tested_values(arm.test, self.dialect))]
        values = [value.key for _, each in tested for value in each]
        is_one_subject = len(tested) == len(earlier) + len(later) and len({subject.key for subject, _ in tested}) == 1
        return is_one_subject and len(set(values)) == len(values)


def _stays_plain(old: If, new: If, routine: Routine) -> bool:
    """No comment has to move, no half of a pair is flattened, no guard joins a chain, and each test has its line."""
    bodies = [body for body in (old.arms[-1].body, old.otherwise) if body and isinstance(sole(body), If)]
    remarks = (line for body in bodies for line in (*body.layout.preface, body.layout.note, *body.statements[0].above))
    are_short = all(routine.fits(If((Arm(arm.test, Block(())),)), old, WIDEST) for arm in new.arms)
    loses_a_guard = len(old.arms) == 1 < len(new.arms) - 1 and leaves(old.arms[0].body.statements)
    return len(bodies) < 2 and not said(list(remarks)) and are_short and not loses_a_guard


def _ends_with_a_remark(body: Block) -> bool:
    """It holds for that block alone, and would have no true place without it."""
    return not all(map(is_end_mark, said([*body.statements[-1].below, *body.layout.tail])))


def _can_be_one(first: Arm, second: Arm) -> bool:
    """A test that binds a variable gives each body its own."""
    return _is_same_block(first.body, second.body) and not (writes(first.test) or writes(second.test))


def _are_halves(first: If, second: If) -> bool:
    """Of one decision. They read best side by side."""
    ends_alike = first.otherwise and second.otherwise and shape(first.otherwise) == shape(second.otherwise)
    asks_alike = first.arms[1:] and same_run(*([arm.test for arm in each.arms] for each in (first, second)))
    return bool(ends_alike or asks_alike or (said(first.above) and said(second.above)))


def _only_gives_a_truth(last: If, routine: Routine) -> bool:
    """A row of refusals reads well. One test before `return False` and `return True` looks half done."""
    answers = [sole(last.arms[0].body), *routine.following(last)[:1]]
    return len(answers) == 2 and all(isinstance(each, Return) and truth(each.value) is not None for each in answers)


def _are_rungs(first: Expression, second: Expression) -> bool:
    """Of one ladder. Joined by `or`, one of them would look needless."""
    if not isinstance(first, Compare) or not isinstance(second, Compare):
        return False
    return same(first.left, second.left) and first.operator[0] == second.operator[0] in "<>"


def _is_same_block(first: Block | None, second: Block | None) -> bool:
    return first is second or bool(first and second and same_run(first.statements, second.statements))


def _follows(bound: Bound | None, failed: Sequence[Bound]) -> bool:
    """Whether it must hold, given that these did not."""
    for earlier in failed if bound else ():
        if bound and same(earlier.subject, bound.subject) and earlier.operator[0] != bound.operator[0]:
            slack = bound.limit - earlier.limit if bound.operator[0] == "<" else earlier.limit - bound.limit
            inclusive = (earlier.operator + bound.operator).count("=")
            is_whole = bound.subject.type in WHOLE and isinstance(bound.limit, int) and isinstance(earlier.limit, int)
            if slack > 0 or (slack == 0 and inclusive > 0) or (slack == -1 and inclusive == 2 and is_whole):
                return True
    return False


def _are_apart(first: Expression, second: Expression) -> bool:
    """Whether they hold for ranges of one value that do not meet."""
    ours, theirs = ([each for each in map(bound_of, operands(test, "and")) if each] for test in (first, second))
    for one, other in product(ours, theirs):
        upper, lower = (one, other) if one.operator[0] == "<" else (other, one)
        if same(one.subject, other.subject) and upper.operator[0] == "<" and lower.operator[0] == ">":
            both_include = upper.operator == "<=" and lower.operator == ">="
            if upper.limit < lower.limit or (upper.limit == lower.limit and not both_include):
                return True
    return False
