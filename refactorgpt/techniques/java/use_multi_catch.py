from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import put_for, rewrite
from refactorgpt.code.expressions import Call, Member
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Handler, Try
from refactorgpt.code.variables import uses, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

ANY_EXCEPTION = "ex"
OF_ANY_THROWABLE = (
    "getMessage",
    "printStackTrace",
    "toString",
    "getCause",
    "getLocalizedMessage",
    "getClass",
    "getStackTrace",
)

EXAMPLE = """\
class Ports {
    static int port(String[] words) {
        try {
            return Integer.parseInt(words[0]);
        } catch (NumberFormatException e) {
            return -1;
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        }
    }
}
"""


class UseMultiCatch(Technique):
    name = "use_multi_catch"
    title = "Use Multi-Catch"
    smell = "several `catch` clauses have the same body"
    lesson = Lesson(
        ("List their types in one clause, parted by `|`.", "Leave out a type whose supertype is in the list."),
        "When the body uses something that only one of the types has.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 28

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for attempt in routine.each(Try):
            handlers = attempt.handlers
            for at, (first, second) in enumerate(zip(handlers, handlers[1:], strict=False)):  # noqa: RUF007
                if joined := _joined(first, second, routine):
                    new = replace(stripped(attempt), handlers=(*handlers[:at], joined, *handlers[at + 2 :]))
                    yield Move(
                        routine,
                        [first, second],
                        f"In {routine.label}, two `catch` clauses do the same.",
                        rewrite([attempt], new),
                    )


def _joined(first: Handler, second: Handler, routine: Routine) -> Handler | None:
    if not first.variable or not second.variable or first.variable.name in writes(first.body):
        return None
    is_alike = same(first.body, put_for(second.variable.name, first.variable, second.body))
    around = [routine.parents[use] for use in uses(first.variable.name, first.body)]
    is_general = all(
        each.name in OF_ANY_THROWABLE if isinstance(each, Member) else not _is_adaptive(each) for each in around
    )
    if not is_alike or not is_general or comments_in(second.body) not in ((), comments_in(first.body)):
        return None
    types = list(zip((*first.caught, *second.caught), (*first.lineages, *second.lineages), strict=True))
    names = {lineage[0] for _, lineage in types if lineage}
    is_covered = second.caught == ("Exception",) and all(each.endswith("Exception") for each in first.caught)
    if is_covered:
        types = types[-1:]
    elif not all(first.lineages):
        # A class that is not here may extend one of the others, and then cannot stand beside it.
        return None
    kept = [(written, lineage) for written, lineage in types if names.isdisjoint(lineage[1:])]
    body = replace(first.body, layout=replace(first.body.layout, closing=second.body.layout.closing))
    caught, lineages = tuple(each for each, _ in kept), tuple(each for _, each in kept)
    variable = first.variable
    if _is_named_for_its_type(first) and variable.name != second.variable.name and not _is_taken(routine):
        variable = replace(variable, name=ANY_EXCEPTION, origin=None)
        body = put_for(first.variable.name, variable, body)
    return Handler(caught, variable, body, lineages, is_final=first.is_final)


def _is_named_for_its_type(handler: Handler) -> bool:
    """As `iae` is for an `IllegalAccessException`."""
    initials = "".join(filter(str.isupper, handler.caught[0])).lower()
    return bool(handler.variable and handler.variable.name in (initials, f"{initials}x"))


def _is_taken(routine: Routine) -> bool:
    return any(getattr(each, "name", "") == ANY_EXCEPTION for each in routine.function.nodes)


def _is_adaptive(user: object) -> bool:
    """Which of the snippet's own methods it calls may depend on the type."""
    return isinstance(user, Call) and user.callee is not None and user.callee.is_own and user.callee.is_adaptive
