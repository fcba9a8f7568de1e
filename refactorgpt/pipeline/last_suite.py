"""The whole suite on the branch, as the project's own build runs it. A commit that breaks it is found and dropped."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.project import ClassRecord, Project, Result, Suite
from refactorgpt.projects.build import Build, class_of, method_of
from refactorgpt.projects.git import Worktree
from refactorgpt.projects.maven import complaint
from refactorgpt.projects.related_tests import FLAKES

BUILD = "the build"


class LastSuite:
    def __init__(self, project: Project, tree: Worktree, build: Build, tell: Callable[[str], None]) -> None:
        assert project.first_suite
        self._project = project
        self._first = project.first_suite
        self._tree = tree
        self._build = build
        self._tell = tell

    def secure(self, publish: Callable[[Project], None]) -> Project:
        """Leaves the worktree built, at the tip."""
        while True:
            suite = self._run(self._project.tip)
            broken = self._broken(suite)
            if not broken:
                return replace(self._project, last_suite=suite)
            self._tell(f"The whole suite fails in {min(broken)}. Looking for the commit.")
            self._project = self._mended(broken)
            publish(self._project)

    def _mended(self, broken: set[str]) -> Project:
        project = self._project
        classes = () if BUILD in broken else sorted(set(map(class_of, broken)))
        # Some tests fail only after others have run.
        only = next((scope for scope in dict.fromkeys((tuple(classes), ())) if self._fails(project.tip, scope)), None)
        innocent = broken if only is None else self._broken(self._run(project.base, only), only)
        if BUILD in innocent:
            said = complaint(self._build.log) if only is not None else "It passed when it was run again."
            raise ToolFailed("unsteady_build", f"The build fails, and no commit is the cause. {said}")
        if innocent or only is None:
            return replace(project, set_aside=project.set_aside | dict.fromkeys(sorted(innocent), FLAKES))
        commits = project.committed
        first = bisect.bisect_left(commits, True, hi=len(commits) - 1, key=lambda r: self._fails(r.commit or "", only))
        return self._without(commits[first], f"The whole suite failed in {', '.join(sorted(broken)[:3])}.")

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

    def _fails(self, commit: str, only: Sequence[str]) -> bool:
        return bool(self._broken(self._run(commit, only), only))

    def _run(self, commit: str, only: Sequence[str] = ()) -> Suite:
        self._tree.go_to(commit)
        return self._build.test(commit, 120 + 10 * self._first.seconds, only)

    def _broken(self, suite: Suite, only: Sequence[str] = ()) -> set[str]:
        """The tests that passed at the start and now fail, or no longer run."""
        if not suite.builds:
            return {BUILD}
        flaky = {method_of(name) for name, why in self._project.set_aside.items() if why == FLAKES}
        expected = {method_of(name) for name in self._first.passed if not only or class_of(name) in only}
        failed = {method_of(name) for name in set(suite.failed) - set(self._first.failed)}
        return (failed | expected - set(map(method_of, suite.passed))) - flaky


def _dropped(record: ClassRecord, why: str) -> ClassRecord:
    return replace(
        record, result=Result.DROPPED, commit=None, added=(), notes=(*record.notes, f"Its commit was dropped. {why}")
    )
