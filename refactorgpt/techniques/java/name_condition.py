"""A test of three or more parts, or some of its parts, becomes a method that says what it asks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refactorgpt.code.conditions import OTHER, join, negate
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import substitute
from refactorgpt.code.expressions import (
    Call,
    Compare,
    Expression,
    Global,
    Lambda,
    Literal,
    Logical,
    Member,
    Not,
    is_literal,
)
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Return
from refactorgpt.code.variables import reads, writes
from refactorgpt.domain.caching import cached
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.naming import conditions, values, words
from refactorgpt.smells.method_smells import COMPLEX_CONDITIONAL
from refactorgpt.techniques.base import Lesson, Move, Offer
from refactorgpt.techniques.decompose_conditional import MOST_PARAMETERS, DecomposeConditional
from refactorgpt.techniques.support.extraction import Additions
from refactorgpt.techniques.support.regions import Region

AFFIXES = {"startsWith": "prefix", "endsWith": "suffix"}


@dataclass(frozen=True)
class Run:
    """Neighbouring parts of one `&&` or `||`."""

    around: Logical
    start: int
    stop: int

    @property
    def parts(self) -> tuple[Expression, ...]:
        return self.around.operands[self.start : self.stop]

    @property
    def test(self) -> Expression:
        return self.around if self.parts == self.around.operands else join(self.around.operator, self.parts)

    def replaced_by(self, new: Expression) -> Expression:
        around = self.around
        return join(around.operator, [*around.operands[: self.start], new, *around.operands[self.stop :]])


class NameCondition(DecomposeConditional):
    name = "name_condition"
    title = "Name Condition"
    smell = "a test has three or more parts"
    lesson = Lesson(
        (
            "Find the parts that ask one thing.",
            "Move them to a method that says what they ask.",
            "Call it wherever the class asks the same.",
        ),
        "When the only true name would spell out the parts.",
    )
    case_of = "decompose_conditional"
    language = Language.JAVA
    needs_a_project = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for arm in routine.all(Arm) if not routine.is_inner and not _is_only_a_check(routine) else ():
            if _count_parts(arm.test) >= COMPLEX_CONDITIONAL and (move := next(self._moves(routine, arm), None)):
                yield move

    def _moves(self, routine: Routine, arm: Arm) -> Iterator[Move]:
        """The whole test has a name only in the light of what it leads to, so its parts speak first."""
        count = _count_parts(arm.test)
        for run in _runs(find(Logical, arm.test)):
            if count - _count_parts(run.test) + 1 < COMPLEX_CONDITIONAL:
                for question in (run.test, self._opposite(run)):
                    yield from self._asked(routine, run, question, [_of_guarded(question)], count)
                names = [
                    name
                    for test in (run.test, self._spelled_out(run.test))
                    for name in conditions.of_question(test, self.dialect)
                ]
                yield from self._asked(routine, run, run.test, names, count)
        if isinstance(arm.test, Logical):
            names = list(conditions.of_consequence(arm, routine))
            moves = self._asked(routine, Run(arm.test, 0, len(arm.test.operands)), arm.test, names, count)
            # Such a name may promise more than the test asks.
            yield from (replace(move, is_a_matter_of_taste=True) for move in moves)

    def _asked(
        self, routine: Routine, run: Run, question: Expression, names: Sequence[Words], count: int
    ) -> Iterator[Move]:
        """`question` is the run's test, or its opposite."""
        if not any(names) or not _can_move(run, routine):
            return
        statement, additions = routine.statement_of(run.around), Additions()
        inputs = Region(routine, [statement]).ordered(reads(question))
        helper = self.add(additions, routine, names, inputs, ["bool"], [Return(question)])
        if isinstance(helper, str) or len(inputs) > MOST_PARAMETERS:
            return
        changes: dict[Node, Node] = {}
        for other in self.routines:
            is_beside = other.owner is routine.owner and (other.function.receiver or not helper.function.receiver)
            for each in _runs(other.all(Logical)) if is_beside and not other.is_inner else ():
                is_same = _is_a_copy(each.test, question)
                is_free = each.around not in changes and len(each.parts) == len(run.parts)
                if is_free and (is_same or _is_a_copy(self._opposite(each), question)) and _can_move(each, other):
                    changes[each.around] = each.replaced_by(helper.call if is_same else Not(helper.call))
        why = f"A condition in {routine.label} has {count} parts. {additions.listed} says what "
        why += "they ask." if _count_parts(question) == count else f"{_count_parts(question)} of them ask."
        yield additions.move(routine, [statement], why, changes)

    def _spelled_out(self, test: Expression) -> Expression:
        """With the value of each constant that is a character or a text, since that may say more than its name."""
        known = self._constants
        named = (each for each in find(Expression, test) if isinstance(each, Global | Member))
        found = {each: known.get((each.origin.start, each.origin.end)) for each in named if each.origin}
        return substitute(test, {each: Literal(value, type=each.type) for each, value in found.items() if value})

    @cached
    def _constants(self) -> dict[tuple[int, int], str]:
        assert isinstance(self.dialect, JavaDialect)
        found = ((each, each.symbol.constant) for each in self.dialect.tree.walk() if each.symbol)
        return {(each.start, each.end): value for each, value in found if isinstance(value, str)}

    def _opposite(self, run: Run) -> Expression:
        return join(OTHER[run.around.operator], [negate(part, self.dialect) for part in run.parts])


def of_affix(test: Call) -> Words:
    """`zip suffix`, from `path.endsWith(ZIP_SUFFIX)`."""
    named = values.of_thing(test.arguments[0]) if len(test.arguments) == 1 else ()
    return named if named and named[-1] == AFFIXES.get(test.name) else ()


def _is_only_a_check(routine: Routine) -> bool:
    """Its own name then says what its test asks."""
    return words.orders_a_check(words.stem(routine.name)) and len(routine.body.statements) == len(routine.all(Arm)) == 1


def _count_parts(test: Expression) -> int:
    return 1 + sum(len(each.operands) - 1 for each in find(Logical, test))


def _runs(junctions: Sequence[Logical]) -> Iterator[Run]:
    """Of each junction, the longest first."""
    for around in junctions:
        count = len(around.operands)
        yield from (Run(around, at, at + size) for size in range(count, 1, -1) for at in range(count - size + 1))


def _can_move(run: Run, routine: Routine) -> bool:
    """It is still evaluated where it was, so it may have effects, but none on a variable."""
    test, statement = run.test, routine.statement_of(run.around)
    is_plain = not writes(test) and not find(Lambda, test) and not any(part.anchor for part in test.nodes)
    return is_plain and all(routine.is_set_before(statement, name) for name in reads(test))


def _is_a_copy(one: Expression, other: Expression) -> bool:
    types = [[each.type for each in find(Expression, test)] for test in (one, other)]
    return same(one, other) and types[0] == types[1]


def _of_guarded(test: Expression) -> Words:
    """For one question about a value, after a test that the value is there."""
    match test:
        case Logical(operator="and", operands=[Compare(operator="!=") as guard, Call() as asked]):
            thing, question = values.of_thing(guard.left), words.stem(asked.name)
            if not is_literal(guard.right, None) or not same(asked.owner, guard.left):
                return ()
            if affix := of_affix(asked):
                return ("has", *affix)
            if not asked.arguments and words.says_something(thing) and question[1:]:
                return ("is", *thing, *question[1:]) if question[0] == "is" else _as_a_sentence(thing, question)
    return ()


def _as_a_sentence(thing: Words, question: Words) -> Words:
    """`queueHasRoom` states a fact. After an order, such as `tryLock`, a name of that form would hide the effect."""
    is_a_statement = question[0] in ("has", "can") or (question[0].endswith("s") and question[0][:-1] in words.VERBS)
    return (*thing, *question) if is_a_statement else ()
