"""Carries out one stored run. It is safe to ask twice, since only one caller can claim it."""

import logging
import threading
from contextlib import suppress
from dataclasses import replace

import psutil

from refactorgpt.domain.run import Failure, Run, Status
from refactorgpt.store import RunStore
from refactorgpt.wiring import Product

log = logging.getLogger(__name__)


class _Stop(Exception):
    pass


def execute(run_id: str, store: RunStore, product: Product, stopping: threading.Event) -> None:
    worker = _name_of(psutil.Process())
    stored = store.get(run_id) if store.claim(run_id, worker) else None
    if not stored:
        return
    # A run that is taken up again after a restart starts from the beginning.
    saved = replace(Run.queued(stored.request), id=run_id)

    def publish(run: Run) -> None:
        nonlocal saved
        is_ours = (
            store.save(run, worker)
            if run is not saved and not stopping.is_set()
            else (store.progress(run_id) or (None,))[0] is Status.RUNNING
        )
        saved = run
        if not is_ours or stopping.is_set():
            raise _Stop

    try:
        product.execute(saved, stored.request, publish)
    except _Stop:
        store.release(run_id, worker)
    except Exception:
        log.exception("run %s broke", run_id)
        failure = Failure(
            "internal_error", "RefactorGPT broke on this code, and changed nothing. The server's log has the details."
        )
        store.save(replace(saved, status=Status.FAILED, agent=None, error=failure), worker)


def is_alive(worker: str | None) -> bool:
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(int((worker or "").partition(" ")[0]))
        return _name_of(process) == worker and process.status() != psutil.STATUS_ZOMBIE
    return False


def _name_of(process: psutil.Process) -> str:
    """With its start, since a process id is used again."""
    return f"{process.pid} {process.create_time():.2f}"
