"""Which class depends on which, from jdeps. Nested classes count as their outermost."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.projects import processes
from refactorgpt.sandbox import scratch_folder
from refactorgpt.smells.model import reachable

EDGE = re.compile(r"(?m)^ +([^\s$]+)\S* +-> +([^\s$]+)")


class Graph:
    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk
        self.uses: dict[str, set[str]] = defaultdict(set)
        self.used_by: dict[str, set[str]] = defaultdict(set)

    def read(self, folders: Sequence[Path]) -> None:
        """Adds to what it knows."""
        classes = [path for folder in folders for path in folder.rglob("*.class") if "-" not in path.stem]
        if not classes:
            return
        with scratch_folder() as scratch:
            # In one jar without module descriptors, which jdeps would insist on resolving.
            with zipfile.ZipFile(scratch / "all.jar", "w") as jar:
                for number, path in enumerate(classes):
                    jar.write(path, f"{number}.class")
            argv = [self._jdk.tool("jdeps"), "-verbose:class", "-filter:none", "all.jar"]
            passed, printed = processes.run(argv, scratch, self._jdk)
        if not passed:
            raise ToolFailed("jdeps_failed", f"jdeps could not read the project's classes: {printed[-400:]}")
        edges = EDGE.findall(printed)
        known = {*self.uses, *(user for user, _ in edges)}
        for user, used in edges:
            self.uses[user] |= {used} & known - {user}
            self.used_by[used] |= {user} if used in known and used != user else set()

    def dependents(self, names: Iterable[str]) -> list[str]:
        """These classes and all that lead to them, the nearest first."""
        return reachable(self.used_by, names)
