"""Lets a Python program run many times in one process as if each were `python program.py`."""

import atexit
import builtins
import os
import sys

FILENAME = "program.py"
EXAMPLE = "example"
PATH, PACKAGE = "REFACTORGPT_IMPORT_PATH", "REFACTORGPT_PACKAGE"
Namespace = dict[str, object]
_package = os.environ.get(PACKAGE)


class StandardInput:
    """Backs descriptor 0 with a nameless file, so that `open(0)` reads the same text as `sys.stdin`."""

    def __init__(self) -> None:
        self._file = os.open(".stdin", os.O_RDWR | os.O_CREAT | getattr(os, "O_TEMPORARY", 0), 0o600)
        if os.name == "posix":
            os.unlink(".stdin")

    def load(self, text: bytes) -> None:
        os.ftruncate(self._file, 0)
        os.lseek(self._file, 0, os.SEEK_SET)
        os.write(self._file, text)
        os.lseek(self._file, 0, os.SEEK_SET)
        os.dup2(self._file, 0)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115


def prepare() -> None:
    sys.argv = [FILENAME]
    # The guests' folder must not answer the program's imports.
    del sys.path[0]
    # A project's own modules come after the standard ones, and before those that are installed.
    installed = next((at for at, folder in enumerate(sys.path) if folder.endswith("-packages")), len(sys.path))
    sys.path[installed:installed] = filter(None, os.environ.get(PATH, "").split(os.pathsep))
    for name in ("exit", "quit"):
        # The site module would add these, and it is not loaded.
        vars(builtins).setdefault(name, sys.exit)


def new_module(name: str) -> Namespace:
    module = type(sys)(name)
    module.__file__, module.__package__ = FILENAME, _package
    sys.modules[name] = module
    return vars(module)


def wind_down() -> None:
    """What the interpreter does after a script's last line: wait for its threads, and run its exit handlers."""
    if threading := sys.modules.get("threading"):
        for thread in threading.enumerate():
            # A pool's idle workers wait for a shutdown that never comes here.
            idle = thread.daemon or thread.name.startswith("ThreadPoolExecutor")
            if not idle and thread is not threading.current_thread():
                thread.join()
    atexit._run_exitfuncs()


def exit_status(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    print(request.code, file=sys.stderr)
    return 1
