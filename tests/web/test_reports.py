"""What a run says besides its code: suggestions, advice, likely bugs, and which steps need which."""

import pytest

from tests.support import CASES, SMELLY, text_of

LEAP = """\
def days(year):
    if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
        return 366
    return 365
"""
TANGLE = """\
def walk(grid, limit):
    for row in grid:
        for cell in row:
            if cell > limit:
                while cell % 2:
                    if cell % 3:
                        yield cell
                    elif cell % 5:
                        return
                    cell //= 3
"""
SAME_OBJECT = """\
class Door {
    static boolean opens(String word) {
        return word == "sesame";
    }
}
"""


def test_a_move_without_a_name_waits_until_it_is_named(refactor):
    run = refactor(LEAP)
    assert run.outcome == "unchanged"
    assert [finding.placeholders for finding in run.findings if finding.placeholders] == [("line2",)]
    named = refactor(LEAP, renames={"line2": "is_leap"})
    assert named.outcome == "refactored"
    assert "    if is_leap:\n" in named.final.code


def test_a_smell_that_no_step_cures_is_advice(refactor):
    advice = [finding for finding in refactor(TANGLE).findings if finding.is_advice]
    assert advice[0].technique == "extract_method"
    assert "`walk` has a cognitive complexity of" in advice[0].why


@pytest.mark.parametrize("name", ["gritter-dispatch", "pancake-scaler"])
def test_a_likely_bug_is_told_at_its_line(refactor, name):
    folder = CASES / "everyday" / "java" / name
    line = {"gritter-dispatch": 18, "pancake-scaler": 12}[name]
    assert any(bug.lines[0] <= line <= bug.lines[1] for bug in refactor(text_of(folder, "code.*")).bugs)


def test_a_bug_is_not_mended_in_silence(refactor):
    run = refactor(SAME_OBJECT)
    assert [bug.lines for bug in run.bugs] == [(3, 3)]
    assert run.final.code == SAME_OBJECT


def test_a_crash_comes_with_its_input(refactor):
    (bug,) = refactor("def mean(marks: list[int]):\n    result = sum(marks) / len(marks)\n    return result\n").bugs
    assert bug.input == "mean([])"
    assert "ZeroDivisionError" in bug.why


def test_sound_code_has_no_bugs(refactor):
    assert refactor(SMELLY).bugs == ()


def test_a_step_needs_the_one_that_it_builds_on(refactor):
    code = "def squares(row):\n    result = []\n    for n in row:\n        result.append(n * n)\n    return result\n"
    first, second, apart = refactor(f"{code}\n\n{SMELLY}").steps
    assert (first.needs, second.needs, apart.needs) == ((), (first.key,), ())
