"""The project's sources and classes as they stand after the last commit, and as a change would leave them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from refactorgpt.code.program import Program
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.compiler import Compilation, Surroundings
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.projects.build import Module
from refactorgpt.projects.git import Worktree
from refactorgpt.projects.graph import Graph
from refactorgpt.smells import facts
from refactorgpt.smells.facts import Facts
from refactorgpt.smells.model import Model

Changes = Mapping[str, str]
"""New texts, by path."""


class Workspace:
    """Paths are relative to the project's folder. Texts have plain line feeds, whatever the files have."""

    def __init__(self, tree: Worktree, modules: Sequence[Module], java: JavaToolchain, scratch: Path) -> None:
        self.tree = tree
        self.modules = modules
        self.java = java
        self.graph = Graph(java.compiler.jdk)
        self.graph.read([folder for module in modules for folder in (module.classes, module.test_classes)])
        self.unreadable: dict[str, str] = {}
        """Files that are left alone, each with the reason."""
        self._committed = scratch / "classes"
        self._committed.mkdir(exist_ok=True)
        self._revision = 0
        self._facts: dict[str, Facts] = {}
        tracked = (path for path in tree.files() if re.search(r"(^|/)[\w$]+\.java$", path))
        self.paths = {self.name_of(path): path for path in tracked if self._place(path)}
        """By the name of the class."""
        for path in self.paths.values():
            if not self.is_test(path):
                self._measure(path)

    @property
    def model(self) -> Model:
        return Model(dict(self._facts))

    def module_of(self, path: str) -> Module:
        return self._located(path)[0]

    def is_test(self, path: str) -> bool:
        module, root = self._located(path)
        return root != module.sources

    def name_of(self, path: str) -> str:
        return ".".join((self.tree.folder / path).relative_to(self._located(path)[1]).with_suffix("").parts)

    def neighbours(self, path: str, edges: Mapping[str, set[str]]) -> list[str]:
        """The files at the other end of its edges in one direction of the graph."""
        return sorted(self.paths[name] for name in edges.get(self.name_of(path), ()) if name in self.paths)

    def read(self, path: str) -> str:
        text = (self.tree.folder / path).read_bytes().decode(self.module_of(path).encoding, "replace")
        return text.replace("\r\n", "\n")

    def class_folders(self, modules: Iterable[Module], with_tests: bool) -> list[Path]:
        folders = [self._committed]
        for module in modules:
            folders += [*[module.test_classes] * with_tests, module.classes, *filter(Path.is_dir, module.dependencies)]
        return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]

    def surroundings(self, paths: Sequence[str]) -> Surroundings:
        """For compiling these files together, at the level of the first."""
        modules = list(dict.fromkeys(map(self.module_of, paths)))
        jars = dict.fromkeys(entry for module in modules for entry in module.dependencies if entry.is_file())
        folders = self.class_folders(modules, any(map(self.is_test, paths)))
        return Surroundings(tuple(folders), tuple(jars), modules[0].compiler_options, revision=self._revision)

    def commit(self, changes: Changes, compiled: Compilation, message: str) -> str:
        ending = "\r\n" if b"\r\n" in (self.tree.folder / next(iter(changes))).read_bytes() else "\n"
        for path, text in changes.items():
            file = self.tree.folder / path
            own = ending if not file.exists() else "\r\n" if b"\r\n" in file.read_bytes() else "\n"
            file.write_bytes(text.replace("\n", own).encode(self.module_of(path).encoding))
        commit = self.tree.commit(changes, message)
        compiled.write_classes(self._committed)
        self._revision += 1
        self.paths |= {self.name_of(path): path for path in changes}
        self.graph.read([self._committed])
        for path in changes:
            if not self.is_test(path):
                self._measure(path)
        return commit

    def _measure(self, path: str) -> None:
        code, raw = self.read(path), (self.tree.folder / path).read_bytes()
        try:
            compiled = Codebase(self).toolchain(path).compile(code)
        except ToolFailed as error:
            self.unreadable[path] = error.message
            return
        if compiled.tree:
            self._facts[path] = facts.read(path, code, compiled.tree)
        if compiled.errors or re.search(r"(?m)^import lombok", code):
            cause = compiled.errors[0].problem if compiled.errors else "it uses Lombok"
            self.unreadable[path] = f"It does not compile without the build's own plugins: {cause}."
        elif raw not in (
            code.replace("\n", end).encode(self.module_of(path).encoding, "replace") for end in ("\n", "\r\n")
        ):
            self.unreadable[path] = "It mixes line ends or encodings, so more than the code would change."
        elif (self.tree.folder / path).is_symlink() or "\0" in code:
            self.unreadable[path] = "It is a link, or not plain text."

    def _place(self, path: str) -> tuple[Module, Path] | None:
        file = self.tree.folder / path
        places = [(m, root) for m in self.modules for root in (m.sources, m.test_sources) if file.is_relative_to(root)]
        return max(places, key=lambda place: len(place[1].parts), default=None)

    def _located(self, path: str) -> tuple[Module, Path]:
        place = self._place(path)
        assert place
        return place


@dataclass(frozen=True)
class Codebase:
    """The workspace, as it would be with some changes."""

    workspace: Workspace
    changes: Changes = field(default_factory=dict)

    def text(self, path: str) -> str:
        return self.changes[path] if path in self.changes else self.workspace.read(path)

    def changed(self, changes: Changes) -> "Codebase":
        return Codebase(self.workspace, {**self.changes, **changes})

    def toolchain(self, path: str, neighbours: Sequence[str] = (), also: Sequence[str] = ()) -> JavaToolchain:
        """`also` names unchanged files to compile with it."""
        others = [other for other in dict.fromkeys((*self.changes, *also)) if other != path]
        around = self.workspace.surroundings([path, *others])
        beside, near = (tuple(map(self.text, paths)) for paths in (others, neighbours))
        return self.workspace.java.within(replace(around, beside=beside, neighbours=near))

    def program(self, path: str) -> Program:
        return self.toolchain(path).program(self.text(path))
