"""Which of a repository's tests are likeliest to reach a change."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Sequence

from refactorgpt.naming import words

NEARBY_LINES = 15


def likeliest(
    tests: Sequence[str], known: Collection[str], old: str, new: str, most: int, place: str = ""
) -> list[str]:
    """First those not `known` from before the change, then those that share rare words with it or its `place`."""
    near = difflib.unified_diff(old.split("\n"), new.split("\n"), n=NEARBY_LINES)
    wanted = _words("\n".join([place, *near]))
    shared = {test: _words(test) & wanted for test in tests}
    counts = Counter(word for each in shared.values() for word in each)
    return sorted(shared, key=lambda test: (test in known, -sum(1 / counts[w] for w in sorted(shared[test]))))[:most]


def _words(text: str) -> set[str]:
    names = set(re.findall(r"[A-Za-z_]\w*", text))
    return names.union(*map(words.split, names))
