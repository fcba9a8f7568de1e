"""The classes of a file's own project: those that its build made, or else the sources around it, compiled."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.compiler import MOST_DEPTH, BeyondTheCompiler, Surroundings
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.project_folders import is_inside, upward

BUILT = ("target/classes", "build/classes/java/main")
# The checker would not see a change to another class's static field, so it must record the calls instead.
STATE = re.compile(r"(?<!import )(?<!final )\bstatic (?:(?!final )[^(){};=]*[=;]|final [^(){};=]*= new )")
PARENTS = re.compile(r"\b(?:class|interface|enum|record) [A-Z][^{;]*? (?:extends|implements) ([^{]*)")
MOST_FILES = 500
MOST_TRIALS = 6
MOST_FOR_ARGUMENTS = 8


def surroundings_of(
    toolchain: JavaToolchain,
    files: Sequence[Path],
    code: str,
    scratch: Path,
    with_state: bool,
    trusts_the_build: bool = True,
) -> Surroundings | None:
    """`code` is that of the first file. Sources are compiled into `scratch`."""
    given, own = toolchain.surroundings, _declared(code)
    near = _read(_named_in(code, files[0]), files, own)
    if not with_state and any(STATE.search(" ".join(lexer.tokens(text))) for text in near.values()):
        return None
    built = [top / name for top in upward(files[0]) for name in BUILT if is_inside(top / name, top)]
    folder = next(filter(Path.is_dir, built), None) if trusts_the_build else None
    if not folder:
        near = _compile(toolchain, code, near, files, scratch)
        folder = scratch if near else None
    if not folder:
        return None
    around = replace(given, folders=(folder, *given.folders))
    wanted = dict(list(near.items())[:MOST_FOR_ARGUMENTS]) | _ancestors(code, files)
    sound = [text for text in wanted.values() if _compiles(toolchain.within(around), text)]
    return replace(around, neighbours=tuple(sound))


def _compile(
    toolchain: JavaToolchain, code: str, near: dict[Path, str], files: Sequence[Path], folder: Path
) -> dict[Path, str]:
    """Gives those of `near` that compiled. A file with an error is left out, and then those that need it."""
    own, found = _declared(code), dict(near)
    pending = list(found)
    while pending and len(found) < MOST_FILES:
        path = pending.pop(0)
        more = _read((each for each in _named_in(found[path], path) if each not in found), files, own)
        found |= more
        pending += more
    sources = {files[0]: code, **found}
    for _ in range(MOST_TRIALS):
        if not near.keys() & sources.keys():
            break
        first, *beside = sources.values()
        around = replace(toolchain.surroundings, beside=tuple(beside))
        try:
            compilation = toolchain.compiler.compile(first, False, around, MOST_DEPTH)
        except BeyondTheCompiler:
            break
        if not compilation.errors:
            for name in compilation.write_classes(folder):
                if files[0] in sources and name.partition("$")[0] in {_package(code) + each for each in own}:
                    (folder / f"{name.replace('.', '/')}.class").unlink()
            return {path: text for path, text in near.items() if path in sources}
        faulty = {error.file for error in compilation.errors}
        sources = {path: text for at, (path, text) in enumerate(sources.items()) if at not in faulty}
    return {}


def _ancestors(code: str, files: Sequence[Path]) -> dict[Path, str]:
    """All of them, since what its classes inherit is part of what they offer."""
    own, found, pending = _declared(code), dict[Path, str](), [(files[0], code)]
    while pending:
        path, text = pending.pop()
        parents = " ".join(PARENTS.findall(" ".join(lexer.tokens(text)))).split()
        more = _read((each for each in _named_in(text, path) if each.stem in parents and each not in found), files, own)
        found |= more
        pending += more.items()
    return found


def _compiles(toolchain: JavaToolchain, code: str) -> bool:
    with suppress(BeyondTheCompiler):
        return not toolchain.compile(code).errors
    return False


def _named_in(code: str, file: Path) -> Iterator[Path]:
    """The files that its names may mean: in its own package, and in those that it imports."""
    tokens = lexer.tokens(code)
    depth = _package(code).count(".")
    root = file.parents[min(depth, len(file.parents) - 1)]
    imported = re.findall(r"\bimport (?:static )?((?:[a-z]\w* \. )+)", " ".join(tokens))
    folders = dict.fromkeys([file.parent, *(root.joinpath(*package.split(" . ")) for package in imported)])
    names = dict.fromkeys(token for token in tokens if re.fullmatch(r"[A-Z]\w{0,100}", token))
    paths = (folder / f"{name}.java" for folder in filter(Path.is_dir, folders) for name in names)
    return (path for path in paths if path.is_file() and is_inside(path, root))


def _read(paths: Iterator[Path], files: Sequence[Path], own: set[str]) -> dict[Path, str]:
    """Not the versions that are being worked on, nor another copy of them."""
    found = {}
    for path in paths:
        if path not in files and path.stem not in own:
            with suppress(OSError):
                found[path] = path.read_text(encoding="utf-8-sig", errors="replace")
    return found


def _declared(code: str) -> set[str]:
    """At its top level. A nested class may have a namesake in the package."""
    tokens = lexer.tokens(code)
    depths = itertools.accumulate(lexer.NESTING.get(token, 0) for token in tokens)
    words = " ".join(token for token, depth in zip(tokens, depths, strict=True) if not depth)
    return set(re.findall(r"\b(?:class|interface|enum|record) ([A-Z][\w$]*)", words))


def _package(code: str) -> str:
    """With its last dot."""
    found = re.match(r"package ([^;]+);", " ".join(lexer.tokens(code)))
    return found[1].replace(" ", "") + "." if found else ""
