"""A project run as a report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from refactorgpt.domain.project import ClassRecord, Design, Gate, Project, Result, Suite
from refactorgpt.domain.report import Report, Table
from refactorgpt.domain.run import Status
from refactorgpt.smells import method_smells, python_smells, qmood
from refactorgpt.smells.class_smells import DETECTORS
from refactorgpt.smells.wilcoxon import wilcoxon
from refactorgpt.techniques import title

WORST = 10
Count = Callable[[Design, str], int | None]
COUNTS: dict[str, Count] = {
    "all smells": lambda design, path: len(design.smells.get(path, ())),
    "without Magic Number": lambda d, path: sum(s.kind != method_smells.MAGIC_NUMBER for s in d.smells.get(path, ())),
    "implementation smells": lambda d, path: sum(s.kind in method_smells.KINDS for s in d.smells.get(path, ())),
    "PMD": lambda design, path: None if design.pmd is None else sum(design.pmd.get(path, {}).values()),
}


def report_of(report_id: str, project: Project) -> Report:
    builders = (reduction, _smells, _pmd, _refactorings, _qmood, _rates, _significance) if project.after else (_smells,)
    tables = [build(project) for build in (*builders, _set_aside, _classes)] if project.before else []
    name = f"{PurePath(project.folder).name}, branch {project.branch}"
    return Report(report_id, "project", name, tuple(_method(project)), tuple(t for t in tables if t.rows), project)


def reduction(project: Project) -> Table:
    assert project.before
    everything = list(project.before.smells)
    worst = sorted(everything, key=lambda path: (-(_count(project, "all smells", path)[0] or 0), path))[:WORST]
    rows = []
    for scope, paths in (
        (f"the {len(worst)} {_units(project)} with most smells" if worst[1:] else "the only file", worst),
        ("the whole project", everything),
    ):
        for name in COUNTS:
            before, after = zip(*(_count(project, name, path) for path in paths), strict=True)
            if None not in (*before, *after):
                rows.append((scope, name, *_fall(sum(before), sum(after))))
    note = "" if _is_python(project) else "A class that was extracted counts for the class that it came from."
    return Table(
        "reduction",
        "How far the smells fell",
        note,
        (_units(project).capitalize(), "Counted", "Before", "After", "Fall (%)"),
        tuple(rows),
        2,
        ("Fall (%)",),
    )


def _method(project: Project) -> Iterator[str]:
    commits = len(project.committed)
    yield f"{project.folder} at {project.base[:10]}, with the {project.backend} backend."
    if commits:
        yield (
            f"{commits} commit{'s' if commits > 1 else ''} on the branch {project.branch}: git log -p "
            f"{project.base[:10]}..{project.branch}"
        )
    elif project.after:
        planned = sum(record.result is Result.PLANNED for record in project.classes)
        yield f"A run would make {planned} commit{'s' if planned > 1 else ''}." if planned else "Nothing was committed."
    if project.status is Status.RUNNING:
        yield (
            "It has not ended: it is still running, or was stopped. The whole suite has not yet run on the last commit."
        )
    if project.left:
        yield f"{project.left} {_units(project)} have not had their turn. The same command goes on with them."
    yield from (*project.notes, *filter(None, [project.error]))


def _is_python(project: Project) -> bool:
    return any(path.endswith(".py") for path in project.graph)


def _units(project: Project) -> str:
    return "modules" if _is_python(project) else "classes"


def _made(project: Project) -> list[ClassRecord]:
    return [record for record in project.classes if record.result in (Result.COMMITTED, Result.PLANNED)]


def _count(project: Project, name: str, path: str) -> tuple[Any, Any]:
    assert project.before
    added = [other for record in project.classes if record.path == path for other in record.added]
    after = [COUNTS[name](project.after, each) if project.after else None for each in (path, *added)]
    return COUNTS[name](project.before, path), None if None in after else sum(filter(None, after))


def _fall(before: int, after: int | None) -> tuple[int, int | None, float | None]:
    return before, after, round(100 * (before - after) / before, 2) if before and after is not None else None


def _smells(project: Project) -> Table:
    before, after = (
        Counter(smell.kind for found in design.smells.values() for smell in found) if design else None
        for design in (project.before, project.after)
    )
    sorts: dict[str, Sequence[str]] = {"implementation": method_smells.KINDS, "design": list(DETECTORS)}
    source = "The 27 kinds of open-source DesigniteJava, with its thresholds, counted by our own code."
    if _is_python(project):
        sorts = {"implementation": python_smells.KINDS}
        source = "The kinds of open-source DesigniteJava that apply to a Python function, with its thresholds."
    counts = [
        (s, kind, (before or Counter())[kind], after[kind] if after is not None else None)
        for s in sorts
        for kind in sorts[s]
    ]
    absent = ", ".join(kind for _, kind, old, new in counts if not old and not new)
    rows = tuple((sort, kind, *_fall(old, new)) for sort, kind, old, new in counts if old or new)
    note = f"{source} Not found: {absent}." if absent else source
    return Table("smells", "Smells by kind", note, ("Sort", "Kind", "Before", "After", "Fall (%)"), rows, 2)


def _pmd(project: Project) -> Table:
    before, after = (
        sum(map(Counter, (design.pmd or {}).values()), Counter[str]())
        for design in (project.before, project.after)
        if design
    )
    is_known = all(design and design.pmd is not None for design in (project.before, project.after))
    rows = tuple((rule, *_fall(before[rule], after[rule])) for rule in sorted(before | after) if is_known)
    note = (
        "The 13 rules of PMD 7 that come nearest to the smells, with PMD's own thresholds. Those that found "
        "nothing are left out."
    )
    return Table("pmd", "PMD's count", note, ("Rule", "Before", "After", "Fall (%)"), rows)


def _refactorings(project: Project) -> Table:
    made = Counter(title(step.technique) for record in _made(project) for step in record.steps)
    return Table(
        "refactorings",
        "Refactorings made",
        "In the commits that stand.",
        ("Technique", "Steps"),
        tuple(made.most_common()),
        1,
        ("Steps",),
    )


def _qmood(project: Project) -> Table:
    assert project.before and project.after
    designs = (project.before, project.after)
    before, after = (qmood.attributes(design.properties) if design.properties else {} for design in designs)
    rows = tuple((name, before[name], after[name], qmood.improvement(before[name], after[name])) for name in before)
    note = "The improvement is the change over the size of the value before. Values can be negative."
    return Table("qmood", "QMOOD attributes", note, ("Attribute", "Before", "After", "Improvement (%)"), rows)


def _rates(project: Project) -> Table:
    tried, units = [record.rounds for record in project.classes if record.rounds], _units(project).capitalize()
    counted = {
        f"{units} whose first version compiled": [rounds[0].stopped_by is not Gate.COMPILER for rounds in tried],
        f"{units} whose first version passed": [rounds[0].stopped_by is None for rounds in tried],
        f"{units} with a version that compiled": [
            any(r.stopped_by is not Gate.COMPILER for r in each) for each in tried
        ],
        f"{units} committed": [record in _made(project) for record in project.classes if record.rounds],
        "Tests that pass, before": _passes(project.first_suite),
        "Tests that pass, on the branch": _passes(project.last_suite),
    }
    rows = tuple(
        (name, sum(found), len(found), round(100 * sum(found) / len(found), 2))
        for name, found in counted.items()
        if found
    )
    note = "Of the files for which a change was tried. Only a version that compiled and passed is committed."
    return Table("rates", "Compile and test pass rates", note, ("What", "Count", "Of", "Rate (%)"), rows)


def _passes(suite: Suite | None) -> list[bool]:
    return [True] * len(suite.passed) + [False] * len(suite.failed) if suite else []


def _significance(project: Project) -> Table:
    assert project.before
    rows = []
    for name in COUNTS:
        pairs = [_count(project, name, path) for path in project.before.smells]
        if result := wilcoxon(old - new for old, new in pairs if None not in (old, new)):
            rows.append((name, len(pairs), result.pairs, result.statistic, f"{result.p:.2g}"))
    note = (
        "Two-sided, over each file's count before and after. Files whose count did not move are left out of the ranks."
    )
    return Table(
        "wilcoxon", "Wilcoxon signed-rank test", note, ("Counted", "Files", "That moved", "W", "p"), tuple(rows)
    )


def _set_aside(project: Project) -> Table:
    note = "They do not judge a file's change."
    return Table("set_aside", "Tests set aside", note, ("Test", "Why"), tuple(sorted(project.set_aside.items())), 2)


def _classes(project: Project) -> Table:
    rows = tuple(
        (
            r.path,
            r.result,
            *_count(project, "all smells", r.path),
            len(r.steps),
            len(r.rounds),
            sum(e.tokens for e in r.exchanges),
        )
        for r in project.classes
    )
    columns = ("File", "Result", "Smells before", "Smells after", "Steps", "Rounds", "Tokens")
    return Table("classes", "Each file", "The worst first.", columns, rows, 2)
