"""The tables that the paper lacks."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from refactorgpt.domain import metrics
from refactorgpt.domain.report import Table
from refactorgpt.domain.run import Outcome, Status
from refactorgpt.domain.verdict import Verdict
from refactorgpt.evaluation.figures import HEADINGS, STRUCTURE, by_language, mean, means, median
from refactorgpt.evaluation.trials import LINE_UPS, Trial
from refactorgpt.techniques import general_name, title

FIRST_FINDINGS = 3


def summary(trials: Sequence[Trial]) -> Table:
    rows = [
        (
            language,
            len(group),
            *(sum(trial.run.outcome is outcome for trial in group) for outcome in Outcome),
            sum(trial.run.status is Status.FAILED for trial in group),
            sum(map(_differs, group)),
            sum(bool(trial.task.sample.technique) for trial in group),
            sum(map(_finds_the_label, group)),
            median(trial.seconds for trial in group),
        )
        for language, group in (*by_language(trials), ("All", trials))
    ]
    note = (
        "A final version differs if the checker says so, or if its plain run does not print what the original's does."
    )
    outcomes = [outcome.capitalize() for outcome in Outcome]
    columns = ("Language", "Samples", *outcomes, "Failed", "Final differs", "Labelled", "Label in first three findings")
    return Table("summary", "Summary", note, (*columns, "Median run (s)"), tuple(rows))


def confusion(trials: Sequence[Trial]) -> Table:
    pairs = Counter(
        (trial.task.sample.technique, trial.run.findings[0].technique if trial.run.findings else "")
        for trial in trials
        if trial.task.sample.technique
    )
    labels = sorted({label for label, _ in pairs})
    found = labels + sorted({name for _, name in pairs if name not in labels}, key=lambda name: (not name, name))
    rows = tuple((title(label), *(pairs[label, name] for name in found)) for label in labels)
    columns = ("Labelled technique", *(title(name) or "Nothing" for name in found))
    note = "Each sample's label, against the Analyzer's first finding."
    return Table("confusion", "The Analyzer's confusion matrix", note, columns, rows, is_matrix=True)


def references(trials: Sequence[Trial]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for language, group in by_language([trial for trial in trials if trial.reference]):
        compared: dict[str, list[tuple[metrics.Metrics | None, Verdict | None]]] = {
            "original": [(trial.original.metrics, None) for trial in group],
            "result": [(trial.final.metrics, trial.final.verdict) for trial in group],
            "reference": [(trial.reference, trial.reference_verdict) for trial in group],
        }
        for name, versions in compared.items():
            same = None if name == "original" else sum(bool(verdict and verdict.same) for _, verdict in versions)
            rows.append((language, name, len(group), same, *means([figures for figures, _ in versions])))
    note = "Means over the samples that have a reference."
    columns = ("Language", "Version", "Samples", "Verdict same", *HEADINGS)
    return Table("references", "The result beside the reference", note, columns, tuple(rows), 2, STRUCTURE)


def noise(trials: Sequence[Trial]) -> Table:
    rows = []
    for language, group in by_language(trials):
        versions = [(trial.original.metrics, trial.final.metrics) for trial in group if trial.final.verdict]
        timed = [(old, new) for old, new in versions if old and new and None not in (old.time_ms, new.time_ms)]
        moves = [metrics.change("time_ms", old, new) or 0 for old, new in timed]
        middles = (
            median(getattr(pair[side], name) for pair in timed)
            for side in (0, 1)
            for name in ("time_ms", "time_noise_ms")
        )
        counts = (sum(move < 0 for move in moves), moves.count(0), sum(move > 0 for move in moves))
        rows.append((language, len(timed), *middles, *counts))
    note = (
        "Medians over the changed samples. Noise is three median deviations of up to seven repeats. "
        "Runs made side by side disturb each other, so use --jobs 1 where times matter."
    )
    times = ("Original (ms)", "Its noise (ms)", "Result (ms)", "The result's noise (ms)")
    columns = ("Language", "Samples", *times, "Faster", "Within the noise", "Slower")
    return Table("noise", "Noise on times", note, columns, tuple(rows))


def tokens(trials: Sequence[Trial]) -> Table:
    exchanges = [exchange for trial in trials for exchange in trial.run.exchanges]
    groups = {name: [e for e in exchanges if e.purpose == name] for name in sorted({e.purpose for e in exchanges})}
    rows = []
    for name, group in (groups | {"all": exchanges}).items():
        asked, given = (sum(getattr(e, side) or 0 for e in group) for side in ("prompt_tokens", "reply_tokens"))
        uncounted = sum(exchange.prompt_tokens is None for exchange in group)
        rows.append((name, len(group), uncounted, asked, given, round((asked + given) / len(trials), 2)))
    columns = ("Purpose", "Requests", "Not counted", "Prompt tokens", "Reply tokens", "Tokens for each sample")
    return Table(
        "tokens", "Tokens spent", "As the model's server counted them, with all four agents.", columns, tuple(rows)
    )


def ablations(trials: Sequence[Trial]) -> Table:
    rows = [
        (
            name,
            len(group),
            sum(trial.run.outcome is Outcome.REFACTORED for trial in group),
            sum(
                trial.task.sample.technique in {general_name(step.technique) for step in trial.applied}
                for trial in group
            ),
            sum(map(_differs, group)),
            *(
                mean(getattr(t.final.metrics, m, None) for t in group)
                for m in ("loc", "cognitive_max", "cognitive_total")
            ),
            median(trial.seconds for trial in group),
            sum(exchange.tokens for trial in group for exchange in trial.run.exchanges),
        )
        for name in LINE_UPS
        if (group := [trial for trial in trials if trial.task.line_up == name])
    ]
    note = (
        "Means of the final versions. Without the Analyzer, the engine makes the first legal move in each function, "
        "and a model is told no technique. The checker guards every line-up."
    )
    counts = ("Samples", "Refactored", "Labelled technique applied", "Final differs")
    figures = ("Non-empty lines", "Cognitive, maximum", "Cognitive, total", "Median run (s)", "Tokens spent")
    plotted = ("Refactored", "Labelled technique applied", "Cognitive, maximum")
    return Table("ablations", "Runs without an agent", note, ("Line-up", *counts, *figures), tuple(rows), 1, plotted)


def samples(trials: Sequence[Trial]) -> Table:
    rows = tuple(
        (
            trial.task.sample.id,
            trial.run.language.label,
            title(trial.task.sample.technique),
            trial.task.sample.difficulty,
            trial.run.outcome or f"failed: {trial.run.error.message if trial.run.error else ''}",
            ", ".join(dict.fromkeys(title(step.technique) for step in trial.applied)),
            *(
                getattr(stage.metrics, name, None)
                for name in ("loc", "cognitive_max")
                for stage in (trial.original, trial.final)
            ),
            trial.final.verdict.inputs if trial.final.verdict else None,
            trial.seconds,
        )
        for trial in trials
    )
    labels = ("Sample", "Language", "Labelled technique", "Difficulty", "Outcome", "Techniques applied")
    figures = ("Lines before", "Lines after", "Cognitive before", "Cognitive after", "Inputs", "Run (s)")
    return Table("samples", "Each sample", "With all four agents.", (*labels, *figures), rows, len(labels))


def _differs(trial: Trial) -> bool:
    verdict = trial.final.verdict
    return verdict is not None and (not verdict.same or trial.prints_the_same(trial.final) is False)


def _finds_the_label(trial: Trial) -> bool:
    return trial.task.sample.technique in (finding.technique for finding in trial.run.findings[:FIRST_FINDINGS])
