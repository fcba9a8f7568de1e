from collections.abc import Callable
from dataclasses import dataclass

from refactorgpt.backends.base import Brief
from refactorgpt.domain.project import Options
from refactorgpt.projects.workspace import Workspace


@dataclass(kw_only=True)
class FileBrief(Brief):
    workspace: Workspace
    path: str
    options: Options
    untested: Callable[[], list[int]]
    """The lines of the original that none of the project's tests runs."""
