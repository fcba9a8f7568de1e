"""Looks after the queue: finds work that nobody was told of, and runs whose worker has died."""

import threading
import time
from contextlib import suppress

from filelock import BaseFileLock, Timeout

from refactorgpt.config import Settings
from refactorgpt.domain.errors import StoreUnavailable
from refactorgpt.jobs import claims
from refactorgpt.jobs.logs import log
from refactorgpt.jobs.pool import WorkerPool
from refactorgpt.sandbox import clear_scratch
from refactorgpt.store import Claim, RunQueue, RunStore

TICK_SECONDS = 0.2
TICK_SECONDS_WITH_A_BROKER = 1
SILENCE_SECONDS = 15
"""A worker whose beat stands still this long is given up. Only our own clock is used, so machines need not agree."""
EXPIRE_EVERY_SECONDS = 3600


class Supervisor:
    def __init__(
        self, settings: Settings, queue: RunQueue, runs: RunStore, pool: WorkerPool, lock: BaseFileLock | None = None
    ) -> None:
        """Of several that share a `lock`, as gunicorn's workers do, one leads. Another takes over if it dies."""
        self.is_leader = False
        self._settings = settings
        self._queue = queue
        self._runs = runs
        self._pool = pool
        self._lock = lock
        self._heard: dict[tuple[Claim, int], float] = {}
        self._next_expiry = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._pool.close()
        if self._lock:
            self._lock.release()

    def _supervise(self) -> None:
        while not self._stopping.is_set():
            try:
                if self.is_leader or self._take_the_lead():
                    self._inspect_queue()
            except StoreUnavailable:
                # No worker could be heard either.
                self._heard.clear()
            except Exception:
                log.exception("the queue could not be looked after")
                self._stopping.wait(5)
            self._stopping.wait(TICK_SECONDS_WITH_A_BROKER if self._settings.server.broker_url else TICK_SECONDS)

    def _take_the_lead(self) -> bool:
        with suppress(Timeout):
            if self._lock:
                self._lock.acquire(blocking=False)
            self.is_leader = True
            clear_scratch()
        return self.is_leader

    def _inspect_queue(self) -> None:
        now = time.monotonic()
        beats = [(Claim(run_id, worker), beat) for run_id, worker, beat in self._queue.running()]
        self._heard = {beat: self._heard.get(beat, now) for beat in beats}
        for (claim, _), since in self._heard.items():
            is_gone = claims.is_known_dead(claim.worker) or now - since > SILENCE_SECONDS
            if is_gone and self._queue.release(claim, has_died=True):
                log.warning("run=%s lost its worker", claim.run_id)
                self._pool.kill(claims.local_pid(claim.worker))
                clear_scratch()
        if self._pool.has_room and self._queue.has_work():
            self._pool.wake()
        self._pool.tend()
        if now >= self._next_expiry:
            self._next_expiry = now + EXPIRE_EVERY_SECONDS
            if expired := self._runs.expire(self._settings.server.retention_days):
                log.info("deleted %d runs that were past their retention", expired)
