"""The statements that a project's report counts as too long."""

from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, Return, Statement, Throw
from refactorgpt.smells.method_smells import LONG_STATEMENT


def long_statements(routine: Routine) -> list[Statement]:
    simple = (each for each in routine.statements if isinstance(each, Assign | Evaluate | Return | Throw))
    return [
        each
        for each in simple
        if not comments_inside(each)
        and not any(part.anchor for part in each.nodes)
        and len(" ".join(routine.dialect.printer.one_line(stripped(each), 0).split())) > LONG_STATEMENT
    ]
