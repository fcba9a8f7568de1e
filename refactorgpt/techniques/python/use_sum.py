from collections.abc import Iterator

from refactorgpt.code.expressions import Compare, Expression, Literal, call, is_literal, method, words_of
from refactorgpt.code.loops import only_runs
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.reductions import Reduction, reductions

LARGEST = 36
EXAMPLE = """\
def passes(marks):
    count = 0
    for mark in marks:
        if mark >= 40:
            count += 1
    return count
"""


class UseSum(Technique):
    name = "use_sum"
    title = "Use Sum"
    smell = "a loop only adds up or counts"
    lesson = Lesson(
        ("Take what is added on each turn, and the test that an item must pass.", "Hand them to `sum`."),
        "When the numbers may be fractions. From Python 3.12, `sum` rounds them differently from a loop.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    dialect: PythonDialect
    order = 58

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in (
            reductions(routine) if "sum" not in self.program.dialect.identifiers or self._has_sum(routine) else ()
        ):
            action = each.actions[0]
            if (
                len(each.actions) > 1
                or not isinstance(action, Assign)
                or action.operator != "+"
                or not only_runs(action.value)
            ):
                continue
            start = each.start_of(action.target)
            if not start or not is_literal(start.value, 0) or mentions(action.target) & mentions(action.value):
                continue
            if action.value.type != "int":
                yield self.refuse(routine, [each.loop], "`sum` adds fractions differently from Python 3.12 on")
            elif (value := self._total(each, action.value)).size <= LARGEST and (
                changes := each.assigning(start, value)
            ):
                yield Move(
                    routine,
                    [each.loop],
                    f"In {routine.label}, a loop only adds up {self.quote(action.target)}.",
                    changes,
                )

    def _has_sum(self, routine: Routine) -> bool:
        return "sum" not in routine.variables and self.dialect.has_built_in("sum")

    def _total(self, each: Reduction, term: Expression) -> Expression:
        source, test = each.loop.source, each.test
        if is_literal(term, 1) and source.type.startswith("list"):
            if not test:
                return call("len", source, type="int")
            if (
                isinstance(test, Compare)
                and test.operator == "=="
                and same(test.left, each.loop.target)
                and isinstance(test.right, Literal)
            ):
                return method(source, "count", test.right, type="int")
        letter = words_of(test.right) if isinstance(test, Compare) and test.operator == "==" else None
        is_of_letters = is_literal(term, 1) and source.type == "str" and len(letter or "") == 1
        if is_of_letters and isinstance(test, Compare) and same(test.left, each.loop.target):
            return method(source, "count", test.right, type="int")
        return call("sum", each.generator(term), type=term.type)
