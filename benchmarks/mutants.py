"""Small faults to plant in a program, found in its tree and so alike for both languages."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorgpt.code.conditions import truth
from refactorgpt.code.editing import Changes, remove, substitute
from refactorgpt.code.expressions import Binary, Compare, Literal, Logical, Not, literal
from refactorgpt.code.nodes import Node
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Break, Evaluate, If, Loop, Statement

SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "and": "or", "or": "and"}
SWAPS |= {"+": "-", "-": "+", "*": "+", "/": "*", "%": "*", "//": "*"}


@dataclass(frozen=True)
class Mutant:
    code: str
    line: int
    change: str


def mutants(program: Program) -> Iterator[Mutant]:
    for routine in program.routines:
        for node in routine.parents if not _is_a_driver(routine, program) else ():
            if found := _fault(node, routine):
                try:
                    code = program.dialect.printer.module(substitute(program.module, found[0]))
                except Unwritable:
                    continue
                yield Mutant(code, routine.lines(node)[0], found[1])


def _is_a_driver(routine: Routine, program: Program) -> bool:
    """It only shows the rest at work, so any change to it shows in one plain run."""
    starts = routine.is_script or routine.name == "main" or routine.name.startswith("test")
    return starts and len(program.routines) > 1 and not routine.each(If) and len(routine.each(Loop)) < 2


def _fault(node: Node, routine: Routine) -> tuple[Changes, str] | None:
    match node:
        case Binary(operator=operator) | Compare(operator=operator) | Logical(operator=operator) if operator in SWAPS:
            return {node: replace(node, operator=SWAPS[operator])}, f"`{operator}` became `{SWAPS[operator]}`"
        case Literal() if node.origin and truth(node) is not None:
            return {node: literal(not truth(node))}, "a truth value was turned round"
        case Literal(value=int() as value, type="int") if node.origin:
            return {node: literal(value + 1)}, f"`{value}` became `{value + 1}`"
        case Arm(test=test):
            return {node: replace(node, test=Not(test))}, "a test was turned round"
    is_an_update = isinstance(node, Assign) and bool(node.operator)
    if (
        isinstance(node, Statement)
        and node in routine.statements
        and (is_an_update or isinstance(node, Evaluate | Break))
    ):
        return remove(node), "a statement was left out"
    return None
