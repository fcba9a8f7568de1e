"""Finds the numbers that stand for characters."""

from refactorgpt.code.expressions import Binary, Compare, Expression, Form, Literal, Local
from refactorgpt.code.nodes import per_node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign

VISIBLE = range(ord(" "), ord("~") + 1)
FIRSTS = tuple(map(ord, "0Aa"))
"""To take one of these away gives a character's place among its kind."""


@per_node
def codes(routine: Routine) -> list[Literal]:
    """Those that are written in decimal. Whoever writes 0x20 thinks in codes."""
    pairs = [(each.left, each.right, VISIBLE) for each in routine.all(Compare)]
    differences = [(each.left, each.right, FIRSTS) for each in routine.all(Binary) if each.operator == "-"]
    return [
        number
        for subject, number, known in (*pairs, *differences)
        if isinstance(number, Literal)
        and number.type == "int"
        and number.value in known
        and _is_a_character(subject, routine)
        and number.origin
        and routine.dialect.source.code[number.origin.start : number.origin.end] == str(number.value)
    ]


def _is_a_character(value: Expression, routine: Routine) -> bool:
    """Also after a cast, and in an `int` that holds nothing else."""
    if isinstance(value, Local) and value.type == "int" and value.name not in routine.parameters:
        settings = routine.settings(value.name)
        return bool(settings) and all(
            isinstance(each, Assign) and not each.operator and _is_cast_from_one(each.value) for each in settings
        )
    return _is_cast_from_one(value)


def _is_cast_from_one(value: Expression) -> bool:
    inner = value.operands if isinstance(value, Form) and value.kind == "cast" and value.type == "int" else (value,)
    return all(getattr(each, "type", "") == "char" for each in inner)
