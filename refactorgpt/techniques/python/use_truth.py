from collections.abc import Iterator

from refactorgpt.code.conditions import is_only_tested
from refactorgpt.code.expressions import Call, Compare, Expression, Logical, Not, is_literal
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

SIZED = ("str", "list", "set", "dict", "tuple")
MEANS_EMPTY = {
    ("==", 0): True,
    ("<", 1): True,
    ("<=", 0): True,
    ("!=", 0): False,
    (">", 0): False,
    (">=", 1): False,
}
EXAMPLE = """\
def first(names: list[str]):
    if len(names) == 0:
        return 'nobody'
    return names[0]
"""


class UseTruth(Technique):
    name = "use_truth"
    title = "Test for Emptiness Directly"
    smell = "a length is compared with zero"
    lesson = Lesson(
        (
            "Check that the value is a string, a list, a set or a dictionary.",
            "Test the value itself: it is false when it is empty.",
        ),
        "When it may be None, which has no length, or an array, which has no truth.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 76

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        direct: dict[Expression, Expression] = {}
        staying = []
        for test, length, is_empty in self._tests(routine):
            whole = self.dialect.measured(length)
            is_a_copy = isinstance(whole, Call) and not whole.owner and whole.name in SIZED
            if whole and not is_a_copy and whole.type.startswith(SIZED) and (is_empty or is_only_tested(test, routine)):
                direct[test] = Not(whole) if is_empty else whole
            elif whole and test is not length:
                staying.append(routine.parents[test])
        for test, new in direct.items():
            # One condition would ask in two styles.
            if not (isinstance(around := routine.parents[test], Logical) and around in staying):
                yield Move(routine, [test], f"{self.quote(test)} says no more than {self.quote(new)}.", {test: new})

    def _tests(self, routine: Routine) -> Iterator[tuple[Expression, Expression, bool]]:
        """Each with what may be a length, and whether it asks for none."""
        for test in routine.all(Compare):
            for (operator, size), is_empty in MEANS_EMPTY.items():
                if test.operator == operator and is_literal(test.right, size):
                    yield test, test.left, is_empty
        yield from ((call, call, False) for call in routine.all(Call))
