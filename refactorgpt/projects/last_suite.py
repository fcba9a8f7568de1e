"""The whole suite on the branch, as the project's own build runs it. A commit that breaks it is found and dropped."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.project import ClassRecord, Project, Result, Suite
from refactorgpt.projects.builds.base import Build
from refactorgpt.projects.runners.base import group_of, without_arguments

BUILD = "the build"
FLAKES_IN_THE_BUILD = "In the project's own build, it both passed and failed on the same code."


class LastSuite:
    def __init__(self, project: Project, build: Build, tell: Callable[[str], None]) -> None:
        assert project.first_suite
        self._project = project
        self._first = project.first_suite
        self._tree = build.tree
        self._build = build
        self._tell = tell

    def secure(self, publish: Callable[[Project], None]) -> Project:
        """Leaves the clone built, at the tip."""
        suite = self._run(self._project.tip)
        while broken := self._broken(suite):
            self._tell(f"The whole suite fails in {min(broken)}. Looking for the commit.")
            passing = self._mend(suite)
            publish(self._project)
            suite = passing or self._run(self._project.tip)
        return replace(self._project, last_suite=suite)

    def _mend(self, suite: Suite) -> Suite | None:
        """Drops a commit, or finds flaky tests. Gives the whole suite if it passes when it is run again."""
        project, failed = self._project, self._failed(suite)
        # Some tests fail only after others have run, and some only alone.
        for only in dict.fromkeys((tuple(sorted(set(map(group_of, failed)))), ())):
            at_tip = self._run(project.tip, only)
            at_base = self._run(project.base, only) if self._broken(at_tip, only) else None
            if at_base and not self._broken(at_base, only):
                self._drop_the_culprit(only, self._broken(suite))
                return None
        flaky = self._failed(at_base) if at_base else failed
        if at_base and not flaky:
            lost = min(self._broken(at_base))
            said = self._build.complaint if lost == BUILD else f"{lost} no longer runs."
            raise ToolFailed("unsteady_build", f"The build now fails without any of the commits too. {said}")
        self._project = replace(
            project, set_aside=project.set_aside | dict.fromkeys(sorted(flaky), FLAKES_IN_THE_BUILD)
        )
        return None if at_base else at_tip

    def _drop_the_culprit(self, only: Sequence[str], broken: set[str]) -> None:
        def breaks(record: ClassRecord) -> bool:
            return bool(self._broken(self._run(record.commit or "", only), only))

        commits = self._project.committed
        first = bisect.bisect_left(commits, True, hi=len(commits) - 1, key=breaks)
        self._project = self._without(commits[first], f"The whole suite failed in {', '.join(sorted(broken)[:3])}.")

    def _without(self, culprit: ClassRecord, why: str) -> Project:
        self._tree.go_to(f"{culprit.commit}^")
        records = list(self._project.classes)
        for at in range(records.index(culprit), len(records)):
            record = records[at]
            if record is culprit:
                records[at] = _dropped(record, why)
            elif record.result is Result.COMMITTED:
                again = self._tree.pick(record.commit or "")
                records[at] = (
                    replace(record, commit=again)
                    if again
                    else _dropped(record, f"It builds on {culprit.name}'s commit.")
                )
        return replace(self._project, classes=tuple(records))

    def _run(self, commit: str, only: Sequence[str] = ()) -> Suite:
        self._tree.go_to(commit)
        return self._build.test(commit, 120 + 10 * self._first.seconds, only, bool(self._first.failed or self._flaky))

    @property
    def _flaky(self) -> set[str]:
        return {name for name, why in self._project.set_aside.items() if why == FLAKES_IN_THE_BUILD}

    def _failed(self, suite: Suite) -> set[str]:
        """The tests that ran and failed, and did not at the start."""
        return set(map(without_arguments, set(suite.failed) - set(self._first.failed))) - self._flaky

    def _broken(self, suite: Suite, only: Sequence[str] = ()) -> set[str]:
        """In the whole suite, a test that no longer runs has not passed."""
        if not suite.builds:
            return {BUILD}
        expected, passed = (set(map(without_arguments, each.passed)) for each in (self._first, suite))
        return self._failed(suite) or (set() if only else expected - passed - self._flaky)


def _dropped(record: ClassRecord, why: str) -> ClassRecord:
    notes = (*record.notes, f"Its commit was dropped. {why}")
    return replace(record, result=Result.DROPPED, commit=None, plan=(), steps=(), added=(), notes=notes)
