"""Takes a project file by file. The record is published before the branch moves, so any stop can be resumed."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import Any

from refactorgpt.domain.errors import BackendFailed, Refused, ToolFailed
from refactorgpt.domain.project import ClassRecord, Design, Project, Result, Suite
from refactorgpt.domain.run import Exchange, Status
from refactorgpt.projects.agents.planner import PlannerAgent
from refactorgpt.projects.builds.base import Build
from refactorgpt.projects.file_run import FileRun, OutOfBudget, Shared
from refactorgpt.projects.last_suite import LastSuite
from refactorgpt.projects.related_tests import FAILS, RelatedTests
from refactorgpt.projects.workspace import Workspace


@dataclass
class ProjectRun:
    project: Project
    build: Build
    publish: Callable[[Project], None]
    tell: Callable[[str], None]

    def execute(self) -> Project:
        self._started, self._spent_before = time.monotonic(), self.project.tokens
        self.tell("Building the project and running its tests.")
        suite = self._first_suite()
        workspace = self.build.workspace()
        if not workspace.smells():
            label = workspace.language.label
            raise Refused("no_sources", f"The project has no committed {label} sources, other than tests.")
        self._begin(workspace, suite)
        try:
            with ExitStack() as cleanup:
                tests = self._related_tests(workspace, suite, cleanup)
                model = self.build.product.settings.model
                self._refactor(Shared(workspace, tests, self.build.options, model, self._check_budget))
        except BackendFailed:
            self._finish(workspace, suite)
            raise
        self._finish(workspace, suite)
        self._update(status=Status.DONE)
        return self.project

    def _first_suite(self) -> Suite:
        try:
            return self.build.first(self.project.tip)
        except Refused:
            if not self.project.committed:
                raise
        # An earlier run was stopped before its last suite could show that a commit breaks the build.
        self.build.tree.go_to(self.project.base)
        self.build.first(self.project.base)
        self.project = LastSuite(self.project, self.build, self.tell).secure(self.publish)
        return self.build.first(self.project.tip)

    def _begin(self, workspace: Workspace, suite: Suite) -> None:
        if self.project.before:
            self._update(status=Status.RUNNING)
            return
        before = self._design(workspace)
        graph = {path: tuple(workspace.neighbours(path, workspace.graph.uses)) for path in before.smells}
        self._update(before=before, graph=graph, first_suite=suite, set_aside=dict.fromkeys(suite.failed, FAILS))

    def _related_tests(self, workspace: Workspace, suite: Suite, cleanup: ExitStack) -> RelatedTests:
        if not suite.passed:
            self.build.notes.append("No test of the project passes, so generated inputs alone judge each change.")
        try:
            runners = self.build.runners(workspace)
        except ToolFailed as error:
            runners = ()
            self.build.notes.append(
                f"Generated inputs judge each change, and the tests run at the end. {error.message}"
            )
        tests = cleanup.enter_context(closing(RelatedTests(runners, suite)))
        tests.vet()
        return tests

    def _refactor(self, shared: Shared) -> None:
        assert self.project.before
        done = {record.path for record in self.project.classes}
        ordered = PlannerAgent.order(self.project.before.smells, shared.workspace.unreadable)
        waiting = [path for path in ordered if path not in done]
        self._update(left=len(waiting))
        self.tell("Refactoring file by file. A large one may take minutes.")
        for path in waiting[: shared.options.most_classes]:
            try:
                self._check_budget(())
                why = shared.workspace.unreadable.get(path)
                record = ClassRecord(path, Result.SKIPPED, notes=(why,)) if why else FileRun(shared, path).execute()
            except OutOfBudget as limit:
                self.tell(f"The limit on {limit} was reached.")
                return
            learnt = {name: why for name, why in shared.tests.set_aside.items() if why != FAILS}
            classes = (*self.project.classes, record)
            self._update(classes=classes, left=self.project.left - 1, set_aside=learnt | self.project.set_aside)
            result = Result.PLANNED if record.commit and shared.options.plan_only else record.result
            self.tell(f"[{len(classes)}/{len(classes) + self.project.left}] {record.name}: {result}")

    def _finish(self, workspace: Workspace, suite: Suite) -> None:
        tip = self.project.tip
        if tip == self.project.base:
            self._update(last_suite=suite, after=self.project.before)
            return
        self.tell("Running the whole suite with all changes.")
        self.project = LastSuite(self.project, self.build, self.tell).secure(self.publish)
        self._update(after=self._design(workspace if self.project.tip == tip else self.build.workspace()))

    def _design(self, workspace: Workspace) -> Design:
        smells = workspace.smells()
        return Design(smells, workspace.properties(), self.build.violations(list(smells)))

    def _check_budget(self, exchanges: Sequence[Exchange]) -> None:
        minutes, tokens = self.build.options.most_minutes, self.build.options.most_tokens
        if minutes is not None and time.monotonic() - self._started > 60 * minutes:
            raise OutOfBudget("time")
        if tokens is not None and self.project.tokens - self._spent_before + sum(e.tokens for e in exchanges) >= tokens:
            raise OutOfBudget("tokens")

    def _update(self, **fields: Any) -> None:
        notes = tuple(dict.fromkeys((*self.project.notes, *self.build.notes)))
        self.project = replace(self.project, notes=notes, **fields)
        self.publish(self.project)
