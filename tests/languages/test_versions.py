"""Code that is right, and that this machine cannot take, is not told that it has a syntax error."""

import sys

import pytest

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.intake import decoding
from refactorgpt.languages.intake.imports import imports_of
from refactorgpt.languages.java.releases import needed_release


def refusal(product, code, language):
    with pytest.raises(Refused) as raised:
        product.snippet(code, language)
    return raised.value


@pytest.mark.parametrize(
    ("minor", "code"),
    [
        (12, 'prices = {"tea": 2}\nprint(f"{prices["tea"]}")\n'),
        (12, "x = 1\ndef first[T](items: list[T]):\n    return items[0]\n"),
        (14, "try: print(1)\nexcept KeyError, ValueError: pass\n"),
    ],
)
def test_newer_python_is_told_which_version_it_needs(product, minor, code):
    if sys.version_info.minor >= minor:
        assert product.snippet(code).code == code
    else:
        assert refusal(product, code, "python").message.startswith(f"The code on line 2 needs Python 3.{minor}, and")


def test_newer_python_with_a_real_mistake_has_a_syntax_error(product):
    assert refusal(product, "def first[T](items:\n    return\n", "python").code == "syntax_error"


@pytest.mark.parametrize(
    ("line", "release"),
    [
        ("import module java.base;", 25),
        ("int size = 0; super(size);", 25),
        ("items.forEach(_ -> count());", 22),
        ("if (shape instanceof Circle(int radius)) {", 21),
        ("case String text when text.isEmpty() -> 0;", 21),
        ('String hint = "import module java.base; case null";', None),
        ("case RED -> 1;", None),
    ],
)
def test_the_release_that_a_line_of_java_needs(line, release):
    assert (needed_release(line, 1, 17), needed_release(line, 1, 25)) == (release, None)


def test_newer_java_is_told_which_release_it_needs(product):
    code = "import module java.base;\n\nclass Sizes {\n    List<Integer> all;\n}\n"
    assert imports_of(code, "java")[0].statements == ("import module java.base;",)
    if int(product.java.compiler.jdk.version.partition(".")[0]) >= 25:
        assert product.snippet(code).code == code
    else:
        assert refusal(product, code, "java").message.startswith("The code on line 1 needs Java 25, and")


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", f"x = 1\ny = {'[' * 150}{']' * 150}\nz = 2\n"),
        ("java", f"class Sum {{\n    int of(int a) {{ return {'a + ' * 300}a; }}\n}}\n"),
    ],
    ids=["python", "java"],
)
def test_a_refusal_for_nesting_gives_its_line(product, language, code):
    assert "on line 2 " in refusal(product, code, language).message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('arrow = "\u2192"', "utf-8"),
        ("# caf\u00e9\nx = 1\n", "utf-16"),
        ("# coding: koi8-r\nx = '\u0434\u0430'\n", "koi8-r"),
    ],
)
def test_a_short_file_is_read_as_it_was_saved(text, encoding):
    assert decoding.decode(text.encode(encoding))[0] == text
