"""The tables that the RefactorGPT paper has, from our runs, and the paper's own figures."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from refactorgpt import resources
from refactorgpt.domain.report import Table
from refactorgpt.domain.run import StageName
from refactorgpt.domain.verdict import Judgement
from refactorgpt.evaluation.dataset import DIFFICULTIES
from refactorgpt.evaluation.figures import HEADINGS, STRUCTURE, by_language, means
from refactorgpt.evaluation.trials import Trial
from refactorgpt.techniques import for_snippets, title

UNLABELLED = "not labelled"


def stages(trials: Sequence[Trial]) -> Table:
    rows = [(language, *row) for language, group in by_language(trials) for row in _at_each_stage(group)]
    note = "Means. Where a stage changed nothing or was turned down, the version that stood before it counts."
    columns = ("Language", "Stage", "Samples", *HEADINGS)
    return Table("stages", "Metrics by stage and language", note, columns, tuple(rows), 2, STRUCTURE)


def difficulties(trials: Sequence[Trial]) -> Table:
    rows = [
        (language, level or UNLABELLED, *row)
        for language, group in by_language(trials)
        for level in (*DIFFICULTIES, "")
        if (found := [trial for trial in group if trial.task.sample.difficulty == level])
        for row in _at_each_stage(found)
    ]
    columns = ("Language", "Difficulty", "Stage", "Samples", *HEADINGS)
    return Table("difficulties", "Metrics by difficulty", "Means.", columns, tuple(rows), 3, STRUCTURE)


def techniques(trials: Sequence[Trial]) -> Table:
    rows = [
        (language, title(name) or UNLABELLED, len(found), *means([trial.final.metrics for trial in found]))
        for language, group in by_language(trials)
        for name in (*sorted(for_snippets()), "")
        if (found := [trial for trial in group if trial.task.sample.technique == name])
    ]
    columns = ("Language", "Labelled technique", "Samples", *HEADINGS)
    return Table("techniques", "Results by technique", "Means of the final versions.", columns, tuple(rows), 2)


def refine(trials: Sequence[Trial]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for language, group in by_language(trials):
        changed = [trial for trial in group if trial.before_refine.code != trial.final.code]
        rows += [
            (language, "before Refine", len(changed), *means([trial.before_refine.metrics for trial in changed])),
            (language, "after Refine", len(changed), *means([trial.final.metrics for trial in changed])),
        ]
    note = "Means over the samples in which a version of Refine's was kept."
    return Table("refine", "Refine's effect", note, ("Language", "Version", "Samples", *HEADINGS), tuple(rows), 2)


def fixer(trials: Sequence[Trial]) -> Table:
    rows = []
    for language, group in by_language(trials):
        repairs = [s.verdict for t in group for s in t.run.stages if s.name is StageName.FIXED and s.verdict]
        calls = [trial.run.fixer_calls for trial in group]
        rows.append((language, sum(map(bool, calls)), sum(calls), len(repairs), sum(v.same for v in repairs)))
    note = (
        "The Fixer is called for a version that does not compile, behaves otherwise, or has lines that nothing reached."
    )
    columns = ("Language", "Samples that needed it", "Calls", "Repairs proposed", "Repairs that passed")
    return Table("fixer", "The Fixer's calls and repairs", note, columns, tuple(rows))


def equivalence(trials: Sequence[Trial]) -> Table:
    versions = {
        name.value: [(trial, stage) for trial in trials for stage in trial.run.stages if stage.name is name]
        for name in (StageName.REFACTORED, StageName.REFINED, StageName.FIXED)
    }
    versions["final"] = [(trial, trial.final) for trial in trials if trial.final.verdict]
    rows = []
    for name, found in versions.items():
        verdicts = Counter(stage.verdict.verdict for _, stage in found if stage.verdict)
        plain = [(trial.prints_the_same(stage), stage.verdict) for trial, stage in found]
        shown = sum(agrees is False for agrees, _ in plain)
        missed = sum(agrees is not False and bool(verdict and verdict.different) for agrees, verdict in plain)
        rows.append((name, len(found), *(verdicts[judgement] for judgement in Judgement), shown, missed))
    note = (
        "Each changed version against its original. A plain run compares the output and the exit status of one run, "
        "which is the paper's check. The last column counts the differences that only generated inputs showed."
    )
    columns = ("Stage", "Versions", "Same", "Different", "Inconclusive", "A plain run differs", "A plain run misses")
    return Table("equivalence", "Equivalence at each stage", note, columns, tuple(rows))


def published() -> list[Table]:
    tables = tomllib.loads((resources.DATASETS / "published.toml").read_text(encoding="utf-8"))
    return [
        Table(name, t["title"], t["note"], tuple(t["columns"]), tuple(map(tuple, t["rows"])), t["labels"])
        for name, t in tables.items()
    ]


def _at_each_stage(trials: Sequence[Trial]) -> Iterator[tuple[Any, ...]]:
    yield "original", len(trials), *means([trial.original.metrics for trial in trials])
    yield "refactored", len(trials), *means([trial.before_refine.metrics for trial in trials])
    yield "refined", len(trials), *means([trial.final.metrics for trial in trials])
