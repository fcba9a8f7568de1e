"""`/api/v1`. static/openapi.json describes it."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace

from flask import Blueprint, Response, current_app, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.domain.documents import to_document
from refactorgpt.domain.run import Run, Status
from refactorgpt.web import orders
from refactorgpt.web.services import own_run, services, start, stored_run

bp = Blueprint("api", __name__, url_prefix="/api/v1")
STREAM_SECONDS = 20
"""A browser then connects again, and a stream whose reader has gone frees its thread."""
LOOK_EVERY_SECONDS = 0.05


@bp.post("/runs")
def create_run() -> ResponseReturnValue:
    body = request.get_json(silent=True)
    order = orders.from_json(body)
    if body and body.get("attempt") is not None:
        order = replace(
            order, attempt=orders.text_in(body, "attempt"), may_remove=orders.names_in(body, "allow_removing")
        )
    return _accepted(start(order))


@bp.get("/runs/<run_id>")
def show_run(run_id: str) -> ResponseReturnValue:
    return to_document(stored_run(run_id).run)


@bp.delete("/runs/<run_id>")
def delete_run(run_id: str) -> ResponseReturnValue:
    services().store.delete(own_run(run_id).run.id)
    return "", 204


@bp.post("/runs/<run_id>/cancel")
def cancel_run(run_id: str) -> ResponseReturnValue:
    services().store.cancel(own_run(run_id).run.id)
    return show_run(run_id)


@bp.get("/runs/<run_id>/events")
def stream_events(run_id: str) -> ResponseReturnValue:
    store, found = services().store, stored_run(run_id).run.id

    def events() -> Iterator[str]:
        last, deadline = None, time.monotonic() + STREAM_SECONDS
        yield "retry: 300\n\n"
        while time.monotonic() < deadline:
            status, revision = store.progress(found) or (Status.CANCELLED, -1)
            if revision != last:
                last = revision
                yield f"data: {json.dumps({'status': status, 'revision': revision})}\n\n"
            if status not in (Status.QUEUED, Status.RUNNING):
                return
            time.sleep(LOOK_EVERY_SECONDS)

    return Response(
        events(), mimetype="text/event-stream", headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    )


@bp.post("/verify")
def verify() -> ResponseReturnValue:
    body, product = request.get_json(silent=True), services().product
    order = orders.from_json(body, "before")
    assert isinstance(body, dict)
    checked = product.request(replace(order, backend="rules", attempt=orders.text_in(body, "after")))
    with product.checker(checked) as checker:
        return to_document(checker.check(checked.attempt or "", orders.names_in(body, "allow_removing")))


@bp.get("/openapi.json")
def describe() -> ResponseReturnValue:
    return current_app.send_static_file("openapi.json")


def _accepted(run: Run) -> ResponseReturnValue:
    return to_document(run), 202, {"Location": url_for(".show_run", run_id=run.id)}
