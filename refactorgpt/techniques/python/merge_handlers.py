from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Collection, Expression, Global, Member
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Handler, Try
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def share(total, text):
    try:
        return total // int(text)
    except ValueError:
        return None
    except ZeroDivisionError:
        return None
"""


class MergeHandlers(Technique):
    name = "merge_handlers"
    title = "Merge Handlers"
    smell = "several `except` clauses have the same body"
    lesson = Lesson(
        ("List their exceptions in one tuple.", "Keep one of the bodies."),
        "When they are alike only until each gets a message of its own.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 28

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for attempt in routine.each(Try):
            for first, second in pairwise(attempt.handlers):
                is_alike = same(first.body, second.body) and same(first.variable, second.variable)
                if first.test and second.test and is_alike and comments_in(first) == comments_in(second):
                    types = (*_types(first.test), *_types(second.test))
                    test = Collection("tuple", types)
                    joined = Handler((self.dialect.printer.expression(test),), first.variable, first.body, test=test)
                    handlers = tuple(
                        joined if each is first else each for each in attempt.handlers if each is not second
                    )
                    is_plain = all(isinstance(each, Global | Member) for each in types)
                    if is_plain and not any(
                        getattr(each, "name", "") in ("Exception", "BaseException") for each in types
                    ):
                        why = f"In {routine.label}, two `except` clauses do the same."
                        yield Move(
                            routine,
                            [first, second],
                            why,
                            rewrite([attempt], replace(stripped(attempt), handlers=handlers)),
                        )


def _types(caught: Expression) -> tuple[Expression, ...]:
    return caught.items if isinstance(caught, Collection) else (caught,)
