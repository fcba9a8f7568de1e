"""Limits on how many of the server's threads one kind of request may hold."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from refactorgpt.domain.errors import Busy

WAIT_SECONDS = 5


class Slots:
    def __init__(self, size: int) -> None:
        self.count = 0
        self._size = size
        self._lock = threading.Lock()

    def enter(self) -> bool:
        with self._lock:
            fits = self.count < self._size
            if fits:
                self.count += 1
        return fits

    def leave(self) -> None:
        with self._lock:
            self.count -= 1


class Limiter:
    """Lets a few requests work at a time, lets some more wait, and turns the rest away."""

    def __init__(self, working: int, admitted: int) -> None:
        self._working = threading.Semaphore(working)
        self._slots = Slots(admitted)

    @contextmanager
    def admitted(self) -> Iterator[None]:
        if not self._slots.enter():
            raise Busy("busy", "Too many requests have come at once. Try again shortly.", WAIT_SECONDS)
        try:
            with self._working:
                yield
        finally:
            self._slots.leave()
