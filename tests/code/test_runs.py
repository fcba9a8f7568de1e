"""Runs of statements: their copies, their blank lines, and the lengths that hold throughout them."""

from dataclasses import replace

import pytest

from refactorgpt.code.clones import groups
from refactorgpt.code.comments import trimmed
from refactorgpt.code.loops import as_sum, length_term
from refactorgpt.languages.python.dialect import read_program
from tests.code.test_flow import function


def test_copies_are_offered_whole_and_with_up_to_two_statements_left_off():
    body = "    door.unlock()\n    door.open()\n    door.close()\n    door.lock()\n"
    routines = read_program(f"def enter(door):\n{body}def leave(door):\n{body}").routines[:2]
    found = [[copy.routine.lines(*copy.statements) for copy in group] for group in groups(routines, 1)]
    runs = [(2, 3), (2, 4), (2, 5), (3, 4), (3, 5), (4, 5)]
    assert sorted(found) == [[(first, last), (first + 5, last + 5)] for first, last in runs]


def test_a_run_loses_only_the_blank_lines_at_its_ends():
    first, last = function("print(1)\nprint(2)").statements
    run = [replace(first, above=("", "# one", ""), below=("# two", "")), replace(last, below=("", "# three", "", ""))]
    assert [(each.above, each.below) for each in trimmed(run)] == [
        (("# one", ""), ("# two", "")),
        ((), ("", "# three")),
    ]


@pytest.mark.parametrize(
    ("body", "is_the_length"),
    [
        ("n = len(items)", True),
        ("n = len(items)\nitems.append(0)", False),
        ("n = len(items)\nn += 1", False),
        ("n = max(items)", False),
    ],
)
def test_a_variable_stands_for_a_length_while_neither_changes(body, is_the_length):
    routine = function(f"{body}\nreturn n - 1")
    term = length_term(routine.statements[0].value.arguments[0]) if is_the_length else "n"
    assert as_sum(routine.statements[-1].value, routine) == {term: 1, 1: -1}
