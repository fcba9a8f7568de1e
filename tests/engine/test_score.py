"""What makes a version cost more to read, and when a model's version is worth its cost."""

import textwrap

import pytest

from refactorgpt.code.nodes import size_of
from refactorgpt.engine import score as scoring
from refactorgpt.engine.score import score, without_repetition
from refactorgpt.engine.weighing import is_worth_more
from refactorgpt.languages.python.dialect import read_program

STEP = "if input():\n    print(1)\n"
"""Two statements."""


def function(body, header="f(items, flag)"):
    return f"def {header}:\n{textwrap.indent(body, '    ')}\n"


@pytest.mark.parametrize(
    ("weight", "code", "times"),
    [
        ("BRANCHING", function("for item in items:\n    if item:\n        print(item)"), 3),
        ("TANGLE", function("if flag:\n    print(items)\n" * (scoring.EASY_COMPLEXITY + 2)), 2),
        ("SPRAWL", function("print(items)\n" * (scoring.EASY_LENGTH + 2)), 2),
        ("PARAMETER", function("return items"), 2),
        ("CROWDING", function("return a", "f(a, b, c, d, e)"), 1),
        ("HOP", function("return items") + "f([], len([]))\n", 1),
        ("EARLY_EXIT", function("for item in items:\n    if item:\n        break"), 1),
        ("NEEDLESS_ELSE", function("if flag:\n    return 1\nelse:\n    print(items)"), 1),
        ("NEEDLESS_ELSE", function("if flag:\n    print(1)\nelse:\n    print(items)"), 0),
        ("AWKWARD_TEST", function("return not items < flag"), 1),
        ("AWKWARD_TEST", function("return not items"), 0),
        ("FALSE_LOOP", function("while flag:\n    return items"), 1),
        ("CLUMSY_TEST", function("return items == None"), 1),
        ("SUBSCRIPT", function("return items[flag]"), 1),
        ("LAMBDA", function("return lambda: items"), 1),
        ("OPEN_COUNTER", function("while flag < 3:\n    flag += 1"), 1),
        ("MISSING_DEFAULT", function("match flag:\n    case 1:\n        print(items)"), 1),
        ("MISSING_DEFAULT", function("match flag:\n    case 1:\n        print(1)\n    case _:\n        print(0)"), 0),
        ("LOOSE_SCRIPT", function("return items") + STEP * (scoring.EASY_SCRIPT // 2 + 1), 1),
        ("LOOSE_SCRIPT", function("return items") + STEP * (scoring.EASY_SCRIPT // 2), 0),
        ("LOOSE_SCRIPT", STEP * (scoring.EASY_LENGTH // 2 + 1), 1),
        ("LOOSE_SCRIPT", STEP * (scoring.EASY_LENGTH // 2), 0),
    ],
    ids=lambda value: value if str(value).isupper() else "",
)
def test_each_burden_adds_its_weight_once_for_each_place(monkeypatch, weight, code, times):
    each, whole = getattr(scoring, weight), score(read_program(code))
    monkeypatch.setattr(scoring, weight, 0)
    assert each > 0
    assert whole - score(read_program(code)) == pytest.approx(times * each)


@pytest.mark.parametrize(("spare", "is_charged"), [(0, True), (-1, False)])
def test_a_repeated_pair_of_statements_costs_from_the_least_size_on(monkeypatch, spare, is_charged):
    body = "door.open()\nreturn door"
    program = read_program(function(body, "enter(door)") + function(body, "leave(door)"))
    size = size_of(program.routines[0].statements)
    monkeypatch.setattr(scoring, "LEAST_REPEAT", size - spare)
    assert score(program) - without_repetition(program) == (scoring.REPEATED_PAIR * size if is_charged else 0)


@pytest.mark.parametrize(
    ("arguments", "is_explained", "is_worth_it"),
    [("flag", False, True), ("not items", False, False), ("not items", True, True), ("flag, " * 40, True, False)],
    ids=["as long", "longer", "longer and explained", "far longer"],
)
def test_a_version_may_cost_a_little_more_only_if_it_is_explained(arguments, is_explained, is_worth_it):
    version, other = (read_program(function(f"print({each})")) for each in (arguments, "items"))
    assert is_worth_more(version, other, other, is_explained) is is_worth_it
