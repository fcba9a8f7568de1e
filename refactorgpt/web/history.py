"""The runs that were started in one browser."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.web.services import PAGE_SIZE, is_id, own_runs, services

bp = Blueprint("history", __name__)


@bp.get("/history")
def index() -> ResponseReturnValue:
    search, deleted = request.args.get("q", "").replace("\0", ""), _deleted()
    page, runs, has_more = own_runs(search, deleted) if g.owner else (1, [], False)
    return render_template("history.html", runs=runs, search=search, page=page, has_more=has_more, deleted=deleted)


@bp.post("/runs/<run_id>/delete")
def delete(run_id: str) -> ResponseReturnValue:
    _set_deleted(run_id, True)
    services().store.cancel(run_id)
    return _back([*_deleted(), run_id])


@bp.post("/runs/<run_id>/undelete")
def undelete(run_id: str) -> ResponseReturnValue:
    _set_deleted(run_id, False)
    return _back([other for other in _deleted() if other != run_id])


def _set_deleted(run_id: str, is_deleted: bool) -> None:
    store = services().store
    if not is_id(run_id) or not store.set_deleted(run_id, g.owner, is_deleted):
        if is_id(run_id) and store.get(run_id):
            abort(403, "This run was made by someone else.")
        abort(404, "There is no such run. A deleted one is erased after an hour.")


def _deleted() -> list[str]:
    """Those that were deleted on this page. They keep their rows, so that no other moves under the pointer."""
    return list(filter(is_id, request.args.getlist("deleted")))[-PAGE_SIZE:]


def _back(deleted: list[str]) -> ResponseReturnValue:
    search, page = request.args.get("q") or None, request.args.get("page", type=int)
    return redirect(url_for(".index", q=search, page=page, deleted=list(dict.fromkeys(deleted))), 303)
