"""`/api/v1`. static/openapi.json describes its routes, and the classes in `domain/` their documents."""

import functools
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, current_app, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.domain.documents import schemas_of, to_document
from refactorgpt.domain.run import Run
from refactorgpt.web import events, orders
from refactorgpt.web.services import checking, own_run, own_runs, services, start, stored_run

bp = Blueprint("api", __name__, url_prefix="/api/v1")


@bp.post("/runs")
def create_run() -> ResponseReturnValue:
    body = _body()
    order = orders.from_json(body)
    if body and body.get("attempt") is not None:
        order = orders.with_attempt(order, body, "attempt")
    return _accepted(start(order))


@bp.get("/runs")
def list_runs() -> ResponseReturnValue:
    _, runs, has_more = own_runs()
    listed = [
        {
            "id": run.id,
            "created_at": f"{run.created_at.isoformat()}Z",
            "language": run.language,
            "status": run.status,
            "outcome": run.outcome,
        }
        for run in runs
    ]
    return {"runs": listed, "has_more": has_more}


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
    stream = events.of(services(), stored_run(run_id).run.id, may_wait=bool(request.environ.get("wsgi.multithread")))
    return Response(
        stream, mimetype="text/event-stream", headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    )


@bp.post("/verify")
def verify() -> ResponseReturnValue:
    body, product = _body(), services().product
    order = orders.from_json(body, "before")
    assert isinstance(body, dict)
    with checking():
        checked = product.request(replace(orders.with_attempt(order, body, "after"), backend="rules"))
        return to_document(product.verify(checked))


@bp.get("/openapi.json")
def describe() -> ResponseReturnValue:
    return _description()


@functools.cache
def _description() -> dict[str, Any]:
    described: dict[str, Any] = json.loads(Path(current_app.static_folder or "", "openapi.json").read_bytes())
    described["components"]["schemas"] |= schemas_of(Run, "#/components/schemas/{model}")
    return described


def _accepted(run: Run) -> ResponseReturnValue:
    return to_document(run), 202, {"Location": url_for(".show_run", run_id=run.id)}


def _body() -> Any:
    try:
        return request.get_json(silent=True)
    except RecursionError:
        return None
