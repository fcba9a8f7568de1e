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
    """None in a function whose author thinks in codes, and writes 0x20 or that of a control character."""
    pairs = [(each.left, each.right, VISIBLE) for each in routine.all(Compare)]
    differences = [(each.left, each.right, FIRSTS) for each in routine.all(Binary) if each.operator == "-"]
    limits = [each for subject, each, _ in pairs if isinstance(each, Literal) and _is_a_character(subject, routine)]
    if any(
        each.type == "int" and (each.value in range(1, VISIBLE.start) or not _is_decimal(each, routine))
        for each in limits
    ):
        return []
    return [
        number
        for subject, number, known in (*pairs, *differences)
        if isinstance(number, Literal)
        and number.type == "int"
        and number.value in known
        and _is_a_character(subject, routine)
        and _is_decimal(number, routine)
    ]


def _is_decimal(number: Literal, routine: Routine) -> bool:
    origin = number.origin
    return origin is not None and routine.dialect.source.code[origin.start : origin.end] == str(number.value)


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
