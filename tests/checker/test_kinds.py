from refactorgpt.checker.python.kinds import MOST_PARTS, Kinds
from refactorgpt.checker.python.shapes import Shape


def size(kind):
    return 1 + sum(map(size, kind.parts))


def test_a_value_that_holds_its_own_kind_under_many_keys_stays_small():
    shape = Shape()
    shape.vote("dict", 8)
    keys = "abcdefgh"
    for key in keys:
        shape.parts["field", key] = shape
    kinds = Kinds({}, {}, is_whole=False, stands_in=False)
    first, second = kinds.of([Shape()], [shape]), kinds.of([Shape()], [shape])
    assert first.keys == first.parts[-1].keys == list(keys)
    assert size(first) == size(second) < 2 * MOST_PARTS


def test_a_thing_that_holds_a_list_of_its_own_kind_is_whole_in_every_variant():
    error = Shape()
    error.part(("attribute", "causes")).vote("iterated").parts["item"] = error
    thing = Kinds({}, {}, is_whole=False, stands_in=False).of([Shape()], [error])
    (causes,) = thing.parts
    assert {name: kind.parts for name, kind in causes.variants.items()} == dict.fromkeys(causes.variants, causes.parts)
    assert "tuples" in causes.variants
