from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import opened, trimmed
from refactorgpt.code.conditions import dispatch_of, join, negate, tested_value, truth
from refactorgpt.code.editing import rebuilt, rewrite
from refactorgpt.code.effects import is_conditional, is_harmless, is_pure
from refactorgpt.code.expressions import Collection, Compare, Expression, Literal, Logical, Member, Not, literal
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Block, Continue, If, Layout, Loop, Statement, leaves, statements_in
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

MOST_VALUES = 6
EXAMPLE = """\
def fare(kind, km):
    price = km
    if kind != "child":
        if kind != "senior":
            price += 4
        else:
            price += 2
    if kind == "child":
        price //= 2
    else:
        if kind != "senior":
            if km > 50:
                price += 9
    return price
"""
IN_JAVA = """\
class Railway {
    static int fare(String kind, int km) {
        int price = km;
        if (!kind.equals("child")) {
            if (!kind.equals("senior")) {
                price += 4;
            } else {
                price += 2;
            }
        }
        if (kind.equals("child")) {
            price /= 2;
        } else {
            if (!kind.equals("senior")) {
                if (km > 50) {
                    price += 9;
                }
            }
        }
        return price;
    }
}
"""


class SplitByValue(Technique):
    name = "split_by_value"
    title = "Split by Value"
    smell = "a tangle keeps testing one value against the same cases"
    lesson = Lesson(
        (
            "List the values that the subject is compared with.",
            "Copy the tangle once for each value, and once for all others.",
            "In each copy the tests of the subject are decided, so delete what they rule out.",
        ),
        "When the subject changes on the way, or the copies would share most of their code.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.SHARE
    order = 5

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for block in [routine.body, *(loop.body for loop in routine.each(Loop))]:
            tests: dict[int, list[Expression]] = defaultdict(list)
            arms = (arm for each in statements_in(block.statements) if isinstance(each, If) for arm in each.arms)
            for node in (node for arm in arms for node in find(Expression, arm.test) if not isinstance(node, Not)):
                if tested := tested_value(_equalities(node)[0], self.dialect):
                    tests[tested[0].key].append(node)
            for found in tests.values():
                yield from self._split(routine, block, found)

    def _split(self, routine: Routine, block: Block, tests: Sequence[Expression]) -> Iterator[Offer]:
        single = [each for test in tests for each in _equalities(test)]
        tested = [each for test in single if (each := tested_value(test, self.dialect))]
        subject = tested[0][0]
        cases = {
            value.key: (value, test if holds else negate(test, self.dialect))
            for test, (_, value, holds) in zip(single, tested, strict=True)
        }
        holders = [at for at, each in enumerate(block.statements) if any(test in each.nodes for test in tests)]
        place = block.statements[holders[0] : holders[-1] + 1]
        if (
            len(tests) < len(cases) + 2
            or len(cases) > MOST_VALUES
            or not is_pure(subject)
            or not all(map(_is_a_branching, place))
        ):
            return
        outer = dispatch_of(place[0], self.dialect) if not place[1:] else None
        if outer and outer.entries[1:] and not same(outer.subject, subject):
            # It is split by another value already, and would only be turned inside out.
            return
        is_first = subject in place[0].nodes and not is_conditional(subject, place[0])
        if routine.disturbs(place, subject) or not (is_first or is_harmless(subject)):
            yield self.refuse(
                routine, place, f"{self.quote(subject)} may change, or may not be ready, between its tests"
            )
            return
        arms = [Arm(test, Block(_Case(subject, value, self).statements(place))) for value, test in cases.values()]
        rest = _Case(subject, None, self).statements(place)
        idle, busy = [arm for arm in arms if not arm.body.statements], [arm for arm in arms if arm.body.statements]
        skips = isinstance(routine.holder(block), Loop) and not routine.following(place[-1])
        guards = [If((replace(arm, body=Block((Continue(),))),)) for arm in idle] if skips and rest else []
        if busy:
            chain = If(tuple(busy if guards or not rest else arms), Block(rest) if rest else None)
            why = (
                f"The code in {routine.label} tests {self.quote(subject)} {len(tests)} times. With one branch for "
                "each case, each can be read alone."
            )
            yield Move(routine, place, why, rewrite(place, *guards, chain))


def _equalities(test: Expression) -> list[Expression]:
    """One for each of the literals that `in` or `not in` lists. Any other test stands for itself."""
    match test:
        case Compare(left=subject, operator="in" | "not in", right=Collection(items=[_, *_] as items)):
            if all(isinstance(each, Literal) and each.type in ("int", "str") for each in items):
                return [Compare(subject, "==", each, effect=test.effect) for each in items]
    return [test]


def _is_a_branching(statement: Statement) -> bool:
    return not any(part.anchor or getattr(part, "declared", "") for part in (statement, *statement.children))


class _Case:
    """Code as it runs when the subject has one value. None stands for any value that no test names."""

    def __init__(self, subject: Expression, value: Literal | None, technique: Technique) -> None:
        self._subject = subject
        self._value = value
        self._dialect = technique.dialect

    def statements(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        found: list[Statement] = []
        for statement in statements:
            found += self._branching(statement) if isinstance(statement, If) else [statement]
            if leaves(found):
                break
        return trimmed(found)

    def _branching(self, statement: If) -> Sequence[Statement]:
        arms: list[Arm] = []
        rest = opened(statement.otherwise)
        for arm in statement.arms:
            test = self._test(arm.test)
            if truth(test):
                rest = opened(arm.body)
                break
            arms += [Arm(test, Block(self.statements(opened(arm.body)), Layout()))] if truth(test) is None else []
        rest = self.statements(rest)
        while arms and not rest and not arms[-1].body.statements and self._is_idle(arms[-1].test):
            arms.pop()
        if not arms:
            return [replace(rest[0], above=(*statement.above, *rest[0].above)), *rest[1:]] if rest else []
        return [If(tuple(arms), Block(rest) if rest else None, above=statement.above)]

    def _test(self, test: Expression) -> Expression:
        tested = [each for part in _equalities(test) if (each := tested_value(part, self._dialect))]
        if tested and same(tested[0][0], self._subject):
            holds = tested[0][2] and getattr(test, "operator", "") != "not in"
            return literal(any(same(value, self._value) for _, value, _ in tested) == holds)
        if not isinstance(test, Not | Logical):
            return test
        inner = rebuilt(test, self._test)
        if isinstance(inner, Not):
            return inner if truth(inner.operand) is None else literal(not truth(inner.operand))
        joined = join(inner.operator, inner.operands) if inner is not test else test
        is_decided = isinstance(joined, Logical) and truth(joined.operands[-1]) is not None and self._is_idle(joined)
        return joined.operands[-1] if isinstance(joined, Logical) and is_decided else joined

    def _is_idle(self, test: Expression) -> bool:
        """Nothing is lost if it is not evaluated. What the subject is made of has been evaluated already."""
        known = {part.key for part in self._subject.nodes}
        risky = (part.owner if isinstance(part, Member) else part for part in test.nodes if part.effect & Effect.FAILS)
        return is_pure(test) and all(part.key in known for part in risky)
