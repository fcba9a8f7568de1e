"""The pages that teach: one for each technique, and the examples that run in one click."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt import gallery
from refactorgpt.techniques import for_snippets
from refactorgpt.web.services import start
from refactorgpt.wiring import Order

bp = Blueprint("learning", __name__)


@bp.get("/techniques")
def techniques() -> ResponseReturnValue:
    return render_template("techniques.html")


@bp.get("/techniques/<name>")
def technique(name: str) -> ResponseReturnValue:
    kind = for_snippets().get(name) or abort(404, "There is no such technique.")
    return render_template(
        "technique.html", name=name, kind=kind, samples=[s for s in gallery.samples() if s.technique == name]
    )


@bp.post("/examples")
def run_example() -> ResponseReturnValue:
    """Always with `rules`, so that one click never sends anything anywhere."""
    name = request.form.get("example", "")
    found = [Order(s.original, s.language, backend="rules") for s in gallery.samples() if s.id == name]
    found += [
        Order(p.original, p.language, backend="rules", attempt=p.attempt) for p in gallery.pitfalls() if p.id == name
    ]
    if kind := for_snippets().get(name):
        found.append(Order(kind.lesson.example, backend="rules", technique=name))
    return (
        redirect(url_for("pages.show", run_id=start(found[0]).id), 303)
        if found
        else abort(404, "There is no such example.")
    )
