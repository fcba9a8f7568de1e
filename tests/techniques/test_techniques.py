import os
import tomllib

import pytest

from refactorgpt import techniques
from refactorgpt.domain.snippet import Language
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from tests.support import CASES

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
TABLES = tomllib.loads((CASES / "techniques.toml").read_text(encoding="utf-8"))


def cases_with(key):
    found = ((technique, case) for technique, cases in TABLES.items() for case in cases if key in case)
    return [pytest.param(technique, case, id=f"{technique}-{case['name']}") for technique, case in found]


@pytest.mark.parametrize(("technique", "case"), cases_with("after"))
def test_a_technique_rewrites(refactor, technique, case):
    run = refactor(case["before"], technique=technique)
    assert (run.outcome, run.stages[1].verdict.verdict) == ("refactored", "same")
    assert (run.steps[0].technique, run.stages[1].code) == (technique, case["after"])


@pytest.mark.parametrize(("technique", "case"), cases_with("refused"))
def test_a_technique_says_why_not(refactor, technique, case):
    run = refactor(case["before"], technique=technique)
    title = techniques.title(technique)
    assert (run.outcome, run.notes[0]) == ("unchanged", f"{title} does not apply: {case['refused']}.")


@pytest.mark.parametrize(("technique", "case"), cases_with("applies_with"))
def test_a_technique_passes_over_code_whose_twin_it_rewrites(product, technique, case):
    def plan(code):
        toolchain = product.toolchains[product.snippet(code).language]
        return Engine(toolchain, Restrictions(code), pytest.fail, forced=technique).plan(code).whole

    assert plan(case["before"]) is None
    assert plan(case["before"].replace(*case["applies_with"])).steps[0].technique == technique


@pytest.mark.parametrize(
    ("technique", "language"),
    [
        (name, language)
        for name, kind in techniques.for_snippets().items()
        for language in Language
        if kind.language in (None, language)
    ],
)
def test_every_technique_has_a_lesson_whose_example_it_refactors(product, refactor, technique, language):
    """Checking all the results takes minutes, so that is left to a run with REFACTORGPT_FUZZ."""
    code, toolchain = techniques.discovered()[technique].examples()[language], product.toolchains[language]
    assert product.snippet(code).language is language
    proposal = Engine(toolchain, Restrictions(code), pytest.fail, forced=technique).plan(code).whole
    assert (proposal.steps[0].technique, toolchain.problem(proposal.code)) == (technique, None)
    if "REFACTORGPT_FUZZ" in os.environ:
        assert refactor(code, technique=technique).outcome == "refactored"
