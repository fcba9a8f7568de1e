"""A running sandboxed process. A limit that it hits is reported as data, never raised."""

import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from refactorgpt.domain.execution import Limit, Limits
from refactorgpt.sandbox.watchdog import Watchdog

WATCH_EVERY_SECONDS = 0.05


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: bytes
    exit_code: int
    limit: Limit | None
    sampled_memory_kb: int
    """The largest sample that the watchdog took; 0 for a process that ended before the first."""


class Confined:
    """Pipes are served by threads, because Windows cannot wait on several at once."""

    def __init__(
        self,
        argv: Sequence[str],
        environment: Mapping[str, str],
        limits: Limits,
        folder: Path | None = None,
        pass_fds: Sequence[int] = (),
        wrappers: int = 0,
        can_fork: bool = True,
    ) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            argv,
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=folder,
            env=environment,
            pass_fds=pass_fds,
            start_new_session=True,
        )
        self.pid = self._child.pid
        self.limits = limits
        self.limit: Limit | None = None
        self.cleanup = ExitStack()
        self._watchdog = Watchdog(self.pid, limits, folder, wrappers, can_fork)
        self._next_watch = time.monotonic() + WATCH_EVERY_SECONDS
        self._changed = threading.Condition()
        self._stdout, self._stderr = bytearray(), bytearray()
        self._open_streams = 2
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for work, arguments in (
            (self._collect, (self._child.stdout, self._stdout)),
            (self._collect, (self._child.stderr, self._stderr)),
            (self._feed, (self._child.stdin,)),
        ):
            threading.Thread(target=work, args=arguments, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def send(self, payload: bytes, last: bool = False) -> None:
        self._outbox.put(payload)
        if last:
            self._outbox.put(None)

    def read_lines(self, seconds: float) -> bytes:
        """All whole lines that have arrived, waiting for one. Empty if the process ended or hit a limit first."""
        self._wait(lambda: b"\n" in self._stdout or not self._open_streams, time.monotonic() + seconds)
        with self._changed:
            lines = bytes(self._stdout[: self._stdout.rfind(b"\n") + 1])
            del self._stdout[: len(lines)]
        return lines

    def finish(self) -> Finished:
        """Wait for the end, up to the time limit."""
        deadline = time.monotonic() + self.limits.seconds
        self._wait(lambda: not self._open_streams, deadline)
        # A program can close its streams and run on.
        self._wait(lambda: self._child.poll() is not None, deadline, poll_seconds=0.0005)
        self._kill()
        with self._changed:
            cap = self.limits.output_kb << 10
            stdout, stderr = bytes(self._stdout[:cap]), bytes(self._stderr[:cap])
        return Finished(stdout, stderr, self._child.returncode, self.limit, self._watchdog.peak_memory_kb)

    def close(self) -> None:
        self._kill()
        self._outbox.put(None)
        self.cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait(self, ready: Callable[[], bool], deadline: float, poll_seconds: float = WATCH_EVERY_SECONDS) -> None:
        while not self.limit:
            with self._changed:
                arrived = self._changed.wait_for(lambda: self.limit or ready(), poll_seconds)
            now = time.monotonic()
            if now >= self._next_watch:
                self._next_watch = now + WATCH_EVERY_SECONDS
                breach = self._watchdog.breach()
                self.limit = self.limit or breach
            if arrived and not self.limit:
                return
            if now >= deadline:
                self.limit = self.limit or Limit.TIME
        self._kill()

    def _kill(self) -> None:
        if self._child.returncode is None or self.limit:
            self._watchdog.kill_all()
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        with self._changed:
            # The pipes close when the last process that holds them has really gone.
            self._changed.wait_for(lambda: not self._open_streams, 1)

    def _collect(self, stream: IO[bytes], buffer: bytearray) -> None:
        with stream:
            while chunk := stream.read(1 << 16):
                with self._changed:
                    if len(buffer) <= self.limits.output_kb << 10:
                        buffer += chunk
                    if len(buffer) > self.limits.output_kb << 10:
                        self.limit = self.limit or Limit.OUTPUT
                    self._changed.notify_all()
        with self._changed:
            self._open_streams -= 1
            self._changed.notify_all()

    def _feed(self, stream: IO[bytes]) -> None:
        # A program need not read its input, and then the pipe breaks.
        with suppress(OSError), stream:
            while (payload := self._outbox.get()) is not None:
                rest = memoryview(payload)
                while rest:
                    rest = rest[stream.write(rest) :]
