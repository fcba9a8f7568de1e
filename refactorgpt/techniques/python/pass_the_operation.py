from collections.abc import Iterator, Sequence

from refactorgpt.code.clones import Copy, Likeness, groups, outline, shape, unify
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import effects_of
from refactorgpt.code.expressions import Call, Local
from refactorgpt.code.nodes import Effect, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Statement
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import words
from refactorgpt.naming.job import Job
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.share_code import ShareCode
from refactorgpt.techniques.support.regions import Exit, Region

LEAST_SIZE = 30
"""A function that is passed around is harder to follow than a value, so the copies must be long."""
EXAMPLE = """\
def menu(choice):
    if choice == "1":
        first = int(input("First number: "))
        second = int(input("Second number: "))
        print("The answer is", first + second)
    elif choice == "2":
        first = int(input("First number: "))
        second = int(input("Second number: "))
        print("The answer is", first - second)
    elif choice == "3":
        first = int(input("First number: "))
        second = int(input("Second number: "))
        print("The answer is", first * second)
"""


class PassTheOperation(ShareCode):
    name = "pass_the_operation"
    title = "Pass the Operation"
    smell = "long copies differ in one operator, or in one function that they call"
    lesson = Lesson(
        ("Move one copy into a function that is handed the operation.", "Call that with each copy's own."),
        "When the copies are short, or differ in several operations.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 29

    def _groups(self, routines: Sequence[Routine]) -> list[list[Copy]]:
        found = groups(routines, LEAST_SIZE, outline)
        return [each for each in found if len({tuple(map(shape, copy.statements)) for copy in each}) > 1]

    def _likeness(self, copies: Sequence[Copy]) -> Likeness | None:
        likeness = unify([copy.statements for copy in copies], may_differ_in_work=True)
        work = [hole for hole in likeness.holes if hole.is_work] if likeness else []
        # These look at the function that calls them.
        is_free = all(
            getattr(each, "name", "") not in ("eval", "exec", "locals", "vars", "super", "dir")
            for hole in work
            for each in hole.values
        )
        return likeness if len(work) == 1 and is_free else None

    def _names(
        self, regions: Sequence[Region], pattern: Sequence[Statement], outputs: list[Words], parameters: Sequence[Local]
    ) -> Iterator[Words]:
        job, names = Job(pattern, outputs, self.dialect), {each.name for each in parameters}
        calls = [each for each in find(Call, *pattern) if isinstance(each.function, Local) and each.name in names]
        work = words.stem(calls[0].name)
        is_arithmetic = not effects_of(calls) & Effect.WRITES or any(
            getattr(each.owner, "name", "") == "math" for region in regions for each in find(Call, *region.statements)
        )
        if work == ("operation",) and job.asks and job.shown and not job.actions and is_arithmetic:
            yield ("run", "calculation")
        yield from super()._names(regions, pattern, outputs, parameters)
        if work[-1] == "class" and regions[0].exit is Exit.RETURNS:
            yield ("handle", *work[:-1])
