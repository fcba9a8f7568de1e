"""The pages that start and show runs."""

import codecs
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from refactorgpt.domain.errors import BadNames, ProductError
from refactorgpt.languages.intake import MOST_CHARACTERS, decoding, detection
from refactorgpt.store import Stored
from refactorgpt.web import choosing, forms, orders
from refactorgpt.web.errors import status_of
from refactorgpt.web.presenting import RunView
from refactorgpt.web.services import after, own_run, services, start, stored_run
from refactorgpt.web.slides import slides_of
from refactorgpt.wiring import Order

bp = Blueprint("pages", __name__)


@bp.get("/")
def index() -> ResponseReturnValue:
    earlier = request.args.get("from")
    return forms.render("index.html", forms.to_go_on(stored_run(earlier)) if earlier else {})


@bp.get("/check")
def check() -> ResponseReturnValue:
    earlier = request.args.get("from")
    return forms.render("check.html", forms.to_check(stored_run(earlier)) if earlier else forms.NEW_CHECK)


@bp.post("/runs")
def create() -> ResponseReturnValue:
    try:
        return go(after(request.form.get("after", ""), orders.from_form(request.form)))
    except ProductError as error:
        template = "check.html" if "attempt" in request.form else "index.html"
        return forms.render(template, request.form, error.message), *status_of(error)


@bp.get("/runs")
def come_back() -> ResponseReturnValue:
    """A refused form stands at this address."""
    return redirect(url_for(".index"), 303)


@bp.errorhandler(RequestEntityTooLarge)
def refuse_unread(_: RequestEntityTooLarge) -> ResponseReturnValue:
    message = f"That is far more than the {MOST_CHARACTERS:,} characters that code may have. Go back to get your paste."
    return forms.render("index.html", {}, message), 413


@bp.post("/language")
def guess_language() -> ResponseReturnValue:
    try:
        return {"label": detection.detect(request.form.get("code", "")[:20_000], None).label}
    except ProductError:
        return {"label": ""}


@bp.post("/decode")
def decode_files() -> ResponseReturnValue:
    """For files that are dropped on the page, so that they are read as the command reads them."""
    contents = [file.read() for file in request.files.getlist("file")]
    try:
        decoded = [decoding.decode(content) for content in contents]
    except ProductError as error:
        return {"refusal": error.message}
    return {
        "text": "\n".join(text for text, _ in decoded),
        "is_utf8": all(encoding == decoding.UTF_8 for _, encoding in decoded),
        "has_bom": any(content.startswith(codecs.BOM_UTF8) for content in contents[:1]),
    }


@bp.get("/runs/<run_id>")
def show(run_id: str) -> ResponseReturnValue:
    view = RunView(stored_run(run_id), request.args.get("left", type=int), request.args.get("right", type=int))
    view.folds = "whole" not in request.args
    return render_template("parts/run.html" if request.args.get("part") else "run.html", view=view)


@bp.get("/runs/<run_id>/present")
def present(run_id: str) -> ResponseReturnValue:
    view = RunView(stored_run(run_id))
    return render_template("present.html", view=view, slides=slides_of(view))


@bp.post("/runs/<run_id>/choose")
def choose(run_id: str) -> ResponseReturnValue:
    stored = stored_run(run_id)
    offer = choosing.offered(stored) or abort(409, "This run has no steps to choose from.")
    choices = choosing.chosen(offer, stored.request.snippet.code, request.form)
    return _go_on(stored, after(run_id, replace(orders.again(stored.request), backend="rules", choices=choices)))


@bp.post("/runs/<run_id>/fix")
def fix(run_id: str) -> ResponseReturnValue:
    stored = stored_run(run_id)
    return _go_on(stored, replace(orders.again(stored.request), backend=request.form.get("backend", "rules")))


@bp.post("/runs/<run_id>/reply")
def check_reply(run_id: str) -> ResponseReturnValue:
    stored, reply = stored_run(run_id), request.form.get("reply", "")
    return _go_on(stored, replace(orders.again(stored.request), backend="rules", attempt=None, reply=reply, fix=False))


@bp.post("/runs/<run_id>/cancel")
def cancel(run_id: str) -> ResponseReturnValue:
    services().store.cancel(own_run(run_id).run.id)
    return redirect(url_for(".show", run_id=run_id), 303)


def go(order: Order) -> ResponseReturnValue:
    return redirect(url_for("pages.show", run_id=start(order, may_be_repeated=True).id), 303)


def _go_on(stored: Stored, order: Order) -> ResponseReturnValue:
    """A refusal leads back to the run, with all that the user had chosen or typed."""
    try:
        return go(order)
    except ProductError as error:
        view = RunView(stored)
        view.choices = order.choices or view.choices
        view.faults = error.faults if isinstance(error, BadNames) else {}
        message = "Nothing was applied, since a name cannot be used." if view.faults else error.message
        return render_template("run.html", view=view, reply=order.reply, error=message), *status_of(error)
