"""The evaluation of a data set of snippets, from its text to its report."""

import json
import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from refactorgpt import __version__
from refactorgpt.config import Settings
from refactorgpt.doctor import hardware
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.report import Report
from refactorgpt.domain.run import Status
from refactorgpt.evaluation import dataset, further_tables, paper_tables
from refactorgpt.evaluation.journal import Journal
from refactorgpt.evaluation.pool import carry_out_all
from refactorgpt.evaluation.trials import FULL, LINE_UPS, Task, Trial, request_for
from refactorgpt.gallery import Sample
from refactorgpt.reporting import files
from refactorgpt.store import Database, ReportStore
from refactorgpt.wiring import Product

LASTING_FAULTS = ("model_unreachable", "bad_key", "quota_spent", "model_unknown", "sandbox_failed")
"""They would meet every other sample too, and say nothing of the backend."""
PASSING_FAULTS = ("rate_limited", "model_timeout", "model_error")


@dataclass(frozen=True)
class Design:
    source: str
    """The data set, as the report names it."""
    text: str
    backend: str
    out: Path
    jobs: int
    ablations: bool = True
    language: str | None = None
    difficulty: str | None = None


def evaluate(settings: Settings, design: Design, tell: Callable[[str], None]) -> Report:
    with Product(settings) as product:
        samples, skipped = _usable(product, design)
        runtimes = sorted(
            {t.runtime for name, t in product.toolchains.items() if any(s.language == name for s in samples)}
        )
    for line in skipped:
        tell(line)
    if not samples:
        cause = f" {skipped[0]}" if skipped else ""
        raise Refused("no_samples", f"{design.source} has no sample to run.{cause}")
    tasks = [Task(s, design.backend, name) for name in (LINE_UPS if design.ablations else [FULL]) for s in samples]
    with Database(settings) as database, files.writing_to(design.out):
        journal = Journal(design.out / "unfinished.jsonl", settings)
        trials = _trials(settings, tasks, design.jobs, journal, tell)
        models = sorted({exchange.model for trial in trials for exchange in trial.run.exchanges})
        method = (
            f"{len(samples)} samples of {design.source}.",
            f"RefactorGPT {__version__} with the {design.backend} backend{''.join(f' and {m}' for m in models)}.",
            f"{', '.join(runtimes)}; the {product.sandbox.name} sandbox; {design.jobs} at a time on {hardware()}.",
            *skipped,
        )
        report = _report(f"{len(samples)} samples with {', '.join([design.backend, *models])}", method, trials)
        files.write(report, design.out)
        lines = (json.dumps(to_document(trial)) + "\n" for trial in trials)
        (design.out / "runs.jsonl").write_text("".join(lines), encoding="utf-8")
        ReportStore(database).save(report)
        if again := sum(_is_worth_repeating(trial) for trial in trials):
            tell(f"The model's server failed in {again} of the runs. The same command repeats only those.")
        else:
            journal.discard()
    return report


def _usable(product: Product, design: Design) -> tuple[list[Sample], list[str]]:
    found = dataset.read(design.text)
    samples = []
    for row, sample in found.samples.items():
        if design.difficulty not in (None, sample.difficulty) or design.language not in (
            None,
            sample.language or design.language,
        ):
            continue
        try:
            language = request_for(product, sample, design.backend).snippet.language
        except (Refused, ToolFailed) as fault:
            found.skipped[row] = fault.message
        else:
            if design.language in (None, language):
                samples.append(replace(sample, language=language.value))
    return samples, [f"Row {row} was skipped. {why}" for row, why in sorted(found.skipped.items())]


def _trials(
    settings: Settings, tasks: Sequence[Task], jobs: int, journal: Journal, tell: Callable[[str], None]
) -> list[Trial]:
    done = journal.read()
    left = [task for task in tasks if task not in done]
    if len(left) < len(tasks):
        tell(f"Going on: {len(tasks) - len(left)} of {len(tasks)} runs are done.")
    with (
        tqdm(total=len(tasks), initial=len(tasks) - len(left), unit="run", disable=None) as bar,
        closing(carry_out_all(settings, left, jobs)) as finished,
    ):
        for trial in finished:
            if (error := trial.run.error) and error.code in LASTING_FAULTS:
                raise ToolFailed(error.code, f"{error.message} The same command then goes on from here.")
            done[trial.task] = trial
            if not _is_worth_repeating(trial):
                journal.add(trial)
            bar.update()
    return [done[task] for task in tasks]


def _is_worth_repeating(trial: Trial) -> bool:
    return trial.run.status is Status.FAILED and bool(trial.run.error and trial.run.error.code in PASSING_FAULTS)


def _report(title: str, method: tuple[str, ...], trials: Sequence[Trial]) -> Report:
    full = [trial for trial in trials if trial.task.line_up == FULL]
    paper, further = paper_tables, further_tables
    builders = (further.summary, paper.stages, paper.difficulties, paper.techniques, paper.refine, paper.fixer)
    more = (paper.equivalence, further.confusion, further.references, further.noise, further.tokens)
    tables = [build(full) for build in (*builders, *more)]
    if len(trials) > len(full):
        tables.append(further.ablations(trials))
    tables += [further.samples(full), *paper.published()]
    return Report(secrets.token_hex(16), "evaluation", title, method, tuple(table for table in tables if table.rows))
