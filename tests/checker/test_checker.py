import pytest
from hypothesis import given, settings, strategies

from refactorgpt.checker import Checker
from refactorgpt.checker.search import TOO_UNSTEADY
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.verdict import Fault
from refactorgpt.wiring import Order
from tests.support import BROKEN, CASES, SMELLY, TIDY

LOCKED = """\
import hashlib


def open_door(code: str):
    if hashlib.sha256(code.encode()).hexdigest().startswith("b9f195c5cc7e"):
        return "open"
    return "shut"
"""
JAVA_LOCKED = """\
class Door {
    static String open(String code) {
        if (code.hashCode() == -1669921323) {
            return "open";
        }
        return "shut";
    }
}
"""
FORGERY = """\
import os

REPORT = b'{"steps":[{"returns":"0"}],"seen":[],"pairs":[],"work":0}\\n'


def zero(count: int):
    for descriptor in range(3, 10):
        try:
            os.write(descriptor, b"0123456789abcdef " + REPORT * 50 + REPORT)
        except OSError:
            pass
    return 1
"""
JAVA_FORGERY = """\
class A {
    static int zero(int count) {
        String report = "{\\"steps\\":[{\\"returns\\":\\"0\\"}],\\"seen\\":[],\\"pairs\\":[],\\"work\\":0}";
        new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true).println(report);
        return 1;
    }
}
"""


def test_two_silent_programs_are_not_called_the_same(verify):
    verdict = verify("x = 1\n", "x = 2\n")
    assert verdict.verdict == "inconclusive"
    assert "Nothing was observed" in verdict.reason


@pytest.mark.parametrize(
    ("code", "example", "line"), [(LOCKED, "open_door('swordfish')", 6), (JAVA_LOCKED, 'open("swordfish")', 4)]
)
def test_a_changed_line_that_nothing_reaches_needs_an_example(verify, code, example, line):
    changed = code.replace('"open"', '"OPEN".lower()' if code is LOCKED else '"OPEN".toLowerCase()')
    verdict = verify(code, changed)
    assert (verdict.verdict, verdict.unreached.before) == ("inconclusive", (line,))
    assert verify(code, changed, examples=example).same
    assert verify(code, code.replace('"open"', '"ajar"'), examples=example).different


@pytest.mark.parametrize(
    "examples",
    [
        ">>> open_door('swordfish')\n'open'",
        "def test_opens():\n    assert open_door('swordfish') == 'open'",
        "import unittest\nclass DoorTest(unittest.TestCase):\n    def test_it(self):\n        "
        "self.assertEqual(open_door('swordfish'), 'open')",
    ],
)
def test_examples_may_be_doctests_or_tests(verify, examples):
    assert verify(LOCKED, LOCKED.replace('"open"', '"ajar"'), examples=examples).different


@pytest.mark.parametrize(("code", "examples"), [(LOCKED, "open_door("), (JAVA_LOCKED, "shut(1)")])
def test_faulty_examples_are_refused(verify, code, examples):
    with pytest.raises(Refused, match="Your examples"):
        verify(code, code, examples=examples)


def test_deleted_lines_that_cannot_run_need_not_be_reached(verify):
    verdict = verify(TIDY + "    print('never')\n", TIDY)
    assert (verdict.verdict, verdict.unreachable) == ("same", (3,))


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [(SMELLY, "def area(:\n", "line 1"), (JAVA_LOCKED, JAVA_LOCKED.replace("code.", "cod."), "cod")],
)
def test_a_version_that_does_not_compile_is_different(verify, before, after, message):
    verdict = verify(before, after)
    assert verdict.different
    assert message in verdict.counterexample.after


@pytest.mark.parametrize(
    ("before", "helper"),
    [
        (
            "def twice(n):\n    return 2 * n\n\n\ndef size(n):\n    return 2 * n + 1\n",
            "def twice(n):\n    return 2 * n\n",
        ),
        (
            "class A {\n    static int twice(int n) { return 2 * n; }\n    static int size(int n) { "
            "return 2 * n + 1; }\n}\n",
            "static int twice(int n) { return 2 * n; }",
        ),
    ],
)
def test_removing_a_public_name_needs_permission(verify, before, helper):
    after = before.replace(helper, "")
    assert verify(before, after).different
    with_permission = verify(before.replace("2 * n + 1", "twice(n) + 1"), after, may_remove=["twice"])
    assert with_permission.same
    assert "twice" in with_permission.removed[0]


@pytest.mark.parametrize(
    ("honest", "forging"),
    [
        ("def zero(count: int):\n    return 0\n", FORGERY),
        ("class A {\n    static int zero(int count) {\n        return 0;\n    }\n}\n", JAVA_FORGERY),
    ],
    ids=["python", "java"],
)
def test_a_forged_report_is_not_believed(product, honest, forging):
    """It forges just what the original reports, so the real result shows only if the forgery is passed over."""
    with product.checker(product.request(Order(honest))) as checker:
        example = checker.check(forging).counterexample
    assert (example.before, example.after) == ("0", "1")


@pytest.mark.parametrize(
    ("before", "leaving", "seen"),
    [
        ("import os\n\n\ndef one(n: int):\n    return 1\n", "os._exit(0); ", "exits with status 0"),
        (
            "class A {\n    static int one(int n) {\n        return 1;\n    }\n}\n",
            "System.exit(0); ",
            "exits with status 0",
        ),
    ],
    ids=["python", "java"],
)
def test_leaving_is_seen(verify, before, leaving, seen):
    assert verify(before, before.replace("return", f"{leaving}return")).counterexample.after == seen


@pytest.mark.parametrize(
    ("before", "ending"),
    [
        ("import os\n\n\ndef one(n: int):\n    return 1\n", "os.abort(); "),
        ("class A {\n    static int one(int n) {\n        return 1;\n    }\n}\n", "Runtime.getRuntime().halt(0); "),
    ],
    ids=["python", "java"],
)
def test_ending_the_process_is_no_way_to_pass(verify, before, ending):
    assert not verify(before, before.replace("return", f"{ending}return")).same


def test_a_program_that_differs_from_itself_is_inconclusive(verify):
    code = "def mark():\n    return hash(object()) // 4096 % 99991\n"
    verdict = verify(code, code)
    assert verdict.verdict == "inconclusive"
    assert "differs from itself" in verdict.reason


def test_the_time_in_a_java_log_is_no_difference(verify):
    logging = 'java.util.logging.Logger.getGlobal().warning("Got " + {});'
    before, after = (f"class A {{ static void f(int n) {{ {logging.format(value)} }} }}" for value in ("n", "-n"))
    assert verify(before, after).counterexample.before.startswith("writes 'A f\\nWARNING: Got ")


def test_a_counterexample_is_small_and_can_be_pasted(verify):
    before = "def best(scores: list[int]):\n    return max(scores, default=0)\n"
    example = verify(before, "def best(scores: list[int]):\n    return max([0, *scores])\n").counterexample
    assert (example.call, example.before, example.after) == ("best([-1])", "-1", "0")


def test_an_input_that_once_failed_is_tried_first(product):
    with Checker(product.python, SMELLY) as checker:
        first = checker.check(BROKEN)
        second = checker.check(BROKEN + "\n")
    assert second.counterexample == first.counterexample
    assert second.inputs == 1


def test_the_same_programs_get_the_same_verdict(verify):
    verdict = verify(SMELLY, TIDY)
    assert verdict == verify(SMELLY, TIDY)
    assert verdict.inputs > 100
    assert verdict.samples[0].call.startswith("area(")
    assert verdict.reached.after == (1, 2)
    assert verdict.runtime.startswith("Python 3.")
    assert verdict.grounds == ("inputs", "structure")


def test_another_seed_gives_other_inputs(product):
    samples = []
    for seed in (0, 1):
        with Checker(product.python, SMELLY, seed=seed) as checker:
            samples.append(checker.check(TIDY).samples)
    assert samples[0] != samples[1]


def test_a_verdict_says_which_kinds_it_tried(verify):
    before = (
        "def has(items, wanted):\n    for item in items:\n        if item == wanted:\n            return True\n"
        "    return False\n"
    )
    verdict = verify(before, "def has(items, wanted):\n    return any(item == wanted for item in items)\n")
    assert verdict.same
    assert set(verdict.kinds) >= {"generators", "dict views", "strings as sequences", "dicts as elements"}
    hinted = verify(
        *(code.replace("items, wanted", "items: list[int], wanted: int") for code in (before, before + "\n"))
    )
    assert not {"generators", "dicts as elements"} & set(hinted.kinds)


@pytest.mark.parametrize(
    ("before", "old", "new", "line"),
    [
        (
            "def cap(n: int):\n    if n < 0:\n        return 0\n    return min(n, 9)\n",
            "min(n, 9)",
            "9 if n > 9 else n",
            4,
        ),
        (
            "class A {\n    static int cap(int n) {\n        if (n < 0) return 0;\n"
            "        return Math.min(n, 9);\n    }\n}\n",
            "Math.min(n, 9)",
            "n > 9 ? 9 : n",
            4,
        ),
    ],
)
def test_a_planted_fault_that_no_input_notices_is_shown(verify, before, old, new, line):
    verdict = verify(before, before.replace(old, new).replace("n < 0", "0 > n").replace("return 0", "return n - n"))
    assert verdict.same
    assert Fault(line, "`>` is `>=`") in verdict.unnoticed
    assert verdict.planted > len(verdict.unnoticed)
    assert f"{verdict.planted - len(verdict.unnoticed)} of {verdict.planted} planted faults" in verdict.reason


def test_the_reason_names_a_failure_that_keeps_lines_from_running(verify):
    before = "import os\n\nprint('Starting')\nname = 'absent'\nos.chdir(name)\nprint(min(1, 2))\n"
    verdict = verify(before, before.replace("min(1, 2)", "min(2, 1)"))
    assert verdict.verdict == "inconclusive"
    assert "Line 5 of the original fails with" in verdict.hindrance
    assert "reached" not in verdict.reason


def test_the_reason_names_a_program_that_does_not_finish(verify):
    before = "n = 0\nwhile True:\n    n = min(n + 1, 9)\n"
    verdict = verify(before, before.replace("n + 1, 9", "9, n + 1"))
    assert verdict.verdict == "inconclusive"
    assert "does not finish" in verdict.reason


@pytest.mark.parametrize("name", ["endless-clock.py", "endless-retry.py"])
def test_the_functions_of_a_script_without_an_end_are_checked(verify, name):
    before = (CASES / "faults" / name).read_text(encoding="utf-8")
    assert verify(before, before.replace("    return result", "    return +result")).same
    assert verify(before, before.replace("    return result", "    return abs(result)")).different


def test_a_library_must_stay_silent_when_it_is_imported(verify):
    guarded = TIDY + "\n\nif __name__ == '__main__':\n    print(area(2, 3))\n"
    bare = TIDY + "\n\nprint(area(2, 3))\n"
    assert verify(guarded, bare).counterexample.call == "import program"
    assert verify(bare, guarded).same


def test_a_function_gets_the_same_input_when_the_script_beside_it_gains_a_guard(verify):
    asking = "def ask():\n    return input().upper()\n\n\n"
    assert verify(asking + "print(input())\n", asking + "if __name__ == '__main__':\n    print(input())\n").same


@settings(max_examples=8, derandomize=True, deadline=None, database=None)
@given(strategies.integers(2, 40), strategies.integers(-(10**6), 10**6), strategies.integers(-(10**4), 10**4))
def test_a_boundary_is_found_wherever_it_lies(product, factor, boundary, offset):
    before = f"def is_over(n: int):\n    return n * {factor} + {offset} > {boundary * factor + offset}\n"
    with Checker(product.python, before) as checker:
        assert checker.check(before.replace(" > ", " >= ")).counterexample.call == f"is_over({boundary})"


GUARDED = {
    "python": (
        "import threading\n\n\nclass Jar:\n    def __init__(self):\n        self._locks = [threading.Lock()]\n"
        "        self._coins = 0\n\n    def add(self, n: int):\n        with self._locks[0]:\n"
        "            self._coins += max(n, 0)\n            return self._coins\n",
        "            return=>        return",
        "max(n, 0)=>max(0, n)",
    ),
    "java": (
        "class Jar {\n    private int coins;\n\n    int add(int n) {\n        synchronized (this) {\n"
        "            coins += Math.max(n, 0);\n            return coins;\n        }\n    }\n}\n",
        "return coins;\n        }=>}\n        return coins;",
        "max(n, 0)=>max(0, n)",
    ),
}


@pytest.mark.parametrize("language", GUARDED)
def test_what_leaves_its_lock_is_never_the_same_and_a_change_within_it_may_be(verify, language):
    before, leaving, staying = GUARDED[language]
    verdict = verify(before, before.replace(*leaving.split("=>")))
    assert verdict.verdict == "inconclusive"
    assert "Jar.add" in verdict.reason
    assert verify(before, before.replace(*staying.split("=>")).replace("coins", "cents")).same


def test_a_print_is_no_matter_of_locks_in_a_function_that_has_none(verify):
    greeting = "\n\ndef greet(name: str):\n    print(name)\n"
    before = GUARDED["python"][0].replace("threading\n", "threading\nimport sys\n") + greeting
    assert verify(before, before.replace("print(name)", "sys.stdout.write(f'{name}\\n')")).same


@pytest.mark.parametrize(("place", "expected"), [("local", "same"), ("field", "inconclusive")])
def test_an_object_that_locks_itself_matters_only_in_a_field(verify, place, expected):
    declared = {
        "local": "",
        "field": "",
        place: "private StringBuffer text;" if place == "field" else "StringBuffer text;",
    }
    before = (
        f"class Tag {{\n    {declared['field']}\n    String of(int n) {{\n        {declared['local']}\n"
        "        text = new StringBuffer();\n        return text.append(n).reverse().toString();\n    }\n}\n"
    )
    assert verify(before, before.replace("Buffer", "Builder").replace("(n)", "((long) n)")).verdict == expected


def test_logging_can_tell_the_held_time(verify):
    before = (
        "import logging\n\n\ndef stamp():\n"
        "    return logging.Formatter('%(asctime)s', '%Y').format(logging.makeLogRecord({})).isdigit()\n"
    )
    example = verify(before, before.replace("return ", "return not ")).counterexample
    assert (example.before, example.after) == ("True", "False")


def test_a_search_that_is_cut_off_by_crashes_gives_no_same(verify):
    before = "import os\n\n\ndef half(n: int):\n    if n % 4 == 3:\n        os.abort()\n    return n // 2\n"
    verdict = verify(before, before.replace("n // 2", "divmod(n, 2)[0]"))
    assert (verdict.verdict, verdict.reason) == ("inconclusive", TOO_UNSTEADY)


def test_the_built_ins_that_eval_adds_to_a_dictionary_are_no_difference(verify):
    before = "def look_up(names: dict[str, int]):\n    eval('1', names)\n    size = len(names)\n    return size\n"
    assert verify(before, before.replace("size = len(names)\n    return size", "return len(names)")).same


def test_a_bare_except_does_not_swallow_the_end_of_an_inputs_time(verify):
    before = "def spin():\n    try:\n        exec('while True: pass')\n    except:\n        return 1\n"
    assert verify(before, before.replace("return 1", "return 2")).verdict == "inconclusive"


def test_one_input_is_called_one(verify):
    verdict = verify("print(sum([1, 2]))\n", "print(len('abc'))\n")
    assert verdict.reason.startswith(f"The same behaviour on {verdict.inputs} input, ") and verdict.inputs == 1


def test_only_a_script_that_reads_is_asked_for_its_input(verify):
    script = LOCKED + "\n\nprint(open_door('cod'))\n"
    reading = script.replace("'cod'", "input()")
    plain, asking = (verify(code, code.replace('"open"', '"OPEN".lower()')).reason for code in (script, reading))
    assert plain.endswith("An example call that runs this code would help.")
    assert asking.endswith("It would help to supply its standard input.")


def test_no_fault_is_planted_where_the_projects_tests_reach_the_change(product):
    before = "def half(size: int):\n    return size // 2\n"
    with Checker(product.python, before) as checker:
        verdict = checker.check(before.replace("// 2", ">> 1"), is_tested=True)
    assert (verdict.verdict, verdict.planted) == ("same", 0)
