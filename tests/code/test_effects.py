"""What code can do besides giving a value, and so where it may move."""

import pytest

from refactorgpt.code import effects
from refactorgpt.code.expressions import Local
from refactorgpt.languages.python.dialect import read_program

HELPERS = """
def double(number: int):
    return number * 2


def announce(number: int):
    print(number)


def relay(number: int):
    announce(number)


def listed(number: int):
    found = []
    found.append(number)
    return found
"""


def statements(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return read_program(f"def f(a: int, b: int, items: list, others: list):\n{body}\n{HELPERS}").routines[0].statements


@pytest.mark.parametrize(
    ("expression", "is_pure", "is_harmless"),
    [
        ("a + b", True, True),
        ("a // b", True, False),
        ("items[a]", True, False),
        ("len(items)", True, True),
        ("items.pop()", False, False),
        ("input()", False, False),
        ("(a := b)", False, False),
        ("double(a)", True, True),
        ("relay(a)", False, False),
        ("listed(a)", True, False),
        ("unknown(a)", False, False),
    ],
)
def test_whether_it_changes_nothing_and_whether_it_cannot_fail_either(expression, is_pure, is_harmless):
    value = statements(f"return {expression}")[0].value
    assert (effects.is_pure(value), effects.is_harmless(value)) == (is_pure, is_harmless)


@pytest.mark.parametrize(
    ("first", "second", "can_swap"),
    [
        ("x = a + 1", "y = b + 1", True),
        ("x = a + 1", "y = x + 1", False),
        ("x = a + 1", "a = 2", False),
        ("x = 1", "x = 2", False),
        ("print(a)", "x = a + 1", True),
        ("print(a)", "print(b)", False),
        ("print(a)", "x = a // b", False),
        ("items.append(a)", "x = len(items)", False),
        ("others.append(a)", "x = len(items)", False),
        ("items.append(a)", "x = a + b", True),
    ],
)
def test_whether_two_statements_can_swap(first, second, can_swap):
    assert effects.can_swap(*statements(first, second)) is can_swap


def test_a_list_that_nothing_else_refers_to_changes_only_through_its_own_name():
    change, reading = statements("others.append(a)", "return len(items)")
    assert not effects.disturbs([change], reading.value, frozenset(["others"]))


@pytest.mark.parametrize(
    ("expression", "is_conditional", "runs_later"),
    [
        ("b + a", False, False),
        ("a and b", False, False),
        ("b and a", True, False),
        ("a if b else 0", True, False),
        ("[a for item in items]", True, False),
        ("[item for item in range(a)]", False, False),
        ("(a for item in items)", True, True),
        ("sum(a for item in items)", True, False),
        ("lambda: a", True, True),
        ("sorted(items, key=lambda item: a)", True, False),
    ],
)
def test_when_a_part_is_worked_out(expression, is_conditional, runs_later):
    (whole,) = statements(f"return {expression}")
    part = next(node for node in whole.nodes if isinstance(node, Local) and node.name == "a")
    assert (effects.is_conditional(part, whole), effects.runs_later(part, whole)) == (is_conditional, runs_later)
