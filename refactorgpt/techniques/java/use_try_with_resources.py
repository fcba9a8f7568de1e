import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped, trimmed
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Compare, Member, is_literal, is_local
from refactorgpt.code.nodes import Effect, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Statement,
    Try,
    assigned,
    called,
    escapes_of,
    length_of,
    lone_arm,
    sole,
)
from refactorgpt.code.variables import mentions_of, writes_of
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

CLOSEABLE = re.compile(
    r"java\.(io\.\w*(Reader|Writer|Stream)|nio\.file\.DirectoryStream.*|util\.Scanner|sql\.(Connection|\w*Statement|ResultSet)|net\.\w*Socket)"
)
ONLY_READS = re.compile(r"java\.(io\.\w*(Reader|InputStream)|util\.Scanner|sql\.ResultSet)")
"""Closing one of these after a failure loses nothing and writes nothing."""
LONGEST_BODY = 25
EXAMPLE = """\
import java.io.*;

class Lines {
    static String first(String text) throws IOException {
        BufferedReader reader = new BufferedReader(new StringReader(text));
        try {
            return reader.readLine();
        } finally {
            reader.close();
        }
    }
}
"""


class UseTryWithResources(Technique):
    name = "use_try_with_resources"
    title = "Use Try-with-Resources"
    smell = "a resource is closed by hand"
    lesson = Lesson(
        ("Declare the resource in the header of the `try`.", "Delete the call of `close`."),
        "When a `catch` would then also see a failure to open or to close it, or it is standard input.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 44

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for opening in routine.each(Assign):
            name, rest = assigned(opening), routine.following(opening)
            is_of_the_console = any(each.name in ("in", "out") for each in find(Member, opening))
            if (
                not name
                or not opening.declared
                or not rest
                or not CLOSEABLE.fullmatch(opening.target.type)
                or is_of_the_console
            ):
                continue
            resource = replace(stripped(opening), group=None, origin=None if opening.group else opening.origin)
            found = _guarded(name, resource, rest[0]) or (
                _straight(name, resource, rest, routine) if ONLY_READS.fullmatch(opening.target.type) else None
            )
            if found and name not in writes_of(found[0]) and name not in mentions_of(routine.following(found[0][-1])):
                yield self._move(routine, [opening, *found[0]], found[1])

    def _move(self, routine: Routine, old: Sequence[Statement], new: Try) -> Move:
        holder = routine.holder(routine.block_of(old[0]))
        why = f"In {routine.label}, `{assigned(old[0])}` is closed by hand. The `try` closes it on every way out."
        if isinstance(holder, Try) and holder.body.statements == tuple(old) and not comments_in(old[0]):
            whole = replace(
                stripped(holder),
                resources=(*holder.resources, *new.resources),
                body=replace(holder.body, statements=new.body.statements),
                origin=None,
            )
            return Move(routine, old, why, rewrite([holder], whole))
        return Move(routine, old, why, rewrite(old, new))


def _guarded(name: str, resource: Statement, attempt: Statement) -> tuple[Sequence[Statement], Try] | None:
    if not isinstance(attempt, Try) or attempt.handlers or attempt.resources or not _closes(sole(attempt.final), name):
        return None
    return [attempt], Try(attempt.body, resources=(resource,), effect=Effect.UNKNOWN)


def _straight(
    name: str, resource: Statement, rest: Sequence[Statement], routine: Routine
) -> tuple[Sequence[Statement], Try] | None:
    end = next((at for at, each in enumerate(rest) if _closes(each, name)), 0)
    body = rest[:end]
    declared = {assigned(each) for each in body if getattr(each, "declared", "")}
    is_needed_later = bool(declared & mentions_of(rest[end + 1 :]))
    if not body or is_needed_later or escapes_of(body) or length_of(body) > LONGEST_BODY or comments_in(rest[end]):
        return None
    return rest[: end + 1], Try(Block(trimmed(body)), resources=(resource,), effect=Effect.UNKNOWN)


def _closes(statement: Statement | None, name: str) -> bool:
    if (arm := lone_arm(statement)) and isinstance(arm.test, Compare) and arm.test.operator == "!=":
        return is_local(arm.test.left, name) and is_literal(arm.test.right, None) and _closes(sole(arm.body), name)
    found = called(statement)
    return found is not None and found.name == "close" and is_local(found.owner, name)
