"""`verify --git`, from the command line, on real repositories."""

import json
import os
import subprocess
import sys

import pytest

from refactorgpt.checker.program import Terms
from refactorgpt.domain.verdict import Judgement, Verdict
from refactorgpt.projects.commits.check import CommitCheck
from tests.project_support import committed, git, pom, written
from tests.support import ROOT

RATES = "def rate(grams):\n    return 3 if grams > 10 else 1\n"
FEES = "from shop.rates import rate\n\n\ndef fee(grams: int):\n    each = rate(grams)\n    return each * grams\n"
RATE = "package shop;\nclass Rate {\n    static int get(int grams) { return grams > 10 ? 3 : 1; }\n}\n"
FEE = "package shop;\npublic class Fee {\n    public static int of(int grams) { return Rate.get(grams) * grams; }\n}\n"
LOG = "_SEEN = []\n\n\ndef note(text):\n    _SEEN.append(text)\n"


@pytest.fixture
def shop(tmp_path):
    files = {"shop/__init__.py": "", "shop/rates.py": RATES, "shop/fees.py": FEES, "tests/test_fees.py": "A = 1\n"}
    return committed(written(tmp_path / "shop", {**files, "java/shop/Rate.java": RATE, "java/shop/Fee.java": FEE}))


def verify(folder, *options):
    argv = [sys.executable, "-m", "refactorgpt", "verify", "--git", *options]
    return subprocess.run(argv, cwd=folder, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True, text=True)


def verdicts(folder, *options, status):
    done = verify(folder, "HEAD", "--json", *options)
    assert done.returncode == status, (done.stdout, done.stderr)
    return {each["path"]: each["verdict"] for each in json.loads(done.stdout)["files"]}


def test_a_refactoring_across_files_is_the_same(shop):
    changes = {
        "shop/fees.py": FEES.replace("each = rate(grams)\n    return each", "return rate(grams)").replace("\n", "\r\n"),
        "java/shop/Rate.java": RATE.replace("get(", "perGram("),
        "java/shop/Fee.java": FEE.replace("get(", "perGram("),
        "tests/test_fees.py": "A = 2\n",
    }
    found = verdicts(written(shop, changes) / "shop", status=0)
    assert found.pop("tests/test_fees.py") is None
    assert [(each["verdict"], each["stood_in"]) for each in found.values()] == [("same", [])] * 3


def test_a_fix_is_different_and_each_side_has_its_own_neighbours(shop):
    written(shop, {"shop/rates.py": RATES.replace("> 10", ">= 10"), "shop/fees.py": FEES.replace("each", "cents")})
    found = verdicts(shop, status=1)
    assert found["shop/rates.py"]["counterexample"]["call"] == "rate(10)"
    assert list(verdicts(shop, "shop/rates.py", status=1)) == ["shop/rates.py"]


def test_a_dropped_call_of_a_neighbour_with_state_is_not_the_same(shop):
    noting = FEES.replace("    each =", "    note('fee')\n    each =").replace(
        "\n\n\n", "\nfrom shop.log import note\n\n\n"
    )
    committed(written(shop, {"shop/log.py": LOG, "shop/fees.py": noting}))
    written(shop, {"shop/fees.py": noting.replace("    note('fee')\n", "")})
    assert "may keep state" in verdicts(shop, status=3)["shop/fees.py"]["reason"]


def test_what_only_the_search_beside_stand_ins_finds_is_replayed_among_the_neighbours(shop, product):
    class Unlucky(CommitCheck):
        def _check(self, change, before, after, others, calls=None):
            is_first = calls == change.calls_in_tests
            return Verdict(Judgement.SAME, "") if is_first else super()._check(change, before, after, others, calls)

    noting = "from shop.log import note\n\n\ndef fee(grams: int):\n    note('fee')\n    return grams % 256\n"
    committed(written(shop, {"shop/log.py": LOG, "shop/fees.py": noting}))
    written(shop, {"shop/fees.py": noting.replace(" % 256", "")})
    (found,) = Unlucky(product, Terms(), (), is_alone=False).run(shop, "HEAD", ())
    assert found.verdict.different and not found.verdict.stood_in


def test_a_variable_that_another_module_imports_keeps_its_value(shop):
    forms = "DIGITS = '[0-9]+'\nprice = DIGITS + ' ct'\nscratch = 1\n"
    committed(written(shop, {"shop/forms.py": forms, "shop/reading.py": "from shop.forms import price\n"}))
    assert verdicts(written(shop, {"shop/forms.py": forms.replace("= 1", "= 2")}), status=0)
    found = verdicts(written(shop, {"shop/forms.py": forms.replace("' ct'", "' *ct'")}), status=1)
    assert "price" in found["shop/forms.py"]["counterexample"]["call"]


def test_each_file_gets_a_line(shop):
    assert verify(shop, "HEAD").stdout == "No Python or Java file has changed since HEAD.\n"
    git(written(shop, {"shop/new.py": "", "shop/fees.py": f"# In cents.\n{FEES}"}), "add", ".")
    git(shop, "rm", "--quiet", "shop/rates.py")
    done = verify(shop, "HEAD")
    assert done.returncode == 3
    assert [line.split(": ")[:2] for line in done.stdout.splitlines()] == [
        ["shop/fees.py", "same"],
        ["shop/new.py", "not checked"],
        ["shop/rates.py", "inconclusive"],
    ]


@pytest.mark.parametrize(
    ("options", "said"),
    [(["v9"], "no commit 'v9'"), (["HEAD", "nowhere.py"], "no nowhere.py"), (["HEAD", "--stdin=x"], "for one file")],
)
def test_a_wrong_use_names_the_cause(shop, options, said):
    done = verify(shop, *options)
    assert done.returncode == 2 and said in done.stderr


def test_as_a_hook_it_stops_a_commit_that_changes_behaviour(shop):
    hook = f"#!/bin/sh\nPYTHONPATH={ROOT} exec {sys.executable} -m refactorgpt verify --git HEAD\n"
    written(shop, {".git/hooks/pre-commit": hook, "shop/rates.py": RATES.replace("3", "4")})
    (shop / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        git(shop, "commit", "--all", "--message", "Tidy")
    assert b"shop/rates.py: different" in refusal.value.stderr


GUARDED = {
    "shop/codes.py": (
        "import zlib\n\n\ndef discount(code: str):\n    if zlib.crc32(code.encode()) == 3632233996:\n"
        "        return 10\n    return 0\n",
        "tests/test_codes.py",
        "import pytest\n\nfrom shop import codes\n\n\n@pytest.mark.parametrize('code, cents', [('te' + 'st', 10)])\n"
        "def test_a_code(code, cents):\n    assert codes.discount(code) == cents\n",
    ),
    "java/shop/Codes.java": (
        "package shop;\npublic class Codes {\n    public static int discount(String code) {\n"
        "        if (code.hashCode() == 3556498) {\n            return 10;\n        }\n        return 0;\n    }\n}\n",
        "java/shop/CodesTest.java",
        'package shop;\nclass CodesTest {\n    private static final String CODE = "test";\n'
        "    @Test\n    void needsAHelper() {\n        assertEquals(0, Codes.discount(other()));\n    }\n"
        "    @Test\n    void aCode() {\n        assertThat(Codes.discount(CODE)).isEqualTo(10);\n    }\n}\n",
    ),
}


@pytest.mark.parametrize("path", GUARDED)
def test_the_calls_in_the_tests_reach_what_no_generated_input_does(shop, path):
    code, test_path, test = GUARDED[path]
    committed(written(shop, {path: code, test_path: test}))
    example = verdicts(written(shop, {path: code.replace("return 10", "return 15")}), status=1)[path]["counterexample"]
    assert "discount(" in example["call"]
    assert ("10" in example["before"], "15" in example["after"]) == (True, True)


def test_a_nested_class_does_not_hide_its_namesake_in_the_package(shop):
    fee = FEE.replace("{\n", "{\n    static class Rate extends shop.Rate {}\n", 1)
    committed(written(shop, {"java/shop/Fee.java": fee}))
    written(shop, {"java/shop/Fee.java": fee.replace("Rate.get(grams) * grams", "grams * Rate.get(grams)")})
    assert verdicts(shop, status=0)["java/shop/Fee.java"]["stood_in"] == []


def test_a_data_file_that_the_sandbox_hides_makes_no_difference(shop):
    rates = (
        "import pathlib\n\n\ndef rate(grams):\n    return len(pathlib.Path(__file__).with_name('rates').read_text())\n"
    )
    fees = "from shop.rates import rate\n\n\ndef fee(grams: int):\n    return 1 // grams + rate(grams)\n"
    committed(written(shop, {"shop/rates.py": rates, "shop/rates": "3", "shop/fees.py": fees}))
    written(shop, {"shop/fees.py": fees.replace("1 // grams + rate(grams)", "rate(grams) + 1 // grams")})
    assert "data file" in verdicts(shop, status=3)["shop/fees.py"]["reason"]


def test_another_way_to_use_a_missing_library_is_not_called_different(shop):
    committed(written(shop, {"post.py": "import mailer\n\n\ndef send(text: str):\n    mailer.send(text)\n"}))
    written(shop, {"post.py": "import outbox\n\n\ndef send(text: str):\n    outbox.send(text)\n"})
    assert "now uses outbox" in verdicts(shop, status=3)["post.py"]["reason"]


@pytest.mark.usefixtures("_junit")
def test_the_tests_judge_code_whose_neighbour_reads_the_clock(tmp_path):
    path = "src/main/java/shop/Age.java"
    test = "@org.junit.Test public void t() { org.junit.Assert.assertEquals(4, Age.since(3L, 7L)); }"
    age = (
        "package shop;\npublic class Age {\n    public static long since(long start, Long end) {\n"
        "        long last = end == null || end != 7 ? Now.get() : end;\n        return last - start;\n    }\n}\n"
    )
    files = {
        "pom.xml": pom("junit:junit:4.13.2"),
        "src/main/java/shop/Now.java": "package shop; class Now { static long get() { return System.nanoTime(); } }",
        "src/test/java/shop/AgeTest.java": f"package shop; public class AgeTest {{ {test} }}",
    }
    top = committed(written(tmp_path, {**files, path: age}))
    written(top, {path: age.replace("last - start", "Math.negateExact(start - last)")})
    assert "in 1 of the repository's tests" in verdicts(top, status=0)[path]["reason"]
    written(top, {path: age.replace("Now.get()", "Now.get() / 2")})
    assert "differs from itself" in verdicts(top, status=3)[path]["reason"]


def test_a_method_that_its_package_does_not_use_may_go_unreached(shop):
    idle = "    static int odd(String code) {\n        if (code.hashCode() == 3556498) return 1;\n        return 0; }\n"
    committed(written(shop, {"java/shop/Fee.java": FEE.replace("{\n", "{\n" + idle, 1)}))
    assert verdicts(written(shop, {"java/shop/Fee.java": FEE}), status=0)


def test_what_does_not_compile_only_beside_stand_ins_is_not_different(tmp_path):
    code = (
        "import made.Getter;\n@Getter\npublic class Fee {\n    enum Kind { LETTER, PARCEL, BULK }\n"
        "    static final Object PARCEL = new Object();\n"
        "    private Kind kind = Kind.LETTER;\n    public int cents() {\n        switch (getKind()) {\n"
        "            case LETTER: return 1;\n            default: return 3;\n        }\n    }\n}\n"
    )
    folder = committed(written(tmp_path / "a", {"Fee.java": code}))
    written(folder, {"Fee.java": code.replace("default:", "case PARCEL: return 3;\n            default:")})
    assert verdicts(folder, status=3)["Fee.java"]["verdict"] == "inconclusive"
    written(folder, {"Fee.java": code.replace("return 3;", "return 3")})
    assert verdicts(folder, status=1)["Fee.java"]["verdict"] == "different"


def renamed_with_its_import(shop, others):
    rates = RATES + "\n\ndef least(grams):\n    return min(rate(grams), 2)\n"
    hidden = FEES.replace("rate(", "_rate(").replace("import rate", "import _rate")
    committed(written(shop, {"shop/rates.py": rates.replace("rate", "_rate"), "shop/fees.py": hidden, **others}))
    return written(shop, {"shop/rates.py": rates, "shop/fees.py": FEES})


def test_a_name_that_is_changed_with_its_import_is_checked_among_real_neighbours(shop):
    assert verdicts(renamed_with_its_import(shop, {}), status=0)["shop/fees.py"]["stood_in"] == []


def test_a_changed_file_that_is_not_named_may_still_make_up_for_a_difference(shop):
    renamed_with_its_import(shop, {"shop/__init__.py": "print('open')\n"})
    assert "rates changed too" in verdicts(shop, "shop/fees.py", status=3)["shop/fees.py"]["reason"]


def test_a_package_that_loads_a_module_by_its_name_is_real(shop):
    start = "from importlib import import_module\n\nimport_module('shop.extras.gifts')\n"
    committed(
        written(shop, {"shop/__init__.py": start, "shop/extras/__init__.py": "", "shop/extras/gifts.py": "A = 1\n"})
    )
    written(shop, {"shop/fees.py": FEES.replace("each * grams", "grams * each")})
    assert verdicts(shop, status=0)["shop/fees.py"]["stood_in"] == []


@pytest.mark.parametrize("module", ["shop.rates", ".rates"])
def test_an_import_of_a_name_that_is_not_there_is_not_the_same(shop, module):
    fees = FEES.replace("shop.rates", module)
    committed(written(shop, {"shop/fees.py": f"{fees}\n\nLEAST = 1\n"}))
    written(shop, {"shop/fees.py": fees.replace("import rate", "import rate, tax") + "\n\nLEAST = 1\n"})
    assert "load, and the new one's do not" in verdicts(shop, status=3)["shop/fees.py"]["reason"]


def test_a_neighbour_that_goes_with_its_import_is_not_blamed(shop):
    committed(written(shop, {"shop/idle.py": "A = 1\n", "shop/rates.py": f"from . import idle\n{RATES}"}))
    (written(shop, {"shop/rates.py": RATES}) / "shop/idle.py").unlink()
    assert "load, and the new one's do not" not in verdicts(shop, status=3)["shop/rates.py"]["reason"]


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("extends Parcel implements Post {", "extends Parcel {", 0),
        ("extends Parcel {\n    public static final int LEAST = 1;", "extends Parcel {", 0),
        ("extends Parcel {", "{", 1),
    ],
)
def test_what_a_class_inherits_from_far_above_is_still_offered(shop, before, after, status):
    fee = "package shop;\npublic class Fee %s\n    public int of(int grams) { return grams * 3; }\n}\n"
    files = {
        "java/shop/Post.java": "package shop;\npublic interface Post { int LEAST = 1; }\n",
        "java/shop/Parcel.java": "package shop;\npublic class Parcel implements Post {}\n",
    }
    committed(written(shop, {**files, "java/shop/Fee.java": fee % before}))
    assert verify(written(shop, {"java/shop/Fee.java": fee % after}), "HEAD").returncode == status


@pytest.mark.parametrize(("types", "status"), [("numbers.Real", 3), ("(float, int)", 0)])
def test_a_wider_test_of_a_type_is_not_the_same(shop, types, status):
    code = "import numbers\n\n\ndef is_weight(grams):\n    return isinstance(grams, {})\n"
    committed(written(shop, {"shop/rates.py": code.format("(int, float)")}))
    assert verify(written(shop, {"shop/rates.py": code.format(types)}), "HEAD").returncode == status


def test_another_operator_is_not_the_same_where_a_planted_fault_goes_unnoticed(shop):
    code = "import zlib\n\n\ndef is_marked(text: str):\n    return zlib.crc32(text.encode()) > 4_000_000_007\n"
    committed(written(shop, {"shop/marks.py": code}))
    verdict = verdicts(written(shop, {"shop/marks.py": code.replace(">", ">=")}), status=3)["shop/marks.py"]
    assert verdict["reason"].startswith("Line 5 has another literal, operator or condition")


def test_a_test_for_none_is_not_the_same_as_one_for_truth(shop):
    code = "ZONES = {'north': 3}\n\n\ndef is_served(name: str):\n    return 1 if ZONES.get(name) else 0\n"
    committed(written(shop, {"shop/zones.py": code}))
    written(shop, {"shop/zones.py": code.replace("(name) else", "(name) is not None else")})
    assert verdicts(shop, status=3)["shop/zones.py"]["reason"].startswith("Line 5 asks for `None` in one version")


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [("while names:\n        name = names.pop(0)", "for name in names:", 3), ("till.show(", "till.hide(", 1)],
    ids=["a list", "another call"],
)
def test_how_a_made_up_object_is_taken_apart_is_no_counterexample(shop, old, new, status):
    code = (
        "def show(basket, till):\n    names = basket.fresh_names()\n"
        "    while names:\n        name = names.pop(0)\n        till.show(name)\n"
    )
    committed(written(shop, {"shop/showing.py": code}))
    verdict = verdicts(written(shop, {"shop/showing.py": code.replace(old, new)}), status=status)["shop/showing.py"]
    assert ("made-up object" in verdict["reason"]) == (status == 3)
