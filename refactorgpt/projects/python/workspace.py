"""A Python project's modules as they stand after the last commit."""

import ast
import re
import tempfile
import tokenize
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.project import Changes, Smell
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python import neighbours, syntax
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.projects.git import Clone
from refactorgpt.projects.python import formatting, settings
from refactorgpt.projects.python.environment import root_of
from refactorgpt.projects.python.shared_variables import looks_at_shared_variables
from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST, Built, Workspace
from refactorgpt.smells import python_smells

NOT_ITS_OWN_CODE = re.compile(
    r"^(setup|noxfile)\.py$|(^|/)(docs?|migrations|_?vendor(ed)?|third_party|site-packages)/"
    r"|(^|/)(bench(marks?)?|perf(ormance)?)(_\w+)?(/|\.py$)"
)
"""Nor is a benchmark, whose very forms are what it measures."""


class PythonWorkspace(Workspace):
    language = Language.PYTHON

    def __init__(
        self, tree: Clone, python: PythonToolchain, environment: Path | None, scratch: Path, notes: list[str]
    ) -> None:
        super().__init__(tree)
        self.oldest = settings.oldest_python(tree.folder)
        self.unwanted = frozenset(settings.unwanted(tree.folder))
        self._python = python
        self._environment = environment
        self._scratch = scratch
        self._notes = notes
        self._smells: dict[str, tuple[Smell, ...]] = {}
        self._names: dict[str, str] = {}
        for path in (each for each in tree.files() if each.endswith(".py") and (tree.folder / each).is_file()):
            parts = Path(path).relative_to(root_of(path, tree.folder)).with_suffix("").parts
            name = ".".join(parts).removesuffix(".__init__")
            # Scripts in two folders may have one name.
            self._names[path] = name = path if name in self.paths else name
            self.paths[name] = path
        self.graph.add(edge for path in self._names for edge in self._measure(path))

    def name_of(self, path: str) -> str:
        return self._names[path]

    def is_test(self, path: str) -> bool:
        return bool(LOOKS_LIKE_A_TEST.search(path))

    def encoding_of(self, path: str) -> str:
        with suppress(SyntaxError), (self.tree.folder / path).open("rb") as file:
            return tokenize.detect_encoding(file.readline)[0]
        return "utf-8"

    def level_of(self, path: str) -> str:
        return "Python {}.{}".format(*self.oldest) if self.oldest else self._python.runtime

    def toolchain(self, path: str) -> PythonToolchain:
        return self._python

    def among_neighbours(self, path: str, changes: Changes) -> PythonToolchain:
        copies = Path(tempfile.mkdtemp(dir=self._scratch))
        return neighbours.among(
            self._python, self.tree.folder / path, [self.read(path)], copies, self._environment, with_state=True
        )

    def written_inputs(self, path: str) -> list[str]:
        return looks_at_shared_variables(self.tree.folder / path, self.read(path))

    def smells(self) -> dict[str, tuple[Smell, ...]]:
        return dict(self._smells)

    def smells_in(self, path: str, code: str) -> tuple[Smell, ...]:
        return tuple(python_smells.of(syntax.parse(code)))

    def commit(self, built: Built, message: str) -> str:
        commit = super().commit(
            replace(built, changes={p: self._formatted(p, text) for p, text in built.changes.items()}), message
        )
        self.graph.add(edge for path in built.changes for edge in self._measure(path))
        return commit

    def adds_a_long_line(self, path: str, text: str) -> bool:
        """One that the project's formatter would not break either."""
        count = partial(formatting.overlong_lines, self.tree.folder)
        before = count(self.read(path))
        return count(text) > before and count(self._formatted(path, text)) > before

    def _formatted(self, path: str, text: str) -> str:
        try:
            return formatting.formatted(self.tree.folder, path, self.read(path), text)
        except ToolFailed as error:
            if error.message not in self._notes:
                self._notes.append(error.message)
            return text

    def _measure(self, path: str) -> list[tuple[str, str]]:
        """Gives its edges in the graph."""
        code, name = self.read(path), self._names[path]
        problem = self._python.problem(code)
        if why := f"It cannot be read as {self._python.runtime}: {problem}." if problem else self._hindrance(path):
            self.unreadable[path] = why
        tree = ast.Module([], []) if problem else syntax.parse(code)
        if (tree.body or problem) and not self.is_test(path) and not NOT_ITS_OWN_CODE.search(path):
            self._smells[path] = tuple(python_smells.of(tree))
        package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
        return [(name, used) for used in (name, *neighbours.imported_by(tree, package))]
