"""A Java project's sources and classes as they stand after the last commit, and as a change would leave them."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from refactorgpt.code.program import Program
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.project import Changes, Smell
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.compiler import Surroundings
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.projects.git import Clone
from refactorgpt.projects.java import checkstyle, jdeps, levels
from refactorgpt.projects.java.module import Module
from refactorgpt.projects.workspace import Built, Workspace
from refactorgpt.smells import class_smells, facts, qmood
from refactorgpt.smells.facts import Facts
from refactorgpt.smells.model import Model

MOST_NEIGHBOURS = 10
"""Of whose classes the checker builds arguments."""


class JavaWorkspace(Workspace):
    language = Language.JAVA

    def __init__(self, tree: Clone, modules: Sequence[Module], java: JavaToolchain, scratch: Path) -> None:
        super().__init__(tree)
        self.modules = modules
        self.java = java
        self._declared_level = levels.declared(module.folder for module in modules)
        self.unwanted = checkstyle.unwanted(tree.folder, tree.files()) | levels.unwanted(self._declared_level)
        self.graph.add(jdeps.edges(java.compiler.jdk, [each for m in modules for each in (m.classes, m.test_classes)]))
        self._committed = Path(tempfile.mkdtemp(dir=scratch))
        self._revision = 0
        self._facts: dict[str, Facts] = {}
        self._beyond_release: set[str] = set()
        """Files that use more of the JDK than their level has. Any other is kept from starting to."""
        tracked = (path for path in tree.files() if re.search(r"(^|/)[\w$]+\.java$", path))
        self.paths = {self.name_of(path): path for path in tracked if self._place(path)}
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

    def encoding_of(self, path: str) -> str:
        return self.module_of(path).encoding

    def level_of(self, path: str) -> str:
        level = min(filter(None, (self.module_of(path).level, self._declared_level)), default=None)
        return f"Java {level}" if level else self.java.runtime

    def toolchain(self, path: str) -> JavaToolchain:
        return Codebase(self).toolchain(path)

    def among_neighbours(self, path: str, changes: Changes) -> JavaToolchain:
        used = [other for other in self.neighbours(path, self.graph.uses) if other not in self.unreadable]
        return Codebase(self, changes).toolchain(path, () if changes else used[:MOST_NEIGHBOURS])

    def smells(self) -> dict[str, tuple[Smell, ...]]:
        return class_smells.smells(self.model)

    def smells_in(self, path: str, code: str) -> tuple[Smell, ...]:
        return facts.read(path, code, self.toolchain(path).tree(code)).smells

    def properties(self) -> dict[str, float]:
        return qmood.properties(self.model)

    def class_folders(self, modules: Iterable[Module], with_tests: bool) -> list[Path]:
        folders = [self._committed]
        for module in modules:
            folders += [
                *([module.test_classes] if with_tests else []),
                module.classes,
                *filter(Path.is_dir, module.dependencies),
            ]
        return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]

    def surroundings(self, paths: Sequence[str]) -> Surroundings:
        """For compiling these files together, at the level of the first."""
        modules, has_tests = list(dict.fromkeys(map(self.module_of, paths))), any(map(self.is_test, paths))
        jars = dict.fromkeys(entry for module in modules for entry in module.dependencies if entry.is_file())
        is_strict = not has_tests and self._beyond_release.isdisjoint(paths)
        level = str(modules[0].level)
        leveled = ("--release", level) if is_strict else ("-source", level, "-target", level)
        options = ("-g", "-parameters", *(leveled if modules[0].level else ()))
        return Surroundings(
            tuple(self.class_folders(modules, has_tests)), tuple(jars), options, revision=self._revision
        )

    def commit(self, built: Built, message: str) -> str:
        commit = super().commit(built, message)
        assert built.compilation
        built.compilation.write_classes(self._committed)
        self._revision += 1
        self.graph.add(jdeps.edges(self.java.compiler.jdk, [self._committed]))
        for path in built.changes:
            if not self.is_test(path):
                self._measure(path)
        return commit

    def _measure(self, path: str) -> None:
        code = self.read(path)
        try:
            if self.toolchain(path).compile(code).errors:
                self._beyond_release.add(path)
            compiled = self.toolchain(path).compile(code)
        except ToolFailed as error:
            self.unreadable[path] = error.message
            return
        if compiled.tree:
            self._facts[path] = facts.read(path, code, compiled.tree)
        if compiled.errors or re.search(r"(?m)^import lombok", code):
            cause = compiled.errors[0].problem if compiled.errors else "it uses Lombok"
            self.unreadable[path] = f"It does not compile without the build's own plugins: {cause}."
        elif hindrance := self._hindrance(path):
            self.unreadable[path] = hindrance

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

    workspace: JavaWorkspace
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
