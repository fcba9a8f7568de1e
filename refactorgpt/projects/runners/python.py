"""Runs chosen files of tests with pytest or unittest. What each ran of the project decides which are related."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from refactorgpt.languages.python import syntax
from refactorgpt.projects.python.environment import Environment
from refactorgpt.projects.python.workspace import PythonWorkspace
from refactorgpt.projects.runners.base import Outcome, Runner
from refactorgpt.projects.workspace import Built


class PythonTests(Runner):
    def __init__(self, environment: Environment, workspace: PythonWorkspace, groups: list[str]) -> None:
        self.groups = groups
        self._environment = environment
        self._workspace = workspace
        self._called: dict[str, set[str]] = {}

    def related(self, paths: Iterable[str]) -> list[str]:
        workspace, paths = self._workspace, set(paths)
        importers = {user for path in paths for user in workspace.neighbours(path, workspace.graph.used_by)}
        return [group for group in self.groups if group in importers or paths & self._called.get(group, set())]

    def run(self, groups: Sequence[str], seconds: float, built: Built | None = None) -> Outcome:
        changes = built.changes if built else {}
        outcome = Outcome()
        if groups:
            kept = {path: self._workspace.read(path) for path in changes}
            self._workspace.write(changes)
            try:
                session = self._environment.test(groups, seconds, watched=changes)
            finally:
                self._workspace.write(kept)
            outcome = session.outcome
            for group, called in session.called.items():
                self._called.setdefault(group, set()).update(called)
        traced, outcome.reached = outcome.reached, set()
        for path, text in changes.items():
            for lines in _statements(syntax.parse(text)):
                places = {(path, line) for line in lines}
                (outcome.reached if places & traced else outcome.missed).update(places)
        outcome.reached -= outcome.missed
        return outcome


def _statements(tree: ast.Module) -> Iterator[range]:
    """The lines of each that runs. One with a body has those of its header."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.Global | ast.Nonlocal) or syntax.is_docstring(node):
            continue
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not (isinstance(node, ast.AnnAssign) and not node.value):
            body = getattr(node, "body", None)
            yield range(node.lineno, max(node.lineno + 1, body[0].lineno if body else (node.end_lineno or 0) + 1))
