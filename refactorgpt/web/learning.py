"""The pages that teach: one for each technique, and the examples that run in one click."""

from dataclasses import replace

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from refactorgpt import gallery
from refactorgpt.domain.errors import ProductError
from refactorgpt.techniques import for_snippets
from refactorgpt.web import forms
from refactorgpt.web.errors import status_of
from refactorgpt.web.pages import go
from refactorgpt.wiring import Order

bp = Blueprint("learning", __name__)


@bp.get("/techniques")
def techniques() -> ResponseReturnValue:
    return render_template("techniques.html")


@bp.get("/techniques/<name>")
def technique(name: str) -> ResponseReturnValue:
    kind = for_snippets().get(name) or abort(404, "There is no such technique.")
    samples = [sample for sample in gallery.samples() if sample.technique == name]
    pitfalls = [pitfall for pitfall in gallery.pitfalls() if name in pitfall.lessons]
    return render_template("technique.html", name=name, kind=kind, samples=samples, pitfalls=pitfalls)


@bp.post("/examples")
def run_example() -> ResponseReturnValue:
    order = _examples().get(request.form.get("example", "")) or abort(404, "There is no such example.")
    try:
        # One click never sends anything anywhere.
        return go(replace(order, backend="rules"))
    except ProductError as error:
        return forms.render("index.html", {}, error.message), *status_of(error)


def _examples() -> dict[str, Order]:
    found = {each.id: Order(each.original, each.language, technique=each.technique) for each in gallery.samples()}
    for pitfall in gallery.pitfalls():
        found[pitfall.id] = Order(pitfall.original, pitfall.language, attempt=pitfall.attempt, fix=False)
    for name, kind in for_snippets().items():
        found |= {
            f"{name} {language}": Order(code, language, technique=name) for language, code in kind.examples().items()
        }
    return found
