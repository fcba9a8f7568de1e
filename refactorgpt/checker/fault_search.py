"""The checker tests itself: it switches on small faults in the new version, and searches on while one lives."""

from collections import defaultdict

from refactorgpt.checker.search import Search
from refactorgpt.checker.trial import Result, Trial
from refactorgpt.domain.verdict import Fault

MOST_FAULTS = 24
FIRST_TRIES = (3, 12, 40)
"""How many of the inputs so far each fault gets, round by round."""
AIMED_ROUNDS = 3
AIMED_INPUTS = 40
MOST_TRIES = 700
WORK = 40
"""All tries together may take this many times the steps of one input."""


class FaultSearch:
    def __init__(self, trial: Trial, search: Search) -> None:
        self._trial = trial
        self._search = search
        program, reached, proven = trial.programs[1], trial.runs[1], trial.structure.proven[1]
        sites = {
            number: max(found, key=lambda site: (program.sites[site].first, -site))
            for number, fault in enumerate(program.faults)
            if (found := [at for at, site in enumerate(program.sites) if site.first <= fault.line <= site.last])
        }
        # The normal form answers for its functions, and for the parts that no input reached.
        open_to_doubt = [number for number, site in sites.items() if site in reached and site not in proven]
        every = max(1, -(-len(open_to_doubt) // MOST_FAULTS))
        self._living = {number: sites[number] for number in open_to_doubt[::every]}
        self._tried: dict[int, set[int]] = defaultdict(set)
        self._tries = self._work = 0

    @property
    def planted(self) -> int:
        """How many were tried."""
        return sum(map(bool, self._tried.values()))

    @property
    def unnoticed(self) -> tuple[Fault, ...]:
        return tuple(self._trial.programs[1].faults[number] for number in self._living if self._tried[number])

    def run(self) -> Result | None:
        """An input that tells the real versions apart, if the search for a fault comes upon one."""
        for count in FIRST_TRIES:
            self._try(count)
        for _ in range(AIMED_ROUNDS):
            if not self._living or not self._has_means():
                break
            near = [result for site in self._living.values() for result in self._reaching(site)[:8]]
            if near and (found := self._search.aim(near, AIMED_INPUTS)):
                return found
            self._try(AIMED_INPUTS // 2)
        return None

    def _has_means(self) -> bool:
        trial = self._trial
        return self._tries < MOST_TRIES and self._work < WORK * trial.programs[0].steps and not trial.exhausted

    def _try(self, count: int) -> None:
        if not self._living or not self._has_means():
            return
        count = max(1, min(count, MOST_TRIES // 3 // len(self._living)))
        tries = [
            (number, result)
            for number, site in self._living.items()
            for result in [each for each in self._reaching(site) if id(each) not in self._tried[number]][:count]
            if self._pays_for(result)
        ]
        self._tries += len(tries)
        for (number, result), is_noticed in zip(tries, self._trial.notices(tries), strict=True):
            self._tried[number].add(id(result))
            if is_noticed:
                self._living.pop(number, None)

    def _pays_for(self, result: Result) -> bool:
        """A round is finished even if it spends the work, but for its long runs."""
        steps = self._trial.programs[0].steps
        if result.after.work > steps and self._work >= WORK * steps:
            return False
        self._work += result.after.work
        return True

    def _reaching(self, site: int) -> list[Result]:
        """First those that took a way of their own, and met a boundary exactly where no other did."""
        ways: dict[object, list[Result]] = defaultdict(list)
        for result in self._trial.agreed:
            if site in result.after.seen:
                ties = frozenset(number for number, left, right in result.after.pairs if left == right)
                ways[frozenset(result.after.seen), ties].append(result)
        ranked = ((-turn, result) for way in ways.values() for turn, result in enumerate(reversed(way)))
        return [
            result for _, result in sorted(ranked, key=lambda pair: (pair[0], len(pair[1].after.seen)), reverse=True)
        ]
