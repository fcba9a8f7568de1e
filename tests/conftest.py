import gc
import os
import re
import secrets
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.server import SET_UPS
from benchmarks.services import Postgres, Redis, can_start_both
from refactorgpt.checker import Checker, fault_search, search
from refactorgpt.config import ModelSettings, Settings
from refactorgpt.domain.run import Run
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.web import create_app
from refactorgpt.wiring import COLLECT_AFTER, Order, Product
from tests.browsing import AXE
from tests.scripted_model import KEY, ScriptedModel
from tests.support import SMELLY, need, serving

EXPECTED_FAILURE = re.compile("status of (400|401|502)")
"""A refusal, or a proxy whose server the test has stopped."""

gc.set_threshold(*COLLECT_AFTER)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a server or a time limit."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(config, items):
    """Each worker is dealt one run of the tests. It starts with its share of the slow ones, so that none ends late."""
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    slow = [item for item in items if item.get_closest_marker("slow")]
    rest = [item for item in items if not item.get_closest_marker("slow")]
    shares = (rest[len(rest) * at // workers : len(rest) * (at + 1) // workers] for at in range(workers))
    items[:] = [item for at, share in enumerate(shares) for item in (*slow[at::workers], *share)]


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(
        report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.stats.get("skipped", ())
    )
    for reason, count in sorted(reasons.items()):
        terminalreporter.write_line(f"Skipped {count}: {reason}")


@pytest.fixture(scope="session", autouse=True)
def _no_real_model(tmp_path_factory):
    """Nor a real database: the tests must never touch a server that the developer's settings name."""
    server = ("MODEL", "DATABASE_URL", "BROKER_URL", "PASSCODE", "API_TOKEN", "RETENTION_DAYS")
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", *(f"REFACTORGPT_{name}" for name in server)):
        os.environ.pop(name, None)
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))


@pytest.fixture(scope="session")
def settings(tmp_path_factory, _no_real_model):
    return replace(Settings.from_environment(), data_dir=tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def product(settings):
    with Product(settings) as made:
        yield made


@pytest.fixture
def refactor(product):
    def run(code, using=product, **options):
        request = using.request(Order(code, **options))
        return using.execute(Run.queued(request), request)

    return run


@pytest.fixture
def short_search(monkeypatch):
    """For tests of the engine. The checker still goes on while changed lines are unreached, but not for as long."""
    monkeypatch.setattr(search, "LEAST_INPUTS", 200)
    monkeypatch.setattr(search, "INPUTS_PER_ROUTINE", 25)
    monkeypatch.setattr(search, "MOST_INPUTS", 1000)
    monkeypatch.setattr(search, "MORE_FOR_MENUS", 100)
    monkeypatch.setattr(search, "QUIET_INPUTS", 75)
    monkeypatch.setattr(fault_search, "MOST_FAULTS", 3)


@pytest.fixture
def unmeasured(monkeypatch):
    """For tests of what is made and its verdict, half of whose time would go to timing it and looking for bugs."""
    monkeypatch.setattr(Toolchain, "measure", lambda toolchain, code, stdin="": (toolchain.structure(code), None))
    monkeypatch.setattr(Checker, "crashes", lambda checker: [])


@pytest.fixture
def short_lived_jvms(monkeypatch):
    """Maven and JUnit end before the optimising compiler has paid for itself, and spend an eighth on verifying."""
    unverified = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC {unverified}")


@pytest.fixture
def verify(product):
    def check(before, after, may_remove=(), **options):
        with product.checker(product.request(Order(before, **options))) as checker:
            return checker.check(after, may_remove)

    return check


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def with_model(settings, model):
    with Product(replace(settings, model=ModelSettings(model.url, "scripted", KEY, timeout_seconds=2))) as made:
        yield made


@pytest.fixture
def ask(refactor, model, with_model):
    """A run whose model gives these replies."""

    def run(*script, code=SMELLY, backend="model", **options):
        model.replies += script
        return refactor(code, using=with_model, backend=backend, **options)

    return run


@pytest.fixture(scope="session")
def cluster_services():
    need(can_start_both(), "PostgreSQL and Redis")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        os.chmod(folder, 0o711)
        services = Postgres(Path(folder, "postgres")), Redis()
        for service in services:
            cleanup.callback(service.kill)
            service.start()
        yield services


@pytest.fixture
def set_up():
    """The settings that choose the store and the broker. A module that wants both set-ups overrides it with `both`."""
    return {}


@pytest.fixture(params=SET_UPS)
def both(request):
    if request.param == "embedded":
        return {}
    postgres, redis = request.getfixturevalue("cluster_services")
    database = postgres.new_database(f"test_{secrets.token_hex(6)}")
    return {"REFACTORGPT_DATABASE_URL": database, "REFACTORGPT_BROKER_URL": redis.url}


@pytest.fixture
def make_app(tmp_path, set_up):
    made = []

    def make(environment=(), **changes):
        given = {**os.environ, "REFACTORGPT_DATA_DIR": str(tmp_path), **set_up, **dict(environment)}
        made.append(create_app(replace(Settings.from_environment(given), **changes), is_warm=False))
        return made[-1]

    yield make
    for app in made:
        app.extensions["refactorgpt"].close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as (url, _):
        yield url


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    need(chromium and AXE.exists(), "Chromium and the editor's bundle")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """Its test also fails on a console error, or on a request that leaves the server."""
    options = {"viewport": {"width": 1280, "height": 720}, "permissions": ["clipboard-read", "clipboard-write"]}
    with browser.new_context(base_url=address, ignore_https_errors=True, **options) as context:
        context.set_default_timeout(60_000)
        page, faults = context.new_page(), []
        page.on(
            "console",
            lambda message: (
                message.type == "error" and not EXPECTED_FAILURE.search(message.text) and faults.append(message.text)
            ),
        )
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("http://127.0.0.1:", "https://127.0.0.1:", "file:"))
                or faults.append(request.url)
            ),
        )
        yield page
        assert faults == []
