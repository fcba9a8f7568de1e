"""Takes a project class by class. The record is published before the branch moves, so any stop can be resumed."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from refactorgpt.agents.planner import PlannerAgent
from refactorgpt.backends.base import Backend
from refactorgpt.backends.classes.brief import ClassBrief
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.project import ClassRecord, Design, Options, Project, Result, Suite
from refactorgpt.domain.run import Exchange, Status
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.pipeline.class_run import ClassRun, Crew, OutOfBudget
from refactorgpt.pipeline.last_suite import LastSuite
from refactorgpt.projects import second_opinions
from refactorgpt.projects.build import Build
from refactorgpt.projects.git import Worktree
from refactorgpt.projects.maven import NEWER, Maven
from refactorgpt.projects.related_tests import FAILS, RelatedTests
from refactorgpt.projects.workspace import Workspace
from refactorgpt.smells import qmood
from refactorgpt.smells.class_smells import smells


@dataclass
class ProjectRun:
    project: Project
    options: Options
    tree: Worktree
    scratch: Path
    maven: Maven
    java: JavaToolchain
    backend: Callable[[ClassBrief], Backend]
    publish: Callable[[Project], None]
    tell: Callable[[str], None]

    def execute(self) -> Project:
        self._started, self._spent_before = time.monotonic(), self.project.tokens
        self.tell("Building the project and running its tests.")
        build = Build(self.maven, self.tree.folder)
        try:
            suite = build.first(self.project.tip, self.scratch)
        except Refused:
            if not self.project.committed:
                raise
            suite = self._recover(build)
        workspace = Workspace(self.tree, build.modules, self.java, self.scratch)
        if not workspace.model.files:
            raise Refused("no_sources", "The project has no committed Java files in its modules' source folders.")
        self._begin(workspace, suite)
        with ExitStack() as cleanup:
            tests = None if self.options.plan_only else self._related_tests(workspace, build, suite, cleanup)
            self._refactor(Crew(workspace, tests, self.options, self.backend, self._check_budget))
        if not self.options.plan_only:
            self._finish(workspace, build, suite)
        self._update(status=Status.DONE)
        return self.project

    def _recover(self, build: Build) -> Suite:
        """An earlier run was stopped before its last suite could show that a commit breaks the build."""
        self.tree.go_to(self.project.base)
        build.first(self.project.base, self.scratch)
        self.project = LastSuite(self.project, self.tree, build, self.tell).secure(self.publish)
        return build.first(self.project.tip, self.scratch)

    def _begin(self, workspace: Workspace, suite: Suite) -> None:
        if self.maven.is_fetched:
            self._note(f"The project asks for a newer Maven than the one installed, so {NEWER} was fetched.")
        if self.project.before:
            self._update(status=Status.RUNNING)
            return
        graph = {path: tuple(workspace.neighbours(path, workspace.graph.uses)) for path in workspace.model.files}
        set_aside = dict.fromkeys(suite.failed, FAILS)
        self._update(before=self._design(workspace), graph=graph, first_suite=suite, set_aside=set_aside)

    def _related_tests(
        self, workspace: Workspace, build: Build, suite: Suite, cleanup: ExitStack
    ) -> RelatedTests | None:
        try:
            tests = cleanup.enter_context(closing(RelatedTests(workspace, build, suite, self.scratch)))
        except ToolFailed as error:
            self._note(f"Each class is judged by generated inputs alone, and the tests run at the end. {error.message}")
            return None
        tests.vet()
        return tests

    def _refactor(self, crew: Crew) -> None:
        assert self.project.before
        done = {record.path for record in self.project.classes}
        waiting = [path for path in PlannerAgent.order(self.project.before.smells) if path not in done]
        self._update(left=len(waiting))
        for path in waiting[: self.options.most_classes]:
            try:
                self._check_budget(())
                why = crew.workspace.unreadable.get(path)
                record = ClassRecord(path, Result.SKIPPED, notes=(why,)) if why else ClassRun(crew, path).execute()
            except OutOfBudget as limit:
                self.tell(f"The limit on {limit} was reached.")
                return
            learnt = {name: why for name, why in crew.tests.set_aside.items() if why != FAILS} if crew.tests else {}
            classes = (*self.project.classes, record)
            self._update(classes=classes, left=self.project.left - 1, set_aside=learnt | self.project.set_aside)
            self.tell(f"[{len(classes)}/{len(classes) + self.project.left}] {record.name}: {record.result}")

    def _finish(self, workspace: Workspace, build: Build, suite: Suite) -> None:
        tip = self.project.tip
        if tip == self.project.base:
            self._update(last_suite=suite, after=self.project.before)
            return
        self.tell("Running the whole suite on the branch.")
        self.project = LastSuite(self.project, self.tree, build, self.tell).secure(self.publish)
        if self.project.tip != tip:
            (self.scratch / "again").mkdir()
            workspace = Workspace(self.tree, build.modules, self.java, self.scratch / "again")
        self._update(after=self._design(workspace))

    def _design(self, workspace: Workspace) -> Design:
        model = workspace.model
        try:
            counted = second_opinions.pmd(self.maven, self.tree.folder, model.files)
        except ToolFailed as error:
            counted = None
            self._note(f"PMD was left out. {error.message}")
        return Design(smells(model), qmood.properties(model), counted)

    def _check_budget(self, exchanges: Sequence[Exchange]) -> None:
        minutes, tokens = self.options.most_minutes, self.options.most_tokens
        if minutes is not None and time.monotonic() - self._started > 60 * minutes:
            raise OutOfBudget("time")
        if tokens is not None and self.project.tokens - self._spent_before + sum(e.tokens for e in exchanges) >= tokens:
            raise OutOfBudget("tokens")

    def _note(self, text: str) -> None:
        self.project = replace(self.project, notes=tuple(dict.fromkeys((*self.project.notes, text))))

    def _update(self, **fields: Any) -> None:
        self.project = replace(self.project, **fields)
        self.publish(self.project)
