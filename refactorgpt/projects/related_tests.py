"""The tests that are tied to a change, and the tests that cannot be trusted to judge one."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import psutil

from refactorgpt.domain.project import Suite
from refactorgpt.projects.runners.base import Outcome, Runner, group_of, without_arguments
from refactorgpt.projects.workspace import Built

FAILS = "It failed before any change."
FLAKES = "It both passed and failed on the same code."
NEEDS_THE_BUILD = "It does not pass outside the project's own build, so only the whole suite at the end runs it."
BYTES_PER_RUNNER = 1 << 30
TRACING = 5
QUICK_SHARE = 0.1
"""Of the time of the whole suite, which the tests of a round may take."""
QUICK_SECONDS = 3
"""They may always take this long."""


class RelatedTests:
    def __init__(self, runners: Sequence[Runner], suite: Suite) -> None:
        self.set_aside = dict.fromkeys(suite.failed, FAILS)
        self._runners = runners
        self._warm: list[Runner] = []
        self._ignored: set[str] = set()
        self._slow: set[str] = set()
        self._most_warm = max(2, psutil.virtual_memory().available // BYTES_PER_RUNNER)
        self._budget = max(QUICK_SECONDS, QUICK_SHARE * suite.seconds)
        self._patience = 30 + 5 * suite.seconds

    def vet(self) -> None:
        """Runs every test twice on the unchanged code, and learns which are flaky and which are slow."""
        seconds: dict[str, float] = {}
        failing = set(map(without_arguments, self.set_aside))
        for runner in self._runners:
            first, second = (self._survive(runner) for _ in range(2))
            seconds |= second.seconds
            for name in first.failed.keys() | second.failed.keys():
                self._ignored.add(name)
                if name in first.passed | second.passed:
                    self.set_aside[name] = FLAKES
                elif without_arguments(name) not in failing:
                    self.set_aside[name] = NEEDS_THE_BUILD
            self._ignored |= {name for name in first.passed if without_arguments(name) in failing}
        # Tracing the lines of a changed file can slow its tests many times over.
        self._patience += TRACING * sum(seconds.values())
        quickest = sorted(seconds, key=seconds.__getitem__)
        totals = itertools.accumulate(map(seconds.__getitem__, quickest))
        self._slow = {name for name, total in zip(quickest, totals, strict=True) if total > self._budget}

    def run(self, built: Built, slow: bool = False) -> Outcome:
        """The quick tests, or else the slow ones."""
        total = Outcome()
        for runner in self._runners:
            if groups := [name for name in runner.related(built.changes) if (name in self._slow) == slow]:
                outcome = self._run(runner, groups, built)
                total |= replace(outcome, failed=self._faults(runner, outcome))
        if self._runners and not slow and not total.knows_lines:
            # No test is tied to it, but a runner can still tell which of its lines are code.
            total |= self._run(self._runners[0], (), built)
        return total

    def close(self) -> None:
        for runner in self._runners:
            runner.close()

    def _faults(self, runner: Runner, outcome: Outcome) -> dict[str, str]:
        """Without the tests that now fail on the unchanged code too."""
        if outcome.broke_in is not None:
            return {f"{outcome.broke_in}#": "It hangs, or ends its process."}
        faults = {name: said for name, said in outcome.failed.items() if name not in self._ignored}
        if faults:
            flaky = faults.keys() & self._run(runner, sorted(set(map(group_of, faults)))).failed.keys()
            self.set_aside |= dict.fromkeys(flaky, FLAKES)
            self._ignored |= flaky
        return {name: said for name, said in faults.items() if name not in self._ignored}

    def _survive(self, runner: Runner) -> Outcome:
        """Takes from the runner each group that ends its process."""
        groups = runner.groups
        while groups and (culprit := (outcome := self._run(runner, groups)).broke_in) is not None:
            for name in [culprit] if culprit in groups else list(groups):
                groups.remove(name)
                self.set_aside[f"{name}#"] = NEEDS_THE_BUILD
        return outcome if groups else Outcome()

    def _run(self, runner: Runner, groups: Sequence[str], built: Built | None = None) -> Outcome:
        self._warm = [*(other for other in self._warm if other is not runner), runner]
        if len(self._warm) > self._most_warm:
            self._warm.pop(0).close()
        return runner.run(groups, self._patience, built)
