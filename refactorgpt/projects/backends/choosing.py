"""Which backend serves a file. Importing the openai client takes longer than the engine's work, so that waits."""

from refactorgpt.backends.base import Backend
from refactorgpt.config import ModelSettings
from refactorgpt.domain.run import Proposal
from refactorgpt.projects.backends.across_files import AcrossFiles
from refactorgpt.projects.backends.rules import FileRules
from refactorgpt.projects.backends.task import FileTask
from refactorgpt.projects.java.workspace import Codebase, JavaWorkspace


def inside_the_file(task: FileTask, model: ModelSettings | None) -> Backend:
    if task.options.backend == "rules" or not model:
        return FileRules(task)
    from refactorgpt.projects.backends.hybrid import FileHybrid
    from refactorgpt.projects.backends.model import FileModel

    return (FileHybrid if task.options.backend == "hybrid" else FileModel)(task, model)


def across_files(task: FileTask, model: ModelSettings | None, start: Proposal) -> Backend | None:
    """It goes on from `start`."""
    workspace, options = task.workspace, task.options
    if not isinstance(workspace, JavaWorkspace) or options.backend == "model" or not options.has_context:
        return None
    codebase = Codebase(workspace, {task.path: start.code})
    if options.backend == "rules" or not model:
        return AcrossFiles(task, codebase, start)
    from refactorgpt.projects.backends.hybrid import ReviewedMoves

    return ReviewedMoves(task, codebase, start, model)
