import tomllib

import pytest

from refactorgpt import gallery
from refactorgpt.checker import Checker
from refactorgpt.wiring import Order
from tests.support import CASES, cases, text_of

EDITS = [
    pytest.param(case, id=f"{language}-{name}")
    for language in ("python", "java")
    for name, case in tomllib.loads((CASES / f"{language}_pairs.toml").read_text(encoding="utf-8")).items()
]


@pytest.mark.parametrize(("folder", "case"), cases("pairs"))
def test_a_pair_gets_its_verdict(verify, folder, case, request):
    if case["verdict"] == "same":
        request.getfixturevalue("short_search")
    verdict = verify(text_of(folder, "before.*"), text_of(folder, "after.*"), stdin=text_of(folder, "stdin.txt"))
    assert verdict.verdict == ("inconclusive" if "lock-" in case["kind"].replace("clock", "") else case["verdict"]), (
        verdict.reason
    )
    if verdict.different:
        assert verdict.counterexample.call
        assert verdict.counterexample.before != verdict.counterexample.after


@pytest.mark.parametrize("case", EDITS)
def test_an_edit_gets_its_verdict(product, case, request):
    with product.checker(product.request(Order(case["before"]))) as checker:
        for side, expected in (("wrong", "different"), ("right", "same")):
            if side == "right":
                request.getfixturevalue("short_search")
            old, new = case[side].split("=>")
            assert old in case["before"]
            verdict = checker.check(case["before"].replace(old, new))
            assert verdict.verdict == expected, verdict
            assert "compile" not in verdict.reason


@pytest.mark.parametrize("sample", gallery.samples()[::3], ids=lambda sample: sample.id)
def test_a_samples_reference_behaves_as_its_original(verify, sample, short_search):
    assert verify(sample.original, sample.reference).same


@pytest.mark.parametrize(
    "name", ["thumbnail-cache", "hall-bookings", "data-usage", "allowed-answers", "taxi-rank", "dance-partners"]
)
def test_what_the_checklist_holds_is_found_on_any_seed(product, name):
    before, after = (text_of(CASES / "pairs/python" / name, f"{side}.py") for side in ("before", "after"))
    for seed in range(1, 4):
        with Checker(product.python, before, seed=seed) as checker:
            assert checker.check(after).different, seed
