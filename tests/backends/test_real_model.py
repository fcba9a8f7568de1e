"""Goes through a real OpenAI-compatible server, on request: set REFACTORGPT_TEST_MODEL_URL to its address."""

import os
from dataclasses import replace

import pytest

from refactorgpt.backends.model.client import Client
from refactorgpt.backends.model.prompting import list_of
from refactorgpt.backends.model.replies import records_in
from refactorgpt.config import ModelSettings
from refactorgpt.wiring import Product
from tests.support import SMELLY

URL, NAME, KEY = (os.environ.get(f"REFACTORGPT_TEST_MODEL_{part}", "") for part in ("URL", "NAME", "KEY"))
pytestmark = pytest.mark.skipif(not URL, reason="REFACTORGPT_TEST_MODEL_URL names no server")


@pytest.fixture
def real():
    return replace(ModelSettings.at(URL, NAME, KEY), timeout_seconds=600)


def test_structured_output_comes_back_as_records(real):
    schema = list_of("primes", 2, value={"type": "integer"})
    question = 'Give two primes as JSON, in this shape: {"primes": [{"value": 2}]}'
    records = records_in(Client(real, []).ask("try", "Answer briefly.", question, schema), "primes")
    assert records and all(isinstance(record["value"], int) for record in records)


def test_hybrid_asks_it_and_hands_over_a_checked_result(real, settings, refactor):
    with Product(replace(settings, model=real)) as product:
        run = refactor(SMELLY, using=product)
    first = run.exchanges[0]
    assert (first.purpose, first.error) == ("rewrite", None)
    assert first.prompt_tokens and first.reply
    assert run.outcome == "refactored" and run.stages[run.final.stage].verdict.same
