"""Code from work: a method without its class, or a file without its packages."""

import pytest

from refactorgpt.wiring import Order
from tests.support import CASES, cases, text_of

ASKS_TWICE = {
    "python": (
        "def label(self):\n    if self.order.get_total() > 5:\n        return self.order.get_total()\n    return 0\n",
        "def label(self):\n    total = self.order.get_total()\n    return total if total > 5 else 0\n",
        "get_total",
    ),
    "java": (
        "int label(Order order) { if (order.getTotal() > 5) { return order.getTotal(); } return 0; }",
        "int label(Order order) { int total = order.getTotal(); return total > 5 ? total : 0; }",
        "getTotal",
    ),
}
FINDS = """def cancel(self, number):
    order = self.repository.find(7)
    if order is None:
        log.warn("no order")
        return
    order.cancel()
"""


@pytest.fixture
def verify(product):
    """Both versions go through intake, which gives a method its class."""
    return lambda before, after, **options: product.verify(product.request(Order(before, attempt=after, **options)))


@pytest.mark.parametrize(("folder", "case"), cases("fragments"))
def test_a_fragment_gets_its_verdict(verify, folder, case):
    verdict = verify(text_of(folder, "before.*"), text_of(folder, "after.*"))
    assert verdict.verdict == case["verdict"], verdict.reason
    assert "stand-ins" in verdict.grounds
    assert verdict.stood_in


@pytest.mark.parametrize(("before", "after", "getter"), ASKS_TWICE.values(), ids=ASKS_TWICE)
def test_a_getter_that_is_called_less_often_needs_the_users_word(verify, before, after, getter):
    doubted = verify(before, after)
    assert (doubted.verdict, doubted.getter) == ("inconclusive", getter)
    assert f"--assume-pure {getter}" in doubted.reason
    assert verify(before, after, pure=[getter]).same


def test_a_counterexample_tells_the_answers_that_led_to_it(verify):
    example = verify(FINDS, FINDS.replace("order is None", "False")).counterexample
    assert "when `self.repository.find(7)` gives nothing" in example.call
    assert example.before == "calls `log.warn('no order')`"
    assert example.after.startswith("raises AttributeError")


@pytest.mark.parametrize("name", ["class-method.py", "jdk-imports.java", "import-clash.java"])
def test_it_is_handed_over_with_static_metrics_alone(refactor, name):
    run = refactor((CASES / "faults" / name).read_text(encoding="utf-8"))
    stage = run.stages[run.final.stage]
    assert run.outcome == "refactored"
    assert "result" not in run.final.as_pasted
    assert (stage.metrics.time_ms, stage.metrics.peak_memory_kb) == (None, None)
    assert stage.metrics.loc > 0


def test_a_method_works_when_it_is_pasted_back(refactor, verify):
    paste = (CASES / "faults" / "method-pasted-back.py").read_text(encoding="utf-8")
    result = refactor(paste, technique="extract_method").final.as_pasted
    assert result.count("    def ") > 1
    whole = "class Weather:\n{}\nWeather().summary([21, 26, 27, 3, 50])\n"
    assert verify(whole.format(paste), whole.format(result)).same
