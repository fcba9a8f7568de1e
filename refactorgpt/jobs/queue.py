import os
import queue
import threading

from refactorgpt.domain.errors import ProductError
from refactorgpt.domain.run import Run, Status
from refactorgpt.domain.snippet import Request
from refactorgpt.jobs.execution import execute, is_alive, log
from refactorgpt.store import RunStore
from refactorgpt.wiring import Product

MOST_WAITING = 1000
PATIENCE_SECONDS = 10


class QueueFull(ProductError):
    pass


class Queue:
    """Threads of this process do the work. What waits is in the store, so a restart loses nothing."""

    def __init__(self, store: RunStore, product: Product) -> None:
        self._store = store
        self._product = product
        self._waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._stopping = threading.Event()
        for run_id, status, worker in store.unfinished():
            if status == Status.QUEUED or (not is_alive(worker) and store.release(run_id, worker)):
                self._waiting.put(run_id)
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(max(2, os.cpu_count() or 1))]
        for thread in self._threads:
            thread.start()

    def submit(self, request: Request, owner: str) -> Run:
        if self._waiting.qsize() >= MOST_WAITING:
            raise QueueFull("busy", "Too many runs are waiting. Try again in a minute.")
        run = Run.queued(request)
        self._store.add(run, request, owner)
        self._waiting.put(run.id)
        return run

    def close(self) -> None:
        """A run in progress is put back, for the next start."""
        self._stopping.set()
        for _ in self._threads:
            self._waiting.put(None)
        for thread in self._threads:
            thread.join(PATIENCE_SECONDS)

    def _work(self) -> None:
        while (run_id := self._waiting.get()) and not self._stopping.is_set():
            try:
                execute(run_id, self._store, self._product, self._stopping)
            except Exception:
                log.exception("run %s could not be stored", run_id)
