from collections.abc import Iterator, Sequence

from refactorgpt.code.comments import comments_in, opened, trimmed
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Call, is_call, is_local
from refactorgpt.code.nodes import Effect
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Definition,
    Import,
    Statement,
    Try,
    With,
    assigned,
    called,
    length_of,
    sole,
)
from refactorgpt.code.variables import mentions, writes_of
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LONGEST_BODY = 25
EXAMPLE = """\
def save(lines):
    log = open("log.txt", "w")
    for line in lines:
        log.write(str(line))
    log.close()
"""


class UseWith(Technique):
    name = "use_with"
    title = "Use With"
    smell = "a file is opened, and closed by hand"
    lesson = Lesson(
        ("Open the file in a `with`.", "Indent what uses it, and delete the `close`."),
        "When the variable is given another file on the way, or the file must stay open for later code.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 44

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for opening in routine.each(Assign):
            name = assigned(opening)
            if (
                name
                and routine.is_own(name)
                and is_call(opening.value, "open")
                and (found := _used(name, routine.following(opening)))
            ):
                old, body = [opening, *found[0]], found[1]
                if body and name not in writes_of(body) and length_of(body) <= LONGEST_BODY:
                    new = With(
                        "with", (Assign(opening.target, opening.value),), Block(trimmed(body)), effect=Effect.UNKNOWN
                    )
                    yield Move(
                        routine,
                        old,
                        f"In {routine.label}, `{name}` is closed by hand. `with` closes it on every way out.",
                        rewrite(old, new),
                    )


def _used(name: str, rest: Sequence[Statement]) -> tuple[Sequence[Statement], Sequence[Statement]] | None:
    """The statements up to its closing, and those of them that need it open."""
    first = rest[0] if rest else None
    if isinstance(first, Try) and not first.handlers and _closes(sole(first.final), name):
        return [first], opened(first.body)
    end = next((at for at, each in enumerate(rest) if _closes(each, name)), None)
    if end is None or comments_in(rest[end]) or any(isinstance(each, Definition | Import) for each in rest[:end]):
        return None
    return (rest[: end + 1], rest[:end]) if any(name in mentions(each) for each in rest[:end]) else None


def _closes(statement: Statement | None, name: str) -> bool:
    found = called(statement)
    return isinstance(found, Call) and found.name == "close" and is_local(found.owner, name)
