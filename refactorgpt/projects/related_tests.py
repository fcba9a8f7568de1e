"""The tests that the graph ties to a change, and the tests that cannot be trusted to judge one."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

import psutil

from refactorgpt.domain.project import Suite
from refactorgpt.projects import build
from refactorgpt.projects.build import Build, Module
from refactorgpt.projects.warm_tests import Outcome, WarmTests
from refactorgpt.projects.workspace import Workspace

FAILS = "It failed before any change."
FLAKES = "It both passed and failed on the same code."
NEEDS_MAVEN = "It does not pass outside Maven, so only the whole suite at the end runs it."
BYTES_PER_JVM = 1 << 30
QUICK_SHARE = 0.1
"""Of the time of one `mvn test`, which the tests of a round may take."""


class RelatedTests:
    def __init__(self, workspace: Workspace, built: Build, suite: Suite, scratch: Path) -> None:
        """Raises ToolFailed if JUnit's launcher or JaCoCo cannot be had."""
        self.set_aside = dict.fromkeys(suite.failed, FAILS)
        self._workspace = workspace
        self._classes = {module: found for module in built.modules if (found := build.test_classes(module))}
        self._runners = {module: WarmTests(built.maven, module, scratch) for module in self._classes}
        self._warm: list[Module] = []
        self._ignored: set[str] = set()
        self._slow: set[str] = set()
        self._most_warm = max(2, psutil.virtual_memory().available // BYTES_PER_JVM)
        self._budget = QUICK_SHARE * suite.seconds
        self._patience = 30 + 5 * suite.seconds

    def vet(self) -> None:
        """Runs every test twice on the unchanged code, and learns which are flaky and which are slow."""
        seconds: dict[str, float] = {}
        failing = set(map(build.method_of, self.set_aside))
        for module, classes in self._classes.items():
            first, second = (self._survive(module, classes) for _ in range(2))
            seconds |= second.seconds
            for name in first.failed.keys() | second.failed.keys():
                self._ignored.add(name)
                if name in first.passed | second.passed:
                    self.set_aside[name] = FLAKES
                elif build.method_of(name) not in failing:
                    self.set_aside[name] = NEEDS_MAVEN
            self._ignored |= {name for name in first.passed if build.method_of(name) in failing}
        quickest = sorted(seconds, key=seconds.__getitem__)
        totals = itertools.accumulate(map(seconds.__getitem__, quickest))
        self._slow = {name for name, total in zip(quickest, totals, strict=True) if total > self._budget}

    def run(self, changed: Iterable[str], classes: Path | None, watched: Sequence[str], slow: bool = False) -> Outcome:
        """The quick tests, or else the slow ones.

        `changed` has paths. `classes` holds what they compile to, and `watched` names those to cover.
        """
        related = self._workspace.graph.dependents(map(self._workspace.name_of, changed))
        total = Outcome()
        for module, known in self._classes.items():
            if tests := [name for name in related if name in known and (name in self._slow) == slow]:
                outcome = self._run(module, tests, classes, watched)
                total.passed |= outcome.passed
                total.failed |= self._faults(module, outcome)
                total.reached |= outcome.reached
                total.missed |= outcome.missed
        if watched and self._runners and not total.reached | total.missed:
            # No test is tied to it, but JaCoCo can still tell which of its lines are code.
            total.missed = self._run(next(iter(self._runners)), (), classes, watched).missed
        total.missed -= total.reached
        return total

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()

    def _faults(self, module: Module, outcome: Outcome) -> dict[str, str]:
        """Without the tests that now fail on the unchanged code too."""
        if outcome.broke_in is not None:
            return {f"{outcome.broke_in}#": "It hangs, or ends the JVM."}
        faults = {name: said for name, said in outcome.failed.items() if name not in self._ignored}
        if faults:
            flaky = faults.keys() & self._run(module, sorted(set(map(build.class_of, faults)))).failed.keys()
            self.set_aside |= dict.fromkeys(flaky, FLAKES)
            self._ignored |= flaky
        return {name: said for name, said in faults.items() if name not in self._ignored}

    def _survive(self, module: Module, classes: list[str]) -> Outcome:
        """Takes out of `classes` each that ends the JVM."""
        while classes and (culprit := (outcome := self._run(module, classes)).broke_in) is not None:
            for name in [culprit] if culprit else list(classes):
                classes.remove(name)
                self.set_aside[f"{name}#"] = NEEDS_MAVEN
        return outcome if classes else Outcome()

    def _run(
        self, module: Module, tests: Sequence[str], classes: Path | None = None, watched: Sequence[str] = ()
    ) -> Outcome:
        self._warm = [*(other for other in self._warm if other is not module), module]
        if len(self._warm) > self._most_warm:
            self._runners[self._warm.pop(0)].close()
        folders = [*filter(None, [classes]), *self._workspace.class_folders([module], with_tests=True)]
        return self._runners[module].run(folders, watched, tests, self._patience)
