from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.clones import shape
from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.conditions import chosen, truth
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless, is_pure, moves_target
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Choice,
    Collection,
    Expression,
    Lambda,
    Literal,
    Logical,
    Member,
    Name,
    Store,
)
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, If, Return, Statement, assigned, sole
from refactorgpt.code.variables import reads
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LARGEST = 26
"""In tokens. A longer choice is easier to read as branches."""
MOST_OPERATIONS = 4
LARGEST_RETURNED = 16
WIDEST = 84
"""In letters, without its margin."""
SLIGHT = 14
"""Tokens of a choice that is read at a glance."""
FOR_TYPE_CHECKERS = ("TYPE_CHECKING", "version_info", "platform")
"""They skip a branch that such a test rules out, but only of a statement."""
EXAMPLE = """\
def greeting(hour, name):
    if hour < 12:
        word = "Morning"
    else:
        word = "Hello"
    return f"{word}, {name}"
"""
IN_JAVA = """\
class Greeter {
    static String greeting(int hour) {
        if (hour < 12) {
            return "Good morning";
        } else {
            return "Good afternoon";
        }
    }
}
"""


class ConditionalExpression(Technique):
    name = "conditional_expression"
    title = "Use Conditional Expression"
    smell = "both branches only give one variable, or return, a short value"
    lesson = Lesson(
        ("Check that each branch does nothing else.", "Write the assignment once, with the choice as its value."),
        "When it would not fit on a line, would nest, or would convert one of the values to the other's type.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 60

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            if len(statement.arms) > 1 or comments_inside(statement) or self._ends_a_chain(statement, routine):
                continue
            test, then = statement.arms[0].test, sole(statement.arms[0].body)
            if any(each.name in FOR_TYPE_CHECKERS for each in find(Name, test) + find(Member, test)):
                continue
            start = starting(assigned(then), statement, routine) if assigned(then) and not statement.otherwise else None
            is_default = start and isinstance(start.value, Literal) and not routine.between(start, statement)
            if start and (not is_default or assigned(then) in reads(statement) or not is_harmless(start.value)):
                continue
            if start and any(shape(each) == shape(statement) for each in routine.following(statement)[:1]):
                # It is the first rung of a ladder.
                continue
            if start and start.value.type == "None" and _is_tested_next(assigned(then), statement, routine):
                continue
            new = self._joined(test, then, start or sole(statement.otherwise), routine)
            if new and routine.fits(new, statement, WIDEST):
                changes = rewrite([start, statement] if start else [statement], new)
                why = f"In {routine.label}, two branches only choose a value."
                yield Move(routine, [statement], why, changes, is_a_matter_of_taste=not _is_slight(new))

    def _joined(
        self, test: Expression, then: Statement | None, otherwise: Statement | None, routine: Routine
    ) -> Statement | None:
        match then, otherwise:
            case Assign(target=target, value=first), Assign(value=second) if isinstance(then, Assign) and isinstance(
                otherwise, Assign
            ):
                is_alike = same(target, otherwise.target) and then.operator == otherwise.operator and is_pure(target)
                choice = self._choice(test, first, second, target.type, LARGEST)
                is_in_order = is_pure(test) if then.operator else not moves_target(test, target, routine.private)
                if is_alike and choice and is_in_order:
                    return replace(
                        stripped(then), value=choice, declared=then.declared or otherwise.declared, origin=None
                    )
            case Return(value=Expression() as first), Return(value=Expression() as second):
                choice = self._choice(test, first, second, routine.function.result, LARGEST_RETURNED)
                # Two calls that act are two ways to go on, and no choice of a value.
                return Return(choice) if choice and any(map(is_pure, (first, second))) else None
        return None

    def _choice(
        self, test: Expression, first: Expression, second: Expression, wanted: str, largest: int
    ) -> Choice | None:
        choice = chosen(test, first, second, first.type if first.type == second.type else wanted)
        is_simple = (
            len(find(Choice, choice)) == 1
            and len(find(Logical, choice)) <= 1
            and not find(Lambda, choice) + find(Store, choice)
        )
        is_simple = is_simple and sum(map(measures.operations, choice.children)) <= MOST_OPERATIONS
        # Where the value comes first, `a - b if c else d` is easily read as `a - (b if c else d)`.
        is_simple = is_simple and not (self.dialect.features.chooses_value_first and isinstance(choice.then, Binary))
        is_boolean = truth(first) is not None or truth(second) is not None
        small, large = sorted((first, second), key=lambda each: each.size)
        says_it_twice = any(same(small, each) for each in (large.nodes if find(Call, small) else [large]))
        is_plain = (
            is_simple and not is_boolean and not says_it_twice and choice.size <= largest and not _suspends(choice)
        )
        return choice if is_plain and self.dialect.can_choose(first, second, wanted) else None

    def _ends_a_chain(self, statement: If, routine: Routine) -> bool:
        """It is the last link of a chain, which reads best when all links look alike."""
        block = routine.block_of(statement)
        holder = routine.holder(block)
        rungs = [each for each in routine.preceding(statement)[-2:] if isinstance(each, If) and not each.otherwise]
        ends_a_ladder = sum(1 for each in (*rungs, statement) if isinstance(sole(each.arms[0].body), Return)) == 3
        return ends_a_ladder or (isinstance(holder, If) and block is holder.otherwise and len(block.statements) == 1)


def _is_slight(statement: Statement) -> bool:
    """An early `return` is as usual as a choice of what to return."""
    choice = find(Choice, statement)[0]
    is_plain = not find(Collection, choice.then, choice.otherwise) and not find(Binary, choice) + find(Logical, choice)
    # Among three texts, `if` and `else` are hard to find.
    is_plain = is_plain and sum(each.type == "str" for each in find(Literal, choice)) < len(choice.children)
    return isinstance(statement, Assign) and is_plain and not _acts_twice(choice) and choice.size <= SLIGHT


def _acts_twice(choice: Choice) -> bool:
    """A test that acts and a value that acts are two steps, and read best as such."""
    return not is_pure(choice.test) and not is_pure(choice.then, choice.otherwise)


def _suspends(expression: Node) -> bool:
    return any(part.anchor for part in expression.nodes)


def _is_tested_next(name: str, statement: If, routine: Routine) -> bool:
    return any(isinstance(each, If) and name in reads(each.arms[0].test) for each in routine.following(statement)[:1])
