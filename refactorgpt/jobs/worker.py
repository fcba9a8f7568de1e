"""A worker process. Each line on its standard input makes it take runs until none waits; it then answers with a line.

It ends when that input closes, so it cannot outlive the process that started it.
"""

import errno
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NoReturn

from refactorgpt import chosen_model
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Busy, Refused, StoreUnavailable
from refactorgpt.domain.run import Failure, Run, Status
from refactorgpt.jobs import claims
from refactorgpt.jobs.logs import log, start_logging
from refactorgpt.sandbox import clear_scratch
from refactorgpt.store import Admission, Claim, Database, RunQueue, RunStore, Stored
from refactorgpt.wiring import COLLECT_AFTER, Product

BEAT_SECONDS = 1
MOST_RUNS = 250
"""It then makes way for a new process, so that no leak can add up."""
NICENESS = 5


class _Lost(Exception):
    """The run is no longer this worker's."""


@dataclass
class _Job:
    claim: Claim
    stored: Stored
    run: Run
    started: float = field(default_factory=time.monotonic)
    is_lost: bool = False
    tokens: int = 0
    """Those that have been counted."""


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._formatter = start_logging(settings)
        self._product = Product(settings)
        database = Database(settings, migrate=False)
        self._runs = RunStore(database)
        self._admission = Admission(database, settings.server.quotas)
        self._queue = RunQueue(database, self._admission)
        self._job: _Job | None = None
        self._claiming = threading.Lock()

    def serve(self, is_warm: bool) -> NoReturn:
        orders: queue.SimpleQueue[None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(orders,), daemon=True).start()
        threading.Thread(target=self._beat, daemon=True).start()
        if is_warm:
            self._product.warm_up()
        done = 0
        while True:
            orders.get()
            while job := self._take():
                self._carry_out(job)
                self._job = self._formatter.run_id = None
                if (done := done + 1) >= MOST_RUNS:
                    self._end()
            with suppress(OSError):
                os.write(sys.stdout.fileno(), b"\n")

    def _take(self) -> _Job | None:
        with self._claiming, suppress(StoreUnavailable):
            claim = self._queue.claim(claims.new_name()) if self._queue.has_work() else None
            if claim and (stored := self._runs.get(claim.run_id)):
                # A run that is taken up again starts from the beginning.
                self._job = _Job(claim, stored, replace(Run.queued(stored.request), id=claim.run_id))
                self._formatter.run_id = claim.run_id
        return self._job

    def _carry_out(self, job: _Job) -> None:
        log.info("started")
        settings = chosen_model.applied(self._settings)
        self._formatter.secrets = settings.secrets
        try:
            if job.stored.request.backend != "rules":
                self._admission.ask_for_tokens(job.stored.owner)
            run = self._product.execute(job.run, job.stored.request, lambda run: self._publish(job, run), settings)
        except (_Lost, StoreUnavailable):
            log.info("let go")
            return
        except (Busy, Refused) as error:
            run = _failed(job.run, error.code, error.message)
        except Exception as error:
            log.exception("broke")
            run = _failed(job.run, *_explained(error))
        self._finish(job, run)

    def _publish(self, job: _Job, run: Run) -> None:
        if run is not job.run:
            job.run = run
            # A stage that cannot be saved now is saved with the next.
            with suppress(StoreUnavailable):
                if unpaid := sum(exchange.tokens for exchange in run.exchanges) - job.tokens:
                    self._admission.spend(job.stored.owner, unpaid)
                    job.tokens += unpaid
                job.is_lost |= not run.finished and not self._queue.save(job.claim, run)
        if job.is_lost:
            raise _Lost

    def _finish(self, job: _Job, run: Run) -> None:
        """Waits for the store, however long it is away."""
        seconds = time.monotonic() - job.started
        while True:
            try:
                is_ours = self._queue.finish(job.claim, run, seconds)
            except StoreUnavailable:
                time.sleep(BEAT_SECONDS / 2)
            else:
                ending = run.error.code if run.error else run.outcome
                log.info(f"ended as {run.status} ({ending}) in {seconds:.2f} s" if is_ours else "let go")
                return

    def _beat(self) -> None:
        """Shows that this process lives, and ends it if a run cannot be got out of, as when a model hangs."""
        limit = self._settings.server.run_seconds
        while True:
            job, was_lost = self._job, self._job is not None and self._job.is_lost
            time.sleep(BEAT_SECONDS)
            if not job or job is not self._job:
                continue
            if time.monotonic() - job.started > limit and not job.run.finished:
                self._finish(job, _failed(job.run, "too_slow", f"The run was stopped at the limit of {limit:g} s."))
                self._end()
            if was_lost and not job.run.finished:
                self._end()
            with suppress(StoreUnavailable):
                job.is_lost |= not self._queue.beat(job.claim)

    def _listen(self, orders: "queue.SimpleQueue[None]") -> None:
        for _ in sys.stdin.buffer:
            orders.put(None)
        self._end()

    def _end(self) -> NoReturn:
        """A run in progress goes back to its place in the queue."""
        self._claiming.acquire()
        try:
            with suppress(StoreUnavailable):
                if (job := self._job) and self._queue.release(job.claim, has_died=False):
                    log.info("put back")
            self._product.close()
            clear_scratch(own_too=True)
        finally:
            os._exit(0)


def _failed(run: Run, code: str, message: str) -> Run:
    return replace(run, status=Status.FAILED, agent=None, outcome=None, final=None, error=Failure(code, message))


def _explained(error: Exception) -> tuple[str, str]:
    is_full = isinstance(error, OSError) and (
        error.errno in (errno.ENOSPC, errno.EDQUOT) or "temporary dir" in str(error)
    )
    if is_full:
        return "disk_full", "The server's disk is full, so the code could not be run. Nothing was changed."
    return "internal_error", "RefactorGPT broke on this code, and changed nothing. The server's log has the details."


def main() -> None:
    # Ctrl+C reaches the whole group, and the parent then ends this process in good order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    gc.set_threshold(*COLLECT_AFTER)
    settings, is_warm = pickle.load(sys.stdin.buffer)
    Worker(settings).serve(is_warm)


if __name__ == "__main__":
    main()
