from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, comments_inside
from refactorgpt.code.conditions import is_awkward, is_only_tested, join, negate, truth
from refactorgpt.code.editing import remove, rewrite
from refactorgpt.code.effects import moves_target
from refactorgpt.code.expressions import Choice, Expression, Logical
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, If, Return, Statement, Try, assigned, branches, lone_arm, sole
from refactorgpt.code.variables import reads
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

Leaf = Callable[[Statement], Expression | None]
MOST_PARTS = 6
EXAMPLE = """\
def is_teenager(age):
    if age >= 13:
        if age <= 19:
            return True
    return False
"""
IN_JAVA = """\
class Ages {
    static boolean isTeenager(int age) {
        if (age >= 13) {
            if (age <= 19) {
                return true;
            }
        }
        return false;
    }
}
"""


class UseCondition(Technique):
    name = "use_condition"
    title = "Use the Condition Itself"
    smell = "branches only turn a test into true or false"
    lesson = Lesson(
        (
            "Read off when the answer is true: nested tests join with `and`, and alternatives with `or`.",
            "Return or assign that.",
        ),
        "When the branches are a list of separate refusals, each of which reads well alone.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 25

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            if len(comments_inside(statement)) <= 1:
                yield from self._returned(statement, routine)
                yield from self._assigned(statement, routine)

    def _returned(self, statement: If, routine: Routine) -> Iterator[Offer]:
        rest, earlier = routine.following(statement), routine.preceding(statement)[-1:]
        ending = next((at + 1 for at, each in enumerate(rest[:3]) if isinstance(each, Return)), 0)
        run = (statement, *rest[:ending])
        is_one_of_several = any(isinstance(sole(arm.body), Return) for each in earlier if (arm := lone_arm(each)))
        may_be_null = routine.function.result == "java.lang.Boolean" and any(
            truth(each.value) is None for each in find(Return, *run)
        )
        if any(map(comments_in, run[1:])) or may_be_null:
            return
        yield from self._in_each_arm(statement, routine)
        is_explained_apart = run[1:] and comments_in(statement) and truth(getattr(run[-1], "value", None)) is None
        # Every reader knows the row of guards with which Java's `equals` begins.
        if is_one_of_several or is_explained_apart or (routine.name == "equals" and run[2:]):
            return
        value = self._value(run, None, _returned_by)
        if value and not find(Choice, value) and (final := self._final(value, routine.function.result)):
            why, new = f"In {routine.label}, branches only return whether a test holds.", Return(final)
            are_literals = all(truth(each.value) is not None for each in find(Return, *run))
            is_plain = are_literals and routine.fits(new, statement)
            yield Move(routine, run, why, rewrite(run, new), is_a_matter_of_taste=not is_plain)

    def _in_each_arm(self, statement: If, routine: Routine) -> Iterator[Offer]:
        """For a chain whose branches each ask one more question, and else fall through to one answer."""
        holder = routine.holder(routine.block_of(statement))
        is_tried = (
            isinstance(holder, Try)
            and not (holder.otherwise or holder.final)
            and routine.is_last_in(statement, holder.body)
        )
        ending = next(iter(routine.following(holder if holder and is_tried else statement)), None)
        if not isinstance(ending, Return) or truth(ending.value) is None or not statement.arms[1:]:
            return
        changes: dict[Node, Node | tuple[Statement, ...]] = {}
        for body in branches(statement):
            inner = sole(body)
            value = self._value([inner], ending.value, _returned_by) if isinstance(inner, If) else None
            if not inner or not value or not (final := self._final(value, routine.function.result)):
                return
            changes |= rewrite([inner], Return(final))
        if statement.otherwise and not is_tried:
            changes |= remove(ending)
        yield Move(routine, [statement], f"In {routine.label}, branches only return whether a test holds.", changes)

    def _assigned(self, statement: If, routine: Routine) -> Iterator[Offer]:
        first = next(iter(find(Assign, statement)), None)
        if not first or truth(first.value) is None or reads(statement) & {assigned(first)}:
            return
        name = assigned(first)
        start = starting(name, statement, routine) if name else None

        def leaf(each: Statement) -> Expression | None:
            is_setting = isinstance(each, Assign) and not each.operator and same(each.target, first.target)
            return each.value if isinstance(each, Assign) and is_setting else None

        default = start.value if start and truth(start.value) is not None else None
        value = self._value([statement], default, leaf, must_end=True)
        is_tested = (
            bool(name)
            and routine.is_own(name)
            and all(is_only_tested(read, routine) for read in routine.readings(name))
        )
        if (
            value
            and not moves_target(value, first.target, routine.private)
            and (final := self._final(value, first.target.type, is_tested))
        ):
            new = replace(first, value=final, origin=None, above=(), after="", below=())
            changes = rewrite([statement], new) | (remove(start) if start and default else {})
            yield Move(
                routine,
                [statement],
                f"In {routine.label}, branches only set {self.quote(first.target)} to whether a test holds.",
                changes,
                is_a_matter_of_taste=final.type != "bool",
            )

    def _final(self, value: Expression, wanted: str, is_tested: bool = False) -> Expression | None:
        parts = sum(len(each.operands) - 1 for each in find(Logical, value)) + 1
        if truth(value) is not None or parts > MOST_PARTS or any(map(is_awkward, find(Expression, value))):
            return None
        if is_tested or value.type == "bool":
            return value
        if not self.dialect.features.tests_any_value:
            # A test that is a `Boolean` fails for null, and so does only a `boolean` that is given it.
            return value if wanted == "bool" or isinstance(value, Logical) else None
        return None if isinstance(value, Logical) else self.dialect.as_boolean(value)

    def _value(
        self, statements: Sequence[Statement], default: Expression | None, leaf: Leaf, must_end: bool = False
    ) -> Expression | None:
        """What they come to. `default` is the answer if they give none."""
        if not statements:
            return default
        first, rest = statements[0], statements[1:]
        if must_end and rest:
            return None
        if not isinstance(first, If):
            found = leaf(first)
            return found if found and (found.type == "bool" or not self.dialect.features.tests_any_value) else None
        default = self._value(rest, default, leaf) if rest else default
        if rest and default is None:
            return None
        value = self._value(first.otherwise.statements if first.otherwise else (), default, leaf, must_end)
        for arm in reversed(first.arms):
            then = self._value(arm.body.statements, default, leaf, must_end)
            value = self._either(arm.test, then, value) if then and value else None
        return value

    def _either(self, test: Expression, then: Expression, otherwise: Expression) -> Expression | None:
        if same(then, otherwise):
            return None
        if truth(then) is not None:
            return (
                join("or", [test, otherwise]) if truth(then) else join("and", [negate(test, self.dialect), otherwise])
            )
        if truth(otherwise) is not None:
            return join("or", [negate(test, self.dialect), then]) if truth(otherwise) else join("and", [test, then])
        return None


def _returned_by(statement: Statement) -> Expression | None:
    return statement.value if isinstance(statement, Return) else None
