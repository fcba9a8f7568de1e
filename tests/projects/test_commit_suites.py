"""A repository's own tests as evidence for `verify --git`, run in the real sandbox."""

import os
import sys
from dataclasses import replace

import pytest

from refactorgpt.domain.verdict import Judgement, Lines, Verdict
from refactorgpt.projects.commits import java_suite, python_suite
from refactorgpt.projects.commits.java_suite import JavaSuite
from refactorgpt.projects.commits.python_suite import PythonSuite
from refactorgpt.projects.java.local_jars import jars_for, jars_for_tests
from refactorgpt.projects.tweaks import tweaked_line
from tests.project_support import JUNITS, LOMBOK, pom, written

FEES = "def fee(grams):\n    if grams == 731:\n        return [grams, 3]\n    return []\n"
WITH_A_FIXTURE = (
    "import pytest\nimport shop\n\n@pytest.fixture\ndef odd():\n    return 731\n\ndef test_fee(odd):\n    {}\n"
)
UNREACHED = Verdict(Judgement.INCONCLUSIVE, "None reached line 3.", unreached=Lines((3,), (3,)))


def judged(kind, product, folder, path, codes, files, verdict=UNREACHED):
    tops = [written(folder / side, {**files, path: code}) for side, code in zip(("old", "new"), codes, strict=True)]
    return kind(product, tuple(tops), [*files, path], {path: codes}, folder).judged(path, verdict)


@pytest.fixture
def in_python(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)

    def run(new, statement, unreached=UNREACHED.unreached):
        files = {
            "src/shop/__init__.py": "from shop.fees import *\n",
            "tests/test_fees.py": WITH_A_FIXTURE.format(statement),
        }
        verdict = replace(UNREACHED, unreached=unreached)
        return judged(PythonSuite, product, tmp_path, "src/shop/fees.py", (FEES, new), files, verdict)

    return run


def test_a_test_that_passes_on_one_side_is_the_counterexample(in_python):
    example = in_python(FEES.replace("3]", "4]"), "assert shop.fee(odd)[1] == 4").counterexample
    assert (example.call, example.after) == ("tests/test_fees.py#test_fee", "passes")
    assert example.before.startswith("fails: assert 3 == 4")


def test_a_test_that_ends_on_one_side_is_the_counterexample(in_python):
    example = in_python(
        FEES.replace("return [grams, 3]", "while grams:\n            pass"), "shop.fee(odd)"
    ).counterexample
    assert (example.before, example.after) == ("passes", "does not end")


def test_tests_that_get_the_same_results_reach_lines_for_the_checker(in_python):
    verdict = in_python(FEES.replace("[grams, 3]", "[731, 3]"), "assert shop.fee(odd)")
    assert verdict.same and "in 1 of the repository's tests" in verdict.reason


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("grams > 700", "grams >= 700", False),
        ("grams > 700", "grams > 701", False),
        ("'7' in '137'", "'7' in '1378'", False),
        ("'7' in '137'", '"7" in "137"', True),
        ("grams > 700", "700 < grams", True),
        ("grams > 700", "grams > 700 and grams.is_integer()", False),
        ("1 if code else 2", "1 if code is not None else 2  # or 0", False),
        ("code is None", "not code", False),
        ("code == None", "code is None", True),
        ("is_open or grams > 700", "grams > 700", False),
    ],
)
def test_tests_alone_do_not_clear_another_literal_or_operator(old, new, is_same):
    before, after = (FEES.replace("[grams, 3]", each) for each in (old, new))
    assert tweaked_line(before, after, UNREACHED.unreached) == (None if is_same else 3)


def test_a_tweak_that_the_tests_do_not_notice_is_not_the_same(in_python):
    verdict = in_python(FEES.replace("== 731", ">= 731"), "assert shop.fee(odd)", Lines((2, 3), (2, 3)))
    assert verdict.verdict == "inconclusive" and "Line 2 has another literal, operator or condition" in verdict.reason


EXTRACTED = FEES.replace("[grams, 3]", "_row(grams)") + "\ndef _row(grams, price=3):\n    return [grams, price]\n"


def test_tests_reach_the_first_line_of_a_new_function_by_entering_it(in_python):
    assert in_python(EXTRACTED, "assert shop.fee(odd)", Lines((3,), (3, 6, 7))).same


@pytest.mark.parametrize(
    "new", [FEES + "\ndef _idle():\n    return 1\n", FEES.replace("(grams)", "(grams=731)")], ids=["idle", "a default"]
)
def test_a_function_that_is_not_entered_or_has_another_default_is_not_reached(in_python, new):
    line = new.count("\n", 0, new.rindex("def ")) + 1
    assert not in_python(new.replace("[grams, 3]", "[731, 3]"), "assert shop.fee(odd)", Lines((3,), (3, line))).same


def test_the_clock_and_random_numbers_are_the_same_for_both(in_python):
    new = FEES.replace("[grams, 3]", "[grams, 1 + 2]")
    noisy = "type('Odd', (int,), {})(odd)"
    assert in_python(
        new, f"import time, uuid; a = {noisy}; a.mark = time.time(), uuid.uuid4(); assert shop.fee(a)"
    ).same


@pytest.mark.parametrize(
    ("new", "statement"),
    [
        (FEES.replace("3]", "4]"), "assert shop.fee(odd)"),
        (FEES.replace("[grams, 3]", "[731, 3]"), "assert not shop.fee(5)"),
        (f"{FEES}\n\ndef tax():\n    return 1\n", "assert shop.tax()"),
        (FEES.replace("[grams, 3]", "[grams, 3] if grams else 0"), "assert shop.fee(odd)"),
        (FEES.replace("return [grams, 3]", "for _ in range(10**6): pass\n        return [grams, 3]"), "shop.fee(odd)"),
    ],
    ids=[
        "a result that no assertion looks at",
        "a line that no test reaches",
        "a name that was added",
        "a part of a line that no test reaches",
        "a loop that is long and ends",
    ],
)
def test_what_the_tests_do_not_show_stays_unsettled(in_python, new, statement):
    assert in_python(new, statement) == UNREACHED


def test_a_plugin_can_find_the_held_clock_by_its_name(in_python):
    found = "import sys, time; f = time.perf_counter; assert getattr(sys.modules[f.__module__], f.__name__) is f"
    assert in_python(FEES.replace("[grams, 3]", "[731, 3]"), f"{found} and shop.fee(odd)").same


def test_the_verdict_says_why_no_test_ran(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    files = {"conftest.py": "import not_here\n", "test_fees.py": "def test_it(): pass\n"}
    verdict = judged(PythonSuite, product, tmp_path, "fees.py", (FEES, FEES + "x = 1\n"), files)
    assert "tests did not run here" in verdict.reason and "No module named 'not_here'" in verdict.reason


def test_old_tests_reach_nothing_while_the_new_ones_cannot_run(product, tmp_path):
    test = "import fees, unittest\nclass T(unittest.TestCase):\n    def test(self): assert fees.fee(731)\n"
    codes, files = (FEES, FEES.replace("[grams, 3]", "[731, 3]")), {"test_fees.py": test}
    assert judged(PythonSuite, product, tmp_path / "a", "fees.py", codes, files).same
    tops = tmp_path / "a/old", written(tmp_path / "a/new", {"test_more.py": "import not_here\n"})
    suite = PythonSuite(product, tops, [*files, "test_more.py", "fees.py"], {"fees.py": codes}, tmp_path)
    assert suite.judged("fees.py", UNREACHED) == UNREACHED
    beside_stand_ins = suite.judged("fees.py", Verdict(Judgement.SAME, "", stood_in=("rates",)))
    assert not beside_stand_ins.same and "test_more.py changed too" in beside_stand_ins.reason


def test_the_old_version_keeps_its_own_data_files(product, tmp_path):
    reading = "import pathlib\ndef fee():\n    return pathlib.Path(__file__).with_name('{}').read_text()\n"
    test = "import fees, unittest\nclass T(unittest.TestCase):\n    def test(self): assert fees.fee() == '3'\n"
    written(tmp_path, {"old/rates": "3", "new/latest": "3"})
    codes = reading.format("rates"), reading.format("latest").replace("with_name", "parent.joinpath")
    assert judged(PythonSuite, product, tmp_path, "fees.py", codes, {"test_fees.py": test, "latest": "3"}).same


def test_the_tests_see_no_ignored_file_and_cannot_write_to_the_checkout(in_python, tmp_path):
    secret = written(tmp_path / "new", {".env": "KEY=1"}) / ".env"
    writing = f"pytest.raises(OSError, open, {str(secret)!r}, 'w')"
    statement = f"import os; assert not os.path.exists('.env') and shop.fee(odd); {writing}"
    assert in_python(FEES.replace("[grams, 3]", "[731, 3]"), statement).same
    assert secret.read_text() == "KEY=1"


FEE = "package shop;\npublic class Fee { static int of(int grams) { return 3; } }\n"


@pytest.mark.parametrize("annotation", JUNITS)
@pytest.mark.usefixtures("_junit")
def test_junit_is_run_with_the_jars_that_maven_has_fetched(product, tmp_path, annotation):
    test = (
        f"package shop;\npublic class FeeTest {{\n    @{annotation} public void four() throws Exception {{\n"
        "        java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);\n"
        '        int wanted = new java.io.FileReader("src/test/resources/fee").read() - 48;\n'
        '        if (Fee.of(1) != wanted) throw new AssertionError("It is " + Fee.of(1));\n    }\n}\n'
    )
    files = {
        "pom.xml": pom(*JUNITS.values()),
        "src/test/java/shop/FeeTest.java": test,
        "src/test/java/shop/BrokenTest.java": "class BrokenTest extends Missing {}",
        "src/test/resources/fee": "4",
        "src/test/resources/META-INF/services/java.lang.Runnable": "# Named by no source\nshop.Job\n",
        "src/test/java/shop/Job.java": "package shop; public class Job implements Runnable { public void run() {} }",
        "src/main/java/module-info.java": "module shop {}",
    }
    example = judged(
        JavaSuite, product, tmp_path, "src/main/java/shop/Fee.java", (FEE, FEE.replace("3", "4")), files
    ).counterexample
    assert example.call.startswith("src/test/java/shop/FeeTest.java#four")
    assert (example.before, example.after) == ("fails: java.lang.AssertionError: It is 3", "passes")


@pytest.mark.usefixtures("_junit")
def test_a_project_of_gradle_and_lombok_is_run_too(product, tmp_path):
    fee = "package shop;\nimport lombok.Getter;\npublic class Fee { @Getter private final int base = 3; }\n"
    test = (
        "package shop;\npublic class FeeTest {\n"
        "    @org.junit.Test public void four() { org.junit.Assert.assertEquals(4, new Fee().getBase()); }\n}\n"
    )
    build = f"dependencies {{\n    compileOnly '{LOMBOK}'\n    testImplementation 'junit:junit:4.13.2'\n}}\n"
    files = {"build.gradle": build, "src/intTest/java/shop/FeeTest.java": test}
    verdict = judged(JavaSuite, product, tmp_path, "src/main/java/shop/Fee.java", (fee, fee.replace("3", "4")), files)
    assert verdict.counterexample.before.endswith("expected:<4> but was:<3>")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("build.gradle", "api 'org.shop:rates:1.0'"),
        ("build.gradle", "api group: 'org.shop', name: 'rates', version: '1.0'"),
        ("build.gradle.kts", 'api("org.shop:rates:$ratesVersion")'),
        ("gradle/libs.versions.toml", 'rates = { module = "org.shop:rates", version.ref = "rates" }'),
        ("gradle/libs.versions.toml", 'rates = { group = "org.shop", name = "rates", version = "1.0" }'),
    ],
)
def test_jars_are_found_in_the_cache_of_gradle(tmp_path, monkeypatch, name, line):
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "gradle"))
    cached = {
        "rates/1.0/a1/rates-1.0.jar": "",
        "rates/1.0/b2/rates-1.0-sources.jar": "",
        "rates/1.0/c3/rates-1.0.pom": pom("org.shop:taxes:2").replace("<scope>test</scope>", ""),
        "taxes/2/d4/taxes-2.jar": "",
    }
    written(tmp_path / "gradle/caches/modules-2/files-2.1/org.shop", cached)
    top = written(tmp_path / "shop", {name: line, "Fee.java": FEE})
    assert [jar.name for jar in jars_for_tests([top / "Fee.java"])] == ["rates-1.0.jar", "taxes-2.jar"]


@pytest.mark.parametrize("version", ["<version>${rates.version}</version>", ""], ids=["a property", "managed"])
@pytest.mark.parametrize("home", [".m2/repository/org/shop/parent/7/parent-7.pom", "shop/pom.xml"])
def test_a_jars_version_may_come_from_a_parent(tmp_path, monkeypatch, version, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    rates = "<dependencies><dependency><groupId>org.shop</groupId><artifactId>rates</artifactId>{}</dependency>"
    rates += "</dependencies>"
    parent = "<parent><groupId>org.shop</groupId><artifactId>parent</artifactId><version>7</version></parent>"
    managed = f"<dependencyManagement>{rates.format('<version>${rates.version}</version>')}</dependencyManagement>"
    files = {
        home: f"<project><properties><rates.version>2</rates.version></properties>{managed}</project>",
        "shop/core/pom.xml": f"<project>{parent}{rates.format(version)}</project>",
        **{f".m2/repository/org/shop/rates/{n}/rates-{n}.jar": "" for n in (1, 2, 3)},
    }
    written(tmp_path, files)
    os.utime(tmp_path / ".m2/repository/org/shop/rates/2/rates-2.jar", (0, 0))
    assert [jar.name for jar in jars_for_tests([tmp_path / "shop/core/Fee.java"])] == ["rates-2.jar"]


def test_junits_parts_are_of_one_release(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    names = {
        "jupiter/junit-jupiter-api": "5",
        "vintage/junit-vintage-engine": "5",
        "platform/junit-platform-launcher": "1",
    }
    for name, major in names.items():
        for version in (f"{major}.9", f"{major}.10")[: 1 if "vintage" in name else 2]:
            written(tmp_path / ".m2/repository/org/junit" / name, {f"{version}/{name.split('/')[1]}-{version}.jar": ""})
    needs = "test 'org.junit.jupiter:junit-jupiter-api:5.10'\ntest 'org.junit.vintage:junit-vintage-engine:5.10'\n"
    top = written(tmp_path / "shop", {"build.gradle": needs})
    assert [jar.parent.name for jar in jars_for_tests([top / "Fee.java"])] == ["1.9", "5.9", "5.9"]


def test_a_test_that_needs_new_names_is_also_run_as_it_was(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    codes = FEES, "RATE = 4\n" + FEES.replace("3]", "RATE]")
    test = "from fees import fee{}\n\ndef test_fee():\n    assert fee(731) == [731, {}]\n"
    tests = test.format("", 3), test.format(", RATE", "RATE")
    sides = zip(("old", "new"), codes, tests, strict=True)
    tops = tuple(written(tmp_path / side, {"fees.py": code, "test_fees.py": text}) for side, code, text in sides)
    suite = PythonSuite(product, tops, ["fees.py", "test_fees.py"], {"fees.py": codes}, tmp_path)
    assert suite.judged("fees.py", UNREACHED).counterexample.before == "passes"


RICH_FEE = """package shop;
public class Fee {
    private final long base;
    Fee(int base) {
        this(base, 0);
    }
    Fee(int base, int more) { this.base = base + more; }
    <T> long of(java.util.List<T> parcels, char kind) throws java.io.IOException {
        if (parcels.removeIf(parcel -> { return parcel == null; })) throw new java.io.IOException();
        if (kind == 'x') return 3;
        return base;
    }
}
"""


@pytest.mark.parametrize(("value", "is_same"), [("1 + 2", True), ("4", False)])
@pytest.mark.usefixtures("_junit")
def test_junit_reaches_lines_only_if_the_results_are_the_same(product, tmp_path, value, is_same):
    test = (
        "package shop;\npublic class FeeTest {\n    @org.junit.Test public void runs() throws Exception {\n"
        "        new Fee(1).of(new java.util.ArrayList<String>(), 'x');\n    }\n}\n"
    )
    files = {"pom.xml": pom(JUNITS["org.junit.Test"]), "src/test/java/shop/FeeTest.java": test}
    codes, unreached = (RICH_FEE, RICH_FEE.replace("3", value)), replace(UNREACHED, unreached=Lines((10,), (10,)))
    verdict = judged(JavaSuite, product, tmp_path, "src/main/java/shop/Fee.java", codes, files, unreached)
    assert verdict.same if is_same else verdict == unreached


def test_a_subtest_that_fails_is_a_failure(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    test = (
        "import fees, unittest\nclass T(unittest.TestCase):\n    def test(self):\n"
        "        with self.subTest(): assert fees.fee(731) == [731, 4]\n"
    )
    verdict = judged(
        PythonSuite, product, tmp_path, "fees.py", (FEES, FEES.replace("3]", "4]")), {"test_fees.py": test}
    )
    assert verdict.counterexample.after == "passes"


def test_further_files_are_run_when_the_nearest_do_not_settle_it(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    files = {f"test_fees_{n}.py": "import fees\ndef test_grams(): assert not fees.fee(1)\n" for n in range(8)}
    files |= {"till.py": "from fees import fee as due\n", "test_z.py": "import till\ndef test_z(): till.due(731)\n"}
    assert judged(PythonSuite, product, tmp_path, "fees.py", (FEES, FEES.replace("[grams, 3]", "[731, 3]")), files).same


def test_no_further_files_are_run_when_the_nearest_use_up_the_time(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    monkeypatch.setattr(python_suite, "LIMITS", replace(python_suite.LIMITS, seconds=5))
    waits = "import fees, threading\ndef test_a(): pass\ndef test_grams(): fees.fee(1); threading.Event().wait()\n"
    files = {f"test_fees_{n}.py": waits for n in range(8)} | {"test_z.py": "def test_z(): pass\n"}
    asked = []

    class Counting(PythonSuite):
        def _run(self, side, tests, watched=""):
            asked.extend(tests)
            return super()._run(side, tests, watched)

    judged(Counting, product, tmp_path, "fees.py", (FEES, FEES.replace("[grams, 3]", "[731, 3]")), files)
    assert "test_fees_0.py" in asked and "test_z.py" not in asked


def test_jars_follow_imports_inherited_dependencies_and_properties_that_name_others(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    named = "<groupId>org.shop</groupId><artifactId>{}</artifactId>{}".format
    listed = "<dependencies><dependency>{}</dependency></dependencies>".format
    managed = "<dependencyManagement>{}</dependencyManagement>".format
    rates = managed(listed(named("rates", "<version>${rates}</version>")))
    imported = managed(listed(named("bom", "<version>2</version><scope>import</scope>")))
    files = {
        ".m2/repository/org/shop/bom/2/bom-2.pom": (
            f"<project><version>2</version><properties><rates>${{project.version}}</rates></properties>{rates}</project>"
        ),
        "shop/pom.xml": f"<project>{imported}{listed(named('rates', ''))}</project>",
        "shop/core/pom.xml": (
            f"<project><parent>{named('top', '')}</parent>"
            f"{listed(named('rates', '<version>1</version><type>test-jar</type>'))}</project>"
        ),
        **{f".m2/repository/org/shop/rates/{n[0]}/rates-{n}.jar": "" for n in ("1", "1-tests", "2", "3")},
    }
    os.utime(written(tmp_path, files) / ".m2/repository/org/shop/rates/2/rates-2.jar", (0, 0))
    jars = jars_for_tests([tmp_path / "shop/core/Fee.java"])
    assert [jar.name for jar in jars] == ["rates-1-tests.jar", "rates-2.jar"]


def in_java(product, folder, codes, statement, verdict):
    test = f"package shop;\npublic class FeeTest {{ @org.junit.Test public void runs() {{ {statement} }} }}\n"
    files = {"pom.xml": pom(JUNITS["org.junit.Test"]), "src/test/java/shop/FeeTest.java": test}
    return judged(JavaSuite, product, folder, "src/main/java/shop/Fee.java", codes, files, verdict)


@pytest.mark.usefixtures("_junit")
def test_a_junit_test_that_ends_on_one_side_is_the_counterexample(product, tmp_path, monkeypatch):
    monkeypatch.setattr(java_suite, "ENDLESS_SECONDS", 1)
    codes = FEE.replace("return 3", "while (grams > 0) {} return 3"), FEE
    example = in_java(product, tmp_path, codes, "Fee.of(1);", Verdict(Judgement.SAME, "")).counterexample
    assert (example.before, example.after) == ("does not end", "passes")


def test_a_new_test_that_ends_the_run_of_one_side_leaves_nothing_the_same(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    codes, test = (FEES.replace("return []", "import os; os._exit(0)"), FEES), "import fees\ndef test_a(): pass\n"
    sides = zip(("old", "new"), codes, (test, f"{test}def test_light(): fees.fee(1)\n"), strict=True)
    tops = tuple(written(tmp_path / side, {"fees.py": code, "test_fees.py": text}) for side, code, text in sides)
    suite = PythonSuite(product, tops, ["fees.py", "test_fees.py"], {"fees.py": codes}, tmp_path)
    assert "test_light, whose file changed" in suite.judged("fees.py", Verdict(Judgement.SAME, "")).reason


@pytest.mark.usefixtures("_junit")
def test_a_file_has_one_time_on_both_sides(product, tmp_path):
    old = (
        'package shop;\npublic class Fee { static long of() {\nreturn new java.io.File("pom.xml").lastModified(); } }\n'
    )
    assert in_java(product, tmp_path, (old, old.replace("return", "return (long)")), "Fee.of();", UNREACHED).same


@pytest.mark.parametrize(("method", "is_same"), [("int twice()", True), ("public int hashCode()", False)])
@pytest.mark.usefixtures("_junit")
def test_a_new_method_is_judged_by_its_callers_unless_it_overrides(product, tmp_path, method, is_same):
    call = "for (var each : Fee.class.getDeclaredMethods()) try { each.invoke(new Fee()); } catch (Exception e) {}"
    codes = "package shop;\npublic class Fee {}\n", f"package shop;\npublic class Fee {{\n{method} {{ return 2; }} }}\n"
    assert in_java(product, tmp_path, codes, call, replace(UNREACHED, unreached=Lines((), (3,)))).same == is_same


def test_tests_may_clear_two_conditions_that_are_merged():
    old, new = "if a:\n    if b.is_open:\n        b.close()\n", "if a and b.is_open:\n    b.close()\n"
    assert tweaked_line(old, new, Lines((1, 2), (1,))) is None
    assert tweaked_line(old, new.replace("is_open", "is_full"), Lines((1, 2), (1,))) == 1


@pytest.mark.parametrize(("statement", "is_different"), [("shop.fee(odd)", True), ("shop.fees._rate", False)])
def test_a_missing_private_name_is_a_fault_unless_the_test_asks_for_it(in_python, statement, is_different):
    new = FEES.replace("3]", "grams._rate]") if is_different else f"{FEES}_rate = 3\n"
    assert in_python(new, statement).different == is_different


def test_the_sources_get_the_jars_that_their_jars_need(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    needing = "org.shop:rates:1", "org.shop:taxes:2"
    own, theirs = (pom(each).replace("<scope>test</scope>", "") for each in needing)
    cached = {"rates/1/rates-1.jar": "", "rates/1/rates-1.pom": theirs, "taxes/2/taxes-2.jar": ""}
    written(tmp_path / ".m2/repository/org/shop", cached)
    top = written(tmp_path / "shop", {"pom.xml": own})
    assert [jar.name for jar in jars_for(top / "Fee.java")] == ["rates-1.jar", "taxes-2.jar"]


def test_a_row_that_is_named_by_its_path_is_one_test_on_both_sides(product, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    test = "import fees, pytest\n@pytest.mark.parametrize('file', [__file__], ids=[__file__])\n"
    test += "def test_it(file): assert 4 in fees.fee(731)\n"
    verdict = judged(
        PythonSuite, product, tmp_path, "fees.py", (FEES, FEES.replace("3]", "4]")), {"test_fees.py": test}
    )
    assert verdict.counterexample.call == "test_fees.py#test_it[/test_fees.py]"


def test_compiled_code_gets_the_real_datetime_and_the_tests_the_held_one(in_python):
    load = "from importlib.machinery import ExtensionFileLoader as Loader; import _imp, datetime, time"
    spy = "seen = []; _imp.exec_dynamic = lambda module: seen.append(type(datetime.datetime))"
    asked = "assert seen == [type] and datetime.datetime.now().timestamp() == time.time() and shop.fee(odd)"
    statement = f"{load}; {spy}; Loader('a', 'a.so').exec_module(shop); {asked}"
    assert in_python(FEES.replace("[grams, 3]", "[731, 3]"), statement).same
