"""A run's event stream. A stream holds a thread, so only runs at or near the front get one, and only a few at a time.

Any other is told its state once, with the time after which the browser should ask again.
"""

import json
import time
from collections.abc import Iterator
from contextlib import suppress

from refactorgpt.domain.errors import StoreUnavailable
from refactorgpt.domain.run import Status
from refactorgpt.store.runs import OPEN, Progress
from refactorgpt.web.services import Services

STREAM_SECONDS = 20
"""A browser then connects again, and a stream whose reader has gone frees its thread."""
LOOK_EVERY_SECONDS = 0.04
"""For all streams together."""
NEAR_THE_FRONT = 3
MS_FOR_EACH_PLACE = 150


def of(services: Services, run_id: str, may_wait: bool) -> Iterator[str]:
    with suppress(StoreUnavailable):
        progress = _progress(services, run_id)
        place = progress.place or 0
        if not (may_wait and place <= NEAR_THE_FRONT and services.streams.enter()):
            yield f"retry: {min(max(place * MS_FOR_EACH_PLACE, 700), 30_000)}\n\n{_event(progress)}"
            return
        try:
            deadline = time.monotonic() + STREAM_SECONDS
            yield f"retry: 300\n\n{_event(progress)}"
            while progress.status in OPEN and time.monotonic() < deadline and not services.is_closing:
                time.sleep(LOOK_EVERY_SECONDS * services.streams.count)
                if (latest := _progress(services, run_id)) != progress:
                    yield _event(progress := latest)
        finally:
            services.streams.leave()


def _progress(services: Services, run_id: str) -> Progress:
    return services.store.progress(run_id) or Progress(Status.CANCELLED, -1)


def _event(progress: Progress) -> str:
    return f"data: {json.dumps(vars(progress))}\n\n"
