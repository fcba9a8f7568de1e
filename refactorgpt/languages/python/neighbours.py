"""Makes a file's own project importable. The sandbox sees copies of the sources that it imports, and no other file."""

import ast
import copy
import importlib.util
import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from refactorgpt import resources
from refactorgpt.languages.project_folders import is_inside, upward
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.interpreter import Interpreter
from refactorgpt.languages.python.kept_state import changed_names, keep_state
from refactorgpt.languages.python.toolchain import PythonToolchain

MOST_FILES = 2000
LOADS_BY_NAME = re.compile(rb"\b(import_module|__import__)\(")
"""Such code may load any module of its package."""
RELATIVE = "."
"""Stands for all relative imports, among an interpreter's modules."""
TAKEN = sys.stdlib_module_names | {guest.stem for guest in resources.GUEST.glob("*.py")}


def environment_of(file: Path) -> Path | None:
    found = (folder / name for folder in upward(file) for name in (".venv", "venv"))
    return next((folder.resolve() for folder in found if (folder / "pyvenv.cfg").is_file()), None)


def with_environment(interpreter: Interpreter, environment: Path) -> Interpreter | None:
    """Only its packages are used, since its interpreter could be any program. None if they are for another version."""
    major, minor, *_ = interpreter.version.split(".")
    packages = environment / "lib" / f"python{major}.{minor}" / "site-packages"
    if not packages.is_dir() or not is_inside(packages, environment):
        return None
    entries = (each for each in packages.iterdir() if each.is_dir() or each.suffix in (".py", ".so"))
    names = {each.name if each.is_dir() else each.name.partition(".")[0] for each in entries}
    return _with_folder(interpreter, packages, set(filter(str.isidentifier, names)))


def among(
    toolchain: PythonToolchain,
    file: Path,
    codes: Sequence[str],
    copies: Path,
    environment: Path | None,
    with_state: bool,
    elsewhere: str = "",
) -> PythonToolchain:
    """Another toolchain, in which these versions of the file can import their project and its packages."""
    other = copy.copy(toolchain)
    other.interpreter = (environment and with_environment(toolchain.interpreter, environment)) or toolchain.interpreter
    use_neighbours(other, [file], codes, copies, with_state, elsewhere)
    return other


def imported_by(tree: ast.Module, package: str) -> list[str]:
    """The modules that it may load."""
    return [module for _, node in _imports(tree) for module in _modules(node, package)]


def use_neighbours(
    toolchain: PythonToolchain,
    files: Sequence[Path],
    codes: Sequence[str],
    copies: Path,
    with_state: bool,
    elsewhere: str = "",
) -> list[str]:
    """Gives the modules that the code can now import. One that fails to load, or prints, stays missing.

    `elsewhere` is a version that has other neighbours. It gets the same modules, but may take names that these lack.
    """
    home, plain = _Home.of(files), toolchain.interpreter
    trees = [syntax.parse(code) for code in (*codes, elsewhere)]
    own = {ast.unparse(node) for tree in trees[:-1] for _, node in _imports(tree)}
    imports: dict[str, list[ast.Import | ast.ImportFrom]] = {}
    for name, node in (pair for tree in trees for pair in _imports(tree)):
        imports.setdefault(name, []).append(node)
    changed = {name for tree in trees for name in changed_names(tree)}
    trials: dict[str, list[str]] = {}
    for name, nodes in imports.items():
        sources = home.sources([module for node in nodes for module in _modules(node, home.package)])
        bound = {alias.asname or alias.name.partition(".")[0] for node in nodes for alias in node.names}
        if sources and (with_state or not (bound & changed or keep_state([each.tree for each in sources]))):
            statements = [ast.unparse(node) for node in nodes]
            trials[name] = [each for each in statements if each in own] or statements
            for source in sources:
                (copies / source.place).parent.mkdir(parents=True, exist_ok=True)
                (copies / source.place).write_bytes(source.content)
    if not trials:
        return []
    toolchain.interpreter = replace(_with_folder(plain, copies, set(trials)), package=home.package)
    working = set(trials)
    if not _load_quietly(toolchain, [statement for statements in trials.values() for statement in statements]):
        working = {name for name, statements in trials.items() if _load_quietly(toolchain, statements)}
    toolchain.interpreter = replace(toolchain.interpreter, modules=plain.modules | working) if working else plain
    return sorted({home.package if name == RELATIVE else name for name in working})


@dataclass(frozen=True)
class _Source:
    place: Path
    """Under its root."""
    content: bytes
    tree: ast.Module


@dataclass(frozen=True)
class _Home:
    roots: tuple[Path, ...]
    package: str
    own: tuple[Path, ...]
    """The files that are being worked on."""

    @classmethod
    def of(cls, files: Sequence[Path]) -> "_Home":
        folder = files[0].parent
        packages = list(itertools.takewhile(_is_a_package, files[0].parents))
        roots = (packages[-1].parent, folder) if packages else (folder,)
        return cls(roots, ".".join(each.name for each in reversed(packages)), tuple(files))

    def sources(self, wanted: list[str]) -> list[_Source]:
        """Of these modules, and of all that they import in turn."""
        seen, walked, found = {""}, set[str](), list[_Source]()
        while wanted and len(found) < MOST_FILES:
            if (name := wanted.pop()) not in seen:
                seen.add(name)
                wanted.append(parent := name.rpartition(".")[0])
                if source := self._source(name):
                    found.append(source)
                    package = name if source.place.stem == "__init__" else parent
                    wanted += imported_by(source.tree, package)
                    if (top := name.partition(".")[0]) not in walked and LOADS_BY_NAME.search(source.content):
                        walked.add(top)
                        wanted += self._modules_in(top)
        return found

    def _modules_in(self, package: str) -> list[str]:
        files = (file.relative_to(root) for root in self.roots for file in sorted((root / package).rglob("*.py")))
        return [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]

    def _source(self, name: str) -> _Source | None:
        parts = name.split(".")
        if parts[0] in TAKEN or not all(map(str.isidentifier, parts)):
            return None
        for root, place in itertools.product(
            self.roots, (Path(*parts, "__init__.py"), Path(*parts).with_suffix(".py"))
        ):
            source = root / place
            # A script that is named after the package that it imports does not mean itself.
            is_itself = source in self.own and len(place.parts) == 1
            if source.is_file() and is_inside(source, root) and not is_itself:
                with suppress(OSError, SyntaxError, ValueError, RecursionError):
                    content = source.read_bytes()
                    return _Source(place, content, syntax.parse(importlib.util.decode_source(content)))
        return None


def _is_a_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file() and folder.name.isidentifier()


def _with_folder(interpreter: Interpreter, folder: Path, modules: set[str]) -> Interpreter:
    return replace(
        interpreter,
        readable=(*interpreter.readable, folder),
        modules=interpreter.modules | modules,
        path=(folder, *interpreter.path),
    )


def _imports(tree: ast.Module) -> Iterator[tuple[str, ast.Import | ast.ImportFrom]]:
    """One for each module, with its top-level name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], ast.Import([alias])) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield RELATIVE if node.level else (node.module or "").partition(".")[0], node


def _modules(node: ast.AST, package: str) -> Iterator[str]:
    """Those that an import may load."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        parts = package.split(".") if package else []
        if node.level <= len(parts):
            start = parts[: len(parts) - node.level + 1] if node.level else []
            module = ".".join([*start, *filter(None, [node.module])])
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _load_quietly(toolchain: PythonToolchain, statements: list[str]) -> bool:
    _, execution = toolchain.measure("\n".join(statements) + "\n")
    return execution is not None and execution.exit_code == 0 and not execution.stdout
