import re
from dataclasses import replace

import pytest

from refactorgpt import gallery
from refactorgpt.code.expressions import Literal, literal
from refactorgpt.domain.steps import versions
from refactorgpt.techniques import general_name
from refactorgpt.techniques.inline_temp import InlineTemp
from refactorgpt.wiring import Order
from tests.checker.test_checker import LOCKED
from tests.support import CASES, SMELLY, TIDY, cases, text_of

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
TWO = SMELLY + "\n\ndef girth(width, height):\n    answer = 2 * (width + height)\n    return answer\n"
PLACEHOLDER = re.compile(r"(?i)\b_?(helper|extracted|te?mp_?\d|(var|val|value|func)_?\d)")


def assert_tidy(product, run):
    toolchain, original = product.toolchains[run.language], run.stages[0].code
    assert [stage.verdict.verdict for stage in run.stages[1:]] == ["same"] * (len(run.stages) - 1)
    before, after = (
        {tuple(re.findall(r"\w+", comment)) for comment in toolchain.comments(code)}
        for code in (original, run.final.code)
    )
    assert before <= after
    assert set(PLACEHOLDER.findall(run.final.code)) <= set(PLACEHOLDER.findall(original))
    makers = [step.key.split()[0] for step in run.steps]
    assert all(step.technique in (name, general_name(name)) for step, name in zip(run.steps, makers, strict=True))
    assert versions(original, run.steps)[-1] == run.final.code


@pytest.mark.parametrize(("folder", "case"), cases("smelly"))
def test_a_smell_is_found_and_cured_for_good(product, refactor, folder, case):
    run = refactor(text_of(folder, "code.*"))
    assert case["technique"] in [finding.technique for finding in run.findings[:3]]
    assert_tidy(product, run)
    assert refactor(run.final.code).outcome == "unchanged"


@pytest.mark.parametrize("sample", gallery.samples()[1::2], ids=lambda sample: sample.id)
def test_a_samples_technique_works_when_forced(product, refactor, sample):
    run = refactor(sample.original, technique=sample.technique)
    assert run.steps[0].technique == sample.technique
    assert_tidy(product, run)


@pytest.mark.parametrize("path", sorted((CASES / "clean").iterdir()), ids=lambda path: path.name)
def test_good_code_is_left_alone(refactor, path):
    run = refactor(path.read_text(encoding="utf-8"))
    assert (run.outcome, run.findings) == ("unchanged", ())


def test_the_fixer_drops_a_step_that_changes_behaviour_and_keeps_the_rest(refactor, monkeypatch):
    look_at = InlineTemp.look_at

    def faulty(self, routine):
        for move in look_at(self, routine):
            twos = [number for number in routine.all(Literal) if number.value == 2]
            yield replace(move, changes={**move.changes, **{two: literal(3) for two in twos}})

    monkeypatch.setattr(InlineTemp, "look_at", faulty)
    run = refactor(TWO)
    assert [(stage.name, stage.verdict.verdict) for stage in run.stages[1:]] == [
        ("refactored", "different"),
        ("fixed", "same"),
    ]
    assert run.final.code == TWO.replace(SMELLY, TIDY)
    assert "changed behaviour, and was dropped" in run.notes[0]


def test_the_fixer_drops_a_step_that_no_input_reaches_and_keeps_the_rest(refactor):
    loop = "total = 0\n        for letter in code:\n            total += ord(letter)\n        return total"
    run = refactor(LOCKED.replace('return "open"', loop) + f"\n\n{SMELLY}")
    assert run.final.code.endswith(TIDY)
    assert "total += ord(letter)" in run.final.code
    assert "No input reached lines 6-9" in run.notes[0]


def test_code_that_mostly_cannot_run_is_offered_whole_with_the_cause(refactor):
    loop = "    total = 0\n    for letter in code:\n        total += ord(letter)\n"
    ending = "    print(total)\n    print(code)\n    print(len(code))\n    return total\n"
    run = refactor(f"import os\n\n\ndef count(code: str):\n    os.chdir('absent')\n{loop}{ending}\n\n{SMELLY}")
    assert run.outcome == "unverified"
    assert "Line 5 of the original fails with FileNotFoundError" in run.stages[-1].verdict.reason


def test_a_technique_that_breaks_is_reported_and_the_others_go_on(refactor, monkeypatch):
    monkeypatch.setattr(InlineTemp, "look_at", None)
    run = refactor("import math\n" + SMELLY)
    assert run.notes == ("Inline Temp broke on this code, and was left out.",)
    assert run.final.code == SMELLY


@pytest.mark.parametrize("pitfall", gallery.pitfalls(), ids=lambda pitfall: pitfall.id)
def test_the_fixer_puts_back_only_the_faulty_part_of_an_attempt(refactor, pitfall):
    run = refactor(pitfall.original, attempt=pitfall.attempt)
    assert [(stage.name, stage.verdict.verdict) for stage in run.stages[1:]] == [
        ("refactored", "different"),
        ("fixed", "same"),
    ]
    assert run.final.code.splitlines()[-3:] == pitfall.attempt.splitlines()[-3:]


def test_an_attempt_of_which_nothing_can_stay_is_rejected(refactor):
    run = refactor(TIDY, attempt=TIDY.replace("*", "+"))
    assert (run.outcome, run.final.code) == ("rejected", TIDY)


def test_only_the_lines_that_were_asked_for_change(refactor):
    assert refactor(TWO, lines=(1, 3)).final.code == TWO.replace(SMELLY, TIDY)


def test_the_authors_tabs_and_naming_are_kept(refactor):
    code = (
        "def showPlot(plotLength, plotWidth):\n\ttemp = plotLength + plotWidth\n\tprint('Half fence:', "
        "temp)\n\ttemp = plotLength - 1\n\tprint('Inner side:', temp)\n"
    )
    assert "\n\thalfFence = plotLength + plotWidth\n" in refactor(code).final.code


@pytest.mark.parametrize("name", ["seat-bookings", "house-prices"])
def test_a_faster_algorithm_is_timed_on_growing_inputs(product, name):
    sample = next(sample for sample in gallery.samples() if sample.id == name)
    with product.checker(product.request(Order(sample.original))) as checker:
        checker.check(sample.reference)
        curve = checker.growth(sample.reference)[0]
    assert list(curve.sizes) == sorted(curve.sizes)
    assert len(curve.sizes) == len(curve.before_ms) == len(curve.after_ms) > 2
