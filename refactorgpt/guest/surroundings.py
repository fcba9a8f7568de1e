"""The streams, files and process state around a Python program, made new for each input."""

import io
import os
import sys
from typing import Any

import describing
import hosting

# What the sandbox may block, or what leaves no trace in it. The attempt itself is compared.
OUTWARD = {
    *("os.system", "os.exec", "os.fork", "os.kill", "os.posix_spawn", "subprocess.Popen", "webbrowser.open"),
    *("socket.connect", "socket.bind", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto", "urllib.Request"),
}
MOST_OUTPUT = 1 << 22
PROMPT = 300
MOST_PROMPTS = 80


class Capture:
    """A descriptor that writes to a nameless file, so that `os.write` is seen as well as `print`."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        name = f".stream{descriptor}"
        self._file = os.open(name, os.O_RDWR | os.O_CREAT | getattr(os, "O_TEMPORARY", 0), 0o600)
        if os.name == "posix":
            os.unlink(name)
        self.stream = self._open()

    def renew(self) -> io.TextIOWrapper:
        if self.stream.closed:
            self.stream = self._open()
        return self.stream

    def since(self, start: int) -> tuple[str, int]:
        """The end of what has been written from there on, and where that ends."""
        if not self.stream.closed:
            self.stream.flush()
        end = os.lseek(self._file, 0, os.SEEK_CUR)
        os.lseek(self._file, max(min(start, end), end - PROMPT), os.SEEK_SET)
        return os.read(self._file, PROMPT).decode(errors="replace"), end

    def size(self) -> int:
        if not self.stream.closed:
            self.stream.flush()
        return os.lseek(self._file, 0, os.SEEK_CUR)

    def take(self) -> str:
        if not self.size():
            return ""
        os.lseek(self._file, 0, os.SEEK_SET)
        written = os.read(self._file, min(os.fstat(self._file).st_size, MOST_OUTPUT))
        os.lseek(self._file, 0, os.SEEK_SET)
        os.ftruncate(self._file, 0)
        return written.decode(errors="replace")

    def _open(self) -> io.TextIOWrapper:
        os.dup2(self._file, self._descriptor)
        return open(self._descriptor, "w", encoding="utf-8", closefd=False)


class Surroundings:
    def __init__(self) -> None:
        self._home = os.getcwd()
        self._stdin = hosting.StandardInput()
        self._stdout, self._stderr = Capture(1), Capture(2)
        self._own_files = set(os.listdir())
        self._outward: list[str] = []
        self._text = b"-"
        self.prompts: list[str] = []
        self._asked_at = 0
        sys.addaudithook(self._audit)

    def prepare(self, text: str, files: list[str], arguments: list[str]) -> None:
        content = text.encode(errors="replace")
        if content or self._text:
            self._stdin.load(content)
        self._text, self.prompts = content, []
        sys.stdout, sys.stderr = self._stdout.renew(), self._stderr.renew()
        sys.argv = [hosting.FILENAME, *arguments]
        sys.setrecursionlimit(1000)
        for name in files:
            with open(name, "wb") as file:
                file.write(content)
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.DefaultContext.copy())
        if warnings := sys.modules.get("warnings"):
            # Or a warning would be shown for the first input that causes it, and for no other.
            warnings._filters_mutated()
        if logging := sys.modules.get("logging"):
            for logger in (logging.root, *logging.root.manager.loggerDict.values()):
                getattr(logger, "handlers", []).clear()
            logging.root.setLevel(logging.WARNING)

    def printed(self) -> int:
        return self._stdout.size()

    def rewind(self) -> None:
        self.prompts = []
        if self._text:
            self._stdin.load(self._text)

    def output(self) -> dict[str, str]:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.closed:
                stream.flush()
        seen = {"stdout": self._stdout.take(), "stderr": self._stderr.take(), "effects": "; ".join(self._outward)}
        self._outward.clear()
        self._asked_at = 0
        return {aspect: describing.shorten(text) for aspect, text in seen.items() if text}

    def clear_files(self) -> str:
        """Removes what the program left, and says what that was."""
        os.chdir(self._home)
        if set(os.listdir()) == self._own_files:
            return ""
        found = []
        for folder, folders, names in os.walk(".", topdown=False):
            for path in (os.path.join(folder, name) for name in names if name not in self._own_files):
                with open(path, "rb") as file:
                    found.append(f"{path[2:]}: {file.read(MOST_OUTPUT).decode(errors='backslashreplace')!r}")
                os.unlink(path)
            for path in (os.path.join(folder, name) for name in folders):
                found.append(f"{path[2:]}/")
                os.rmdir(path)
        return describing.shorten(", ".join(sorted(found)))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in OUTWARD:
            self._outward.append(
                f"{event}{tuple(a for a in arguments if isinstance(a, str | bytes | int | list | tuple))}"
            )
        elif event == "builtins.input" and len(self.prompts) < MOST_PROMPTS:
            (shown, end), prompt = self._stdout.since(self._asked_at), str(arguments[0] or "")
            self.prompts.append(shown + prompt)
            self._asked_at = end + len(prompt.encode(errors="replace"))
        elif event in ("os.putenv", "os.unsetenv"):
            self._outward.append(f"{event}{arguments}")
