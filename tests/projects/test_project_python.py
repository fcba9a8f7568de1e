"""Project mode on Python, from the command line, with real git, pytest and unittest."""

import ast
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from refactorgpt.backends.model.steps import UNLISTED, UNSAID
from refactorgpt.checker import Checker, search
from refactorgpt.checker.trial import UNSTEADY_ORIGINAL
from refactorgpt.config import Settings
from refactorgpt.domain.project import Options
from refactorgpt.domain.steps import Step
from refactorgpt.domain.verdict import Verdict
from refactorgpt.projects import processes
from refactorgpt.projects.agents.python_compiler import _left_untyped
from refactorgpt.projects.messages import commit_message
from refactorgpt.projects.python.formatting import formatted
from refactorgpt.projects.python.settings import unwanted
from refactorgpt.projects.starting import refactor_project
from tests.project_support import classes, committed, git, plans, project, with_bare_environment, written
from tests.scripted_model import says

PRICES, LABELS = "src/shop/prices.py", "src/shop/labels.py"
FILES = {
    "src/shop/__init__.py": "from shop._version import VERSION\n",
    "src/shop/_version.py": "VERSION = 1\n",
    PRICES: """import math
import os

UNTOUCHED  =  'as it was'


def total(prices):
    amounts_with_their_tax = []
    for price in prices:
        amounts_with_their_tax.append(_with_tax(price) + len('ab'))
    return sum(amounts_with_their_tax), amounts_with_their_tax


def _with_tax(price):
    return price * 2
""",
    LABELS: """from shop.prices import math


def label(name, cents):
    if cents > 0:
        is_paid = True
    else:
        is_paid = False
    return name, is_paid, math.floor(cents)
""",
    "tests/test_prices.py": """import unittest

import shop.prices


class Prices(unittest.TestCase):
    def test_total(self):
        self.assertEqual(shop.prices.total([1, 2]), (10, [4, 6]))
        self.assertEqual(shop.prices._with_tax(1), 2)
""",
    "pyproject.toml": "[tool.black]\nline-length = 60\n",
}


@pytest.fixture
def shop(tmp_path):
    """Installed in its own environment as `pip install -e` does it."""
    folder = with_bare_environment(written(tmp_path / "shop", FILES))
    (next(folder.glob(".venv/lib/*/site-packages")) / "shop.pth").write_text(str(folder / "src"), encoding="utf-8")
    return committed(folder)


def test_each_module_gets_a_commit_as_the_plan_said(shop):
    """The plan is made with unittest, and the run with pytest."""
    planned = classes(project(shop, "--plan"))
    assert git(shop, "branch").count("\n") == 1
    report = project(shop, REFACTORGPT_PYTHON=sys.executable)
    done = classes(report)
    assert [planned[path]["result"] for path in (PRICES, LABELS)] == ["planned"] * 2
    assert [each["diff"] for each in planned.values()] == [each["diff"] for each in done.values()]
    subjects = git(shop, "log", "--format=%s", "HEAD..refactorgpt").splitlines()
    assert sorted(subjects) == ["Refactor labels.py", "Refactor prices.py"]
    prices = git(shop, "show", f"refactorgpt:{PRICES}")
    assert '= [\n        _with_tax(price) + len("ab") for price in prices\n    ]' in prices
    assert "UNTOUCHED  =  'as it was'" in prices and "import math" in prices
    for records in (planned, done):
        assert [records[path]["rounds"][-1]["tests"] for path in (PRICES, LABELS)] == [1, 0]
    assert len(report["project"]["last_suite"]["passed"]) == 1
    assert report["project"]["graph"][LABELS] == [PRICES]
    assert git(shop, "status", "--porcelain") == ""


def edits(first, last, text):
    change = {"technique": "other", "first_line": first, "last_line": last, "why": "It is plainer."}
    return says(f"Lines {first}-{last}:\n```python\n{text}\n```\n```json\n{json.dumps({'changes': [change]})}\n```")


def asks(*requests):
    return says(json.dumps({"requests": [{"text": text} for text in requests]}))


def test_under_hybrid_a_sound_rewrite_wins_and_the_engine_is_the_floor(shop, model):
    body = "    taxed = [_with_tax(price) + 1 + 1 for price in prices]\n    return sum(taxed), taxed"
    renamed = f"{body}\n\n\ndef _with_tax(price):\n    return price * 2".replace("_with_tax", "_taxed")
    model.replies += [edits(8, 15, renamed), edits(8, 11, body.replace("+ 1 + 1", "+ 1")), edits(8, 11, body)]
    model.replies += [asks(), asks()]
    model.replies.append(says("Lines 5-9:\n```\n    pass\n```\nLines 9-9:\n```\n    pass\n```"))
    model.replies.append(says("It reads well."))
    done = classes(project(shop, OPENAI_BASE_URL=model.url))
    prompts = [request["messages"][-1]["content"] for request in model.requests]
    assert "The neighbour labels.py" in prompts[0] and "Magic Number" in prompts[0]
    assert "tests/test_prices.py uses `_with_tax`" in prompts[1]
    assert "test_total" in prompts[2]
    assert "these smells:\n- Magic Number" in prompts[3] and "Magic Number" not in prompts[4]
    assert body in git(shop, "show", f"refactorgpt:{PRICES}")
    assert "did not say" in done[PRICES]["steps"][-1]["why"] and "did not say" not in git(shop, "log", "refactorgpt")
    assert {step["backend"] for step in done[LABELS]["steps"]} == {"hybrid"}
    assert "overlaps another" in done[LABELS]["notes"][-1]


FEES = "def fee(n):\n    result = n * 37\n    return result\n\n\ndef tip(n):\n    return n * 12\n"
PLAIN = "def fee(n):\n    return n * 37\n\n\ndef tip(n):\n    return n * 12"
NAMED = "_TWELVE = 12\n\n\n" + PLAIN.replace("* 12", "* _TWELVE")
NOTHING = says("Nothing to change.")


@pytest.mark.parametrize(
    ("replies", "result"),
    [
        ([asks("Name 12."), edits(1, 7, NAMED), asks()], NAMED),
        ([asks("Name 12."), edits(1, 7, NAMED), asks("It only spells 12."), edits(1, 7, PLAIN)], PLAIN),
        ([asks("Name 12."), edits(1, 7, NAMED.replace("= 12", "= 13")), NOTHING, asks()], PLAIN),
        ([asks("Name 12."), NOTHING, asks()], PLAIN),
        ([asks(), asks("It is only churn."), NOTHING], None),
    ],
    ids=["a wish", "an objection", "a revision that fails", "a wish that is declined", "all is taken back"],
)
def test_a_commit_is_reviewed_and_revised(tmp_path, monkeypatch, model, short_search, replies, result):
    folder = committed(with_bare_environment(written(tmp_path / "a", {"a.py": FEES})))
    monkeypatch.setenv("REFACTORGPT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.replies += [edits(1, 7, PLAIN), *replies]
    (record,) = refactor_project(Settings.from_environment(), folder, "tidy", Options("hybrid"), print).project.classes
    assert not model.replies and len(model.requests) == 1 + len(replies)
    assert (git(folder, "show", "tidy:a.py").strip() if record.commit else None) == result


def test_a_generated_file_uses_up_no_turn(tmp_path):
    files = {"a.py": "# Generated by a tool.\ndef fee(n):\n    return n * 37 + 41\n", "b.py": "B = 1\n"}
    folder = committed(with_bare_environment(written(tmp_path / "a", files)))
    assert list(classes(project(folder, "--max-classes=1"))) == ["b.py"]


def test_a_file_of_another_company_is_left_as_a_copy(tmp_path):
    header = "# Copyright (c) 1997, 2017, Tabletop Corporation. All rights reserved.\n"
    files = {"a.py": header + "A = 1\n", "b.py": "# Copyright 2020 A Contributor\nB = 1\n", "c.py": "C = 1\n"}
    done = classes(project(committed(with_bare_environment(written(tmp_path / "a", files)))))
    assert [path for path, record in done.items() if record["result"] == "skipped"] == ["a.py"]
    assert "copyright to Tabletop" in done["a.py"]["notes"][0]


def test_a_model_may_take_back_what_it_cannot_repair(tmp_path, model):
    folder = committed(with_bare_environment(written(tmp_path / "a", {"a.py": "def fee(n):\n    return n * 37\n"})))
    model.replies += [edits(2, 2, "    return n * 38"), says("Nothing to change.")]
    (record,) = classes(project(folder, OPENAI_BASE_URL=model.url)).values()
    assert record["result"] == "rolled back" and "The model took its changes back." in record["notes"]


@pytest.mark.parametrize(("source", "result"), [("list(items[:5])", "committed"), ("items[:6]", "rolled back")])
def test_the_tests_decide_when_the_search_is_stopped_but_clear_no_tweak(tmp_path, monkeypatch, model, source, result):
    code = "def last(items):\n    for item in items[:5]:\n        found = item\n    return found\n"
    test = "import unittest, lists\nclass T(unittest.TestCase):\n    def test(self): assert lists.last([1, 2]) == 2\n"
    folder = committed(with_bare_environment(written(tmp_path / "lists", {"lists.py": code, "test_lists.py": test})))
    monkeypatch.setattr(search, "PATIENCE_SECONDS", -1)
    monkeypatch.setenv("REFACTORGPT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.replies += [plans("other", "inline_temp"), edits(2, 2, f"    for item in {source}:"), NOTHING]
    (record,) = refactor_project(Settings.from_environment(), folder, "tidy", Options("model"), print).project.classes
    assert record.result == result and search.TOO_SLOW in record.notes[0]
    assert ("another literal" in record.rounds[0].summary) == (result != "committed")


@pytest.mark.parametrize(
    ("test", "said"),
    [("import unittest, not_installed\n", "not_installed"), ("def test_nothing():\n    pass\n", "need pytest")],
)
def test_tests_that_cannot_run_are_refused_with_the_cause(tmp_path, test, said):
    folder = committed(with_bare_environment(written(tmp_path / "shop", {"a.py": "A = 1\n", "test_a.py": test})))
    error = project(folder, status=2)["error"]
    assert error["code"] == "does_not_build" and said in error["message"] and ".venv" in error["message"]


@pytest.mark.parametrize(
    ("settings", "laid_out"),
    [
        ("[tool.ruff.format]\n", 'sign = f("a", 1.0)\n'),
        ("[tool.ruff]\nline-length = 99\n", "sign = f('a', 1.)\n"),
        ("[tool.ruff]\nline-length = 14\n", "sign = f(\n    'a', 1.0\n)\n"),
    ],
)
def test_a_line_that_fits_is_laid_out_only_where_the_project_uses_a_formatter(tmp_path, settings, laid_out):
    written(tmp_path, {"pyproject.toml": settings})
    assert formatted(tmp_path, "sign.py", "sign = 1\n", "sign = f('a', 1.)\n") == laid_out


def test_a_commits_message_speaks_of_the_code_alone():
    steps = [
        Step("use_comprehension", "A loop only fills `names`.", "rules"),
        Step("inline_temp", "`names` is read once.", "rules", needs=("use_comprehension f",)),
        Step("rewrite", UNLISTED.format("the code outside the functions"), "model"),
        Step("rewrite", UNLISTED.format("`f`") + f" {UNSAID} `x`.", "model"),
    ]
    assert commit_message("shop/fees.py", steps, "2 related tests pass.") == (
        "Refactor fees.py\n\n- Use a Comprehension: A loop only fills `names`.\n- Also changes `f`.\n\n"
        "2 related tests pass."
    )


def test_many_like_steps_are_one_point_of_a_commits_message():
    steps = [Step("use_truth", f"`{name}` is tested by its length.", "rules", key=name) for name in "abc"]
    steps += [Step("name_constant", f"`{name}` names it.", "rules", key=name, names=(name,)) for name in "XYZ"]
    message = " ".join(commit_message("fees.py", steps, "").split())
    assert "`a` is tested by its length. Like code elsewhere" in message and "`b`" not in message
    assert message.count("names it.") == 3
    assert commit_message("fees.py", [steps[0]] * 2, "").count("`a`") == 1
    idioms = [
        replace(steps[0], technique="use_idiom", key=f"use_idiom {rule}", why=rule) for rule in ("C1", "C2", "C3")
    ]
    assert "C3" in commit_message("fees.py", idioms, "")


def test_a_commits_message_has_no_half_quote_and_no_step_for_a_variable_that_is_gone():
    steps = [
        Step("use_truth", "`len(a.very.long...` says no more than `a.very.long...`.", "rules"),
        Step("declare_where_set", "`total` is declared away from its value.", "rules", key="moved"),
        Step("inline_temp", "`total` is read once.", "rules", needs=("moved",)),
    ]
    said = " ".join(commit_message("fees.py", steps, "").split())
    assert said == "Refactor fees.py - Test for Emptiness Directly: A long expression says no more than its new form."


def test_no_rewrite_is_made_that_the_project_cannot_run_or_does_not_want(tmp_path):
    code = (
        "import os\n\n\ndef label(name: str, count: int):\n    if count == 1:\n        unit = 'box'\n    else:\n"
        "        unit = 'boxes'\n    return '{} has {} {}'.format(name, count, unit)\n"
    )
    settings = {"setup.cfg": "[options]\npython_requires = >=3.5\n", "ruff.toml": "[lint]\nignore = ['SIM108']\n"}
    folder = committed(with_bare_environment(written(tmp_path / "shop", {"labels.py": code, **settings})))
    project(folder)
    assert git(folder, "show", "refactorgpt:labels.py").strip() == code.removeprefix("import os").strip()


def test_a_project_for_python_2_keeps_the_arguments_of_super(tmp_path):
    assert "UP008" not in unwanted(tmp_path)
    assert {"UP008", "FURB105"} <= unwanted(written(tmp_path, {"setup.py": "'Programming Language :: Python :: 2.7'"}))


def test_a_typed_module_gets_no_function_without_types():
    typed = "def total(prices: list[int]) -> int:\n    return sum(prices)\n"
    helpers = "def _bare(price):\n    return price\n\n\ndef _typed(price: int) -> int:\n    return price\n"
    assert _left_untyped(ast.parse(typed), ast.parse(typed + helpers)) == {"_bare"}
    assert _left_untyped(ast.parse("def total(prices): ..."), ast.parse(typed + helpers)) == set()


def test_a_project_that_runs_black_gets_no_line_that_black_would_leave_too_long(tmp_path):
    code = (
        f"import os\n\nLONG = '{'x' * 95}'\n\n\ndef label(name: str, count: int):\n    raise ValueError(\n"
        f'        "The label is torn. "\n        "{"x" * 56} {{}} has {{}}".format(\n'
        "            name, count + count\n        )\n    )\n"
    )
    files = {"labels.py": code, "tox.ini": "[testenv]\ncommands =\n    black --check --diff .\n"}
    folder = committed(with_bare_environment(written(tmp_path / "shop", files)))
    project(folder)
    assert git(folder, "show", "refactorgpt:labels.py").strip() == code.removeprefix("import os").strip()


def test_no_step_is_blamed_for_an_original_that_differs_from_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(Checker, "check", lambda *_: Verdict("inconclusive", f"{UNSTEADY_ORIGINAL}, on", doubtful=True))
    code = "def double(size):\n    result = size * 2\n    return result\n"
    test = "import unittest, sizes\nclass T(unittest.TestCase):\n    def test(self): assert sizes.double(2) == 4\n"
    folder = committed(with_bare_environment(written(tmp_path / "sizes", {"sizes.py": code, "test_sizes.py": test})))
    project(folder)
    assert git(folder, "show", "refactorgpt:sizes.py").strip() == "def double(size):\n    return size * 2"


def test_the_far_rows_of_a_table_are_not_laid_out_with_a_changed_one(tmp_path):
    written(tmp_path, {"pyproject.toml": "[tool.black]\n"})
    old = "ROWS = [\n    1,\n" + "    2,\n" * 10 + "    3+4,\n]\n"
    new = old.replace("1,", "5,")
    assert formatted(tmp_path, "rows.py", old, new) == new


def watched(folder, files):
    request = {"log": "log", "watched": [], "is_traced": True, "groups": [], "may_fail": False, "uses_pytest": True}
    written(folder, {**files, "request": json.dumps({**request, "starts": ["."]})})
    subprocess.run([sys.executable, processes.TOOLS / "refactorgpt_watch.py", "request"], cwd=folder, check=True)
    return (folder / "log").read_text()


def test_a_round_blames_no_test_for_a_file_that_another_has_leaked(tmp_path):
    test = "import gc\n\ndef test_leaks():\n    open(__file__)\n    gc.collect()\n"
    log = watched(tmp_path, {"test_a.py": test, "pytest.ini": "[pytest]\nfilterwarnings = error\n"})
    assert '["passed", "test_a.py#test_leaks"]' in log


def test_unittest_runs_the_tests_that_pytest_does_not_find(tmp_path):
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self): pass\n"
    assert '["passed", "tests.py#T.test_it"]' in watched(tmp_path, {"tests.py": test})


def test_a_variable_that_another_module_imports_keeps_its_value(tmp_path, model):
    files = {
        "forms.py": "price = '[0-9]+' + ' ct'\ndef fee(n):\n    return n * 37\n",
        "reading.py": "from forms import price\n",
    }
    folder = committed(with_bare_environment(written(tmp_path / "a", files)))
    model.replies += [edits(1, 1, "price = '[0-9]+ *ct'"), NOTHING, NOTHING]
    record = classes(project(folder, "--max-classes=1", OPENAI_BASE_URL=model.url))["forms.py"]
    assert record["result"] == "rolled back" and "price" in record["rounds"][0]["summary"]


def test_a_package_in_a_namespace_hides_no_standard_module(tmp_path):
    test = "import shop.functools, unittest\nclass T(unittest.TestCase):\n    def test(self): assert shop.functools.A\n"
    files = {"shop/functools/__init__.py": "A = 1\n", "test_shop.py": test}
    folder = committed(with_bare_environment(written(tmp_path / "a", files)))
    assert project(folder)["project"]["last_suite"]["passed"] == ["test_shop.py#T.test"]
