"""What a monitor asks for. The figures come from the store, so every process and machine gives the same."""

import itertools
from collections.abc import Iterator

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from refactorgpt.domain.run import Status
from refactorgpt.store.queue import BUCKETS
from refactorgpt.store.runs import OPEN
from refactorgpt.web.services import services

bp = Blueprint("operations", __name__)
COUNTERS = {
    "accepted": ("runs_accepted", "Runs that were accepted."),
    "reused": ("runs_reused", "Runs whose work an identical run did."),
    "requeued": ("runs_requeued", "Runs that went back to the queue because their worker ended."),
    "tokens": ("model_tokens", "Tokens that the model counted."),
}


@bp.get("/healthz")
def health() -> ResponseReturnValue:
    services().store.progress("")
    return {"status": "ok", "sandbox": services().product.sandbox.name}


@bp.get("/metrics")
def metrics() -> ResponseReturnValue:
    return Response(generate_latest(_Figures()), content_type=CONTENT_TYPE_LATEST)


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        figures = services().dispatcher.queue.figures()
        total = figures.totals.get
        still_open = GaugeMetricFamily("refactorgpt_runs_open", "Runs that have not ended.", labels=["status"])
        ended = CounterMetricFamily("refactorgpt_runs_ended", "Runs that have ended.", labels=["status"])
        for status in Status:
            if status in OPEN:
                still_open.add_metric([status], figures.open.get(status, 0))
            else:
                ended.add_metric([status], total(f"ended {status}", 0))
        yield from (still_open, ended)
        yield GaugeMetricFamily(
            "refactorgpt_longest_wait_seconds", "The age of the oldest waiting run.", figures.oldest_seconds
        )
        yield from (
            CounterMetricFamily(f"refactorgpt_{name}", text, total(key, 0)) for key, (name, text) in COUNTERS.items()
        )
        counts = itertools.accumulate(total(f"took {most}", 0) for most in (*BUCKETS, "longer"))
        buckets = list(zip((*map(str, BUCKETS), "+Inf"), counts, strict=True))
        yield HistogramMetricFamily(
            "refactorgpt_run_seconds", "The time of a run, without its wait.", buckets, total("milliseconds", 0) / 1000
        )
