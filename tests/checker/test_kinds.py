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
