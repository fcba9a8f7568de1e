"""The worker processes of one machine. They are started as load asks for them, and all but one end when it is over."""

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import refactorgpt
from refactorgpt.config import Settings
from refactorgpt.sandbox import clear_scratch

IDLE_SECONDS = 30
PATIENCE_SECONDS = 5


class _Slot:
    def __init__(self, settings: Settings, is_warm: bool) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.idle_since = time.monotonic()
        self._start_up = pickle.dumps((settings, is_warm))

    def start(self) -> "subprocess.Popen[bytes]":
        if not self.process or self.process.poll() is not None:
            self.stop()
            home = str(Path(refactorgpt.__file__).parent.parent)
            path = os.pathsep.join(
                filter(None, [os.environ.get("PYTHONPATH"), *([home] if "site-packages" not in home else [])])
            )
            environment = {**os.environ, "PYTHONPATH": path, "MALLOC_ARENA_MAX": "2"}
            argv, pipe = [sys.executable, "-P", "-m", "refactorgpt.jobs.worker"], subprocess.PIPE
            self.process = subprocess.Popen(argv, bufsize=0, stdin=pipe, stdout=pipe, env=environment)
            assert self.process.stdin
            self.process.stdin.write(self._start_up)
        return self.process

    def drain(self) -> bool:
        """False if the process ended first."""
        process = self.process
        with suppress(OSError, ValueError):
            if process and process.stdin and process.stdout and process.stdin.write(b"\n") and process.stdout.read(1):
                return True
        self.stop()
        return False

    def stop(self) -> None:
        process, self.process = self.process, None
        if process and process.stdin and process.stdout:
            process.stdin.close()
            try:
                process.wait(PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            process.stdout.close()
            clear_scratch()


class WorkerPool:
    def __init__(self, settings: Settings, is_warm: bool) -> None:
        """With `is_warm`, one worker is kept ready at all times."""
        self._slots = [_Slot(settings, is_warm) for _ in range(settings.server.workers)]
        self._free = list(self._slots)
        self._is_warm = is_warm
        self._lock = threading.Lock()
        self._is_closed = False
        self._pause_until = 0.0

    @property
    def has_room(self) -> bool:
        return bool(self._free)

    def wake(self) -> bool:
        """Sets a free worker going, if there is one, and returns at once."""
        slot = self._take()
        if slot:
            threading.Thread(target=self._drain, args=(slot,), daemon=True).start()
        return slot is not None

    def work(self) -> None:
        """The same, but returns when that worker is free again."""
        if slot := self._take():
            self._drain(slot)

    def tend(self) -> None:
        with self._lock:
            for slot in [] if self._is_closed else self._free:
                if slot is not self._slots[0] and time.monotonic() - slot.idle_since > IDLE_SECONDS:
                    slot.stop()
                elif slot is self._slots[0] and self._is_warm:
                    slot.start()

    def kill(self, pid: int | None) -> None:
        """Only if it is one of these."""
        for process in (slot.process for slot in self._slots):
            if process and process.pid == pid:
                process.kill()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for slot in self._slots:
            slot.stop()

    def _take(self) -> _Slot | None:
        with self._lock:
            if self._is_closed or not self._free or time.monotonic() < self._pause_until:
                return None
            # The first is the warmest.
            slot = min(self._free, key=self._slots.index)
            self._free.remove(slot)
            with suppress(OSError):
                slot.start()
            return slot

    def _drain(self, slot: _Slot) -> None:
        started = time.monotonic()
        has_lived = slot.drain()
        with self._lock:
            slot.idle_since = time.monotonic()
            # A worker that cannot even start must not be started again and again.
            self._pause_until = self._pause_until if has_lived else started + 1
            self._free.append(slot)
