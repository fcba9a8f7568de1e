import json
import re
import sqlite3
import urllib.request
from contextlib import closing

import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.store.models import db
from tests.support import BROKEN, SMELLY, TIDY, eventually, serving

SLOW = "import time\ntime.sleep(1)\n" + SMELLY
WITHOUT_GUNICORN = ("-c", "import sys; sys.modules['gunicorn'] = None; from refactorgpt.cli import main; main()")


@pytest.fixture
def client(make_app):
    return make_app().test_client()


def finished(client, run_id):
    return eventually(
        lambda: (run := client.get(f"/api/v1/runs/{run_id}").json)["status"] not in ("queued", "running") and run
    )


def token(client):
    return re.search(r'name="csrf" value="(\w+)"', client.get("/").text)[1]


def fetch(url, body=None):
    request = urllib.request.Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


def test_a_run_is_accepted_finished_and_kept_across_a_restart(make_app, client):
    response = client.post("/api/v1/runs", json={"code": SMELLY})
    assert (response.status_code, response.json["status"]) == (202, "queued")
    assert re.fullmatch("/api/v1/runs/[0-9a-f]{32}", response.location)
    run = finished(client, response.json["id"])
    assert run["final"]["code"] == TIDY
    restarted = make_app().test_client()
    assert restarted.get(response.location).json == run
    assert "Refactored in 1 step" in restarted.get(f"/runs/{run['id']}").text


@pytest.mark.parametrize("start", [("-m", "refactorgpt"), WITHOUT_GUNICORN], ids=["gunicorn", "werkzeug"])
def test_a_run_that_a_killed_server_had_begun_is_finished_by_the_next(tmp_path, start):
    with serving(tmp_path, start) as (address, process):
        assert fetch(f"{address}/healthz")["status"] == "ok"
        path = f"/api/v1/runs/{fetch(f'{address}/api/v1/runs', {'code': SLOW})['id']}"
        eventually(lambda: fetch(address + path)["status"] == "running")
        for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children()]:
            each.kill()
    with serving(tmp_path, start) as (address, process):
        run = eventually(lambda: (run := fetch(address + path))["status"] == "done" and run)
        family = psutil.Process(process.pid).children(recursive=True)
    assert [stage["name"] for stage in run["stages"]] == ["original", "refactored"]
    assert eventually(
        lambda: not [p for p in psutil.wait_procs(family, 0.2)[1] if p.status() != psutil.STATUS_ZOMBIE], 20
    )


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ([], 400, "JSON object"),
        ({}, 400, "`code` is missing"),
        ({"code": 5}, 400, "must be a string"),
        ({"code": "x = 1", "stdin": ["a"]}, 400, "`stdin`"),
        ({"code": "x = 1", "stdin": "\0"}, 400, "NUL"),
        ({"code": "x = 1", "technique": "tidy"}, 400, "extract_method"),
        ({"code": '#include <stdio.h>\nint main() { printf("a"); }'}, 400, "C"),
        ({"code": "x = 1\n" * 99_999}, 413, "limit"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, body, status, cause):
    response = client.post("/api/v1/runs", json=body)
    assert response.status_code == status
    assert cause in response.json["error"]["message"]


def test_an_unknown_run_is_not_found(client):
    assert client.get("/api/v1/runs/" + "0" * 32).json["error"]["code"] == "not_found"
    assert client.get("/runs/nonsense").status_code == 404


def test_verify_answers_with_a_verdict(client):
    assert client.post("/api/v1/verify", json={"before": SMELLY, "after": TIDY}).json["verdict"] == "same"
    assert client.post("/api/v1/verify", json={"before": SMELLY, "after": BROKEN}).json["counterexample"]["call"]


def test_events_end_with_the_run(client):
    location = client.post("/api/v1/runs", json={"code": SMELLY}).location
    events = re.findall(
        "data: (.*)", eventually(lambda: '"done"' in (text := client.get(f"{location}/events").text) and text)
    )
    assert json.loads(events[-1])["status"] == "done"


def test_a_cancelled_run_stays_cancelled(client):
    location = client.post("/api/v1/runs", json={"code": SLOW}).location
    assert client.post(f"{location}/cancel").json["status"] == "cancelled"
    client.application.extensions["refactorgpt"].queue.close()
    assert client.get(location).json["status"] == "cancelled"


def test_a_link_lets_others_read_a_run_but_not_delete_it(client):
    location = client.post("/runs", data={"csrf": token(client), "code": SMELLY}).location
    other = client.application.test_client()
    assert other.get(location).status_code == 200
    assert other.post(f"{location}/delete", data={"csrf": token(other)}).status_code == 403
    assert "area" not in other.get("/history").text
    assert client.delete(f"/api/v1{location}").status_code == 204
    assert client.get(location).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_start_a_run(client, headers):
    assert client.post("/api/v1/runs", json={"code": SMELLY}, headers=headers).status_code == 403


def test_another_machine_is_not_answered(client):
    assert client.get("/", environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 403


def test_a_form_needs_its_own_browsers_token(client):
    stolen = token(client.application.test_client())
    assert client.post("/runs", data={"code": SMELLY}).status_code == 403
    assert client.post("/runs", data={"code": SMELLY, "csrf": stolen}).status_code == 403
    assert client.post("/api/v1/runs", data=json.dumps({"code": SMELLY}), content_type="text/plain").status_code == 400


def test_the_page_says_where_code_is_sent_and_when_nothing_is_isolated(make_app, with_model):
    page = make_app(model=with_model.settings.model, sandbox="limits").test_client().get("/").text
    assert f"sent to <strong>{with_model.settings.model.destination}</strong>" in page
    assert "No isolation" in page


def test_the_description_lists_every_route_and_field(client):
    described = client.get("/api/v1/openapi.json").json
    rules = (rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api/v1"))
    routes = {
        (rule.rule[7:].replace("<run_id>", "{id}"), m.lower())
        for rule in rules
        for m in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert routes == {
        (path, method) for path, item in described["paths"].items() for method in item if method != "parameters"
    }
    run = finished(client, client.post("/api/v1/runs", json={"code": SMELLY}).json["id"])
    stage = run["stages"][1]
    for name, document in {
        "Run": run,
        "Stage": stage,
        "Verdict": stage["verdict"],
        "Metrics": stage["metrics"],
    }.items():
        assert set(described["components"]["schemas"][name]["properties"]) == set(document)


def test_the_migrations_make_what_the_models_describe(client):
    with client.application.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []


def test_a_newer_database_is_refused_and_left_alone(make_app, client, tmp_path):
    with closing(sqlite3.connect(tmp_path / "runs.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ToolFailed, match="newer"):
        make_app()
