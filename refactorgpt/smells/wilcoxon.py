"""Wilcoxon's signed-rank test. It is exact with ties too, which counts of smells are full of."""

import bisect
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

MOST_EXACT = 150


@dataclass(frozen=True)
class Wilcoxon:
    pairs: int
    """Those that differ."""
    statistic: float
    p: float
    """Two-sided."""


def wilcoxon(differences: Iterable[float]) -> Wilcoxon | None:
    moved = [difference for difference in differences if difference]
    if not moved:
        return None
    sizes = sorted(map(abs, moved))
    # Twice each rank, so that the mean rank of a tie is a whole number.
    ranks = [bisect.bisect_left(sizes, abs(each)) + bisect.bisect_right(sizes, abs(each)) + 1 for each in moved]
    positive = sum(rank for rank, each in zip(ranks, moved, strict=True) if each > 0)
    smaller = min(positive, sum(ranks) - positive)
    if len(ranks) > MOST_EXACT:
        tail = NormalDist(sum(ranks) / 2, math.sqrt(sum(rank * rank for rank in ranks)) / 2).cdf(smaller)
    else:
        ways = Counter({0: 1})
        for rank in ranks:
            ways.update({total + rank: count for total, count in ways.items() if total + rank <= smaller})
        tail = ways.total() / 2 ** len(ranks)
    return Wilcoxon(len(ranks), smaller / 2, min(1.0, 2 * tail))
