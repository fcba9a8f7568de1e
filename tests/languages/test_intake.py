from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.intake import decoding
from tests.support import cases

PIECES = [
    "def f(x):",
    "    return x",
    ">>> ",
    "```",
    "```java",
    "class A {",
    "}",
    "1 ",
    "“a”",
    "\u00a0",
    "int x = 1;",
    "'",
    "\t",
    "...",
]


@pytest.mark.parametrize(("folder", "case"), cases("pastes"))
def test_a_paste_is_understood_as_it_arrives(product, folder, case):
    text, _ = decoding.decode((folder / "paste.txt").read_bytes())
    if case["expect"] == "message":
        with pytest.raises(Refused) as refusal:
            product.snippet(text)
        assert any(word in refusal.value.message.lower() for word in case["mentions"])
        return
    snippet = product.snippet(text)
    metrics, execution = product.toolchains[snippet.language].measure(snippet.code)
    assert snippet.language == case["language"]
    assert metrics.loc > 0
    if case["expect"] == "runs" and case.get("stdout"):
        assert execution.stdout == case["stdout"]


def test_what_is_cleaned_is_said_and_strings_are_left_alone(product):
    snippet = product.snippet('Try this:\n```python\nprint(“a”)\nprint("“b”\u00a0>>> 1")\n```\n')
    assert snippet.code == 'print("a")\nprint("“b”\u00a0>>> 1")\n'
    assert len(snippet.notes) >= 2


def test_an_error_names_the_line_of_the_paste(product):
    with pytest.raises(Refused, match="line 4"):
        product.snippet("Here:\n```python\nx = 1\ndef f(:\n    pass\n```\n")


def test_newer_syntax_is_not_taken_for_python_2(product):
    with pytest.raises(Refused, match=r"Python 3\.14"):
        product.snippet("try:\n    int('a')\nexcept TypeError, ValueError:\n    pass\n")


def test_code_that_imports_a_missing_package_is_checked_with_a_stand_in(refactor):
    run = refactor(
        "import not_installed\n\n\ndef load(path):\n    result = not_installed.read(path)\n    return result\n"
    )
    assert run.outcome == "refactored"
    assert "return not_installed.read(path)" in run.final.code
    assert run.stages[0].execution is None
    assert run.stages[1].verdict.stood_in == ("not_installed",)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    strategies.lists(strategies.sampled_from([*PIECES, "\n", "\n", "\r\n"]) | strategies.text(max_size=3), max_size=14)
)
def test_any_text_is_refused_or_becomes_valid_code(product, pieces):
    with suppress(Refused):
        snippet = product.snippet("".join(pieces))
        assert product.toolchains[snippet.language].problem(snippet.code) is None


@pytest.mark.parametrize(
    "code",
    [
        "int sum(vector<int>& items) {\n    return items[0] + items[1];\n}\n",
        "class Stack {\npublic:\n    int size() { return count; }\nprivate:\n    int count;\n};\n",
        "void Stack::push(int item) {\n    items[count++] = item;\n}\n",
        "int main() {\n    int n;\n    cin >> n;\n    return n;\n}\n",
    ],
)
def test_cpp_without_an_include_is_named(product, code):
    with pytest.raises(Refused, match=r"This looks like C\+\+"):
        product.snippet(code)
