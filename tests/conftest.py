import os
from dataclasses import replace

import pytest

from refactorgpt.config import ModelSettings, Settings
from refactorgpt.domain.run import Run
from refactorgpt.web import create_app
from refactorgpt.wiring import Order, Product
from tests.scripted_model import KEY, ScriptedModel


@pytest.fixture(scope="session", autouse=True)
def _no_real_model():
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "REFACTORGPT_MODEL"):
        os.environ.pop(name, None)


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
def make_app(settings, tmp_path):
    made = []

    def make(**changes):
        made.append(create_app(replace(settings, data_dir=tmp_path, **changes)))
        return made[-1]

    yield make
    for app in made:
        app.extensions["refactorgpt"].close()
