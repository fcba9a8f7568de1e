"""The pages that start, show and manage runs."""

from collections.abc import Mapping
from dataclasses import replace

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt import gallery
from refactorgpt.domain.errors import ProductError
from refactorgpt.languages.intake import detection
from refactorgpt.web import orders
from refactorgpt.web.errors import status_of
from refactorgpt.web.presenting import RunView
from refactorgpt.web.services import own_run, own_runs, services, start, stored_run
from refactorgpt.wiring import Order

bp = Blueprint("pages", __name__)


@bp.get("/")
def index() -> ResponseReturnValue:
    return _form(request.args.get("from") and _fields(request.args["from"], further=True), "index.html")


@bp.get("/check")
def check() -> ResponseReturnValue:
    return _form(request.args.get("from") and _fields(request.args["from"], further=False), "check.html")


@bp.post("/runs")
def create() -> ResponseReturnValue:
    try:
        return _go(orders.from_form(request.form))
    except ProductError as error:
        template = "check.html" if "attempt" in request.form else "index.html"
        return _form(request.form, template, error.message), *status_of(error)


@bp.post("/language")
def guess_language() -> ResponseReturnValue:
    try:
        return {"label": detection.detect(request.form.get("code", "")[:20_000], None).label}
    except ProductError:
        return {"label": ""}


@bp.get("/runs/<run_id>")
def show(run_id: str) -> ResponseReturnValue:
    return render_template("parts/run.html" if request.args.get("part") else "run.html", view=_view(run_id))


@bp.get("/runs/<run_id>/present")
def present(run_id: str) -> ResponseReturnValue:
    return render_template("present.html", view=_view(run_id))


@bp.post("/runs/<run_id>/choose")
def choose(run_id: str) -> ResponseReturnValue:
    stored = stored_run(run_id)
    return _go(orders.with_choices(stored.request, stored.run, request.form))


@bp.post("/runs/<run_id>/fix")
def fix(run_id: str) -> ResponseReturnValue:
    return _go(replace(orders.again(stored_run(run_id).request), backend=request.form.get("backend", "rules")))


@bp.post("/runs/<run_id>/reply")
def check_reply(run_id: str) -> ResponseReturnValue:
    reply = request.form.get("reply", "")
    order = replace(orders.again(stored_run(run_id).request), backend="rules", attempt=None, reply=reply, fix=False)
    try:
        return _go(order)
    except ProductError as error:
        return render_template("run.html", view=_view(run_id), reply=reply, error=error.message), *status_of(error)


@bp.post("/runs/<run_id>/cancel")
def cancel(run_id: str) -> ResponseReturnValue:
    services().store.cancel(own_run(run_id).run.id)
    return redirect(url_for(".show", run_id=run_id), 303)


@bp.post("/runs/<run_id>/delete")
def delete(run_id: str) -> ResponseReturnValue:
    services().store.delete(own_run(run_id).run.id)
    return redirect(url_for(".history"), 303)


@bp.get("/history")
def history() -> ResponseReturnValue:
    search = request.args.get("q", "").replace("\0", "")
    page, runs, has_more = own_runs(search) if g.owner else (1, [], False)
    return render_template("history.html", runs=runs, search=search, page=page, has_more=has_more)


def _go(order: Order) -> ResponseReturnValue:
    return redirect(url_for("pages.show", run_id=start(order).id), 303)


def _view(run_id: str) -> RunView:
    return RunView(stored_run(run_id), request.args.get("left", type=int), request.args.get("right", type=int))


def _form(fields: Mapping[str, str] | str | None, template: str, error: str = "") -> str:
    return render_template(
        template, fields=fields or {}, error=error, samples=gallery.samples(), pitfalls=gallery.pitfalls()
    )


def _fields(run_id: str, further: bool) -> dict[str, str]:
    """A form that goes on from a run: with its result as the code, or as the attempt to edit."""
    stored = stored_run(run_id)
    asked, view = stored.request, RunView(stored)
    fields = {
        "language": asked.snippet.language,
        "stdin": asked.stdin,
        "examples": asked.examples,
        "code": asked.snippet.paste,
    }
    if further:
        final = stored.run.final
        return fields | ({"code": final.as_pasted} if final and final.stage else {})
    removed = view.verdict.removed if view.verdict else ()
    code = view.shown.code if view.shown else asked.snippet.code
    return fields | {
        "attempt": (asked.attempt_form.text if code == asked.attempt else "") or view.pasted(code).text,
        "allow_removing": ", ".join(removed),
        "assume_pure": ", ".join(asked.pure),
    }
