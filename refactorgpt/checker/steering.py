"""Steers a search by the operands of the comparisons that its inputs make."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from refactorgpt.checker import boundaries
from refactorgpt.checker.backlog import Backlog
from refactorgpt.checker.inputs import Input, Kind, Tag, Value
from refactorgpt.checker.observation import Pair
from refactorgpt.checker.scalars import fit
from refactorgpt.checker.trial import Result

TRIES_PER_COMPARISON = 7
EVERY = 20
"""Operands that come no closer than others did are steered from once in so many times."""
USUAL_NUDGES, USUAL_BOUNDARIES = 5, 4
LONG_SWITCH = 6
Comparison = tuple[int, int]
"""The side, and the comparison's number there."""


class Steering:
    def __init__(self, backlog: Backlog, random: Random, ended: Callable[[Input], Input]) -> None:
        """`ended` gives an input on which a menu comes to its end."""
        self._backlog = backlog
        self._random = random
        self._ended = ended
        self._met: tuple[set[Pair], ...] = (set(), set())
        self._outcomes: set[tuple[int, int, int]] = set()
        self._gaps: dict[object, float] = {}
        self._tries: Counter[object] = Counter()
        self._switched: set[Input] = set()
        self._slopes: dict[Input, tuple[Comparison, boundaries.Slope]] = {}

    def follows(self, case: Input) -> bool:
        """Whether it waits to see what this very input does."""
        return case in self._slopes

    def learn(self, result: Result, is_near: bool) -> tuple[bool, bool]:
        """Whether a comparison came out in a new way, and whether one came closer. It steers only near a change."""
        known, is_closer = len(self._outcomes), False
        self._follow(result)
        for side, pairs in enumerate((result.before.pairs, result.after.pairs)):
            met = self._met[side]
            unmet = [pair for pair in pairs if pair not in met]
            self._outcomes.update((side, number, _order(left, right)) for number, left, right in unmet)
            if is_near:
                met.update(unmet)
                for pair in unmet:
                    is_closer |= self._approach(result, side, pair)
                for pair in pairs[self._random.randrange(EVERY) :: EVERY]:
                    self._approach(result, side, pair, is_its_turn=True)
        return len(self._outcomes) > known, is_closer

    def try_boundaries(self, result: Result) -> None:
        """A boundary may matter on one path only, so each new path is tried at a few, first at any that has moved."""
        self._backlog.add(self._at_boundaries(result), USUAL_BOUNDARIES)

    def try_other_cases(self, case: Input) -> None:
        """It came to one case of a long switch, which shows no operands. So its last call gets every other label."""
        for path, value in case.places():
            labels = _labels(value.kind) if path[:-1] == (len(case.calls) - 1,) else []
            is_a_label = len(labels) >= LONG_SWITCH and value.data in labels
            if is_a_label and (rest := case.with_value(path, None)) not in self._switched:
                self._switched.add(rest)
                others = [case.with_value(path, Value(value.kind, each)) for each in labels]
                self._backlog.add(others, len(others), is_urgent=True)

    def _at_boundaries(self, result: Result) -> Iterator[Input]:
        before, after = (
            {pair[1:]: None for pair in side.pairs if not isinstance(pair[1], str)}
            for side in (result.before, result.after)
        )
        moved = [pair for pair in (*before, *after) if pair not in before or pair not in after]
        for left, right in (*moved[:2], *self._random.sample(list(after), min(len(after), 2))):
            yield from (case for case, _ in islice(boundaries.towards(result.pinned, left, right, self._random), 3))

    def _follow(self, result: Result) -> None:
        if followed := self._slopes.pop(result.case, None):
            (side, wanted), slope = followed
            for number, left, right in (result.before, result.after)[side].pairs:
                if number == wanted and not isinstance(left, str) and not isinstance(right, str):
                    self._backlog.add(boundaries.follow(result.pinned, slope, left - right), is_urgent=True)
                    return

    def _approach(self, result: Result, side: int, pair: Pair, is_its_turn: bool = False) -> bool:
        """Queues inputs that may flip this comparison. Says whether this one came closer than any before it."""
        number, left, right = pair
        if isinstance(left, str) != isinstance(right, str):
            return False
        gap = float(left != right) if isinstance(left, str) else abs(left - right)
        # Two zeros are equal, but seldom show what hangs on that, so meeting elsewhere is a goal of its own.
        goal = (side, number, bool(left and right))
        best = self._gaps.get(goal, float("inf"))
        self._gaps[goal] = min(best, gap)
        is_closer = gap < best * 0.75 or (gap <= best - 1 and best < 12)
        if is_closer or (is_its_turn and gap and (best or self._random.random() < 0.2)):
            tries = self._tries[goal]
            if tries < TRIES_PER_COMPARISON * (2 if is_closer else 1) and not (tries and self._backlog.is_crowded):
                self._tries[goal] += 1
                nudged = self._nudged(result.pinned, (side, number), left, right)
                self._backlog.add(nudged, USUAL_NUDGES, is_urgent=not tries)
        return is_closer

    def _nudged(self, case: Input, comparison: Comparison, left: object, right: object) -> Iterator[Input]:
        for varied, slope in boundaries.towards(self._ended(case), left, right, self._random):
            if slope:
                self._slopes[varied] = (comparison, slope)
            yield varied


def _labels(kind: Kind) -> list[object]:
    if kind.tag is Tag.CHAR:
        return list(dict.fromkeys(each for each in kind.likely if isinstance(each, str) and len(each) == 1))
    numbers = (each for each in kind.likely if isinstance(each, int) and kind.tag is Tag.INT)
    return list(dict.fromkeys(fit(each, kind) for each in numbers))


def _order(left: str | float, right: str | float) -> int:
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    return (left > right) - (left < right)
