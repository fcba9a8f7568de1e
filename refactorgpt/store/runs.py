"""Stored runs, as their users see and manage them."""

import json
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, tuple_, update

from refactorgpt.domain.documents import from_document
from refactorgpt.domain.run import Run, Status
from refactorgpt.domain.snippet import Request
from refactorgpt.store import counters
from refactorgpt.store.database import Database, Rows, now
from refactorgpt.store.models import RunRecord

UNDONE_WITHIN = timedelta(hours=1)
OPEN = (Status.QUEUED, Status.RUNNING)
ORDER = (RunRecord.turn, RunRecord.created_at, RunRecord.id)
"""That of the queue."""
# Every open page keeps asking these, and building a statement takes longer than running it.
_WHOLE = select(
    RunRecord.status,
    RunRecord.owner,
    RunRecord.revision,
    RunRecord.request,
    RunRecord.document,
    RunRecord.fingerprint,
    *ORDER,
).where(RunRecord.id == bindparam("id"), RunRecord.deleted_at.is_(None))
_PROGRESS = select(RunRecord.revision, RunRecord.status, *ORDER).where(RunRecord.id == bindparam("id"))
_AHEAD = select(func.count()).where(
    RunRecord.status == Status.QUEUED, tuple_(*ORDER) <= tuple_(*(bindparam(c.key, type_=c.type) for c in ORDER))
)


@dataclass(frozen=True)
class Stored:
    run: Run
    request: Request
    owner: str
    revision: int
    fingerprint: str = ""


@dataclass(frozen=True)
class Progress:
    status: Status
    revision: int
    place: int | None = None


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, run_id: str) -> Stored | None:
        with self._database.connection() as connection:
            row = connection.execute(_WHOLE, {"id": run_id}).first()
            if not row:
                return None
            place = _place(connection, row.status, row.turn, row.created_at, run_id)
        run = replace(from_document(Run, json.loads(row.document)), id=run_id, status=Status(row.status), place=place)
        run = run if run.status is Status.RUNNING else replace(run, agent=None)
        return Stored(run, from_document(Request, json.loads(row.request)), row.owner, row.revision, row.fingerprint)

    def progress(self, run_id: str) -> Progress | None:
        with self._database.connection() as connection:
            row = connection.execute(_PROGRESS, {"id": run_id}).first()
            return Progress(Status(row.status), row.revision, _place(connection, *row[1:])) if row else None

    def cancel(self, run_id: str) -> None:
        still_open = update(RunRecord).where(RunRecord.id == run_id, RunRecord.status.in_(OPEN))
        with self._database.alone() as connection:
            ended = connection.execute(still_open.values(status=Status.CANCELLED, revision=RunRecord.revision + 1))
            counters.add(connection, f"ended {Status.CANCELLED}", amount=ended.rowcount)

    def delete(self, run_id: str) -> None:
        self._database.write(delete(RunRecord).where(RunRecord.id == run_id))

    def set_deleted(self, run_id: str, owner: str, is_deleted: bool) -> bool:
        """Deletes it so that it can be brought back, or brings it back. False if they have no such run."""
        own = update(RunRecord).where(RunRecord.id == run_id, RunRecord.owner == owner)
        return bool(self._database.write(own.values(deleted_at=now() if is_deleted else None)))

    def history(self, owner: str, search: str, skip: int, most: int, deleted: Collection[str] = ()) -> Rows:
        """The `deleted` ones keep their places."""
        opening = func.substr(RunRecord.code, 1, 2000).label("opening")
        states = (RunRecord.status, RunRecord.outcome, RunRecord.verdict, RunRecord.deleted_at)
        query = select(RunRecord.id, RunRecord.created_at, RunRecord.language, opening, *states).where(
            RunRecord.owner == owner,
            RunRecord.searched.contains(as_searched(search), autoescape=True),
            RunRecord.deleted_at.is_(None) | RunRecord.id.in_(deleted),
        )
        return self._database.read(query.order_by(RunRecord.created_at.desc()).offset(skip).limit(most))

    def expire(self, days: int | None) -> int:
        """Deletes the ended runs that are older, and gives their number."""
        with self._database.alone() as connection:
            counters.forget_the_past(connection)
        self._database.write(delete(RunRecord).where(RunRecord.deleted_at < now() - UNDONE_WITHIN))
        return 0 if days is None else self._database.write(delete(RunRecord).where(is_past_retention(days)))


def is_past_retention(days: int) -> ColumnElement[bool]:
    return (RunRecord.created_at < now() - timedelta(days=min(days, 100_000))) & RunRecord.status.not_in(OPEN)


def as_searched(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _place(connection: Connection, status: str, *position: object) -> int | None:
    values = {column.key: value for column, value in zip(ORDER, position, strict=True)}
    return connection.scalar(_AHEAD, values) if status == Status.QUEUED else None
