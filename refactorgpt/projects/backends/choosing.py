"""Which backend serves a file. Importing the openai client takes longer than the engine's work, so that waits."""

from refactorgpt.backends.base import Backend
from refactorgpt.config import ModelSettings
from refactorgpt.domain.run import Proposal
from refactorgpt.projects.backends.across_files import AcrossFiles
from refactorgpt.projects.backends.brief import FileBrief
from refactorgpt.projects.backends.rules import FileRules
from refactorgpt.projects.java.workspace import Codebase, JavaWorkspace


def inside_the_file(brief: FileBrief, model: ModelSettings | None) -> Backend:
    if brief.options.backend == "rules" or not model:
        return FileRules(brief)
    from refactorgpt.projects.backends.hybrid import FileHybrid
    from refactorgpt.projects.backends.model import FileModel

    return (FileHybrid if brief.options.backend == "hybrid" else FileModel)(brief, model)


def across_files(brief: FileBrief, model: ModelSettings | None, start: Proposal) -> Backend | None:
    """It goes on from `start`."""
    workspace, options = brief.workspace, brief.options
    if not isinstance(workspace, JavaWorkspace) or options.backend == "model" or not options.has_context:
        return None
    codebase = Codebase(workspace, {brief.path: start.code})
    if options.backend == "rules" or not model:
        return AcrossFiles(brief, codebase, start)
    from refactorgpt.projects.backends.hybrid import ReviewedMoves

    return ReviewedMoves(brief, codebase, start, model)
