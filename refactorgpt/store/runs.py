"""Every write is one statement, so that two processes can never both believe that they changed a run."""

import json
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from refactorgpt.domain.documents import from_document, to_document
from refactorgpt.domain.run import Run, Status
from refactorgpt.domain.snippet import Request
from refactorgpt.store.database import Database, Rows, now
from refactorgpt.store.models import RunRecord

OPEN = (Status.QUEUED, Status.RUNNING)


@dataclass(frozen=True)
class Stored:
    run: Run
    request: Request
    owner: str
    revision: int


class RunStore:
    def __init__(self, database: Database) -> None:
        self._read, self._write = database.read, database.write

    def add(self, run: Run, request: Request, owner: str) -> None:
        fixed = {
            "id": run.id,
            "owner": owner,
            "created_at": now(),
            "language": run.language,
            "code": request.snippet.code,
        }
        self._write(
            insert(RunRecord).values(**fixed, revision=0, request=json.dumps(to_document(request)), **_changing(run))
        )

    def get(self, run_id: str) -> Stored | None:
        columns = (RunRecord.document, RunRecord.request, RunRecord.owner, RunRecord.revision, RunRecord.status)
        for document, request, owner, revision, status in self._read(select(*columns).where(RunRecord.id == run_id)):
            run = replace(from_document(Run, json.loads(document)), status=Status(status))
            run = replace(run, agent=None) if run.status is not Status.RUNNING else run
            return Stored(run, from_document(Request, json.loads(request)), owner, revision)
        return None

    def progress(self, run_id: str) -> tuple[Status, int] | None:
        rows = self._read(select(RunRecord.status, RunRecord.revision).where(RunRecord.id == run_id))
        return (Status(rows[0][0]), rows[0][1]) if rows else None

    def claim(self, run_id: str, worker: str) -> bool:
        return self._change(run_id, RunRecord.status == Status.QUEUED, status=Status.RUNNING, worker=worker)

    def save(self, run: Run, worker: str) -> bool:
        """False if the run is no longer this worker's: it was cancelled or deleted."""
        return self._change(run.id, RunRecord.status == Status.RUNNING, RunRecord.worker == worker, **_changing(run))

    def release(self, run_id: str, worker: str | None) -> bool:
        return self._change(
            run_id, RunRecord.status == Status.RUNNING, RunRecord.worker == worker, status=Status.QUEUED
        )

    def cancel(self, run_id: str) -> bool:
        return self._change(run_id, RunRecord.status.in_(OPEN), status=Status.CANCELLED)

    def delete(self, run_id: str) -> None:
        self._write(delete(RunRecord).where(RunRecord.id == run_id))

    def unfinished(self) -> Rows:
        columns = (RunRecord.id, RunRecord.status, RunRecord.worker)
        return self._read(select(*columns).where(RunRecord.status.in_(OPEN)).order_by(RunRecord.created_at))

    def history(self, owner: str, search: str, skip: int, most: int) -> Rows:
        opening = func.substr(RunRecord.code, 1, 2000).label("opening")
        query = select(
            RunRecord.id, RunRecord.created_at, RunRecord.language, RunRecord.status, RunRecord.outcome, opening
        )
        query = query.where(RunRecord.owner == owner, RunRecord.code.icontains(search, autoescape=True))
        return self._read(query.order_by(RunRecord.created_at.desc()).offset(skip).limit(most))

    def _change(self, run_id: str, *conditions: Any, **values: Any) -> bool:
        statement = update(RunRecord).where(RunRecord.id == run_id, *conditions)
        return self._write(statement.values(revision=RunRecord.revision + 1, **values)) == 1


def _changing(run: Run) -> dict[str, Any]:
    return {"status": run.status, "outcome": run.outcome, "document": json.dumps(to_document(run))}
