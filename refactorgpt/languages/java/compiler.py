"""The client of the helper JVM, which parses, resolves and compiles."""

import base64
import functools
import io
import json
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.snippet import Problem
from refactorgpt.languages.java import own_jar
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.languages.java.tree import JavacNode, offsets, read_tree

# Java's generics can keep a compiler busy for hours.
PATIENCE_SECONDS = 20
MOST_DEPTH = 200
"""Of the syntax tree, in which each `else if` and each operator of a chain is a level."""


class BeyondTheCompiler(ToolFailed):
    """It is the code that the compiler fails on, so asking again will not help."""


@dataclass(frozen=True)
class CompilerError:
    code: str
    problem: Problem
    file: int = 0
    """0 for the code itself, then the files beside it."""
    span: tuple[int, int] = (-1, -1)
    wording: str = ""
    """All of javac's message."""


@dataclass(frozen=True)
class Surroundings:
    """What a file of a project is compiled and run with. A snippet has none."""

    folders: tuple[Path, ...] = ()
    """Of the project's own classes."""
    jars: tuple[Path, ...] = ()
    options: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    """Other files that have changed since the folders were written."""
    neighbours: tuple[str, ...] = ()
    """Files whose classes the checker may build arguments of."""
    revision: int = 0
    """Tells one content of the folders from another."""


@dataclass(frozen=True)
class Compilation:
    errors: tuple[CompilerError, ...]
    tree: JavacNode | None
    classes: bytes | None
    """A count, then each class's name, size and bytes."""
    warnings: tuple[CompilerError, ...] = ()

    def write_classes(self, folder: Path) -> list[str]:
        """Gives their binary names."""
        stream, names = io.BytesIO(self.classes or b""), []
        for _ in range(int.from_bytes(stream.read(4))):
            names.append(stream.read(int.from_bytes(stream.read(2))).decode())
            path = folder / f"{names[-1].replace('.', '/')}.class"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(stream.read(int.from_bytes(stream.read(4))))
        return names


class Compiler:
    def __init__(self, jdk: Jdk, cache_dir: Path) -> None:
        self.jdk = jdk
        self.jar = own_jar.built(jdk, cache_dir)
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self.compile = functools.lru_cache(maxsize=24)(self._compile)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:
                process.wait()

    def _compile(self, code: str, with_tree: bool, around: Surroundings, most_depth: int) -> Compilation:
        path = [str(entry) for entry in (*around.folders, *around.jars)]
        asked = {"sources": [code, *around.beside], "tree": with_tree, "path": path, "options": around.options}
        asked["deepest"] = most_depth
        request = json.dumps(asked, separators=(",", ":")).encode() + b"\n"
        with self._lock:
            # The second try is for a helper that something else kills while it works.
            answer = self._ask(request) or self._ask(request)
        if not answer:
            raise ToolFailed("compiler_failed", "The Java compiler stopped without an answer. Try again.")
        if "crash" in answer:
            cause = "it is nested too deeply" if "StackOverflowError" in answer["crash"] else answer["crash"]
            raise BeyondTheCompiler("compiler_failed", f"The Java compiler cannot take this code: {cause}.")
        errors, warnings = (tuple(_complaint(entry, code) for entry in answer[kind]) for kind in ("errors", "warnings"))
        tree = read_tree(code, answer["tree"], answer["symbols"]) if "tree" in answer else None
        return Compilation(errors, tree, None if errors else base64.b64decode(answer["classes"]), warnings)

    def _ask(self, request: bytes) -> dict[str, Any] | None:
        if self._process and self._process.poll() is not None:
            self.close()
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        impatience = threading.Timer(PATIENCE_SECONDS, process.kill)
        impatience.daemon = True
        started = time.monotonic()
        impatience.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer: dict[str, Any] = json.loads(process.stdout.readline())
        except RecursionError:
            return {"crash": "it is nested too deeply"}
        except (OSError, ValueError):
            self.close()
            is_late = time.monotonic() - started >= PATIENCE_SECONDS
            return {"crash": f"it took longer than {PATIENCE_SECONDS} s"} if is_late else None
        finally:
            impatience.cancel()
        return answer

    def _start(self) -> "subprocess.Popen[bytes]":
        jar = str(self.jar)
        options = (*own_jar.LEAN_JVM, *own_jar.archive_options(self.jar), "-Xmx256m", "-Xmn16m", "-Xms32m", "-Xss16m")
        command = [self.jdk.tool("java"), *options, "-cp", jar, own_jar.HELPER, jar]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=own_jar.environment(), cwd=self.jar.parent
        )


def _complaint(entry: dict[str, Any], code: str) -> CompilerError:
    problem = Problem(_one_line(entry["message"]), max(entry["line"], 0) or None)
    start, end = map(offsets(code), entry["span"])
    return CompilerError(entry["code"], problem, entry["file"], (start, end), entry["message"])


def _one_line(message: str) -> str:
    first, *details = (" ".join(line.split()) for line in message.splitlines())
    return "; ".join([first, *(detail for detail in details if not detail.startswith("location:"))][:4])
