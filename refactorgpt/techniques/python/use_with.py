from collections.abc import Iterator, Sequence

from refactorgpt.code.comments import comments_in, opened, stripped, trimmed
from refactorgpt.code.editing import rewrite, substitute
from refactorgpt.code.effects import commutes
from refactorgpt.code.expressions import Call, Keyword, Local, Member, is_call, is_local, words_of
from refactorgpt.code.nodes import Effect, Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Definition,
    Evaluate,
    ForEach,
    Import,
    Return,
    Statement,
    Try,
    With,
    assigned,
    called,
    escapes_of,
    length_of,
    sole,
)
from refactorgpt.code.variables import mentions, uses, writes_of
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

LONGEST_BODY = 25
TAKE_ALL = ("read", "readline", "readlines", "write", "writelines", "load", "safe_load", "dump")
"""These are done with the file when they return."""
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
    smell = "a file is closed by hand, or not at all"
    lesson = Lesson(
        ("Open the file in a `with`.", "Indent what uses it, and delete the `close`."),
        "When the variable is given another file on the way, or the file must stay open for later code.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 44

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for opened_file in routine.all(Call):
            if is_call(opened_file, "open") and "open" not in routine.variables:
                yield from self._used_at_once(opened_file, routine)
        for opening in routine.each(Assign):
            name = assigned(opening)
            if (
                name
                and routine.is_own(name)
                and is_call(opening.value, "open")
                and (found := _used(name, routine.following(opening)) or _left_open(opening, routine))
            ):
                old, body = [opening, *found[0]], found[1]
                if _is_needed_open(name, old, body, routine):
                    yield self.refuse(routine, old, f"`{name}` may still be used after the block has been left")
                elif body and name not in writes_of(body) and length_of(body) <= LONGEST_BODY:
                    new = With(
                        "with", (Assign(opening.target, opening.value),), Block(trimmed(body)), effect=Effect.UNKNOWN
                    )
                    yield Move(
                        routine,
                        old,
                        f"In {routine.label}, `{name}` is not sure to be closed. `with` closes it on every way out.",
                        rewrite(old, new),
                    )

    def _used_at_once(self, opening: Call, routine: Routine) -> Iterator[Offer]:
        """For `text = open(path).read()`."""
        statement, user = routine.statement_of(opening), _taker(opening, routine)
        # What is written must be in the file before the rest of the statement runs.
        is_drained = user and (user.name not in ("write", "writelines", "dump") or routine.parents[user] is statement)
        is_simple = isinstance(statement, Assign | Evaluate | Return) and commutes(opening, opening, statement)
        name = self.new_local([("file",), ("f",)], routine) if is_drained and is_simple else None
        if name:
            body = Block((substitute(stripped(statement), {opening: Local(name)}),))
            new = With("with", (Assign(Local(name), opening),), body, effect=Effect.UNKNOWN)
            why = f"In {routine.label}, a file is opened and never closed. `with` closes it."
            yield Move(routine, [statement], why, rewrite([statement], new), names=[name])


def _taker(file: Node, routine: Routine) -> Call | None:
    """The call that it is given to, or that is made on it, if that is done with it when it returns."""
    around = routine.parents.get(file)
    if isinstance(around, Member):
        call = routine.parents[around]
        around = call if isinstance(call, Call) and call.function is around else None
    return around if isinstance(around, Call) and around.name in TAKE_ALL else None


def _keeps_no_hold(use: Local, routine: Routine) -> bool:
    around = routine.parents.get(use)
    is_printed_to = isinstance(around, Keyword) and is_call(routine.parents[around], "print")
    return isinstance(around, ForEach) or is_printed_to or _is_closing(use, routine) or _taker(use, routine) is not None


def _is_needed_open(name: str, old: Sequence[Statement], body: Sequence[Statement], routine: Routine) -> bool:
    """On a way out that passes by its `close`."""
    if isinstance(old[-1], Try) and _closes(sole(old[-1].final), name):
        return False
    jumps = escapes_of(body)
    is_read = any(name in routine.liveness.before[each] for each in jumps if not isinstance(each, Return))
    is_handed_out = bool(jumps) and not all(_keeps_no_hold(use, routine) for use in uses(name, *body))
    handlers = [each for holder in routine.holders(old[0]) if isinstance(holder, Try) for each in holder.children[1:]]
    is_handled = any(not _is_closing(use, routine) for use in uses(name, *handlers))
    return is_read or is_handed_out or is_handled


def _is_closing(use: Local, routine: Routine) -> bool:
    around = routine.parents.get(use)
    return isinstance(around, Member) and around.name == "close"


def _left_open(opening: Assign, routine: Routine) -> tuple[Sequence[Statement], Sequence[Statement]] | None:
    """The statements up to the last use of a file that is only read, and that nothing else gets hold of."""
    name, rest = assigned(opening), routine.following(opening)
    modes = [words_of(each) for each in opening.value.children[2:3] if not isinstance(each, Keyword)]
    span = rest[: max((at + 1 for at, each in enumerate(rest) if name in mentions(each)), default=0)]
    is_kept = all(_keeps_no_hold(use, routine) for use in uses(name, *span))
    only_reads = all(mode in ("r", "rb", "rt") for mode in modes) and not any(
        each.name == "mode" for each in find(Keyword, opening)
    )
    is_plain = span and not any(isinstance(each, Definition | Import) for each in span)
    return (span, span) if is_plain and is_kept and only_reads and not routine.is_read_beyond(span, name) else None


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
