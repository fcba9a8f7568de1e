"""The interpreter that runs Python snippets: the product's own, or the one that the user named."""

import json
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from refactorgpt import resources
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.guest import hosting

BARE_ENVIRONMENT = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
"""Windows starts no Python without this one."""


@dataclass(frozen=True)
class Interpreter:
    command: tuple[str, ...]
    version: str
    readable: tuple[Path, ...]
    modules: frozenset[str]
    """The top-level names that a snippet can import. `.` stands for relative imports."""
    path: tuple[Path, ...] = ()
    """More folders to import from, after the standard library."""
    package: str = ""
    """The one that the snippet belongs to."""
    launcher: str = ""
    """On Windows, a virtual environment's `python.exe` starts the real one as a second process, which is a breach. So
    the real one is started, and is told of its launcher."""

    @property
    def environment(self) -> dict[str, str]:
        """What `hosting.prepare` and Python itself read."""
        values = {hosting.PATH: os.pathsep.join(map(str, self.path)), hosting.PACKAGE: self.package}
        values["__PYVENV_LAUNCHER__"] = self.launcher
        return {name: value for name, value in values.items() if value}


def own_interpreter() -> Interpreter:
    """Without its site-packages, which are the server's and not the snippet's."""
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    return Interpreter(
        (str(executable), "-S", "-s", "-B"),
        platform.python_version(),
        (executable, *_libraries(sys.base_prefix), Path(os.__file__).parent),
        frozenset(sys.stdlib_module_names),
    )


def named_interpreter(name: str) -> Interpreter:
    executable = shutil.which(os.path.expanduser(name))
    if not executable:
        raise ToolFailed("no_interpreter", f"REFACTORGPT_PYTHON is {name!r}, but there is no such program.")
    executable = os.path.abspath(executable)
    try:
        command = [executable, "-I", str(resources.GUEST / "interpreter_facts.py")]
        facts = json.loads(
            subprocess.run(command, capture_output=True, timeout=60, check=True, env=BARE_ENVIRONMENT).stdout
        )
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        message = f"REFACTORGPT_PYTHON is {name!r}, but that did not answer as Python 3.11 or later does."
        raise ToolFailed("no_interpreter", message) from error
    folders = [*map(Path, facts["path"]), *_libraries(facts["base_prefix"]), Path(facts["prefix"], "pyvenv.cfg")]
    found = Interpreter(
        (executable, "-s", "-B"), facts["version"], (*folders, *_hops(executable)), frozenset(facts["modules"])
    )
    if os.name == "nt" and facts["prefix"] != facts["base_prefix"]:
        return replace(found, command=(facts["base_executable"], "-s", "-B"), launcher=executable)
    return found


def _libraries(prefix: str) -> list[Path]:
    return [Path(prefix, name) for name in ("lib", "lib64") if prefix != "/usr"]


def _hops(executable: str) -> list[Path]:
    """The folder of each link on the way to the program, since a virtual environment's `python` is a chain of them."""
    path = Path(executable)
    folders = [path.parent]
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        folders.append(path.parent)
    return list(dict.fromkeys(folders))
