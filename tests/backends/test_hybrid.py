"""The default backend with a model: its free rewrite, the engine's floor, and its help for the checker."""

import json
from functools import partial

import pytest

from refactorgpt.agents.fitting import misfit
from refactorgpt.backends.base import Inputs
from refactorgpt.backends.model import inputs, layout
from refactorgpt.backends.model.naming import is_usable
from refactorgpt.backends.model.steps import account_of
from refactorgpt.domain.findings import Finding
from tests.backends.test_choices import UNNAMED
from tests.scripted_model import approves, fails, says, writes
from tests.support import BROKEN, CASES, SMELLY, TIDY, text_of

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
TWO = """def area(width, height):
    result = width * height
    return result


def greet(names):
    t = "Hello"
    for name in names:
        print(t, name)
"""
BETTER = TWO.replace("result = width * height\n    return result", "return width * height")
BETTER = BETTER.replace('t = "', 'greeting = "').replace("(t,", "(greeting,")
INLINED = ("inline_temp", 2, 3, "`result` added nothing.")
SEALED = """import hashlib


def fee(word: str):
    if hashlib.md5(word.encode()).hexdigest().startswith("54ef36ec7120"):
        result = len(word) + 5
        return result
    return 0
"""
CHANGED = SEALED.replace("result = len(word) + 5\n        return result", "return 5 + len(word)")
WENT = ("inline_temp", 6, 7, "`result` went.")
CUT = "    def total(self, items):\n        result = self.base + len(items) * 30\n        return result\n"


@pytest.fixture
def hybrid(ask):
    return partial(ask, backend=None)


def offers(*calls):
    return says(json.dumps({"calls": calls, "stdin": ""}))


@pytest.mark.parametrize("case", ["python/berth-choice", "python/paint-estimate", "java/pancake-scaler"])
def test_a_good_rewrite_is_handed_over_whole(hybrid, case):
    code, reference = (text_of(CASES / "everyday" / case, name) for name in ("code.*", "reference.*"))
    run = hybrid(*[says(reference)] * 4, code=code)
    assert (run.backend, run.final.as_pasted) == ("hybrid", reference)


def test_the_model_sees_the_findings_the_engines_result_and_the_rules(hybrid, product):
    asked = hybrid(writes(BETTER), approves(), code=TWO).exchanges[0].prompt
    for part in ("  2     result =", "Inline Temp, lines 2 to", "+    return width * height", "You may rename"):
        assert part in asked
    assert product.python.runtime in asked


@pytest.mark.parametrize(
    ("script", "note"),
    [
        ([fails(401)], "the engine's work alone"),
        ([says("I cannot help with that.")], "no code"),
        ([writes(BROKEN)] * 2, "changed behaviour"),
        (
            [writes(SMELLY.replace("result", "surface").replace("return surface", "b = surface\n    return b"))],
            "harder",
        ),
    ],
)
def test_the_engines_result_stands_where_the_model_fails_or_does_worse(hybrid, script, note):
    run = hybrid(*script)
    assert (run.outcome, run.final.code, run.steps[0].backend) == ("refactored", TIDY, "hybrid")
    assert note in " ".join(run.notes)


def test_a_broken_version_of_tidy_code_leaves_it_unchanged(hybrid):
    assert hybrid(*[writes(BROKEN)] * 2, code=TIDY).outcome == "unchanged"


def test_a_version_that_drops_the_comments_in_silence_loses(hybrid):
    run = hybrid(writes(BETTER), code=f"# Sizes are in metres.\n{TWO}")
    assert "# Sizes are in metres." in run.final.code


def test_the_steps_are_the_claims_that_hold_and_all_that_was_not_claimed(hybrid):
    false = [("extract_method", 2, 3, "A helper."), ("guard_clauses", 6, 6, "")]
    run = hybrid(writes(BETTER, [INLINED, *false]), approves(), code=TWO)
    assert [(step.technique, step.why) for step in run.steps] == [
        ("inline_temp", "`result` added nothing."),
        ("rewrite", "Comparison shows a change in `greet`, which the model did not list."),
    ]


def test_an_overload_that_is_inlined_is_a_claim_that_holds(product):
    old = "class A {\n    int f() { return f(1); }\n    private int f(int n) { return n; }\n}\n"
    new = "class A {\n    int f() { return 1; }\n}\n"
    claim = Finding("inline_method", (3, 3), "The private `f` had one caller.")
    account = account_of(product.java.program(old), product.java.program(new), [claim], [], "model")
    assert [step.why for step in account.steps] == [claim.why]


def test_a_constant_that_was_told_of_may_be_used_outside_the_claims_lines(product):
    old = "def f(n):\n    return n * 37\n\n\ndef g(n):\n    return n + 37\n"
    new = "_FEE = 37\n\n\n" + old.replace("37", "_FEE")
    claim = Finding("name_constant", (2, 2), "`_FEE` says what 37 is.")
    account = account_of(product.python.program(old), product.python.program(new), [claim], [], "model")
    assert [step.why for step in account.steps] == [claim.why]


def test_a_good_name_does_not_go_in_silence(hybrid):
    renamed = BETTER.replace("for name in", "for guest in").replace(", name)", ", guest)")
    code = TWO.replace("for name in", "for visitor in").replace(", name)", ", visitor)")
    run = hybrid(writes(renamed, [INLINED, ("rename_variable", 7, 9, "`t` is `greeting`.")]), approves(), code=code)
    assert run.steps[-1].why.endswith("which the model did not say: `visitor`.")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a=1\nb='x'\nc = a\n", 'a = 1\nb = "x"\nc = b\n', "a=1\nb='x'\nc = b\n"),
        (
            "def f():\n    a=1\n\ndef g():\n    b=2\n    c = 'x'\n",
            'def f():\n    a = 1\n\ndef g():\n    b = 2\n    c = "x"\n    d = 3\n',
            "def f():\n    a=1\n\ndef g():\n    b = 2\n    c = 'x'\n    d = 3\n",
        ),
        ("if a:\n\tb = 1\n", "if a:\n    b = 2\n", "if a:\n\tb = 2\n"),
        ("a = 1\nb = 'x y'\n", "a = 1\nb = 'xy'\n", "a = 1\nb = 'xy'\n"),
    ],
)
def test_lines_that_were_only_laid_out_anew_stay_as_they_were(product, before, after, expected):
    assert layout.as_before(before, after, product.python) == expected


def test_a_bug_that_the_model_sees_is_marked_as_its_opinion(hybrid):
    run = hybrid(writes(BETTER, [INLINED], [(2, "Sides may be negative.")]), approves(), code=TWO)
    assert [(bug.lines, bug.why, bug.is_opinion) for bug in run.bugs] == [((2, 2), "Sides may be negative.", True)]


def test_the_user_is_told_when_the_fixer_puts_a_bug_back(hybrid):
    code = "def mean(values: list[int]):\n    result = sum(values) / len(values)\n    return result\n"
    safe = "def mean(values: list[int]):\n    return sum(values) / (len(values) or 1)\n"
    faithful = writes(safe.replace("(len(values) or 1)", "len(values)"), [INLINED], [(2, "It divides by zero.")])
    run = hybrid(writes(safe, [INLINED]), faithful, approves(), code=code)
    assert run.bugs[0].why == "It divides by zero. The Fixer was asked to put this back."
    assert "`mean([])`" in run.notes[0]


def test_the_models_inputs_reach_what_the_search_cannot(hybrid):
    run = hybrid(writes(CHANGED, [WENT]), offers("fee('open sesame')"), approves(), code=SEALED)
    assert (run.final.code, [each.purpose for each in run.exchanges]) == (CHANGED, ["rewrite", "inputs", "polish"])


def test_the_models_inputs_can_show_a_difference(hybrid):
    wrong = writes(CHANGED.replace("5 +", "6 +"), [WENT])
    run = hybrid(wrong, offers("fee('open sesame')"), wrong, code=SEALED)
    assert "open sesame" in run.stages[-1].verdict.counterexample.call
    assert "6 +" not in run.final.code


def test_where_its_inputs_fail_the_model_is_told_which_lines_to_leave(hybrid):
    run = hybrid(writes(CHANGED, [WENT]), offers("fee(('"), writes(SEALED), code=SEALED)
    assert "Leave lines 6-7 of the original alone" in run.exchanges[2].prompt
    assert run.final.code != CHANGED


def test_calls_that_look_inside_the_code_are_not_used():
    calls = ["fee('try _it')", "_helper(1)", "import os", "fee.__code__", 7]
    assert inputs.usable_in(json.dumps({"calls": calls, "stdin": "1\n"})) == Inputs("fee('try _it')", "1\n")
    assert inputs.usable_in(SMELLY) is None


@pytest.mark.parametrize(
    "outside", ["    RATE = 30\n\n", "    def RATE():\n        return 30\n\n"], ids=["constant", "function"]
)
def test_what_would_not_work_in_the_real_class_goes_back_to_the_model(hybrid, outside):
    use = "RATE()" if "def" in outside else "RATE"
    version = f"{outside}    def total(self, items):\n        return self.base + len(items) * {use}\n"
    run = hybrid(*[writes(version, [INLINED])] * 2, code=CUT)
    assert "`RATE` becomes a member of the class" in run.exchanges[1].prompt
    assert "RATE" not in run.final.as_pasted


def test_the_model_names_what_the_engine_made_and_sees_the_code_for_it(hybrid):
    code = "def label(a):\n    if a % 4 == 0 and (a % 100 != 0 or a % 400 == 0):\n        return 'x'\n    return 'y'\n"
    named = says(json.dumps({"names": [{"number": 1, "name": "is_leap_year"}]}))
    run = hybrid(named, code=code, technique="extract_variable")
    assert "    is_leap_year = " in run.final.code
    assert "a % 400 == 0" in run.exchanges[0].prompt.partition("1. A name for")[2]


def test_the_model_applies_a_technique_for_which_the_engine_has_no_move(hybrid):
    before = "def double(n: int):\n    return n + n\n"
    reply = writes(before.replace("n + n", "2 * n"), [("substitute_algorithm", 2, 2, "It doubles.")])
    run = hybrid(reply, approves(), code=before, technique="substitute_algorithm")
    assert (run.outcome, run.steps[0].backend) == ("refactored", "model")


def test_a_generic_helper_is_no_guess_but_a_type_that_the_paste_does_not_name_is(product):
    paste = "void copy(Card to, Card from) { if (from.getName() != null) { to.setName(from.getName()); } }\n"
    helper = "<T> void keep(Supplier<T> get, Consumer<T> set) { if (get.get() != null) { set.accept(get.get()); } }\n"
    generic = f"void copy(Card to, Card from) {{ keep(from::getName, to::setName); }}\n{helper}"
    guess = "void copy(Card to, Card from) { Title t = from.getName(); if (t != null) { to.setName(t); } }\n"
    found = [misfit(product.snippet(paste), product.snippet(code).code, product.java) for code in (generic, guess)]
    assert found[0] is None
    assert "`Title`" in found[1].counterexample.after


def test_a_set_that_is_only_an_input_has_one_order(refactor):
    assert refactor(TWO).outcome == "refactored"


def test_the_engines_result_with_docstrings_added_does_not_replace_it(hybrid):
    run = hybrid(writes(TIDY.replace(":\n", ':\n    """Calculates the area."""\n')))
    assert (run.final.code, run.notes) == (TIDY, ("The model's version was dropped: it adds nothing to the engine's.",))


@pytest.mark.parametrize(
    ("reply", "is_named"),
    [(writes(UNNAMED.replace("* 100", "* 10")), False), (writes(UNNAMED), False), (approves(), True)],
    ids=["a wrong version", "the code as it was", "no version"],
)
def test_names_are_taken_only_from_a_model_that_has_not_shown_itself_weak(hybrid, reply, is_named):
    named = says(json.dumps({"names": [{"number": 1, "name": "charge_card"}]}))
    run = hybrid(reply, named, code=UNNAMED)
    assert ("name" in [exchange.purpose for exchange in run.exchanges]) == is_named
    assert ("charge_card" in run.final.code) == is_named


@pytest.mark.parametrize(("script", "outcome"), [("print(area(2, 3))\n", "refactored"), ("", "unchanged")])
def test_a_model_may_rename_public_things_only_in_a_whole_program(hybrid, script, outcome):
    before = f"{TIDY}\n\n{script}".rstrip() + "\n"
    renamed = writes(before.replace("area", "floor_area"), [("rename_variable", 1, 5, "`area` is `floor_area`.")])
    assert hybrid(renamed, approves() if script else renamed, code=before).outcome == outcome


def test_a_name_that_repeats_its_placeholder_is_not_used():
    names = ("admit_line1", "hasLine12", "line_total")
    assert [name for name in names if is_usable(name, "extract_variable")] == ["line_total"]
