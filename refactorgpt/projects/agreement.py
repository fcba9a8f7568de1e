"""How far a run's refactorings agree with a baseline's. RefactoringMiner finds both in the sources."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.project import Project
from refactorgpt.domain.report import Table
from refactorgpt.projects.git import Repository
from refactorgpt.projects.java.analyzers import Mined, mine
from refactorgpt.projects.java.mvn import Maven
from refactorgpt.sandbox import scratch_folder
from refactorgpt.wiring import Product

Sources = Mapping[str, bytes]


class Comparison:
    def __init__(
        self, settings: Settings, source: Repository, baselines: Sequence[str], arguments: Sequence[str]
    ) -> None:
        """Reads the baselines now, so that a wrong name is refused before any work is done."""
        self._baselines = {name: _baseline(source, name) for name in baselines}
        with Product(settings) as product:
            self._maven = Maven(product.java.compiler.jdk, settings.cache_dir, source.folder, arguments)

    def table(self, clone: Repository, results: Mapping[str, Project]) -> Table:
        first = next(iter(results.values()))
        before = _at(clone, first.base)
        theirs = {name: self._mine(before, after) for name, after in self._baselines.items()}
        rows: list[tuple[Any, ...]] = []
        for name, project in results.items() if theirs else ():
            ours = self._mine(before, _at(clone, project.tip))
            for baseline, found in theirs.items():
                for rule, by_lines in (("type, file and lines", True), ("type and file", False)):
                    rows.append((name, baseline, rule, len(ours), len(found), *scores(ours, found, by_lines)))
        note = "Refactorings outside the tests, as RefactoringMiner finds them. Each is matched at most once."
        columns = ("Line-up", "Baseline", "Matched by", "Ours", "Theirs", "Matches", "Precision", "Recall", "F1")
        return Table("agreement", "Agreement with a baseline", note, columns, tuple(rows), 3)

    def _mine(self, before: Sources, after: Sources) -> list[Mined]:
        changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
        with scratch_folder() as scratch:
            for side, sources in (("before", before), ("after", after)):
                (scratch / side).mkdir()
                for path in changed & sources.keys():
                    (scratch / side / path).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / side / path).write_bytes(sources[path])
            return mine(self._maven, scratch / "before", scratch / "after") if changed else []


def scores(
    ours: Sequence[Mined], theirs: Sequence[Mined], by_lines: bool
) -> tuple[int, float | None, float | None, float | None]:
    """The matches, precision, recall and F1."""
    left = list(theirs)
    for mined in ours:
        alike = (other for other in left if (other.kind, other.path) == (mined.kind, mined.path))
        if match := next(
            (o for o in alike if not by_lines or (o.lines[0] <= mined.lines[1] and mined.lines[0] <= o.lines[1])), None
        ):
            left.remove(match)
    hits = len(theirs) - len(left)
    precision, recall, f1 = (
        round(hits / total, 3) if total else None for total in (len(ours), len(theirs), (len(ours) + len(theirs)) / 2)
    )
    return hits, precision, recall, f1


def _baseline(source: Repository, name: str) -> Sources:
    if commit := source.resolve(name):
        return _at(source, commit)
    if not Path(name).is_dir():
        raise Refused("no_baseline", f"The baseline {name!r} is neither a commit of the project nor a folder.")
    paths = (path.relative_to(name).as_posix() for path in Path(name).rglob("*.java") if path.is_file())
    return {path: Path(name, path).read_bytes() for path in _main_sources(paths)}


def _at(repository: Repository, commit: str) -> Sources:
    with zipfile.ZipFile(io.BytesIO(repository.archive(commit))) as archive:
        return {path: archive.read(path) for path in _main_sources(archive.namelist())}


def _main_sources(paths: Iterable[str]) -> list[str]:
    skipped = ("/src/test/", "/target/", "/../")
    return [path for path in paths if path.endswith(".java") and not any(part in f"/{path}" for part in skipped)]
