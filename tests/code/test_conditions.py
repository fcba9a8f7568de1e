"""How a test is turned round."""

import pytest

from refactorgpt.code.conditions import negate
from refactorgpt.languages.python.dialect import read_program


@pytest.mark.parametrize(
    ("test", "opposite"),
    [
        ("True", "False"),
        ("p", "not p"),
        ("not p", "p"),
        ("a < b", "a >= b"),
        ("x < y", "not x < y"),
        ("x == y", "x != y"),
        ("p is None", "p is not None"),
        ("a in items", "a not in items"),
        ("len(items) > 0", "len(items) == 0"),
        ("len(items) > 1", "len(items) <= 1"),
        ("a < b and x == y", "a >= b or x != y"),
        ("a < b or p", "a >= b and not p"),
        ("not p or not q", "p and q"),
        ("p and q", "not (p and q)"),
        ("x < y and a < b", "not (x < y and a < b)"),
        ("a == 1 or (b == 2 and not p)", "a != 1 and (b != 2 or p)"),
    ],
)
def test_the_opposite_of_a_test_is_exact_and_plain(test, opposite):
    program = read_program(f"def f(a: int, b: int, x: float, y: float, items: list, p, q):\n    return {test}\n")
    negated = negate(program.routines[0].statements[0].value, program.dialect)
    assert program.dialect.printer.expression(negated) == opposite
