"""What is never handed over, whatever it scores."""

import functools
import re
from collections.abc import Collection, Iterator

from refactorgpt.code.comments import is_end_mark
from refactorgpt.code.expressions import NUMBERS, Binary, Call, Literal, Local, Name, New, Text, is_local
from refactorgpt.code.nodes import NO_NAMES, Names, Node, find
from refactorgpt.code.program import Program
from refactorgpt.code.statements import Assign, Evaluate, Function, Return, assigned, length_of
from refactorgpt.code.variables import own_names, reads
from refactorgpt.naming import words
from refactorgpt.naming.job import is_logging
from refactorgpt.techniques.base import Move

LEAST_UNSURE = 4
TRANSLATED = re.compile(r"""\b(?:_|N_|tr|_?[np]{0,2}gettext(?:_lazy)?)\(\s*("[^"\n]*"|'[^'\n]*')""")
QUIETING = "@SuppressWarnings"
LEAST_CALL, LEAST_BARE_CALL = 10, 16
"""Tokens of a call that is worth a function of its own. A bare one only passes values on."""


def veto(move: Move | None, before: Program, after: Program, is_forced: bool) -> str | None:
    """Why the move must not be made. Raises Unwritable."""
    if lost := lost_comments(before, after.text, move.drops if move else ()):
        return f"the comment `{lost[0][:40]}` would be lost"
    if after.text.count(QUIETING) < before.text.count(QUIETING):
        return f"a `{QUIETING}` would be lost"
    if hidden := _messages(before.text) - _messages(after.text):
        return f"tools would no longer find {min(hidden)[:40]} for translation"
    if move and (orphans := _never_set(move, after)):
        return f"`{min(orphans)}` would still be read, and be set nowhere"
    if fault := next(_faults_of_calls(move, after) if move else iter(()), None):
        return fault
    reasons = _of_move(move, after) if move and not is_forced else iter(())
    return next(reasons, None)


@functools.lru_cache(maxsize=4)
def _messages(text: str) -> set[str]:
    may_have_any = any(mark in text for mark in ("_(", "gettext")) or text.count("tr(") > text.count("str(")
    return set(TRANSLATED.findall(text)) if may_have_any else set()


def lost_comments(before: Program, text: str, dropped: Collection[str] = ()) -> list[str]:
    if "comments" not in before.dialect.__dict__:
        source = before.dialect.source
        lines = (comment.partition("\n")[0].strip() for comment in source.comments(0, len(source.code)))
        before.dialect.__dict__["comments"] = [line for line in dict.fromkeys(lines) if not is_end_mark(line)]
    first_lines = [each.partition("\n")[0].strip() for each in dropped]
    return [
        line
        for line in before.dialect.__dict__["comments"]
        if line not in text and line in before.text and line not in first_lines
    ]


def _never_set(move: Move, after: Program) -> Names:
    """As after a call that always raises, where the code that reads them cannot be seen to be dead."""
    routine = after.routine(move.routine.function.callee)
    if not routine or routine.is_script:
        return NO_NAMES
    return (own_names(move.routine.function) - own_names(routine.function)) & reads(routine.body)


def _faults_of_calls(move: Move, after: Program) -> Iterator[str]:
    for helper in move.helpers:
        for user, call in after.calls_of(helper.function):
            yield from filter(None, [after.dialect.fault_of_call(call, helper.function, user.function)])


def _of_move(move: Move, after: Program) -> Iterator[str]:
    for helper in move.helpers:
        if wraps_one_call(helper.function):
            yield f"`{helper.function.name}` would only wrap one call"
        body = helper.function.body
        is_unsure = helper.function.throws and any(each.is_foreign for each in find(Call, body))
        if is_unsure and length_of(body.statements) < LEAST_UNSURE:
            yield f"`{helper.function.name}` is too short for a `throws` that it may not need"
    for name in move.names:
        if sum(1 for word in words.split(name) if word in ("or", "and")) > 1:
            yield f"`{name}` would only spell out its own body"
    for new in move.changes.values():
        for statement in new if isinstance(new, tuple) else ():
            if (
                isinstance(statement, Assign)
                and isinstance(statement.value, Local)
                and _only_copies(statement, move, after)
            ):
                yield f"`{statement.value.name}` would only be copied"


def _only_copies(setting: Assign, move: Move, after: Program) -> bool:
    routine = after.routine(move.routine.function.callee)
    return assigned(setting) in move.names and routine is not None and len(routine.settings(assigned(setting))) == 1


def wraps_one_call(function: Function) -> bool:
    value = None
    work = (each for each in function.body.statements if not is_logging(each) or not function.body.statements[1:])
    match [each for each in work if not (assigned(each) and isinstance(each.children[0], Local))]:
        case [Return(value=made) | Evaluate(value=made)]:
            value = made
        case [Assign(value=made) as setting, Return(value=result)] if is_local(result, assigned(setting)):
            value = made
    is_bare = (
        isinstance(value, Call | New) and all(map(_is_passed_on, value.arguments)) and value.size < LEAST_BARE_CALL
    )
    is_a_formula = isinstance(value, Call) and value.type in NUMBERS and bool(find(Binary, value))
    return not is_a_formula and (is_bare or (isinstance(value, Call | New) and value.size < LEAST_CALL))


def _is_passed_on(argument: Node) -> bool:
    return isinstance(argument, Name | Literal | Text) or (not isinstance(argument, Call) and argument.size < 5)
