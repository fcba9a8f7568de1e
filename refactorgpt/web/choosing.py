"""What a run offers to choose from, and what a form chose."""

from dataclasses import replace

from werkzeug.datastructures import MultiDict

from refactorgpt.domain.choices import Choices, Naming
from refactorgpt.domain.steps import grouped, versions
from refactorgpt.domain.weave import Weave
from refactorgpt.store import Stored


def offered(stored: Stored) -> Choices | None:
    """With what is left out of this run. None where its steps cannot be taken apart, as an attempt's cannot."""
    run, request = stored.run, stored.request
    version = run.proposal or run.final
    if not version or request.attempt is not None:
        return None
    if choices := request.choices:
        if not run.steps:
            return choices
        kept = {step.offered_as for step in run.steps}
        return replace(choices, dropped=tuple(at for at in range(len(choices.steps)) if at not in kept))
    original = request.snippet.code
    if [original, *versions(original, run.steps)][-1] != version.code:
        return None
    opinions = tuple(bug for bug in run.bugs if bug.is_opinion)
    return Choices(tuple(run.steps), run.findings, opinions, request.backend)


def chosen(offer: Choices, original: str, form: "MultiDict[str, str]") -> Choices:
    unticked = (group[0] for group in grouped(offer.steps) if str(group[0]) not in form.getlist("keep"))
    dropped = Weave(original, offer.steps).with_dependents(unticked)
    nameable: list[tuple[int | None, str]] = [(at, name) for at, step in enumerate(offer.steps) for name in step.names]
    nameable += [(None, name) for finding in offer.findings for name in finding.placeholders]
    given = (Naming(step, old, form.get(field_of(step, old), "").strip()) for step, old in dict.fromkeys(nameable))
    names = tuple(each for each in given if each.new not in ("", each.old))
    return replace(offer, dropped=tuple(sorted(dropped)), names=names)


def field_of(step: int | None, name: str) -> str:
    return f"suggested-{name}" if step is None else f"name-{step}-{name}"
