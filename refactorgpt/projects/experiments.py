"""The RefAgent paper's experiments: one project under several line-ups, and against what others did to it."""

import hashlib
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from refactorgpt.config import Settings
from refactorgpt.doctor import hardware
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.project import Gate, Options, Project
from refactorgpt.domain.report import Report, Table
from refactorgpt.projects.agreement import Comparison
from refactorgpt.projects.builds import build_for
from refactorgpt.projects.builds.maven import MavenBuild
from refactorgpt.projects.git import Repository
from refactorgpt.projects.report import reduction
from refactorgpt.projects.starting import refactor_project
from refactorgpt.reporting import files
from refactorgpt.smells import qmood
from refactorgpt.store import Database, ReportStore

FULL = "all four agents"


@dataclass(frozen=True)
class Experiments:
    folder: Path
    options: Options
    out: Path
    pass_at: int | None = None
    without_context: bool = False
    fewer_rounds: Sequence[int] = ()
    models: Sequence[str] = ()
    baselines: Sequence[str] = ()
    """Each is a commit of the project, or a folder with another version of it."""


def evaluate(settings: Settings, wanted: Experiments, tell: Callable[[str], None]) -> Report:
    """It works on a clone, so the user's repository gains no branch. The clone stays until the end, for resuming."""
    if build_for(wanted.folder) is not MavenBuild:
        raise Refused("not_a_project", f"The experiments need a Maven project, and {wanted.folder} has no pom.xml.")
    source = Repository(wanted.folder)
    if wanted.models and wanted.options.backend == "rules":
        raise Refused("bad_usage", "--model needs the `model` or `hybrid` backend.")
    comparison = Comparison(settings, source, wanted.baselines, wanted.options.maven_arguments)
    clone = settings.cache_dir / "experiments" / _digest(source.folder, source.head)
    with files.writing_to(wanted.out):
        if not (clone / ".git" / "complete").exists():
            shutil.rmtree(clone, ignore_errors=True)
            source.clone_to(clone, source.head)
            (clone / ".git" / "complete").touch()
    results: dict[str, Project] = {}
    for name, (changed, options) in line_ups(settings, wanted).items():
        tell(f"Line-up: {name}")
        branch = f"experiment-{_digest(name, replace(options, most_classes=None))}"
        project = refactor_project(
            changed, clone / source.prefix, branch, options, tell, limits_are_totals=True
        ).project
        assert project
        if project.error:
            raise ToolFailed("experiment_failed", project.error)
        results[name] = project
    tables = [
        _line_up_table(results),
        _pass_at(results),
        _quality(results),
        comparison.table(Repository(clone / source.prefix), results),
    ]
    method = (f"{source.folder} at {source.head[:10]}, with the {wanted.options.backend} backend, on {hardware()}.",)
    report = Report(
        secrets.token_hex(16), "experiments", source.folder.name, method, tuple(t for t in tables if t.rows)
    )
    with Database(settings) as database, files.writing_to(wanted.out):
        files.write(report, wanted.out)
        ReportStore(database).save(report)
    shutil.rmtree(clone, ignore_errors=True)
    return report


def line_ups(settings: Settings, wanted: Experiments) -> dict[str, tuple[Settings, Options]]:
    options = wanted.options
    variants = {FULL: options}
    if wanted.pass_at:
        variants[f"one agent, {wanted.pass_at} tries"] = replace(options, samples=wanted.pass_at, has_context=False)
    if wanted.without_context:
        variants["no context"] = replace(options, has_context=False)
    variants |= {
        f"{rounds} round{'s' if rounds > 1 else ''}": replace(options, rounds=rounds) for rounds in wanted.fewer_rounds
    }
    models = {
        f", {name}": replace(settings, model=replace(settings.model, name=name))
        for name in wanted.models
        if settings.model
    }
    return {
        name + model: (each, variant)
        for model, each in (models or {"": settings}).items()
        for name, variant in variants.items()
    }


def _line_up_table(results: dict[str, Project]) -> Table:
    rows = []
    for name, project in results.items():
        tried = [record.rounds for record in project.classes if record.rounds]
        falls = {row[1]: row[-1] for row in reduction(project).rows if row[0] == "the whole project"}
        rates = (
            _percent([any(each.stopped_by is not Gate.COMPILER for each in rounds) for rounds in tried]),
            _percent([any(not each.stopped_by for each in rounds) for rounds in tried]),
        )
        rows.append(
            (
                name,
                len(tried),
                len(project.committed),
                *rates,
                falls["all smells"],
                sum(map(len, tried)),
                project.tokens,
            )
        )
    rates_named = ("Compiled (%)", "Passed (%)", "Fall in smells (%)")
    note = (
        "The rates count the classes with such a version. Whatever the line-up, only a version that passed is "
        "committed."
    )
    return Table(
        "line_ups",
        "Line-ups",
        note,
        ("Line-up", "Classes tried", "Committed", *rates_named, "Rounds", "Tokens"),
        tuple(rows),
        1,
        rates_named,
    )


def _pass_at(results: dict[str, Project]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for name, project in results.items():
        tried = [record.rounds for record in project.classes if record.rounds]
        for k in range(1, max(map(len, tried), default=0) + 1):
            rows.append((name, k, _percent([any(not each.stopped_by for each in rounds[:k]) for rounds in tried])))
    note = (
        "The classes for which one of the first k versions passed. One agent's are independent tries; the "
        "others are repairs."
    )
    return Table("pass_at", "pass@k", note, ("Line-up", "k", "Passed (%)"), tuple(rows), 2, ("Passed (%)",))


def _quality(results: dict[str, Project]) -> Table:
    def improvements(project: Project) -> Iterator[float | None]:
        before, after = (qmood.attributes(design.properties) for design in (project.before, project.after) if design)
        return (qmood.improvement(before[name], after[name]) for name in before)

    rows = tuple((name, *improvements(project)) for name, project in results.items())
    return Table("qmood", "QMOOD improvement", "In percent.", ("Line-up", *qmood.WEIGHTS), rows)


def _percent(outcomes: Sequence[bool]) -> float | None:
    return round(100 * sum(outcomes) / len(outcomes), 2) if outcomes else None


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
