import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from refactorgpt.code.comments import bare, comments_in, gap, is_blank, said, spaced, trimmed
from refactorgpt.code.editing import rebuilt
from refactorgpt.code.effects import effects_of, is_harmless
from refactorgpt.code.expressions import Call, Callee, Compare, Expression, Global, literal
from refactorgpt.code.nodes import Effect, Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Class,
    Definition,
    Evaluate,
    Function,
    Import,
    Statement,
    is_docstring,
    lone_arm,
    when,
)
from refactorgpt.code.variables import mentions_of
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python import placing
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

N = TypeVar("N", bound=Node)
EXAMPLE = """\
def double(number):
    return number * 2


count = int(input("How many? "))
for step in range(count):
    result = double(step)
    print(step, result, result + 1)
"""


class AddMain(Technique):
    name = "add_main"
    title = "Add a Main Function"
    smell = "a script runs beside its functions, and whenever it is imported"
    lesson = Lesson(
        (
            "Move the script's statements into `main`, so that its variables become local.",
            "Call that only when the file is run as a program.",
        ),
        "When the script sets a variable that its functions read.",
        EXAMPLE,
    )
    language = Language.PYTHON
    dialect: PythonDialect
    phase = Phase.DIVIDE
    order = 90

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        name = self.preferred("main")
        if not routine.is_script or not self.dialect.is_whole_program or name in self.program.names:
            return
        if not self.program.routines[1:] and not self.is_forced:
            # To indent all of it would make nothing clearer.
            return
        statements = routine.body.statements
        guard = lone_arm(statements[-1]) if placing.is_main_guard(statements[-1]) else None
        head = list(statements[:-1]) if guard else [each for each in statements if _must_stay(each, routine)]
        running = list(guard.body.statements) if guard else [each for each in statements if each not in head]
        if (
            not running
            or measures.is_a_short_entry(statements[-1])
            or any(map(placing.is_main_guard, [*head, *running]))
        ):
            return
        if obstacle := _obstacle(statements, head, running):
            yield self.refuse(routine, running, obstacle)
        else:
            yield self._moved(routine, head, running, name, statements[-1] if guard else None)

    def _moved(
        self, routine: Routine, head: list[Statement], running: list[Statement], name: str, guard: Statement | None
    ) -> Move:
        blank, callee = self.dialect.style.blank_lines, Callee(name, is_own=True, effect=Effect.UNKNOWN)
        first, last = routine.body.statements[0], running[-1]
        header = placing.header_of(routine.body.statements) if first is running[0] else ()
        body = [replace(first, above=first.above[len(header) :]) if each is first else each for each in running]
        body = [spaced(each) if gap(each.above) else each for each in body]
        is_inside = bool(guard) or any(line[0] in " \t" for line in said(last.below))
        body[-1] = replace(body[-1], below=last.below if is_inside else ())
        main = Function(name, _with_level_comments(Block(trimmed(body))), callee, pinned=routine.function.pinned)
        starting = when(
            Compare(Global("__name__"), "==", literal("__main__")), [Evaluate(Call(Global(name), (), callee))]
        )
        starting = replace(
            starting,
            above=guard.above if guard else (),
            below=guard.below if guard else () if is_inside else last.below,
        )
        new = [*head, spaced(main, blank), spaced(starting, blank)]
        if new[0] is not first:
            heading = trimmed([replace(new[0], above=header)])[0].above
            new[0] = replace(new[0], above=(*heading, *([""] if said(heading[-1:]) else []), *spaced(new[0], 0).above))
        why = f"The script's variables are globals, and it runs whenever the file is imported. It is now `{name}`."
        return Move(routine, running, why, {routine.body: replace(routine.body, statements=tuple(new))}, names=[name])


def _must_stay(statement: Statement, routine: Routine) -> bool:
    if is_docstring(statement) and not all(map(placing.is_preamble, routine.preceding(statement))):
        # A string in the middle of a script serves as a comment on what follows it.
        return any(isinstance(each, Definition) for each in routine.following(statement)[:1])
    is_shared = isinstance(statement, Assign) and bool(statement.anchor)
    return is_shared or placing.is_preamble(statement)


def _obstacle(statements: Sequence[Statement], head: Sequence[Statement], running: Sequence[Statement]) -> str | None:
    if anchor := next((part.anchor for each in running for part in each.nodes if part.anchor), None):
        return f"the script cannot move, since {anchor}"
    if any(each.name in ("seed", "manual_seed") for each in find(Call, *running)) and running[0] in statements:
        return "it seeds the random numbers, also for whoever imports its functions"
    staying = [each for each in head if not isinstance(each, Definition | Import)]
    if mentions_of(staying) or effects_of(staying) & (Effect.ASKS | Effect.PRINTS):
        return "its functions read a variable that is set while it runs"
    start = statements.index(running[0]) if running[0] in statements else len(statements)
    for at, later in enumerate(statements[start:], start):
        passed = [each for each in statements[start:at] if each in running]
        only_starts = all(
            isinstance(each, Assign) and is_harmless(each.value) and not find(Global, each) for each in passed
        )
        if later in head and not _is_inert(later) and not only_starts:
            return "a part of the script must run before its functions are defined"
    names = [each.target.key for each in staying if isinstance(each, Assign)]
    return "it sets a global twice" if len(set(names)) < len(names) else None


def _is_inert(statement: Statement) -> bool:
    """It makes no difference whether it runs before the script or in the middle of it."""
    if isinstance(statement, Function):
        return not statement.modifiers and not any(
            each.default and find(Call, each.default) for each in statement.parameters
        )
    if isinstance(statement, Import):
        return (statement.module or statement.names[0]).split(".")[0].split()[0] in sys.stdlib_module_names
    parts = statement.body.statements if isinstance(statement, Class) else [statement]
    return all(
        isinstance(each, Function)
        or is_docstring(each)
        or (isinstance(each, Assign) and not find(Call, each) + find(Global, each.value))
        for each in parts
    )


def _with_level_comments(part: N) -> N:
    """A comment that stood at a margin of its own would be left behind when the code moves to the right."""
    if isinstance(part, Expression) or not comments_in(part):
        return part
    part = rebuilt(part, _with_level_comments)
    if not isinstance(part, Statement):
        return part
    above, below = (
        tuple(line if is_blank(line) else bare(line) for line in lines) for lines in (part.above, part.below)
    )
    return replace(part, above=above, below=below) if (above, below) != (part.above, part.below) else part
