"""The reports that the command line has stored."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.domain.report import Report
from refactorgpt.reporting.text import as_csv
from refactorgpt.web.downloads import attachment
from refactorgpt.web.services import is_id, services

bp = Blueprint("reports", __name__, url_prefix="/reports")
MOST_LISTED = 200


@bp.get("")
def index() -> ResponseReturnValue:
    stored = services().reports.latest(MOST_LISTED)
    reports = [(when, report) for when, report in stored if _may_be_shown(report.kind)]
    return render_template("reports/list.html", reports=reports, hidden=len(stored) - len(reports))


@bp.post("/<report_id>/delete")
def delete(report_id: str) -> ResponseReturnValue:
    if services().settings.server.is_shared:
        abort(403, "On a shared server, reports belong to whoever runs it.")
    services().reports.delete(_stored(report_id).id)
    return redirect(url_for(".index"), 303)


@bp.get("/<report_id>")
def show(report_id: str) -> ResponseReturnValue:
    return render_template("reports/page.html", report=_stored(report_id))


@bp.get("/<report_id>/<name>.csv")
def table(report_id: str, name: str) -> ResponseReturnValue:
    found = next((table for table in _stored(report_id).tables if table.name == name), None)
    return attachment(f"{name}.csv", "\ufeff" + as_csv(found or abort(404, "There is no such table.")), "text/csv")


def _stored(report_id: str) -> Report:
    report = services().reports.get(report_id) if is_id(report_id) else None
    if report and not _may_be_shown(report.kind):
        abort(404, "This report holds a project's source code, so a shared server hides it.")
    return report or abort(404, "There is no such report.")


def _may_be_shown(kind: str) -> bool:
    """A project's report holds its source, which is not for everyone who has the passcode."""
    return kind == "evaluation" or not services().settings.server.is_shared
