"""The reports that the command line has stored."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from refactorgpt.domain.report import Report
from refactorgpt.reporting.text import as_csv
from refactorgpt.web.downloads import attachment
from refactorgpt.web.services import is_id, services

bp = Blueprint("reports", __name__, url_prefix="/reports")
MOST_LISTED = 200


@bp.get("")
def index() -> ResponseReturnValue:
    reports = [report for report in services().reports.latest(MOST_LISTED) if _may_be_shown(report.kind)]
    return render_template("reports/list.html", reports=reports)


@bp.get("/<report_id>")
def show(report_id: str) -> ResponseReturnValue:
    return render_template("reports/page.html", report=_stored(report_id))


@bp.get("/<report_id>/<name>.csv")
def table(report_id: str, name: str) -> ResponseReturnValue:
    found = next((table for table in _stored(report_id).tables if table.name == name), None)
    return attachment(f"{name}.csv", "\ufeff" + as_csv(found or abort(404, "There is no such table.")), "text/csv")


def _stored(report_id: str) -> Report:
    report = services().reports.get(report_id) if is_id(report_id) else None
    return report if report and _may_be_shown(report.kind) else abort(404, "There is no such report.")


def _may_be_shown(kind: str) -> bool:
    """A project's report holds its source, which is not for everyone who has the passcode."""
    return kind == "evaluation" or not services().settings.server.is_shared
