"""Which variables are still needed at each place, and which values reach it."""

import textwrap

import pytest

from refactorgpt.code.expressions import Local
from refactorgpt.languages.python.dialect import read_program


def function(body):
    return read_program(f"def f(items, flag):\n{textwrap.indent(body, '    ')}\n").routines[0]


@pytest.mark.parametrize(
    ("rest", "is_needed"),
    [
        ("return x", True),
        ("x = 2\nreturn x", False),
        ("x += 2", True),
        ("if flag:\n    x = 2\nreturn x", True),
        ("if flag:\n    x = 2\nelse:\n    x = 3\nreturn x", False),
        ("if flag:\n    return 0\nx = 2\nreturn x", False),
        ("for x in items:\n    print(x)", False),
        ("for x in items:\n    print(x)\nreturn x", True),
        ("for item in items:\n    print(x)\n    x = item", True),
        ("while True:\n    x = 2\n    if flag:\n        break\nreturn x", False),
        ("while True:\n    if flag:\n        break\n    x = 2\nreturn x", True),
        ("for item in items:\n    if item:\n        break\nelse:\n    x = 2\nreturn x", True),
        ("try:\n    x = int(flag)\nexcept ValueError:\n    return x\nreturn 0", True),
        ("try:\n    x = int(flag)\nexcept ValueError:\n    x = 0\nreturn x", False),
        ("try:\n    x = int(flag)\nfinally:\n    print(x)", True),
        ("flag and (x := 2)\nreturn x", True),
        ("return [x for x in items]", False),
        ("return lambda: x", True),
    ],
)
def test_whether_a_value_is_read_later(rest, is_needed):
    routine = function(f"x = 1\n{rest}")
    assert routine.is_read_after(routine.statements[0], "x") is is_needed


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("x = 1\nx = 2", {3}),
        ("if flag:\n    x = 1", {None, 3}),
        ("x = 1\nif flag:\n    x = 2\n    return 0", {2}),
        ("x = 1\nfor item in items:\n    x = 2", {2, 4}),
        ("x = 1\nwhile True:\n    x = 2\n    if flag:\n        break\n    x = 3", {4}),
        ("x = 1\nfor item in items:\n    x = 2\n    if item:\n        continue\n    x = 3", {2, 4, 7}),
        ("x = 1\ntry:\n    x = 2\n    print(x)\n    x = 3\nexcept OSError:\n    pass", {2, 4, 6}),
        ("x = 1\ntry:\n    print(x)\nfinally:\n    x = 2", {6}),
    ],
)
def test_the_lines_whose_value_reaches_the_end(body, lines):
    """None stands for no value. The body starts on line 2."""
    routine = function(f"{body}\nreturn x")
    sources = routine.sources(routine.all(Local)[-1])
    assert {source and routine.lines(source)[0] for source in sources} == lines
