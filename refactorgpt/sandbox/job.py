from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from refactorgpt.domain.execution import Limits


@dataclass(frozen=True)
class Job:
    """A command to confine. It starts in an empty folder, the only one that it can write to."""

    argv: tuple[str, ...]
    limits: Limits
    readable: tuple[Path, ...] = ()
    """What the runtime needs, beyond the system's libraries."""
    environment: Mapping[str, str] = field(default_factory=dict)
