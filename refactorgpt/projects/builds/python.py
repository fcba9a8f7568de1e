"""A Python project's build is its whole suite, with pytest or unittest, in its own environment."""

import time
from collections.abc import Sequence
from pathlib import Path

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.project import Options, Suite
from refactorgpt.projects.builds.base import Build
from refactorgpt.projects.git import Clone
from refactorgpt.projects.python.environment import REMEDY, Environment, Session, made_by_installing
from refactorgpt.projects.python.workspace import PythonWorkspace
from refactorgpt.projects.runners.base import group_of
from refactorgpt.projects.runners.python import PythonTests
from refactorgpt.wiring import Product

LAST_LINES = 6


class PythonBuild(Build):
    def __init__(self, tree: Clone, scratch: Path, options: Options, product: Product) -> None:
        super().__init__(tree, scratch, options, product)
        if options.maven_arguments:
            raise Refused("bad_usage", f"--maven-args is for a Maven project, and {tree.origin.folder} has no pom.xml.")
        self._environment = Environment(tree, product.settings.python)
        self._groups: list[str] = []
        tree.carry(made_by_installing(tree.origin, tree.files()))

    @staticmethod
    def serves(folder: Path) -> bool:
        return any(folder.rglob("*.py"))

    def first(self, commit: str) -> Suite:
        started = time.monotonic()
        session = self._environment.test((), None)
        suite, python = self._suite(commit, started, session), self._environment.python
        if not suite.builds:
            raise Refused(
                "does_not_build",
                f"The tests do not run with {python}, so nothing was changed. {REMEDY}\n{self.complaint}",
            )
        checkout = self.tree.origin.folder
        if strays := sorted({str(checkout / path) for path in self.tree.files()}.intersection(session.loaded)):
            raise Refused(
                "does_not_build",
                f"With {python}, the tests load {strays[0]} from your checkout, and so would not see a change to it.",
            )
        self._groups = sorted(set(map(group_of, suite.passed)))
        return suite

    def test(self, commit: str, seconds: float, only: Sequence[str], may_fail: bool) -> Suite:
        return self._suite(commit, time.monotonic(), self._environment.test(only, seconds, may_fail))

    def workspace(self) -> PythonWorkspace:
        return PythonWorkspace(self.tree, self.product.python, self._environment.folder, self.scratch, self.notes)

    def runners(self, workspace: PythonWorkspace) -> list[PythonTests]:
        return [PythonTests(self._environment, workspace, self._groups)]

    def _suite(self, commit: str, started: float, session: Session) -> Suite:
        outcome = session.outcome
        unloadable = [f"{group_of(name)}: {said}" for name, said in session.unloadable.items()]
        self.complaint = "\n".join((unloadable or session.printed.strip().splitlines())[-LAST_LINES:])
        builds = outcome.broke_in is None and not unloadable and (session.ended_well or bool(outcome.failed))
        seconds = round(time.monotonic() - started, 1)
        return Suite(commit, tuple(sorted(outcome.passed)), tuple(sorted(outcome.failed)), seconds, builds)
