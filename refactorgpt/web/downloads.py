"""A run as files to keep."""

import json
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue

from refactorgpt.domain.documents import to_document
from refactorgpt.languages.intake import reverse
from refactorgpt.reporting.html import style
from refactorgpt.store import Stored
from refactorgpt.web.presenting import RunView
from refactorgpt.web.services import checking, services, stored_run

bp = Blueprint("downloads", __name__)


@bp.get("/runs/<run_id>/download/<any(source, patch, tests, json, report):what>")
def download(run_id: str, what: str) -> ResponseReturnValue:
    stored = stored_run(run_id)
    run, snippet = stored.run, stored.request.snippet
    if not run.final:
        abort(409, "This run has no result.")
    name = services().product.toolchains[run.language].file_name(snippet.code)
    path, has_bom = stored.request.file_name or name, stored.request.has_bom
    name = PurePosixPath(path).name or name
    if what == "source":
        return attachment(name, ("\ufeff" if has_bom else "") + run.final.as_pasted)
    if what == "patch":
        return attachment(f"{name}.patch", reverse.diff(snippet, run.final.code, path, has_bom))
    if what == "json":
        return attachment("run.json", json.dumps(to_document(run), indent=2), "application/json")
    if what == "tests":
        return attachment(*_tests(stored, name))
    view = RunView(stored)
    view.folds = False
    return attachment("report.html", render_template("report.html", view=view, style=style()), "text/html")


def _tests(stored: Stored, name: str) -> tuple[str, str]:
    with checking(), services().product.checker(stored.request) as checker:
        for stage in stored.run.stages:
            if stage.verdict and stage.verdict.different:
                checker.check(stage.code, stage.verdict.removed)
        return checker.tests(name)


def attachment(name: str, text: str, mimetype: str = "text/plain") -> Response:
    response = Response(text, mimetype=mimetype)
    response.headers.set(
        "Content-Disposition", "attachment", filename=name.encode("ascii", "replace").decode().replace("?", "_")
    )
    return response
