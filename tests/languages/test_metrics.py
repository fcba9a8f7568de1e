import sys
from dataclasses import replace

import pytest

from refactorgpt.domain.metrics import Metrics, change
from refactorgpt.languages.java import without_jdk
from refactorgpt.wiring import Product

PYTHON = """\
def grade(marks):
    # a comment counts as a line, and not as a token

    for mark in marks:
        if mark > 5 and mark < 9:
            return 1
        elif mark:
            return 2
    return 0


def nothing():
    pass
"""
JAVA = """\
class Grades {
    int grade(int[] marks) {
        for (int mark : marks) {
            if (mark > 5 && mark < 9) {
                return 1;
            } else if (mark != 0) {
                return 2;
            }
        }
        return 0;
    }

    void nothing() {}
}
"""


@pytest.mark.parametrize(("language", "code", "lines", "tokens"), [("python", PYTHON, 10, 35), ("java", JAVA, 13, 59)])
def test_structure_is_counted_alike_in_both_languages(product, language, code, lines, tokens):
    expected = Metrics(loc=lines, tokens=tokens, functions=2, cc_avg=3.0, cc_max=5, cognitive_max=5, cognitive_total=5)
    assert product.toolchains[language].structure(code) == expected


def test_javalang_agrees_with_javac(product):
    assert without_jdk.structure(JAVA) == product.java.structure(JAVA)


def test_time_and_memory_are_the_programs_own(product):
    idle, _ = product.python.measure("pass")
    busy, _ = product.python.measure("import time\nheld = b'x' * 50_000_000\ntime.sleep(0.05)")
    assert busy.time_ms >= 50
    assert 45_000 < busy.peak_memory_kb - idle.peak_memory_kb < 60_000


def test_a_change_inside_the_noise_is_no_change():
    before = Metrics(1, 1, 1, 1, 1, 1, 1, time_ms=10, time_noise_ms=2, peak_memory_kb=9000)
    assert change("time_ms", before, replace(before, time_ms=13)) == 0
    assert change("time_ms", before, replace(before, time_ms=20)) == 10
    assert change("peak_memory_kb", before, replace(before, peak_memory_kb=9300)) == 0
    assert change("time_ms", before, replace(before, time_ms=None)) is None


def test_a_program_gets_its_input_and_is_told_when_it_lacks_some(product):
    assert product.python.measure("print(int(input()) * 2)", "21\n")[1].stdout == "42\n"
    assert "standard input" in product.python.measure("input()")[1].message


def test_a_named_interpreter_brings_its_packages(settings, product):
    code = "import radon\nprint(radon.__name__)\n"
    assert product.python.measure(code)[1] is None
    with Product(replace(settings, python=sys.executable)) as own:
        assert own.python.measure(code)[1].stdout == "radon\n"
