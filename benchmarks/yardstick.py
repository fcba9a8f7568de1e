"""What times are compared with."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.languages.java.lexer import public_class


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def run_quietly(argv: Sequence[str], folder: str | None = None) -> None:
    subprocess.run(argv, cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL)


def yardstick(jdk: Jdk, code: str) -> float:
    """Y: one cold javac plus java."""
    name = public_class(code)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{name}.java").write_text(code, encoding="utf-8")
        commands = ([jdk.tool("javac"), f"{name}.java"], [jdk.tool("java"), "-cp", ".", name])
        return sum(timed(run_quietly, command, folder) for command in commands)


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[-int(-share * len(values) // 1) - 1]
