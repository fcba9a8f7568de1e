import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from refactorgpt.code.comments import comments_in, stripped, trimmed
from refactorgpt.code.editing import Changes, refill, remove, rewrite, substitute
from refactorgpt.code.effects import is_fixed
from refactorgpt.code.expressions import (
    Call,
    Compare,
    Expression,
    Global,
    Local,
    Member,
    New,
    is_literal,
    is_local,
    literal,
)
from refactorgpt.code.loops import starting
from refactorgpt.code.nodes import Effect, Node, find, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    ForEach,
    Statement,
    Throw,
    Try,
    assigned,
    called,
    escapes_of,
    length_of,
    lone_arm,
    sole,
)
from refactorgpt.code.variables import mentions, mentions_of, uses, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.declarations import declared_by
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.folding import edited

CLOSEABLE = re.compile(
    r"java\.(io\.(\w*(Reader|Writer|Stream)|RandomAccessFile)|util\.(Scanner|(zip|jar)\.\w*(Stream|File))"
    r"|sql\.(Connection|\w*Statement|ResultSet)|net\.\w*Socket)"
)
ONLY_READS = re.compile(r".*(Reader|InputStream|Scanner|ResultSet|Statement|ZipFile|JarFile)")
"""Closing one of these writes nothing, so it does not fail, and it does not matter which handler would see that."""
OPENERS = ("newBufferedReader", "newInputStream", "getResourceAsStream")
READING = re.compile(r"load|read\w*|next\w*|hasNext\w*|ready|available|skip")
LONGEST_BODY = 30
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
    smell = "a resource is closed by hand, or not at all"
    lesson = Lesson(
        (
            "Declare the resource in the header of the `try`.",
            "Delete the call of `close`, and a `finally` that has nothing else to do.",
        ),
        "When it can be noticed that it stayed open after a failure, or when it is standard input.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 19

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for opening in routine.each(Assign):
            name = assigned(opening)
            if (
                not name
                or not CLOSEABLE.fullmatch(opening.target.type)
                or _is_of_the_console(opening)
                or is_literal(opening.value, None)
                or _may_fail_to_close(opening, routine)
            ):
                continue
            if routine.is_own(name) and (
                changes := _closed_together(opening, routine)
                or _closed_below(opening, routine)
                or _closed_finally(opening, routine)
                or _left_open(opening, routine)
            ):
                why = f"In {routine.label}, the `try` itself now closes `{name}`, on every way out."
                yield Move(routine, [opening], why, changes)


def _may_fail_to_close(opening: Assign, routine: Routine) -> bool:
    """In a way that shows. If the body fails too, `finally` passes on one failure, and `try` the other."""
    if opening.target.type.startswith("java.sql."):
        # A database's own failures are of one type.
        return bool(routine.all(Throw))
    if not opening.target.type.startswith(("java.io.", "java.net.")):
        return False
    own = {assigned(each) for each in routine.each(Assign) if _opens(each) and _is_own(each.value, set())}
    return not _is_own(opening.value, own)


def _closed_below(opening: Assign, routine: Routine) -> Changes | None:
    """In its own block, or by the `finally` of the statement after it."""
    name, rest = assigned(opening), routine.following(opening)
    attempt = rest[0] if rest else None
    if (
        isinstance(attempt, Try)
        and not attempt.handlers
        and not attempt.resources
        and _closes(sole(attempt.final), name)
    ):
        old, body = rest[:1], attempt.body
    else:
        end = next((at for at, each in enumerate(rest) if _closes(each, name)), 0)
        old, body = rest[: end + 1], Block(trimmed(rest[:end]))
        if (
            not end
            or comments_in(replace(rest[end], below=()))
            or getattr(called(rest[end - 1]), "name", "") == "close"
        ):
            return None
        if length_of(body.statements) > LONGEST_BODY or not _may_always_close([opening], body):
            return None
    return _managed([opening], old, body, routine)


def _closed_together(first: Assign, routine: Routine) -> Changes | None:
    """Several that are opened in a row, and closed in a row. One that another is made of need not have been closed."""
    rest = routine.following(first)
    openings = [first, *(each for each in takewhile(_opens, rest) if isinstance(each, Assign))]
    names, rest = [assigned(each) for each in openings], rest[len(openings) - 1 :]
    closed = [next((name for name in names if _closes(each, name)), "") for each in rest]
    start = next((at for at, name in enumerate(closed) if name), 0)
    order = list(takewhile(bool, closed[start:]))
    wrapped = mentions_of([each.value for each in openings])
    writers = [assigned(each) for each in openings if not ONLY_READS.fullmatch(each.target.type)]
    is_in_order = [name for name in order if name in writers] == [name for name in writers[::-1] if name in order]
    if not openings[1:] or not start or not set(names) <= {*order, *wrapped} or not is_in_order:
        return None
    old, body = rest[: start + len(order)], Block(trimmed(rest[:start]))
    is_commented = any(comments_in(replace(each, below=())) for each in (*openings[1:], *old[start:]))
    if is_commented or length_of(body.statements) > LONGEST_BODY or not _may_always_close(openings, body):
        return None
    return None if any(map(_is_of_the_console, openings)) else _managed(openings, old, body, routine)


def _may_always_close(openings: Sequence[Assign], body: Block) -> bool:
    """Whether it goes unnoticed that they are now closed also when the body is left early."""
    names = {assigned(each) for each in openings}
    noticed = [each for each in openings if not (_is_own(each.value, names) and ONLY_READS.fullmatch(each.target.type))]
    if not all(_is_own(each.value, names) for each in noticed):
        return False
    is_left_early = escapes_of(body.statements) or any(_may_fail(each, names) for each in body.nodes)
    return not noticed or not is_left_early


def _is_own(made: Expression, resources: set[str]) -> bool:
    """It is opened here, on a file or a text, or on one of these resources. So no other code holds what it closes."""
    if isinstance(made, Call):
        return made.name in OPENERS
    if not isinstance(made, New) or not made.arguments:
        return isinstance(made, New) or (isinstance(made, Local) and made.name in resources)
    first = made.arguments[0]
    is_a_place = first.type in ("str", "byte[]", "char[]", "java.io.File", "java.nio.file.Path")
    return made.type.startswith(("java.io.", "java.util.")) and (is_a_place or _is_own(first, resources))


def _may_fail(part: Node, resources: set[str]) -> bool:
    """For another reason than that one of the resources is broken."""
    if isinstance(part, Call) and isinstance(part.owner, Local) and part.owner.name in resources:
        return (
            not part.name.startswith(("write", "print", "append", "newLine", "flush", "read")) or part.name == "printf"
        )
    callee = part.callee if isinstance(part, Call | New) else None
    return not isinstance(part, ForEach) and bool(
        (part.effect | (callee.effect if callee else Effect.NONE)) & Effect.FAILS
    )


def _left_open(opening: Assign, routine: Routine) -> Changes | None:
    """A file that is only read, by calls that keep no hold on it. It is closed after the last of them."""
    name, rest = assigned(opening), routine.following(opening)
    is_a_file = any(each.written in ("FileReader", "FileInputStream") for each in find(New, opening))
    takers = [routine.parents[use] for use in routine.readings(name)]
    if not is_a_file or not takers or not all(READING.fullmatch(getattr(each, "name", "")) for each in takers):
        return None
    holders = tuple(takewhile(_is_a_fresh_holder, rest))
    rest = rest[len(holders) :]
    end = max((at + 1 for at, each in enumerate(rest) if name in mentions(each)), default=0)
    if mentions_of(rest[end:]) & {declared_by(each) for each in rest[:end]}:
        end = len(rest)
    body = Block(trimmed(rest[:end]))
    changes = _managed([opening], rest[:end], body, routine) if 0 < length_of(body.statements) <= LONGEST_BODY else None
    if not changes or not holders:
        return changes
    attempt = changes.get(opening)
    if not isinstance(attempt, tuple) or any(map(comments_in, (opening, *holders))):
        return None
    first = replace(holders[0], above=opening.above)
    return {**changes, **dict.fromkeys(holders, ()), opening: (first, *holders[1:], *trimmed(attempt))}


def _managed(openings: Sequence[Assign], old: Sequence[Statement], body: Block, routine: Routine) -> Changes | None:
    """`old` is what follows the openings, and gives way to the `try`."""
    names, later = {assigned(each) for each in openings}, routine.following(old[-1])
    declared = {declared_by(each) for each in body.statements}
    if not all(each.declared for each in openings) or names & writes(body) or mentions_of(later) & (names | declared):
        return None
    if any(_is_wrapped(name, body) or _is_closed_in(name, body) for name in names):
        return None
    new = Try(body, resources=tuple(_as_resource(each, each.declared) for each in openings), effect=Effect.UNKNOWN)
    holder = routine.holder(routine.block_of(openings[0]))
    if isinstance(holder, Try) and holder.body.statements == (*openings, *old) and not comments_in(openings[0]):
        return rewrite([holder], _with(holder, new.resources, body.statements))
    inner = sole(body)
    if isinstance(inner, Try) and inner.resources and not inner.handlers and not inner.final and not inner.above:
        new = replace(new, resources=(*new.resources, *inner.resources), body=inner.body)
    return rewrite([*openings, *old], new)


def _closed_finally(opening: Assign, routine: Routine) -> Changes | None:
    """It is null before a `try`, is opened first thing in it, and is closed by its `finally`."""
    name, attempt = assigned(opening), routine.holder(routine.block_of(opening))
    settings = routine.preceding(opening)
    if not isinstance(attempt, Try) or not attempt.final or opening not in attempt.body.statements or opening.declared:
        return None
    if not all(_can_stand_outside(each, attempt, routine) for each in settings):
        return None
    start = starting(name, attempt, routine)
    closing = attempt.final.statements[-1] if attempt.final.statements else None
    if (
        not start
        or not closing
        or not is_literal(start.value, None)
        or not _closes_quietly(closing, name, opening, attempt)
    ):
        return None
    others = [*attempt.handlers, *attempt.final.statements[:-1], *routine.following(attempt)]
    is_commented = any(map(comments_in, (start, opening, closing)))
    if name in mentions_of(others) or len(routine.settings(name)) > 2 or is_commented:
        return None
    resources = {assigned(each) for each in attempt.resources}
    # It is now closed before a handler runs, and not after.
    if not _only_closes(attempt.final.statements[:-1]) or (attempt.handlers and not _is_own(opening.value, resources)):
        return None
    body = routine.following(opening)
    if body[1:] and _closes(body[-1], name) and not comments_in(body[-1]) and _is_own(opening.value, resources):
        body = trimmed(body[:-1])
    if _is_closed_in(name, *body):
        return None
    new = _with(attempt, (_as_resource(opening, start.declared),), body)
    left = attempt.final.statements[:-1]
    new = replace(new, final=refill(attempt.final, left) if left else None)
    changes = {**remove(start), **rewrite([attempt], *settings, new)}
    return _with_the_rest(changes, name, routine) if left else changes


def _with_the_rest(changes: Changes, name: str, routine: Routine) -> Changes | None:
    """Those that the `finally` still closes would now be closed after this one, so they move too or none does."""
    changed = edited(routine, changes)
    attempts = (each for each in changed.each(Try) if each.final and name in map(assigned, each.resources))
    for opening in (each for attempt in attempts for each in attempt.body.statements if _opens(each)):
        if isinstance(opening, Assign) and (more := _closed_finally(opening, changed)):
            return {routine.body: substitute(changed.function, more).body}
    return None


def _can_stand_outside(setting: Statement, attempt: Try, routine: Routine) -> bool:
    """It declares a fixed value, under a name that nothing outside the `try` has."""
    name = declared_by(setting)
    is_alone = bool(name) and len(routine.uses(name)) == len(uses(name, attempt.body))
    is_free = all(each.name != name for each in routine.all(Global))
    return isinstance(setting, Assign) and is_fixed(setting.value) and is_alone and is_free


def _opens(statement: Statement) -> bool:
    return isinstance(statement, Assign) and bool(assigned(statement) and CLOSEABLE.fullmatch(statement.target.type))


def _is_a_fresh_holder(statement: Statement) -> bool:
    """An empty list, builder or the like, which can as well be made before the file is opened."""
    made = statement.value if isinstance(statement, Assign) and statement.declared else None
    return isinstance(made, New) and not made.arguments and made.type.startswith(("java.util.", "java.lang."))


def _is_of_the_console(opening: Assign) -> bool:
    return any(each.name in ("in", "out") for each in find(Member, opening))


def _with(attempt: Try, resources: Sequence[Statement], statements: Sequence[Statement]) -> Try:
    body = refill(attempt.body, statements)
    return replace(stripped(attempt), resources=(*attempt.resources, *resources), body=body, origin=None)


def _as_resource(opening: Assign, declared: str) -> Statement:
    return replace(stripped(opening), declared=declared.removeprefix("final "), group=None, origin=None)


def _is_wrapped(name: str, body: Block) -> bool:
    """Another resource is made of it, and is left to its own devices."""
    made = (each for each in body.statements if isinstance(each, Assign) and CLOSEABLE.fullmatch(each.target.type))
    return any(name in mentions(each.value) and not ONLY_READS.fullmatch(each.target.type) for each in made)


def _is_closed_in(name: str, *code: Node) -> bool:
    return any(each.name == "close" and is_local(each.owner, name) for each in find(Call, *code))


def _only_closes(statements: Sequence[Statement]) -> bool:
    calls = [each for each in find(Call, *statements) if each.name != "printStackTrace"]
    return all(each.name == "close" for each in calls)


def _closes_quietly(statement: Statement, name: str, opening: Assign, attempt: Try) -> bool:
    """Also inside a `try` of its own, if a failure to close would be handled no differently without that."""
    arm = lone_arm(statement)
    inner = sole(arm.body) if arm and _is_null_test(arm.test, name) else statement
    if not isinstance(inner, Try):
        return _closes(statement, name) and (not attempt.handlers or bool(ONLY_READS.fullmatch(opening.target.type)))
    is_handled = any(
        "java.io.IOException" in each or "java.sql.SQLException" in each or each[0] == "java.lang.Exception"
        for handler in attempt.handlers
        for each in handler.lineages
        if each
    )
    is_alike = all(
        same_run(each.body.statements, attempt.handlers[-1].body.statements)
        for each in inner.handlers
        if attempt.handlers
    )
    is_same = ONLY_READS.fullmatch(opening.target.type) or (is_alike and not escapes_of(attempt.body.statements))
    return _closes(sole(inner.body), name) and not inner.final and is_handled and bool(is_same)


def _is_null_test(test: Expression, name: str) -> bool:
    return (
        isinstance(test, Compare)
        and test.operator == "!="
        and {test.left.key, test.right.key} == {Local(name).key, literal(None).key}
    )


def _closes(statement: Statement | None, name: str) -> bool:
    if (arm := lone_arm(statement)) and _is_null_test(arm.test, name):
        return _closes(sole(arm.body), name)
    found = called(statement)
    return found is not None and found.name == "close" and is_local(found.owner, name)
