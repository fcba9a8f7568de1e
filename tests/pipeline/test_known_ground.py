"""The search spends little on what is known already, and that hides no difference."""

import re
from dataclasses import replace

import pytest

from refactorgpt.checker import Checker, search
from refactorgpt.domain.budget import ONE_RUN, Budget
from refactorgpt.domain.run import Run
from refactorgpt.web.services import services
from refactorgpt.wiring import Order
from tests.support import finished, token

ADDED, DOUBLED = "def twice(n: int):\n    return n + n\n", "def twice(n: int):\n    return 2 * n\n"
RENAMED = "def twice(n: int):\n    double = 2 * n\n    return double\n"
IN_JAVA = "class A {{ static int twice(int n) {{ {} }} }}"


@pytest.mark.parametrize(
    "codes",
    [
        (ADDED, DOUBLED, RENAMED),
        [IN_JAVA.format(body) for body in ("return n + n;", "return 2 * n;", "int two = 2 * n; return two;")],
    ],
    ids=["python", "java"],
)
def test_an_edit_of_a_version_that_passed_needs_few_inputs_unless_its_form_changes(product, refactor, codes):
    original, first, edited = codes
    request = product.request(Order(original, attempt=first))
    earlier = request, product.execute(Run.queued(request), request)
    verdict = refactor(original, attempt=edited, earlier=earlier).stages[1].verdict
    assert verdict.same and 3 * verdict.inputs < earlier[1].stages[1].verdict.inputs
    assert refactor(original, attempt=edited.replace("2 *", "3 *"), earlier=earlier, fix=False).outcome == "rejected"


@pytest.mark.parametrize(
    "other", [{"code": ADDED + "x = 1\n"}, {"stdin": "7"}, {"examples": "twice(1)"}, {"pure": ["f"]}]
)
def test_what_passed_on_other_terms_counts_for_nothing(product, other):
    order = Order(ADDED, attempt=DOUBLED)
    request = product.request(order)
    order = replace(order, earlier=(request, product.execute(Run.queued(request), request)))
    assert (product.request(order).passed, product.request(replace(order, **other)).passed) == (DOUBLED, None)


def test_the_page_goes_on_only_from_a_run_that_this_version_made(make_app, monkeypatch):
    app = make_app()
    client = app.test_client()
    first = finished(client, client.post("/api/v1/runs", json={"code": ADDED, "attempt": DOUBLED}).json["id"])
    after = re.search(r'name="after" value="(\w+)"', client.get(f"/check?from={first['id']}").text)[1]

    def passed(after):
        form = {"csrf": token(client), "code": ADDED, "attempt": RENAMED, "after": after}
        run_id = client.post("/runs", data=form).location.rpartition("/")[2]
        with app.app_context():
            return services().store.get(run_id).request.passed

    assert (passed(after), passed("0" * 32)) == (DOUBLED, None)
    monkeypatch.setattr("refactorgpt.jobs.dispatcher.__version__", "later")
    assert passed(after) is None


def test_the_search_turns_to_the_function_that_has_another_form(verify):
    many = "".join(f"def f{n}(a: int):\n    b = a * {n}\n    return b\n" for n in range(12))
    inlined = re.sub(r"b = (.*)\n    return b", r"return \1", many)
    assert verify(many + ADDED, inlined + DOUBLED).inputs < search.LEAST_INPUTS + 4 * search.INPUTS_PER_ROUTINE
    assert verify(many + ADDED, inlined + DOUBLED.replace("2 * n", "2 * n if n != 731 else 0")).different


def test_a_run_looks_only_once_for_a_line_that_is_out_of_reach(product):
    code = "def f(n: int):\n    if n * n < 0:\n        return n + n\n    return n\n"
    with Checker(product.python, code, budget=Budget(ONE_RUN)) as checker:
        first, second = (checker.check(code.replace("n + n", other)) for other in ("2 * n", "n * 2"))
    assert first.unreached == second.unreached and first.unreached.before == (3,)
    assert 3 * second.inputs < first.inputs


def test_without_a_budget_a_later_version_gets_the_usual_search_but_not_the_long_one(product):
    code = "def f(n: int, m: int):\n    if n * n < 0:\n        return n + n\n    return n + m\n"
    with Checker(product.python, code) as checker:
        first, second = (checker.check(code.replace("n + n", other)) for other in ("2 * n", "n * 2"))
    assert search.LEAST_INPUTS / 2 < second.inputs < first.inputs / 2
