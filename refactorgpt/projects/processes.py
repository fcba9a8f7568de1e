"""Starts the programs that run a project's own code, outside the sandbox."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

TOOLS = Path(__file__).parent / "tools"
PRIVATE = ("OPENAI_", "REFACTORGPT_", "GIT_")
SHORTEST_KEY = 12


def environment() -> dict[str, str]:
    """The user's, which their build may need, without the model's key under any name."""
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(PRIVATE) and not (len(key) >= SHORTEST_KEY and key in value)
    }


def run(argv: Sequence[str], folder: Path, seconds: float | None = None, **variables: str) -> tuple[bool, str]:
    """Whether it ended well, and all that it printed."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        argv, cwd=folder, env=environment() | variables, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        try:
            printed, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            return False, f"[ERROR] It was stopped after {seconds:.0f} s."
        finally:
            end(process)
    return process.returncode == 0, printed.decode(errors="replace")


def end(process: "subprocess.Popen[bytes]") -> None:
    """With the processes that it started."""
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
        process.wait()
