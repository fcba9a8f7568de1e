"""Carries out trials side by side. Processes, since most of a run's time is spent in Python."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection

from refactorgpt.config import Settings
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.evaluation.trials import Task, Trial, carry_out
from refactorgpt.sandbox import clear_scratch
from refactorgpt.wiring import Product

_product: Product


def carry_out_all(settings: Settings, tasks: Sequence[Task], jobs: int) -> Generator[Trial]:
    """In the order in which they end. The workers stop at once if the caller stops, or is killed."""
    context = multiprocessing.get_context("spawn")
    watched, lifeline = context.Pipe(duplex=False)
    try:
        with ProcessPoolExecutor(jobs, context, _start, (settings, watched)) as pool, watched, lifeline:
            for future in as_completed([pool.submit(_work, task) for task in tasks]):
                yield future.result()
    except BrokenProcessPool as error:
        raise ToolFailed("worker_died", "A worker process died. Run the same command to go on.") from error
    finally:
        # Once one worker has ended, the pool kills the others, which may not have tidied up yet.
        clear_scratch()


def _start(settings: Settings, lifeline: Connection) -> None:
    global _product
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _product = Product(settings)
    atexit.register(_product.close)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    try:
        lifeline.poll(None)
    finally:
        _product.close()
        clear_scratch(own_too=True)
        os._exit(0)


def _work(task: Task) -> Trial:
    return carry_out(_product, task)
