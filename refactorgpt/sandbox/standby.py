"""Keeps a job started ahead of its use, so that nobody waits for the sandbox and the runtime to come up."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from refactorgpt.sandbox.job import Job
from refactorgpt.sandbox.levels import Sandbox
from refactorgpt.sandbox.process import Confined


class Standby:
    """Each process is handed out once, so no program ever meets another's."""

    def __init__(self, sandbox: Sandbox, job: Job) -> None:
        self._sandbox = sandbox
        self._job = job
        self._lock = threading.Lock()
        # Linux ends a job with the thread that started it, so one lasting thread starts them all.
        self._starter = ThreadPoolExecutor(1)
        self._next: Future[Confined] | None = None
        self.refill()

    def take(self) -> Confined:
        with self._lock:
            ready, self._next = self._next, None
        if ready and not ready.exception():
            if ready.result().is_running:
                return ready.result()
            ready.result().close()
        return self._sandbox.start(self._job)

    def refill(self) -> None:
        """Call it when the last one has ended, so that the start does not disturb its times."""
        with self._lock, suppress(RuntimeError):
            self._next = self._next or self._starter.submit(self._sandbox.start, self._job)

    def close(self) -> None:
        self._starter.shutdown()
        if self._next and not self._next.exception():
            self._next.result().close()
