"""Cognitive complexity: one for each break in the flow, and one more for each level around it."""

import pytest

from refactorgpt.code.complexity import cognitive
from tests.code.test_flow import function


@pytest.mark.parametrize(
    ("body", "points"),
    [
        ("return items", 0),
        ("return len(items)", 0),
        ("return f(items, flag)", 1),
        ("return f(items, 0) + f(items, 1)", 1),
        ("if flag:\n    print(1)", 1),
        ("if flag:\n    print(1)\nelif items:\n    print(2)\nelse:\n    print(3)", 3),
        ("for item in items:\n    if item:\n        break", 3),
        ("for item in items:\n    if item:\n        print(1)\n    else:\n        print(2)", 4),
        ("while flag:\n    for item in items:\n        if item and flag:\n            return 1", 7),
        ("for item in items:\n    print(item)\nelse:\n    print(0)", 2),
        ("return flag and items and items[0]", 1),
        ("return flag and items or items[0]", 2),
        ("return 1 if flag else 2 if items else 3", 3),
        ("return lambda: 1 if flag else 2", 2),
        ("return [item for item in items if item]", 2),
        ("try:\n    if flag:\n        print(1)\nfinally:\n    print(2)", 1),
        ("try:\n    print(1)\nexcept ValueError:\n    if flag:\n        print(2)", 3),
    ],
)
def test_the_points_of_a_function(body, points):
    assert cognitive(function(body).function) == points
