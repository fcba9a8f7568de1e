"""The figures of one stage. docs/metrics.md defines them."""

from dataclasses import dataclass

# Repeats within one process agree better than two processes do, so their spread alone would understate noise.
RELATIVE_TIME_NOISE = 0.25
LEAST_TIME_NOISE_MS = 0.1
RELATIVE_MEMORY_NOISE = 0.05
LEAST_MEMORY_NOISE_KB = 512


@dataclass(frozen=True)
class Metrics:
    loc: int
    tokens: int
    functions: int
    cc_avg: float
    cc_max: int
    cognitive_max: int
    cognitive_total: int
    time_ms: float | None = None
    time_noise_ms: float | None = None
    peak_memory_kb: int | None = None


@dataclass(frozen=True)
class Curve:
    """The time of one call, as the collections that it is given grow."""

    function: str
    sizes: tuple[int, ...]
    before_ms: tuple[float, ...]
    after_ms: tuple[float, ...]

    @property
    def parting(self) -> float:
        """By what factor the new version gains on the original, from the smallest size to the largest."""
        return (self.before_ms[-1] / self.after_ms[-1]) / (self.before_ms[0] / self.after_ms[0])

    @property
    def is_worse(self) -> bool:
        """By far more than noise could explain."""
        return self.parting < 1 / 5 and self.after_ms[-1] > 5 * self.before_ms[-1]


def change(name: str, before: Metrics, after: Metrics) -> float | None:
    """How far a metric moved: 0 inside the noise, None where either side was not measured."""
    old, new = getattr(before, name), getattr(after, name)
    if old is None or new is None:
        return None
    noise = 0.0
    if name == "time_ms":
        spread = (before.time_noise_ms or 0) + (after.time_noise_ms or 0)
        noise = max(spread, RELATIVE_TIME_NOISE * max(old, new), LEAST_TIME_NOISE_MS)
    elif name == "peak_memory_kb":
        noise = max(RELATIVE_MEMORY_NOISE * old, LEAST_MEMORY_NOISE_KB)
    return 0 if abs(new - old) <= noise else round(float(new - old), 3)


def shown(name: str, metrics: Metrics | None) -> str:
    value = getattr(metrics, name, None)
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"


LABELS = {
    "time_ms": "Time (ms)",
    "peak_memory_kb": "Peak memory (KiB)",
    "loc": "Non-empty lines",
    "tokens": "Tokens",
    "functions": "Functions",
    "cc_avg": "Cyclomatic, average",
    "cc_max": "Cyclomatic, maximum",
    "cognitive_max": "Cognitive, maximum",
    "cognitive_total": "Cognitive, total",
}
