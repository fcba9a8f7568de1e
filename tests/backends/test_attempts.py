"""The Fixer on a student's own attempt."""

import pytest

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
BEFORE = """def bill(p: int, q: int):
    t = p * q
    if t > 100 and q != 1:
        t = t - 10
    return t
"""
TIDIED = """def discounted(total, quantity):
    if total > 100 and quantity != 1:
        return total - 10
    return total


def bill(price: int, quantity: int):
    return discounted(price * quantity, quantity)
"""


@pytest.mark.parametrize(
    ("slips", "why"),
    [
        ({"> 100": ">= 100"}, "On line 2 of the new version, `>=` is now `>`."),
        ({" and ": " or "}, "On line 2 of the new version, `or` is now `and`."),
        ({"- 10": "- 20"}, "On line 3 of the new version, `20` is now `10`."),
        ({"> 100": "< 100", "- 10": "+ 10"}, "`<` is now `>`. On line 3 of the new version, `+` is now `-`."),
    ],
    ids=["boundary", "operator", "number", "two slips"],
)
def test_the_smallest_repair_keeps_the_students_names_and_helper(refactor, slips, why):
    attempt = TIDIED
    for right, wrong in slips.items():
        attempt = attempt.replace(right, wrong)
    run = refactor(BEFORE, attempt=attempt, may_rename=True)
    assert run.final.code == TIDIED
    assert run.steps[0].why.endswith(f"{why} Nothing else changed.")


def test_lines_that_are_put_back_get_the_students_names(refactor):
    renamed = BEFORE.replace("t = ", "total = ").replace("t >", "total >").replace("t -", "total -")
    renamed = renamed.replace("return t", "return total")
    attempt = renamed.replace("total = total - 10", "total = round(total / 10) * 9")
    assert refactor(BEFORE, attempt=attempt).final.code == renamed


def test_where_only_deleting_the_helper_would_do_it_says_so(refactor):
    run = refactor(BEFORE, attempt=TIDIED.replace("total - 10", "round(total / 10) * 9"), may_rename=True)
    cause = "no small edit mends it, and to put back the original's lines would take away your `discounted`"
    assert (run.outcome, run.notes) == ("rejected", (f"The Fixer could not repair your version: {cause}.",))
