import os
import tomllib

import pytest

from refactorgpt import techniques
from refactorgpt.domain.snippet import Language
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.limits import Limits
from tests.support import CASES

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
TABLES = tomllib.loads((CASES / "techniques.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("technique", "case"),
    [
        pytest.param(technique, case, id=f"{technique}-{case['name']}")
        for technique, cases in TABLES.items()
        for case in cases
    ],
)
def test_a_technique_rewrites_or_says_why_not(refactor, technique, case):
    run = refactor(case["before"], technique=technique)
    if "refused" in case:
        assert run.outcome == "unchanged", run.stages[-1].code
        assert case["refused"] in run.notes[0]
        return
    assert (run.outcome, run.stages[1].verdict.verdict) == ("refactored", "same")
    others = {step.technique for step in run.stages[1].steps} - {technique}
    assert run.steps[0].technique == technique
    assert all(techniques.discovered()[name].clears_up for name in others)
    lines = iter(run.stages[1].code.split("\n"))
    assert all(line in lines for line in case["after"].splitlines()), run.stages[1].code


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
    proposal = Engine(toolchain, Limits(code), pytest.fail, forced=technique).plan(code).whole
    assert (proposal.steps[0].technique, toolchain.problem(proposal.code)) == (technique, None)
    if "REFACTORGPT_FUZZ" in os.environ:
        assert refactor(code, technique=technique).outcome == "refactored"
