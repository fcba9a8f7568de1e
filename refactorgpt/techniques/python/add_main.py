from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import attached, opened, spaced, trimmed
from refactorgpt.code.expressions import Call, Callee, Compare, Global, literal
from refactorgpt.code.nodes import Effect, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Definition, Evaluate, Function, Import, Statement, when
from refactorgpt.code.variables import mentions_of
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python import placing
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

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
    phase = Phase.DIVIDE
    order = 90

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        statements, name = routine.body.statements, self.preferred("main")
        if not routine.is_script or not self.dialect.is_whole_program or any(map(placing.is_main_guard, statements)):
            return
        last = max((at for at, each in enumerate(statements) if _must_stay(each)), default=-1)
        head, running = list(statements[: last + 1]), list(statements[last + 1 :])
        early = [each for each in head if isinstance(each, Assign) and mentions_of([each])]
        if name in self.program.names or not running or mentions_of(head) & mentions_of(running) - mentions_of(early):
            return
        if any(mentions_of([each]) and not _is_a_start(each) for each in head if not isinstance(each, Definition)):
            yield self.refuse(routine, running, "a part of the script must run before its functions are defined")
        elif anchor := next((part.anchor for each in running for part in each.nodes if part.anchor), None):
            yield self.refuse(routine, running, f"the script cannot move, since {anchor}")
        elif not routine.function.pinned & mentions_of(running) or not find(Function, *running):
            yield self._moved(routine, [each for each in head if each not in early], early, running, name)

    def _moved(
        self,
        routine: Routine,
        head: Sequence[Statement],
        early: Sequence[Statement],
        running: Sequence[Statement],
        name: str,
    ) -> Move:
        assert isinstance(self.dialect, PythonDialect)
        gap, callee = self.dialect.style.blank_lines, Callee(name, is_own=True, effect=Effect.UNKNOWN)
        first, last = routine.body.statements[0], running[-1]
        if early and early[0] is first and head:
            head = [
                replace(head[0], above=(*first.above, *head[0].above[-len(attached(head[0])) or len(head[0].above) :])),
                *head[1:],
            ]
            early = [replace(first, above=()), *early[1:]]
        body = trimmed([*early, *running[:-1], replace(last, below=())])
        main = Function(name, Block(opened(Block(body))), callee, pinned=routine.function.pinned)
        guard = when(Compare(Global("__name__"), "==", literal("__main__")), [Evaluate(Call(Global(name), (), callee))])
        new = (*head, spaced(main, gap if head else 0), replace(spaced(guard, gap), below=last.below))
        why = f"The script runs beside its functions, and whenever the file is imported. It is now `{name}`."
        return Move(routine, running, why, {routine.body: replace(routine.body, statements=new)}, names=[name])


def _must_stay(statement: Statement) -> bool:
    return (
        isinstance(statement, Definition | Import)
        or placing.is_preamble(statement)
        or (isinstance(statement, Assign) and bool(statement.anchor))
    )


def _is_a_start(statement: Statement) -> bool:
    """It gives a variable a plain value, and could do so later."""
    return (
        isinstance(statement, Assign)
        and not statement.anchor
        and not find(Call, statement)
        and not find(Global, statement)
    )
