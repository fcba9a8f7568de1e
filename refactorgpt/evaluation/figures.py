"""The sums that the tables share."""

import statistics
from collections.abc import Callable, Iterable, Sequence

from refactorgpt.domain.metrics import LABELS, Metrics
from refactorgpt.domain.snippet import Language
from refactorgpt.evaluation.trials import Trial

METRICS = ("time_ms", "peak_memory_kb", "loc", "tokens", "functions", "cc_avg", "cognitive_max")
HEADINGS = tuple(LABELS[name] for name in METRICS)
STRUCTURE = tuple(LABELS[name] for name in ("loc", "functions", "cognitive_max"))


def mean(values: Iterable[float | None]) -> float | None:
    return _over(statistics.fmean, values)


def median(values: Iterable[float | None]) -> float | None:
    return _over(statistics.median, values)


def means(versions: Sequence[Metrics | None]) -> tuple[float | None, ...]:
    return tuple(mean(getattr(metrics, name, None) for metrics in versions) for name in METRICS)


def by_language(trials: Sequence[Trial]) -> list[tuple[str, list[Trial]]]:
    groups = ((language.label, [t for t in trials if t.run.language is language]) for language in Language)
    return [(label, group) for label, group in groups if group]


def _over(summary: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(float(summary(known)), 3) if known else None
