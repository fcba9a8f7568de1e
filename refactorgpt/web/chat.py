"""The texts that a user carries to their own chat, which needs no key here."""

from dataclasses import replace

from refactorgpt.backends.model import tasks
from refactorgpt.domain.verdict import Verdict
from refactorgpt.pipeline import as_pasted
from refactorgpt.store import Stored


def task(stored: Stored) -> str:
    """The one that `hybrid` gives its model."""
    run, request = stored.run, as_pasted.inward(stored.request)
    snippet = request.snippet
    findings = [replace(each, lines=as_pasted.rows_of(each.lines, snippet)) for each in run.findings]
    runtimes = (stage.verdict.runtime for stage in run.stages if stage.verdict and stage.verdict.runtime)
    runtime = next(runtimes, f"the version of {snippet.language.label} that it was written for")
    draft = run.final.code if run.final else None
    return f"{tasks.system(snippet.language)}\n\n{tasks.rewrite(request, runtime, snippet.code, findings, draft)}\n"


def objection(verdict: Verdict) -> str:
    return f"{tasks.evidence(verdict)}\n\nAnswer as before, with the whole program.\n"
