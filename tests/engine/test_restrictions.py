"""Which line of the original each line of a later version stands for."""

import pytest

from refactorgpt.engine.restrictions import nearest_origins, origins

ORIGINAL = "a\nb\nc\nd"


@pytest.mark.parametrize(
    ("code", "known", "nearest"),
    [
        ("a\n    b\n    c\nd", {1: 1, 2: 2, 3: 3, 4: 4}, [1, 2, 3, 4]),
        ("a\nd", {1: 1, 2: 4}, [1, 4]),
        ("new\na\nb\nc\nd", {2: 1, 3: 2, 4: 3, 5: 4}, [1, 1, 2, 3, 4]),
        ("a\nnew\nnewer\n    c\nd", {1: 1, 4: 3, 5: 4}, [1, 2, 2, 3, 4]),
        ("c\nd\nnew", {1: 3, 2: 4}, [3, 4, 4]),
        ("new\nnewer", {}, [1, 1]),
    ],
)
def test_lines_are_traced_to_the_original(code, known, nearest):
    assert origins(ORIGINAL, code) == known
    assert nearest_origins(ORIGINAL, code)[1:] == nearest
