"""The store over time: leases, retention, backups, and databases that earlier versions wrote."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from refactorgpt.domain.documents import to_document
from refactorgpt.domain.run import Status
from refactorgpt.store.database import now
from refactorgpt.store.models import RunRecord, db
from tests.support import CASES, command, eventually

STORED = sorted((CASES / "stored").glob("*.sqlite"))
IDLE = {"REFACTORGPT_WORKERS": "0"}


@pytest.fixture
def set_up(both):
    return both


def submit(app, number=0):
    return app.test_client().post("/api/v1/runs", json={"code": f"x = {number}"}).json["id"]


def holds(document, expected):
    """A later version may add fields, but must keep these."""
    if isinstance(expected, dict):
        return isinstance(document, dict) and all(
            name in document and holds(document[name], v) for name, v in expected.items()
        )
    if isinstance(expected, list):
        return isinstance(document, list) and len(document) == len(expected) and all(map(holds, document, expected))
    return document == expected


def test_a_silent_worker_loses_its_run_and_cannot_end_it_later(make_app, monkeypatch):
    monkeypatch.setattr("refactorgpt.jobs.supervisor.SILENCE_SECONDS", 0.3)
    app = make_app(IDLE)
    run_id, node = submit(app), app.extensions["refactorgpt"].dispatcher
    for death in range(3):
        claim = node.queue.claim(f"another machine {death}")
        eventually(lambda: node.runs.progress(run_id).status is not Status.RUNNING)
        assert not node.queue.finish(claim, replace(node.runs.get(run_id).run, status=Status.DONE), 1)
    assert node.runs.get(run_id).run.error.code == "worker_died"


def test_retention_deletes_only_old_runs_that_have_ended(make_app):
    app = make_app(IDLE)
    store = app.extensions["refactorgpt"].store
    old, waiting, new = (submit(app, number) for number in range(3))
    for run_id in (old, new):
        store.cancel(run_id)
    with app.app_context(), db.engine.begin() as connection:
        connection.execute(update(RunRecord).where(RunRecord.id != new).values(created_at=now() - timedelta(days=31)))
    app.extensions["refactorgpt"].dispatcher.close()
    assert store.expire(None) == 0
    make_app(IDLE | {"REFACTORGPT_RETENTION_DAYS": "30"})
    eventually(lambda: not store.get(old))
    assert store.get(waiting) and store.get(new)


def test_a_backup_is_restored_into_another_store(make_app, set_up, tmp_path):
    app = make_app(IDLE)
    run_id, file = submit(app), tmp_path / "backup"
    assert b"1 run and" in command("backup", file, REFACTORGPT_DATA_DIR=str(tmp_path), **set_up).stdout
    assert command("backup", file, REFACTORGPT_DATA_DIR=str(tmp_path), **set_up).returncode == 2
    elsewhere = {"REFACTORGPT_DATA_DIR": str(tmp_path / "other"), "REFACTORGPT_DATABASE_URL": ""}
    assert [command("restore", file, **elsewhere).stdout[:11] for _ in range(2)] == [b"Added 1 run", b"Added 0 run"]
    restored = make_app(IDLE | elsewhere).extensions["refactorgpt"]
    assert restored.store.get(run_id) == app.extensions["refactorgpt"].store.get(run_id)
    assert restored.secret_key == app.extensions["refactorgpt"].secret_key
    file.write_bytes(file.read_bytes()[:5000])
    assert b"damaged" in command("restore", file, **elsewhere).stderr


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_what_an_earlier_version_stored_opens_whole(make_app, set_up, tmp_path, stored):
    if set_up:
        assert command("restore", stored, REFACTORGPT_DATA_DIR=str(tmp_path), **set_up).returncode == 0
    else:
        shutil.copy(stored, tmp_path / "runs.sqlite")
    app, expected = make_app(IDLE), json.loads(stored.with_suffix(".json").read_bytes())
    client, services = app.test_client(), app.extensions["refactorgpt"]
    client.set_cookie("refactorgpt_browser", expected["cookie"])
    assert [run["id"] for run in client.get("/api/v1/runs").json["runs"]] == list(expected["runs"])
    assert len(services.store.history(services.store.get(min(expected["runs"])).owner, " RETURN  ", 0, 50)) > 0
    for run_id, run in expected["runs"].items():
        assert holds(client.get(f"/api/v1/runs/{run_id}").json, run)
        assert holds(to_document(services.store.get(run_id).request), expected["requests"][run_id])
        assert client.get(f"/runs/{run_id}").status_code == 200
    for report_id, report in expected["reports"].items():
        assert holds(to_document(services.reports.get(report_id)), report)
        assert client.get(f"/reports/{report_id}").status_code == 200


def test_a_deleted_run_is_erased_after_an_hour(make_app):
    app = make_app(IDLE)
    store, (old, recent) = app.extensions["refactorgpt"].store, (submit(app, number) for number in range(2))
    for run_id in (old, recent):
        assert store.set_deleted(run_id, "", True) and not store.get(run_id)
    with app.app_context(), db.engine.begin() as connection:
        connection.execute(update(RunRecord).where(RunRecord.id == old).values(deleted_at=now() - timedelta(hours=2)))
    store.expire(None)
    assert [store.set_deleted(run_id, "", False) for run_id in (old, recent)] == [False, True]


def test_backup_needs_a_store_and_restore_warns_of_retention(tmp_path):
    here = {"REFACTORGPT_DATA_DIR": str(tmp_path / "data")}
    refused = command("backup", tmp_path / "copy", **here)
    assert (refused.returncode, b"holds no store" in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])
    with closing(sqlite3.connect(shutil.copy(STORED[0], tmp_path / "old"))) as old, old:
        old.execute("UPDATE runs SET created_at = '2020-01-01 00:00:00.000000'")
    assert (
        b"more than 30 days ago" in command("restore", tmp_path / "old", REFACTORGPT_RETENTION_DAYS="30", **here).stdout
    )
