import json
from datetime import datetime

from sqlalchemy import delete, insert, select, update

from refactorgpt.domain.documents import from_document, to_document
from refactorgpt.domain.report import Report
from refactorgpt.store.database import Database, now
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

    def delete(self, report_id: str) -> None:
        self._database.write(delete(ReportRecord).where(ReportRecord.id == report_id))

    def latest(self, most: int) -> list[tuple[datetime, Report]]:
        newest = select(ReportRecord.created_at, ReportRecord.document).order_by(ReportRecord.created_at.desc())
        return [
            (when, from_document(Report, json.loads(text))) for when, text in self._database.read(newest.limit(most))
        ]
