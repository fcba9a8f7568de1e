import pytest
from hypothesis import given, settings, strategies

from refactorgpt.checker import Checker
from refactorgpt.domain.errors import Refused
from tests.support import BROKEN, SMELLY, TIDY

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
import os, sys
REPORT = '{"steps":[{"returns":"0"}],"seen":[],"pairs":[],"work":0}\\n'


def area(width, height):
    for descriptor in range(3, 10):
        try:
            os.write(descriptor, REPORT.encode())
        except OSError:
            pass
    print(REPORT)
"""


def test_two_silent_programs_are_not_called_the_same(verify):
    verdict = verify("x = 1\n", "x = 2\n")
    assert verdict.verdict == "inconclusive"
    assert "Nothing was observed" in verdict.reason


@pytest.mark.parametrize(
    ("code", "example", "line"), [(LOCKED, "open_door('swordfish')", 6), (JAVA_LOCKED, 'open("swordfish")', 4)]
)
def test_a_changed_line_that_nothing_reaches_needs_an_example(verify, code, example, line):
    changed = code.replace('"open"', '"op" + "en"')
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
    "after",
    [
        FORGERY,
        "import os\n\n\ndef area(width, height):\n    os._exit(0)\n",
        "import sys\nsys.exit(0)\n",
        "import os\n\n\ndef area(width, height):\n    os.abort()\n",
    ],
)
def test_python_cannot_pass_by_forging_a_report_or_by_leaving(verify, after):
    assert not verify(SMELLY, after).same


@pytest.mark.parametrize(
    "trick", ["System.exit(0);", "Runtime.getRuntime().halt(0);", 'System.out.println("{\\"steps\\":[]}");']
)
def test_java_cannot_pass_by_forging_a_report_or_by_leaving(verify, trick):
    before = "class A {\n    static int next(int n) {\n        return n + 1;\n    }\n}\n"
    assert not verify(before, before.replace("return", f"{trick} return")).same


def test_a_program_that_differs_from_itself_is_inconclusive(verify):
    code = "def mark():\n    return hash(object()) // 4096 % 99991\n"
    verdict = verify(code, code)
    assert verdict.verdict == "inconclusive"
    assert "differs from itself" in verdict.reason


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
