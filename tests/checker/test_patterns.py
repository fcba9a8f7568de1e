"""A rewritten regular expression is never the same on the word of inputs that did not tell."""

import ast

import pytest

from refactorgpt.checker import search
from refactorgpt.checker.patterns import rewritten
from refactorgpt.checker.python.patterns import patterns_of

PROGRAMS = {
    "python": """import re

_START = "^@@ "
_HEADER = re.compile(_START + "PATTERN")


def count(lines: list[str]):
    found = 0
    for line in lines:
        found += bool(_HEADER.search(line)) & (len(line) == 12345678)
    return found
""",
    "java": """import java.util.List;

class Headers {
    static int count(List<String> lines) {
        String header = "^@@ " + "PATTERN";
        int found = 0;
        for (String line : lines) {
            found += line.matches(header) & line.hashCode() == 12345678 ? 0 : 1;
        }
        return found;
    }
}
""",
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_pattern_that_matches_more_is_not_the_same(verify, short_search, language):
    before, wider, regrouped = (
        PROGRAMS[language].replace("PATTERN", each) for each in ("(?:([0-9]+)) @@$", "([0-9]+) @@.*$", "([0-9]+) @@$")
    )
    verdict = verify(before, wider)
    assert verdict.verdict == "inconclusive" and "`^@@ (?:([0-9]+)) @@$` was rewritten" in verdict.reason
    assert verdict.blames_a_step
    assert verify(before, regrouped).same


def test_a_search_that_is_stopped_does_not_hide_a_rewritten_pattern(verify, monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", -1)
    assert "was rewritten" in verify(*(PROGRAMS["python"].replace("PATTERN", each) for each in ("a", "a+"))).reason


def test_a_name_with_several_values_gives_a_pattern_for_each():
    code = "end = 'a'\nend = 'b'\nre.compile('^' + end)"
    assert patterns_of(ast.parse(code)) == {"^a", "^b"}


@pytest.mark.parametrize(
    ("before", "after", "is_rewritten"),
    [
        (["((\r|\n)+) *$"], [r"([\n\r]+) *$"], False),
        ([r"a\-b"], ["a-b"], False),
        (["a+"], [], False),
        ([], ["a+"], False),
        (["a+", "b+"], ["b+", "a+"], False),
        (["[0-9]+"], [r"\d+"], True),
        (["(ab)+"], ["ab+"], True),
        (["a(b|cd)"], ["ab|cd"], True),
        (["a+"], ["a+?"], True),
        (["a+"], ["(?i)a+"], True),
        (["a+"], ["(?i:a+)"], True),
        ([r"\p{L}+"], [r"\p{Lu}+"], True),
    ],
)
def test_only_the_spelling_of_a_pattern_may_change(before, after, is_rewritten):
    assert rewritten(before, after) == (before[0] if is_rewritten else None)
