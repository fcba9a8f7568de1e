"""A counterexample is made as small as it can be while it still shows the difference."""

from random import Random

import pytest

from refactorgpt.checker.inputs import Call, EntryPoint, Input, Kind, Parameter, Tag, Value, Way
from refactorgpt.checker.shrinking import shrink

NUMBER, TEXT = Kind(Tag.INT), Kind(Tag.TEXT)
NUMBERS = Kind(Tag.SEQUENCE, "list", [NUMBER])


def call(*values):
    return Call(EntryPoint(Way.CALL, "f", parameters=[Parameter("given", value.kind) for value in values]), values)


def plain(case):
    def data(value):
        return [item.data for item in value.data] if value.kind is NUMBERS else value.data

    return [[data(value) for value in each.arguments] for each in case.calls]


def shrunk(calls, shows):
    return plain(shrink(Input(tuple(calls)), lambda cases: [shows(plain(case)) for case in cases]))


@pytest.mark.parametrize("seed", range(5))
def test_a_list_shrinks_to_the_one_item_at_the_boundary(seed):
    numbers = [*Random(seed).sample(range(-999, 999), 12), 345]
    given = Value(NUMBERS, tuple(Value(NUMBER, number) for number in numbers))
    assert shrunk([call(given)], lambda calls: any(number > 41 for number in calls[0][0])) == [[[42]]]


def test_calls_that_do_not_matter_are_dropped():
    calls = [call(Value(TEXT, text)) for text in ("tea", "a, b", "milk")]
    assert shrunk(calls, lambda calls: any("," in text for (text,) in calls)) == [[","]]


def test_values_that_must_be_equal_shrink_together():
    twins = call(Value(NUMBER, 812), Value(NUMBER, 812))
    assert shrunk([twins], lambda calls: calls[0][0] == calls[0][1]) == [[0, 0]]


def test_no_more_is_tried_than_was_allowed():
    tried = []

    def never(cases):
        tried.extend(cases)
        return [False] * len(cases)

    case = Input(tuple(call(Value(NUMBER, 1000 + number)) for number in range(30)))
    assert (shrink(case, never, tries=32), len(tried)) == (case, 32)
