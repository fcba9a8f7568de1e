"""PMD and RefactoringMiner, which read sources and run none of them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.projects import processes
from refactorgpt.projects.java.mvn import Maven
from refactorgpt.projects.processes import TOOLS
from refactorgpt.sandbox import scratch_folder

PMD = "net.sourceforge.pmd:pmd-java:7.29.0"
MINER = "com.github.tsantalis:refactoring-miner:3.0.11"
"""The last whose classes Java 17 can load."""
PATIENCE_SECONDS = 1800


@dataclass(frozen=True)
class Mined:
    kind: str
    path: str
    lines: tuple[int, int]


def pmd(maven: Maven, folder: Path, paths: Iterable[str]) -> dict[str, dict[str, int]]:
    """The violations of each file, by rule."""
    found: dict[Path, Counter[str]] = {folder / path: Counter() for path in paths}
    with scratch_folder() as scratch:
        (scratch / "files").write_text("\n".join(map(str, found)), encoding="utf-8")
        for rule, address in _run(maven, PMD, "Pmd", [TOOLS / "pmd.xml", scratch / "files"], "violation"):
            found[Path(url2pathname(urlsplit(address).path))][rule] += 1
    return {path.relative_to(folder).as_posix(): dict(rules) for path, rules in found.items()}


def mine(maven: Maven, before: Path, after: Path) -> list[Mined]:
    rows = _run(maven, MINER, "Miner", [before, after], "refactoring")
    return [Mined(kind, path, (int(first), int(last))) for kind, path, first, last in rows]


def _run(maven: Maven, tool: str, driver: str, arguments: Sequence[Path], word: str) -> list[list[str]]:
    path = os.pathsep.join(map(str, maven.artifacts(tool)))
    java = (maven.jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8")
    argv = [*java, "-cp", path, str(TOOLS / f"{driver}.java"), *map(str, arguments)]
    passed, printed = processes.run(argv, TOOLS, PATIENCE_SECONDS)
    if not passed:
        raise ToolFailed("tool_failed", f"{tool} failed: {printed.strip()[-400:]}")
    return [line.split("\t")[1:] for line in printed.splitlines() if line.startswith(f"{word}\t")]
