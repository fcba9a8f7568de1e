"""Which class uses which, from jdeps. Nested classes count as their outermost."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.languages.java.own_jar import LEAN_JVM
from refactorgpt.projects import processes
from refactorgpt.sandbox import scratch_folder

EDGE = re.compile(r"(?m)^ +([^\s$]+)\S* +-> +([^\s$]+)")


def edges(jdk: Jdk, folders: Sequence[Path]) -> list[tuple[str, str]]:
    classes = [path for folder in folders for path in folder.rglob("*.class") if "-" not in path.stem]
    if not classes:
        return []
    with scratch_folder() as scratch:
        # In one jar without module descriptors, which jdeps would insist on resolving.
        with zipfile.ZipFile(scratch / "all.jar", "w") as jar:
            for number, path in enumerate(classes):
                jar.write(path, f"{number}.class")
        command = [jdk.tool("jdeps"), *(f"-J{each}" for each in LEAN_JVM), "-verbose:class", "-filter:none", "all.jar"]
        passed, printed = processes.run(command, scratch)
    if not passed:
        raise ToolFailed("jdeps_failed", f"jdeps could not read the project's classes: {printed[-400:]}")
    return EDGE.findall(printed)
