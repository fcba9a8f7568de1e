"""Finds the places where a Java program shows a prompt and reads the answer."""

from dataclasses import dataclass
from itertools import pairwise

from refactorgpt.code.expressions import Call, Expression, Local, Name
from refactorgpt.code.nodes import per_node
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Return, Statement, called
from refactorgpt.naming.job import PARSERS


@dataclass(frozen=True)
class Asking:
    shown: Statement
    prompt: Expression
    answer: Statement
    reading: Call


@per_node
def _askings(routine: Routine) -> list[Asking]:
    found = []
    for shown, answer in (pair for block in routine.blocks for pair in pairwise(block.statements)):
        printed = routine.dialect.printed(shown) or ()
        reading = answer.value if isinstance(answer, Assign | Return) else None
        is_a_prompt = len(printed) == 1 and printed[0].type == "str" and getattr(called(shown), "name", "") != "printf"
        if is_a_prompt and isinstance(reading, Call) and reading.name in PARSERS and not reading.arguments:
            found += [Asking(shown, printed[0], answer, reading)] if isinstance(reading.owner, Name) else []
    return found


def in_place(routine: Routine) -> list[Asking]:
    """Those that set a variable."""
    settings = ((each, each.answer) for each in _askings(routine))
    return [
        each
        for each, answer in settings
        if isinstance(answer, Assign) and isinstance(answer.target, Name) and not answer.operator
    ]


def have_helpers(program: Program) -> bool:
    """Whether a new method takes a prompt and gives the answer."""
    new = (routine for routine in program.routines if not routine.function.origin and len(routine.statements) == 2)
    return any(isinstance(each.prompt, Local) for routine in new for each in _askings(routine))
