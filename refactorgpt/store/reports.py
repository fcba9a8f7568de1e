import json

from sqlalchemy import insert, select, update

from refactorgpt.domain.documents import from_document, to_document
from refactorgpt.domain.report import Report
from refactorgpt.store.database import Database, Rows, now
from refactorgpt.store.models import ReportRecord


class ReportStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, report: Report) -> None:
        """Takes the place of any report with the same id."""
        values = {
            "kind": report.kind,
            "title": report.title.replace("\0", ""),
            "document": json.dumps(to_document(report)),
        }
        if not self._database.write(update(ReportRecord).where(ReportRecord.id == report.id).values(values)):
            self._database.write(insert(ReportRecord).values(id=report.id, created_at=now(), **values))

    def get(self, report_id: str) -> Report | None:
        rows = self._database.read(select(ReportRecord.document).where(ReportRecord.id == report_id))
        return from_document(Report, json.loads(rows[0][0])) if rows else None

    def latest(self, most: int) -> Rows:
        columns = (ReportRecord.id, ReportRecord.created_at, ReportRecord.kind, ReportRecord.title)
        return self._database.read(select(*columns).order_by(ReportRecord.created_at.desc()).limit(most))
