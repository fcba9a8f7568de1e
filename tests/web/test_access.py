"""A shared server: who gets in, whose turn it is, and what each may use."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.report import Report
from tests.scripted_model import KEY, finds
from tests.support import SMELLY, finished, token

PASSCODE, ADA, BEN = "blue heron", "a" * 20, "b" * 20
SHARED = {"REFACTORGPT_PASSCODE": f"{PASSCODE}, red kite 2", "REFACTORGPT_API_TOKEN": f"{ADA},{BEN}"}
IDLE = SHARED | {"REFACTORGPT_WORKERS": "0"}
FROM_AFAR = {"REMOTE_ADDR": "192.0.2.7"}


@pytest.fixture
def set_up(both):
    return both


def script(app, secret):
    client = app.test_client()
    client.environ_base |= FROM_AFAR | {"HTTP_AUTHORIZATION": f"Bearer {secret}"}
    return client


def student(app, passcode=PASSCODE, wanted="/history"):
    client = app.test_client()
    client.environ_base |= FROM_AFAR
    form = {"csrf": token(client, "/passcode"), "passcode": passcode}
    return client, client.post("/passcode", query_string={"next": wanted}, data=form)


def submit(client, number=0, **fields):
    return client.post("/api/v1/runs", json={"code": f"x = {number}", **fields})


def test_a_shared_server_does_not_say_that_code_stays_on_the_students_machine(make_app):
    client, _ = student(make_app(IDLE))
    for path in ("/", "/check"):
        page = client.get(path).text
        assert "is sent to this server" in page and "this machine" not in page


def test_nothing_but_the_door_answers_a_stranger(make_app):
    app = make_app(IDLE)
    stranger, answer = student(app, "wrong guess")
    assert answer.status_code == 401
    assert stranger.get("/history?q=a").location == "/passcode?next=/history?q%3Da"
    rules = (rule for rule in app.url_map.iter_rules() if not rule.endpoint.startswith(("access", "static")))
    for rule in rules:
        path = rule.build(dict.fromkeys(rule.arguments, "source"))[1]
        method = next(name for name in ("GET", "POST", "DELETE") if name in rule.methods)
        status = stranger.open(path, method=method, data={"csrf": token(stranger, "/passcode")}).status_code
        assert status in ((200,) if path == "/healthz" else (303, 401)), path
    assert submit(script(app, "c" * 20)).status_code == 401


def test_a_passcode_lets_one_browser_in_until_it_is_changed(make_app):
    app = make_app(IDLE)
    client, answer = student(app)
    assert (answer.location, client.get("/").status_code, client.get("/metrics").status_code) == ("/history", 200, 401)
    assert student(app, wanted="//elsewhere.example")[1].location == "/"
    cookies = [client.get_cookie(f"refactorgpt_{name}") for name in ("browser", "admitted")]

    def comes_in(app, cookies):
        other = app.test_client()
        for cookie in cookies:
            other.set_cookie(cookie.key, cookie.value)
        return other.get("/").status_code == 200

    assert comes_in(make_app(IDLE), cookies)
    assert not comes_in(app, cookies[1:])
    assert not comes_in(make_app(IDLE | {"REFACTORGPT_PASSCODE": "next term's"}), cookies)


def test_a_guesser_is_stopped_and_the_others_at_their_address_are_only_slowed(make_app, monkeypatch):
    waits = []
    monkeypatch.setattr("refactorgpt.store.admission.WRONG_PER_BROWSER", 2)
    monkeypatch.setattr("refactorgpt.store.admission.WRONG_PER_ADDRESS", 2)
    monkeypatch.setattr("refactorgpt.store.counters.now", lambda: datetime(2030, 1, 1))
    monkeypatch.setattr("refactorgpt.web.access.time", SimpleNamespace(sleep=waits.append))
    app = make_app(IDLE)
    guesser, _ = student(app, "wrong guess")
    tries = ({"csrf": token(guesser, "/passcode"), "passcode": each} for each in ("wrong again", PASSCODE))
    assert [guesser.post("/passcode", data=form).status_code for form in tries] == [401, 429]
    assert (student(app)[1].status_code, waits) == (303, [1])


def test_each_user_has_their_own_runs_and_limits_though_all_share_an_address(make_app):
    app = make_app(IDLE | {"REFACTORGPT_RUNS_PER_DAY": "2"})
    ada, (cleo, _) = script(app, ADA), student(app)
    first, second = submit(ada, 1), submit(ada, 2)
    assert ada.delete(first.location).status_code == 204
    refused = submit(ada, 3)
    assert (refused.status_code, refused.json["error"]["code"]) == (429, "rate_limit")
    assert 0 < int(refused.headers["Retry-After"]) <= 86_400
    own = submit(cleo, 4).json["id"]
    assert [run["id"] for run in cleo.get("/api/v1/runs").json["runs"]] == [own]
    assert cleo.get(second.location).status_code == 200
    assert cleo.delete(second.location).status_code == cleo.post(f"{second.location}/cancel").status_code == 403


def test_the_queue_is_fair_and_bounded(make_app):
    app = make_app(IDLE | {"REFACTORGPT_QUEUE": "5", "REFACTORGPT_USER_QUEUE": "3"})
    ada, ben, (cleo, _) = script(app, ADA), script(app, BEN), student(app)
    runs = [submit(ada, number) for number in range(4)]
    assert runs.pop().status_code == 429
    runs += [submit(ben, 5), submit(ben, 6)]
    assert [ada.get(run.location).json["place"] for run in runs] == [1, 3, 5, 2, 4]
    assert "number 3 in the queue" in ada.get(f"/runs/{runs[1].json['id']}").text
    full = cleo.post("/runs", data={"csrf": token(cleo), "code": "mine = 7"})
    assert (full.status_code, 15 <= int(full.headers["Retry-After"]) <= 75) == (503, True)
    assert "mine = 7" in full.text
    # Neither a run far back nor a server without threads may hold a stream open.
    assert '"place": 5' in ada.get(f"{runs[2].location}/events", multithread=True).text
    assert '"place": 1' in ada.get(f"{runs[0].location}/events").text


def test_model_tokens_are_limited_for_each_user(make_app, model):
    model.replies += [finds()]
    app = make_app(SHARED | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": KEY, "REFACTORGPT_TOKENS_PER_DAY": "900"})
    ada = script(app, ADA)
    run = finished(ada, submit(ada, code=SMELLY, backend="model").json["id"])
    assert KEY not in ada.get(f"/runs/{run['id']}").text
    assert "refactorgpt_model_tokens_total 907.0" in ada.get("/metrics").text
    assert submit(ada, backend="model").json["error"]["code"] == "token_limit"
    assert submit(ada, backend="rules").status_code == submit(script(app, BEN), backend="model").status_code == 202


def test_a_projects_report_is_not_for_the_class(make_app):
    app = make_app(IDLE)
    for digit, kind in (("1", "project"), ("2", "evaluation")):
        app.extensions["refactorgpt"].reports.save(Report(digit * 32, kind, f"title {digit}", (), ()))
    client = script(app, ADA)
    assert [client.get(f"/reports/{digit * 32}").status_code for digit in "12"] == [404, 200]
    listed = client.get("/reports").text
    assert "title 1" not in listed and "One report on a project is hidden" in listed


def test_a_report_is_deleted_only_on_a_server_of_ones_own(make_app):
    own = make_app({"REFACTORGPT_WORKERS": "0"})
    own.extensions["refactorgpt"].reports.save(Report("2" * 32, "evaluation", "samples", ("Of week 3.",), ()))
    for client, status in ((student(make_app(IDLE))[0], 403), (own.test_client(), 303)):
        assert "Of week 3." in client.get("/reports").text
        assert client.post(f"/reports/{'2' * 32}/delete", data={"csrf": token(client)}).status_code == status
    assert "Of week 3." not in client.get("/reports").text


def test_a_form_that_is_sent_twice_makes_one_run(make_app):
    client, _ = student(make_app(IDLE))
    form = {"csrf": token(client), "code": "x = 1"}
    assert len({client.post("/runs", data=form).location for _ in range(2)}) == 1
    assert len(client.get("/api/v1/runs").json["runs"]) == 1


def test_it_is_not_shared_without_isolation(make_app):
    with pytest.raises(Refused, match="real sandbox"):
        make_app(IDLE, sandbox="limits")


def test_on_a_shared_server_nobody_can_choose_the_model(make_app):
    token = "t" * 20
    client = make_app({"REFACTORGPT_API_TOKEN": token}).test_client()
    answer = client.get("/model", headers={"Authorization": f"Bearer {token}"})
    assert (answer.status_code, "only whoever runs it" in answer.text) == (403, True)
