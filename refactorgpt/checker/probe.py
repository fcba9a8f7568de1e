"""The host's end of a probe: a sandboxed process that runs one version on input after input."""

import json
import secrets
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from refactorgpt.checker.observation import MALFORMED, Observation
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.execution import Limit
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.sandbox import Confined, scratch_folder

ANSWERS_KB = 64 << 10
MOST_RESTARTS = 6
Request = tuple[str, float]
"""An encoded input, and the seconds after which the wall clock gives up on it."""


class Probe:
    def __init__(
        self,
        toolchain: Toolchain,
        program: CheckedProgram,
        original: CheckedProgram,
        variant: int = 0,
        traced: bool = True,
    ) -> None:
        self._sandbox = toolchain.sandbox
        self._cleanup = ExitStack()
        self._process: Confined | None = None
        self._waiting: list[Request] = []
        self._mark = b""
        self.restarts = 0
        with ExitStack() as cleanup:
            folder = cleanup.enter_context(scratch_folder())
            self._job = program.install(
                folder, original, replace(toolchain.limits, output_kb=ANSWERS_KB), variant, traced
            )
            self._process = self._sandbox.start(self._job)
            self._cleanup = cleanup.pop_all()

    @property
    def exhausted(self) -> bool:
        return self.restarts > MOST_RESTARTS

    def send(self, requests: list[Request]) -> None:
        """Returns at once, so that both versions can work at the same time."""
        self._waiting = requests
        if requests:
            self._process = self._process or self._sandbox.start(self._job)
            mark = secrets.token_hex(8)
            self._mark = f"{mark} ".encode()
            self._process.send(f'{{"mark":"{mark}","cases":[{",".join(text for text, _ in requests)}]}}\n'.encode())

    def receive(self) -> list[Observation]:
        return list(self.answers())

    def answers(self) -> Iterator[Observation]:
        """One for each request, as soon as it is there. Take them all before sending more."""
        left = deque(self._waiting)
        while left and self._process and not self.exhausted:
            lines = self._process.read_lines(left[0][1])
            marked = [line.removeprefix(self._mark) for line in lines.splitlines() if line.startswith(self._mark)]
            for line in marked[: len(left)]:
                left.popleft()
                yield read_answer(line)
            if not lines:
                left.popleft()
                last_words = self._mourn(self._process)
                self.send([] if self.exhausted else list(left))
                yield last_words
        yield from [Observation(limit="clock")] * len(left)

    def renew(self) -> None:
        """Go on in a new process, which remembers nothing."""
        if self._process:
            self._process.close()
        self._process = None

    def close(self) -> None:
        self.renew()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _mourn(self, process: Confined) -> Observation:
        finished = process.finish()
        self.renew()
        self.restarts += 1
        if finished.stderr.startswith((b"bwrap: ", b"the kernel refused")):
            raise ToolFailed(
                "sandbox_failed", f"The sandbox could not start: {finished.stderr.decode(errors='replace')}"
            )
        return Observation(limit={None: "crash", Limit.MEMORY: "memory"}.get(finished.limit, "clock"))


def read_answer(line: bytes) -> Observation:
    try:
        return Observation.read(json.loads(line))
    except MALFORMED:
        return Observation(limit="crash")
