"""Waitress's request threads, started as load asks for them.

Waitress itself starts all at once and uses them in turn. The C library keeps freed memory for each thread, so a
server with little to do would grow for thousands of runs.
"""

import threading

from waitress.task import Task, ThreadedTaskDispatcher


class ThreadsOnDemand(ThreadedTaskDispatcher):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self._growing = threading.Lock()

    def add_task(self, task: Task) -> None:
        with self._growing:
            super().add_task(task)
            with self.lock:
                count = len(self.threads)
                must_wait = len(self.queue) > count - self.active_count
            if must_wait and count < self._most and not self.stop_count:
                self.set_thread_count(count + 1)
