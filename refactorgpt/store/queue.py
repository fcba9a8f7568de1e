"""The queue is the table of runs, so a restart of anything else loses nothing.

A run leaves `running` only under the claim that it was started with. A worker that was given up for dead can
therefore never end it a second time.
"""

import json
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Select, Update, func, insert, select, update
from sqlalchemy.orm import aliased

from refactorgpt.domain.documents import from_document, to_document
from refactorgpt.domain.run import Failure, Outcome, Run, Status
from refactorgpt.domain.snippet import Request
from refactorgpt.store import counters
from refactorgpt.store.admission import Admission
from refactorgpt.store.database import Database, Rows, now
from refactorgpt.store.models import RunRecord
from refactorgpt.store.runs import OPEN, ORDER, as_searched

REUSED_FOR = timedelta(hours=1)
DOUBLE_CLICK = timedelta(seconds=3)
MOST_DEATHS = 3
BUCKETS = (0.5, 1, 2, 5, 10, 30, 120)
"""Of the histogram of runs' seconds."""


@dataclass(frozen=True)
class Claim:
    run_id: str
    worker: str


@dataclass(frozen=True)
class Figures:
    open: dict[str, int]
    oldest_seconds: float
    totals: dict[str, int]


class RunQueue:
    def __init__(self, database: Database, admission: Admission) -> None:
        self._database = database
        self._admission = admission

    def add(self, request: Request, owner: str, fingerprint: str, may_be_repeated: bool = False) -> Run:
        """Raises Busy if there is no room. The run is done at once if an identical one was, not long ago.

        A request that `may_be_repeated`, as by a double click, gets the run that it has just started.
        """
        run = Run.queued(request)
        fixed = {"id": run.id, "owner": owner, "language": run.language, "code": request.snippet.code}
        fixed |= {"fingerprint": fingerprint, "request": json.dumps(to_document(request))}
        fixed |= {"searched": as_searched(request.snippet.code)}
        with self._database.alone() as connection:
            if may_be_repeated and (first := _just_started(connection, owner, fingerprint)):
                return replace(run, id=first)
            self._admission.take_within(connection, owner)
            counters.add(connection, "accepted")
            if twin := _ended_twin(connection, fingerprint, request):
                run = replace(twin, id=run.id, reused=True)
                _count_reuse(connection, 1)
            turn = _turn(connection, owner)
            connection.execute(
                insert(RunRecord).values(**fixed, created_at=now(), revision=0, turn=turn, **_changing(run))
            )
        return run

    def has_work(self) -> bool:
        return bool(self._database.read(_NEXT))

    def claim(self, worker: str) -> Claim | None:
        with self._database.alone() as connection:
            run_id = connection.scalar(_NEXT)
            if not run_id:
                return None
            started = {"status": Status.RUNNING, "worker": worker, "revision": RunRecord.revision + 1}
            connection.execute(update(RunRecord).where(RunRecord.id == run_id).values(started))
        return Claim(run_id, worker)

    def beat(self, claim: Claim) -> bool:
        """False if the run is no longer this worker's: it was cancelled, deleted or handed on."""
        return bool(self._database.write(_held(claim).values(beat=RunRecord.beat + 1)))

    def save(self, claim: Claim, run: Run) -> bool:
        return bool(self._database.write(_held(claim).values(revision=RunRecord.revision + 1, **_changing(run))))

    def finish(self, claim: Claim, run: Run, seconds: float) -> bool:
        """Also ends the identical runs that were waiting for it."""
        with self._database.alone() as connection:
            if not _end(connection, claim, run):
                return False
            counters.add(connection, f"took {next((most for most in BUCKETS if seconds <= most), 'longer')}")
            counters.add(connection, "milliseconds", amount=round(1000 * seconds))
            fingerprint = connection.scalar(select(RunRecord.fingerprint).where(RunRecord.id == claim.run_id))
            is_twin = (RunRecord.status == Status.QUEUED, RunRecord.fingerprint == fingerprint)
            if run.status is Status.DONE and connection.scalar(select(func.count()).where(*is_twin)):
                copied = {"revision": RunRecord.revision + 1, **_changing(replace(run, reused=True))}
                _count_reuse(connection, connection.execute(update(RunRecord).where(*is_twin).values(copied)).rowcount)
        return True

    def release(self, claim: Claim, has_died: bool) -> bool:
        """Puts it back in its old place. A run on which workers keep dying fails."""
        with self._database.alone() as connection:
            row = connection.execute(
                select(RunRecord.deaths, RunRecord.document).where(RunRecord.id == claim.run_id)
            ).first()
            if row and has_died and row.deaths + 1 >= MOST_DEATHS:
                error = Failure(
                    "worker_died", f"Its worker died {MOST_DEATHS} times, so it was given up. Nothing was changed."
                )
                run = replace(from_document(Run, json.loads(row.document)), status=Status.FAILED, error=error)
                return _end(connection, claim, run)
            changes = {
                "status": Status.QUEUED,
                "deaths": RunRecord.deaths + 1 if has_died else RunRecord.deaths,
                "revision": RunRecord.revision + 1,
            }
            is_back = connection.execute(_held(claim).values(changes)).rowcount
            counters.add(connection, "requeued", amount=is_back)
        return bool(is_back)

    def running(self) -> Rows:
        return self._database.read(
            select(RunRecord.id, RunRecord.worker, RunRecord.beat).where(RunRecord.status == Status.RUNNING)
        )

    def figures(self) -> Figures:
        sizes = select(RunRecord.status, func.count(), func.min(RunRecord.created_at)).where(RunRecord.status.in_(OPEN))
        with self._database.connection() as connection:
            rows = connection.execute(sizes.group_by(RunRecord.status)).all()
            oldest = next(((now() - since).total_seconds() for status, _, since in rows if status == Status.QUEUED), 0)
            return Figures({status: count for status, count, _ in rows}, oldest, counters.totals(connection))


def _next() -> Select[str]:
    """A run waits while an identical one is at work."""
    other = aliased(RunRecord)
    at_work = select(other.fingerprint).where(other.status == Status.RUNNING)
    free = select(RunRecord.id).where(RunRecord.status == Status.QUEUED, RunRecord.fingerprint.not_in(at_work))
    return free.order_by(*ORDER).limit(1)


_NEXT = _next()


def _turn(connection: Connection, owner: str) -> int:
    """The round that is being served, or the one after this user's last."""
    rounds = select(func.min(RunRecord.turn), func.max(RunRecord.turn).filter(RunRecord.owner == owner))
    current, own = connection.execute(rounds.where(RunRecord.status == Status.QUEUED)).one()
    return int(current or 0) if own is None else int(own) + 1


def _just_started(connection: Connection, owner: str, fingerprint: str) -> str | None:
    own = select(RunRecord.id).where(RunRecord.owner == owner, RunRecord.fingerprint == fingerprint)
    is_live = RunRecord.deleted_at.is_(None), RunRecord.status.in_((*OPEN, Status.DONE))
    return connection.scalar(own.where(*is_live, RunRecord.created_at > now() - DOUBLE_CLICK).limit(1))


def _ended_twin(connection: Connection, fingerprint: str, request: Request) -> Run | None:
    """Not one that a second try might better: a check that told nothing, or a model's failure."""
    settled = [Outcome.REFACTORED, Outcome.UNCHANGED, *([Outcome.REJECTED] if request.backend == "rules" else [])]
    found = select(RunRecord.document).where(RunRecord.fingerprint == fingerprint, RunRecord.outcome.in_(settled))
    document = connection.scalar(found.where(RunRecord.created_at > now() - REUSED_FOR).limit(1))
    return from_document(Run, json.loads(document)) if document else None


def _held(claim: Claim) -> Update:
    is_held = (RunRecord.id == claim.run_id, RunRecord.status == Status.RUNNING, RunRecord.worker == claim.worker)
    return update(RunRecord).where(*is_held)


def _end(connection: Connection, claim: Claim, run: Run) -> bool:
    ended = connection.execute(_held(claim).values(revision=RunRecord.revision + 1, **_changing(run))).rowcount
    counters.add(connection, f"ended {run.status}", amount=ended)
    return bool(ended)


def _count_reuse(connection: Connection, runs: int) -> None:
    for name in ("reused", f"ended {Status.DONE}"):
        counters.add(connection, name, amount=runs)


def _changing(run: Run) -> dict[str, Any]:
    own = (stage.verdict for stage in run.stages if any(step.backend == "user" for step in stage.steps))
    verdict = next(("uncompiled" if each.does_not_compile else each.verdict for each in own if each), None)
    return {"status": run.status, "outcome": run.outcome, "verdict": verdict, "document": json.dumps(to_document(run))}
