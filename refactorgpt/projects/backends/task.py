from collections.abc import Callable
from dataclasses import dataclass

from refactorgpt.backends.base import Task
from refactorgpt.domain.project import Options
from refactorgpt.projects.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class FileTask(Task):
    workspace: Workspace
    path: str
    options: Options
    untested: Callable[[], list[int]]
    """The lines of the original that none of the project's tests runs."""
