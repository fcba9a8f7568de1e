"""A Python project's own environment, in which its tests are run."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.python import neighbours
from refactorgpt.projects import processes
from refactorgpt.projects.git import Clone, Git
from refactorgpt.projects.runners.base import Outcome
from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST
from refactorgpt.sandbox import scratch_folder

PROGRAM = "Scripts/python.exe" if os.name == "nt" else "bin/python"
REMEDY = "Put the project's environment in .venv, activate it, or name its interpreter in REFACTORGPT_PYTHON."
MADE_BY_INSTALLING = (".py", ".so", ".pyd", ".mo")
NEEDS_PYTEST = re.compile(rb"(?m)^(import pytest|from pytest |def test_)")


@dataclass
class Session:
    """One run of the test runner."""

    ended_well: bool
    printed: str
    outcome: Outcome = field(default_factory=lambda: Outcome(broke_in=""))
    unloadable: dict[str, str] = field(default_factory=dict)
    called: dict[str, list[str]] = field(default_factory=dict)
    """The files whose code each group ran."""
    loaded: list[str] = field(default_factory=list)


class Environment:
    def __init__(self, tree: Clone, named: str | None) -> None:
        self._tree = tree
        self.folder = None if named else environment_for(tree.origin.folder)
        """Of a virtual environment."""
        wanted = os.path.expanduser(named) if named else str(self.folder / PROGRAM) if self.folder else "python3"
        if not (python := shutil.which(wanted)):
            raise Refused("no_interpreter", f"The project's tests need {wanted}, and there is no such program.")
        self.python = os.path.abspath(python)
        files = [path for path in tree.files() if path.endswith(".py") and (tree.folder / path).is_file()]
        self._tests = [path for path in files if LOOKS_LIKE_A_TEST.search(path)]
        # An editable install points at the user's checkout, so the clone's packages must come first.
        self._path = [*(str(tree.folder / root) for root in import_roots(files, tree.folder)), str(processes.TOOLS)]
        self._uses_pytest = processes.run([self.python, "-c", "import pytest"], tree.folder)[0]
        if not self._uses_pytest and any(NEEDS_PYTEST.search((tree.folder / p).read_bytes()) for p in self._tests):
            raise Refused("does_not_build", f"The tests need pytest, and {self.python} lacks it. {REMEDY}")

    def test(
        self, groups: Sequence[str], seconds: float | None, may_fail: bool = True, watched: Iterable[str] | None = None
    ) -> Session:
        """No groups means all. With `watched`, calls are traced, and so are the lines of these files."""
        folder = self._tree.folder
        request = {"groups": groups, "may_fail": may_fail, "uses_pytest": self._uses_pytest, "starts": self._starts()}
        request |= {"is_traced": watched is not None, "watched": [str(folder / path) for path in watched or ()]}
        variables = {
            "PYTHONPATH": os.pathsep.join(filter(None, [*self._path, os.environ.get("PYTHONPATH")])),
            "PATH": os.pathsep.join([os.path.dirname(self.python), os.environ.get("PATH", "")]),
            # Two versions of a file can have one size and one second, which is all that its bytecode is known by.
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        with scratch_folder() as scratch:
            (log := scratch / "log").touch()
            (scratch / "request").write_text(json.dumps({**request, "log": str(log)}), encoding="utf-8")
            argv = [self.python, "-m", "refactorgpt_watch", str(scratch / "request")]
            session = Session(*processes.run(argv, folder, seconds, **variables))
            for line in log.read_text(encoding="utf-8").split("\n")[:-1]:
                _note(session, json.loads(line))
        session.outcome.passed -= session.outcome.failed.keys()
        return session

    def _starts(self) -> list[str]:
        """Where unittest looks: in each folder of tests that is no package, and from the root of those that are."""
        tests = (path for path in self._tests if re.search(r"(^|/)test[^/]*$", path))
        return sorted({root_of(path, self._tree.folder) for path in tests})


def environment_for(checkout: Path) -> Path | None:
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return neighbours.environment_of(checkout / "any") or (Path(active) if active else None)


def made_by_installing(checkout: Git, files: Sequence[str]) -> list[str]:
    """What its packages need and git ignores."""
    packages = {path.removesuffix("__init__.py") for path in files if path.endswith("/__init__.py")}
    ignored = ("ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--", *packages)
    return [path for path in checkout.listed(*ignored) if path.endswith(MADE_BY_INSTALLING)] if packages else []


def import_roots(files: Sequence[str], folder: Path) -> list[str]:
    """The folders from which its packages are imported."""
    packages = (path for path in files if path.endswith("/__init__.py") and not LOOKS_LIKE_A_TEST.search(path))
    return sorted({root_of(path, folder) for path in packages} | {"src"} & {path.partition("/")[0] for path in files})


def root_of(path: str, folder: Path) -> str:
    """The folder from which a file is imported. A package that is named like a standard one lies in a namespace."""
    parents = Path(path).parents
    root = next((each for each in parents if not (folder / each / "__init__.py").is_file()), Path())
    is_in_a_namespace = Path(path).relative_to(root).parts[0] in sys.stdlib_module_names - {"test"}
    return (root.parent if is_in_a_namespace else root).as_posix()


def _note(session: Session, entry: list[object]) -> None:
    outcome = session.outcome
    match entry:
        case ["group", str(group)]:
            outcome.broke_in = group
        case ["ran", str(group), float(seconds), list(called)]:
            outcome.seconds[group] = outcome.seconds.get(group, 0) + seconds
            session.called.setdefault(group, []).extend(called)
        case ["passed", str(name)]:
            outcome.passed.add(name)
        case ["failed", str(name), str(said)]:
            outcome.failed[name] = said
        case ["unloadable", str(name), str(said)]:
            session.unloadable[name] = outcome.failed[name] = said.strip().rpartition("\n")[2]
        case ["reached", list(lines)]:
            outcome.reached = {(path, line) for path, line in lines}
        case ["done", list(loaded)]:
            outcome.broke_in, session.loaded = None, loaded
