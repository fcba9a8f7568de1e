import copy
import functools
import os
import re
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from refactorgpt.code.declared import Declared
from refactorgpt.code.program import Program
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.findings import Bug
from refactorgpt.domain.metrics import Metrics
from refactorgpt.domain.snippet import Language, Problem
from refactorgpt.languages.java import lexer, metrics, releases
from refactorgpt.languages.java.compiler import MOST_DEPTH, Compilation, Compiler, CompilerError, Surroundings
from refactorgpt.languages.java.declared import declared_in
from refactorgpt.languages.java.dialect import read_program
from refactorgpt.languages.java.jdk import find_jdk
from refactorgpt.languages.java.own_jar import LEAN_JVM
from refactorgpt.languages.java.stand_ins import Stubs, lacks, stubs_for
from refactorgpt.languages.java.tree import JavacNode
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.sandbox import Confined, Job, Sandbox

NO_JDK = "No JDK was found. Run `refactorgpt doctor --install` to fetch one."
UNRESOLVED = ("compiler.err.doesnt.exist", "compiler.err.cant.resolve")
# What follows from a class that is missing, and says nothing of the code itself.
KNOCK_ON = re.compile(
    r"does\.not\.override|import\.static|static\.imp\.only|ref\.ambiguous|not\.encl\.class|cant\.apply\.diamond"
    r"|var\.not\.initialized\.in\.default"
)
WRAPPER = re.compile(r"^public class (Main|Snippet) \{$", re.MULTILINE)
LINTS = {
    "compiler.warn.div.zero": "This divides by zero.",
    "compiler.warn.empty.if": "A stray `;` ends this `if`, so the code after it always runs.",
    "compiler.warn.possible.fall-through.into.case": "The case before this one has no `break`, and runs on into it.",
    "compiler.warn.finally.cannot.complete": "This `finally` always leaves by itself, and so swallows any exception.",
    "compiler.warn.override.equals.but.not.hashcode": (
        "This class has `equals` and no `hashCode`, so sets and maps will lose its objects."
    ),
}
PROPERTIES = tuple(f"-D{name}.encoding=UTF-8" for name in ("file", "stdout", "stderr", "sun.stdout", "sun.stderr"))
SETTINGS = ("-Duser.language=en", "-Duser.country=US", "-Djava.awt.headless=true", "-Djava.io.tmpdir=.")
_program = functools.lru_cache(maxsize=8)(read_program)


class JavaToolchain(Toolchain):
    language = Language.JAVA

    def __init__(self, sandbox: Sandbox, limits: Limits, cache_dir: Path, home: Path | None = None) -> None:
        super().__init__(sandbox, limits)
        self._cache_dir = cache_dir
        self._home = home
        self._lock = threading.Lock()
        self._compiler: Compiler | None = None
        self.surroundings = Surroundings()
        self.foresees_trees = True
        """Whether code that is checked for errors will be asked for its tree next."""

    def within(self, surroundings: Surroundings) -> "JavaToolchain":
        """The same warm compiler, for a file of a project."""
        other = copy.copy(self)
        other._compiler, other.surroundings = self.compiler, surroundings
        return other

    @property
    def available(self) -> bool:
        with self._lock:
            if not self._compiler and (jdk := find_jdk(self._cache_dir, self._home)):
                self._compiler = Compiler(jdk, self._cache_dir)
            return self._compiler is not None

    @property
    def compiler(self) -> Compiler:
        if not self.available or not self._compiler:
            raise ToolFailed("no_jdk", NO_JDK)
        return self._compiler

    @property
    def runtime(self) -> str:
        return f"Java {self.compiler.jdk.version}" if self.available else "no JDK"

    def compile(self, code: str, with_tree: bool = True, most_depth: int = MOST_DEPTH) -> Compilation:
        return self.compiler.compile(code, with_tree, self.surroundings, most_depth)

    def tree(self, code: str) -> JavacNode:
        if tree := self.compile(code).tree:
            return tree
        raise ValueError("only code that parses has a tree")

    def problem(self, code: str) -> Problem | None:
        errors = self.compile(code, self.foresees_trees).errors if self.available else ()
        is_partial = any(map(_is_unresolved, errors)) or bool(WRAPPER.search(code) and "void main" not in code)
        return next((error.problem for error in errors if not (is_partial and _follows_from_a_lack(error, code))), None)

    def newer_syntax(self, code: str) -> Problem | None:
        problem, present = self.problem(code), int(self.compiler.jdk.version.partition(".")[0])
        release = releases.needed_release(code, problem.line, present) if problem and problem.line else None
        if not problem or not release:
            return None
        remedy = f"Name a JDK {release} or later in REFACTORGPT_JAVA_HOME."
        return Problem(f"Java {release}, and the JDK here is {present}. {remedy}", problem.line)

    def unresolved(self, code: str) -> Problem | None:
        return next((error.problem for error in self.compile(code).errors), None)

    def complaints(self, code: str) -> frozenset[str]:
        return frozenset(error.problem.message for error in self.compile(code).errors)

    def lint(self, code: str) -> list[Bug]:
        lines = code.split("\n")
        found = (
            (each.problem.line or 1, LINTS.get(each.code)) for each in self.compile(code).warnings if not each.file
        )
        return [Bug((line, line), why) for line, why in found if why and not re.search(r"(?i)fall", lines[line - 2])]

    def obstacle(self, code: str) -> str | None:
        return None if self.available else NO_JDK

    def stand_ins(self, code: str) -> tuple[str, ...]:
        compilation = self.compile(code)
        names = lacks(compilation.tree) if compilation.tree else ()
        return names or (("the rest of its project",) if compilation.errors else ())

    def written_stand_ins(self, code: str, is_cut: bool) -> Stubs | None:
        """Its `problem` says if it could not be made."""
        if not is_cut and not self.stand_ins(code):
            return None
        return stubs_for(lambda text, beside: self.beside(*beside).compile(text), code, is_cut)

    def beside(self, *sources: str) -> "JavaToolchain":
        return self.within(replace(self.surroundings, beside=(*self.surroundings.beside, *sources)))

    def structure(self, code: str) -> Metrics:
        if self.available:
            return metrics.structure(self.program(code), self.tree(code))
        from refactorgpt.languages.java import without_jdk

        return without_jdk.structure(code)

    def tokens(self, code: str) -> list[str]:
        return lexer.tokens(code)

    def file_name(self, code: str) -> str:
        return f"{lexer.public_class(code)}.java"

    def comments(self, code: str) -> list[str]:
        return [match[0] for match in lexer.comments(code)]

    def declared(self, code: str) -> list[Declared]:
        return declared_in(code, self.tree(code))

    def program(self, code: str) -> Program:
        return _program(code, self.tree(code))

    def warm_up(self) -> None:
        """Any failure is left for the first real paste to report."""
        with suppress(ToolFailed):
            for turn in range(3):
                self.compile(f"class Warm{turn} {{ String f(java.util.List<String> a) {{ return a.get(0) + 1; }} }}")

    def close(self) -> None:
        if self._compiler:
            self._compiler.close()

    def job(
        self, *command: str, readable: Sequence[Path] = (), limits: Limits | None = None, libraries: Sequence[Path] = ()
    ) -> Job:
        jdk, jar, limits = self.compiler.jdk, self.compiler.jar, limits or self.limits
        # The rest of the limit is for the JVM itself.
        heap = (f"-Xmx{limits.memory_mb // 2}m", "-Xms16m")
        path = os.pathsep.join(map(str, (jar, *libraries)))
        argv = (jdk.tool("java"), *LEAN_JVM, *heap, *PROPERTIES, *SETTINGS, "-cp", path, *command)
        return Job(
            argv, limits, (*jdk.readable, jar.parent, *readable, *self.surroundings.folders, *self.surroundings.jars)
        )

    def _measuring_guest(self, code: str) -> AbstractContextManager[Confined | None]:
        may_run = "main" in code and self.available
        libraries = (*self.surroundings.folders, *self.surroundings.jars)
        return (
            self.sandbox.start(self.job("refactorgpt.guest.Measure", libraries=libraries)) if may_run else nullcontext()
        )

    def _packed(self, code: str) -> bytes | None:
        entry = (main_class(self.tree(code)) or "").encode()
        if not entry:
            return None
        return len(entry).to_bytes(2) + entry + _after_folders(self.surroundings.folders, self.compile(code).classes)


def is_main(node: JavacNode) -> bool:
    method = node.symbol
    if node.kind != "METHOD" or not method or method.name != "main" or "private" in method.flags:
        return False
    return method.type == "void" and [p.type for p in method.members] in (
        ["java.lang.String[]"],
        ["java.lang.String..."],
        [],
    )


def main_class(tree: JavacNode) -> str | None:
    """The binary name of the class to start: a public one before any other."""
    owners = [node.symbol.owner for node in tree.walk() if is_main(node) and node.symbol and node.symbol.owner]
    return min(owners, key=lambda owner: "public" not in owner.flags).binary if owners else None


def _after_folders(folders: Sequence[Path], classes: bytes | None) -> bytes:
    """One bundle, since only classes that are loaded together share a package. Of two namesakes the later counts."""
    count, entries = int.from_bytes((classes or b"")[:4]), []
    for folder in reversed(folders):
        for path in (each for each in folder.rglob("*.class") if each.is_file() and not each.is_symlink()):
            name, content = ".".join(path.relative_to(folder).with_suffix("").parts).encode(), path.read_bytes()
            entries.append(len(name).to_bytes(2) + name + len(content).to_bytes(4) + content)
    return b"".join([(count + len(entries)).to_bytes(4), *entries, (classes or b"")[4:]])


def _is_unresolved(error: CompilerError) -> bool:
    return error.code.startswith(UNRESOLVED) or ("invalid.mref" in error.code and "cannot find" in error.wording)


def _follows_from_a_lack(error: CompilerError, code: str) -> bool:
    """The paste's own class may have overloads and supertypes that were not pasted."""
    if _is_unresolved(error) or KNOCK_ON.search(error.code):
        return True
    own = "|".join(re.findall(r"\bclass (\w+)", code))
    named = code[slice(*error.span)]
    is_delegating = "cant.apply" in error.code and named.startswith(("super", "this"))
    names_it = re.search(rf"(in class|found:|method|constructor|:|;) +([\w.]+\.)?({own})\b", error.wording)
    if re.search("cant.apply|prob.found.req", error.code) and _may_call_an_overload(error, code):
        return True
    return is_delegating or bool(names_it and re.search("cant.apply|prob.found.req|foreach|incomparable", error.code))


def _may_call_an_overload(error: CompilerError, code: str) -> bool:
    line = code.split("\n")[(error.problem.line or 1) - 1]
    methods = re.findall(r"[\w>\]] +(?!if\b)(\w+) *\([^()]*\)[\w\s,]*\{", code)
    return bool("extends" in code or WRAPPER.search(code)) and any(f"{name}(" in line for name in methods)
