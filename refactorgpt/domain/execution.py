"""What running a program may use, and what it did."""

from dataclasses import dataclass
from enum import StrEnum


class Limit(StrEnum):
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    OUTPUT = "output"
    DISK = "disk"


@dataclass(frozen=True)
class Limits:
    seconds: float = 5
    memory_mb: int = 512
    threads: int = 128
    output_kb: int = 1024
    disk_mb: int = 16

    def message(self, limit: Limit) -> str:
        return {
            Limit.TIME: f"The program was still running at the time limit of {self.seconds:g} s, and was stopped.",
            Limit.MEMORY: f"The program was stopped because it ran out of memory: the limit is {self.memory_mb} MiB.",
            Limit.PROCESSES: (
                f"The program was stopped at the process limit: it may use one process and {self.threads} threads."
            ),
            Limit.OUTPUT: f"The program was stopped at the output limit of {self.output_kb} KiB.",
            Limit.DISK: f"The program was stopped at the disk limit of {self.disk_mb} MiB.",
        }[limit]


@dataclass(frozen=True)
class Execution:
    stdout: str
    stderr: str
    exit_code: int
    limit: Limit | None = None
    message: str | None = None
    """Why the program did not reach its end, in plain words."""
