"""Whole results of the engine, for programs with several things to tidy."""

import tomllib

import pytest

from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.engine.score import score
from refactorgpt.wiring import Order
from tests.support import CASES, cases, text_of

RESULTS = tomllib.loads((CASES / "results.toml").read_text(encoding="utf-8"))


@pytest.fixture
def planned(product):
    """Gives the program as it was read, and the text that the engine makes of it."""

    def plan(text):
        snippet = product.request(Order(text)).snippet
        toolchain = product.toolchains[snippet.language]
        engine = Engine(toolchain, Restrictions(snippet.code), pytest.fail, is_cut=snippet.is_cut)
        result = engine.plan(snippet.code).result
        assert engine.limits.rejected == set(), "a step did not compile"
        return toolchain.program(snippet.code), result

    return plan


@pytest.mark.parametrize("case", RESULTS.values(), ids=RESULTS)
def test_the_whole_result(planned, case):
    assert planned(case["before"])[1].text == case.get("after", case["before"])


@pytest.mark.parametrize(("folder", "case"), cases("everyday"))
def test_an_everyday_program_gets_easier_to_read(planned, folder, case):
    original, result = planned(text_of(folder, "code.*"))
    assert score(result) < score(original)


@pytest.mark.parametrize("path", sorted((CASES / "faults").iterdir()), ids=lambda path: path.name)
def test_no_technique_breaks(planned, path):
    original, result = planned(path.read_text(encoding="utf-8"))
    assert score(result) <= score(original)


@pytest.mark.parametrize(("longest", "count", "width"), [(78, 5, 79), (86, 5, 88), (86, 4, 100), (110, 5, 110)])
def test_a_file_that_keeps_to_a_width_is_written_to_it(product, longest, count, width):
    code = f"{'#' * longest}\n" * count + f"# https://example.org/{'a' * 130}\nsize = 1\n"
    assert product.python.program(code).dialect.printer.style.width == width
