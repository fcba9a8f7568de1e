import json
import re

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.store.models import db
from tests.scripted_model import Reply
from tests.support import BROKEN, SMELLY, TIDY, eventually, finished, token

SLOW = "import time\ntime.sleep(1)\n" + SMELLY


@pytest.fixture
def set_up(both):
    return both


@pytest.fixture
def client(make_app):
    return make_app().test_client()


def test_a_run_is_accepted_finished_and_kept_across_a_restart(make_app, client):
    response = client.post("/api/v1/runs", json={"code": SMELLY})
    assert (response.status_code, response.json["status"]) == (202, "queued")
    assert re.fullmatch("/api/v1/runs/[0-9a-f]{32}", response.location)
    run = finished(client, response.json["id"])
    assert run["final"]["code"] == TIDY
    restarted = make_app().test_client()
    assert restarted.get(response.location).json == run
    assert "Refactored in 1 step" in restarted.get(f"/runs/{run['id']}").text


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
    client.application.extensions["refactorgpt"].dispatcher.close()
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
        {"X-Forwarded-For": "192.0.2.7"},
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


def test_a_newer_database_is_refused_and_left_alone(make_app, client):
    with client.application.app_context(), db.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ToolFailed, match="newer"):
        make_app()


def test_identical_work_is_done_once(client):
    first, second = (client.post("/api/v1/runs", json={"code": SLOW}).json["id"] for _ in range(2))
    runs = [finished(client, run_id) for run_id in (first, second)]
    runs.append(client.post("/api/v1/runs", json={"code": SLOW}).json)
    assert [run["reused"] for run in runs] == [False, True, True]
    assert len({run["id"] for run in runs}) == 3
    assert runs[0]["stages"] == runs[1]["stages"] == runs[2]["stages"]
    figures = client.get("/metrics").text
    assert "refactorgpt_run_seconds_count 1.0" in figures
    assert 'refactorgpt_runs_ended_total{status="done"} 3.0' in figures
    assert client.post("/api/v1/runs", json={"code": SLOW, "stdin": "other"}).json["status"] == "queued"


def test_a_model_that_hangs_ends_its_run_and_frees_its_worker(make_app, model):
    model.replies += [Reply({}, hangs=True)]
    environment = {"OPENAI_BASE_URL": model.url, "REFACTORGPT_RUN_LIMIT": "10", "REFACTORGPT_WORKERS": "1"}
    client = make_app(environment).test_client()
    hung = client.post("/api/v1/runs", json={"code": SMELLY, "backend": "model"}).json["id"]
    assert finished(client, hung)["error"]["code"] == "too_slow"
    after = client.post("/api/v1/runs", json={"code": "x = 1", "backend": "rules"}).json["id"]
    assert finished(client, after)["status"] == "done"
