"""A result comes back in the form of the paste, and every line number is the paste's own."""

from dataclasses import replace

import pytest
from flask import render_template

from refactorgpt.domain.documents import from_document
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Outcome, Run, Stage, StageName, Status, Version
from refactorgpt.domain.verdict import Judgement, Lines, Verdict
from refactorgpt.languages.intake import reverse
from refactorgpt.pipeline import as_pasted
from refactorgpt.store import Stored
from refactorgpt.web.presenting import RunView
from refactorgpt.wiring import Order

METHOD = '''\
    def label(self, name):
        """Says who.

        At length."""
# print(name)
\x20\x20\x20\x20\x20\x20\x20\x20
        text = """a
  b""" + name
        return text
'''
JAVA_METHOD = """\
\t/** Counts. */
\tprivate int count(List<String> names) {
\t\tString block = \"\"\"
\t\t\ta
\t\t\t\"\"\";
\t\tint result = names.size();
\t\treturn result;
\t}
"""


def edited(snippet, *changes):
    code = snippet.code
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new, 1)
    return Version(1, code, reverse.restore(snippet, code).text, reverse.new_imports(snippet, code))


@pytest.mark.parametrize(
    ("paste", "is_cut"),
    [
        (METHOD, True),
        ("\n" + METHOD.replace("\n", "\r\n") + "\r\n  ", True),
        ("def area(self):\n        return self.side * 7\n", True),
        ("def area(self):\n        return 7\n\n    def side(self):\n        return 1", True),
        ("@classmethod\ndef make(cls):\n    return cls(7)\n", True),
        ("def register(cls):\n    return cls\n\n\n@register\nclass A:\n    x = 7\n", False),
        ("    def f():\n        return 7\n\n    print(f())\n", False),
        ("x = 7\r\nprint(x)\nprint(x)\r\n", False),
        (JAVA_METHOD.replace("size()", "size() + 7"), True),
        ("int f() {\n        return 7;\n    }", True),
        ("import java.util.List;\n\n  int f(List<File> all) {\n    return 7;\n  }\n", True),
        ("  int x = 7;\n  System.out.println(x);\n", False),
        ("System.out.println(f());\n\nint f() {\n    return 7;\n}\n", False),
        ("package a;\nclass A {\n    List<String> all = new ArrayList<>(7);\n}\n", False),
    ],
)
def test_only_what_was_changed_differs_from_the_paste(product, paste, is_cut):
    snippet = product.snippet(paste)
    old, new = ("7", "8") if "7" in paste else ("+ name", "+ name.title()")
    assert snippet.is_cut == is_cut
    assert snippet.form.is_only_code
    assert edited(snippet).as_pasted == paste
    assert edited(snippet, old, new).as_pasted == paste.replace(old, new)


def test_python_helpers_stand_at_the_margin_and_imports_beside_them(product):
    snippet = product.snippet(f"Mine:\r\n```python\r\n{METHOD}```\r\n".replace("\r", "").replace("\n", "\r\n"))
    helper = 'return text\n\ndef _more(self):\n    return math.pi, """\nc"""\n'
    result = edited(snippet, "def label", "import math\n\n\ndef label", "return text\n", helper)
    expected = METHOD + '\n    def _more(self):\n        return math.pi, """\nc"""\n'
    assert result.as_pasted == expected.replace("\n", "\r\n")
    assert result.imports_to_add == ["import math"]
    assert not snippet.form.is_only_code


def test_java_members_come_back_without_the_wrapper(product):
    snippet = product.snippet(JAVA_METHOD)
    helper = "\n\tprivate int one() {\n\t\treturn Objects.hash(1);\n\t}\n"
    result = edited(snippet, "List;\n", "List;\nimport java.util.Objects;\n", "\t}\n}", f"\t}}\n{helper}}}")
    assert result.as_pasted == JAVA_METHOD + helper
    assert result.imports_to_add == ["import java.util.Objects;"]


def test_loose_statements_come_back_without_main(product):
    snippet = product.snippet("System.out.println(7);\n")
    result = edited(snippet, "Main {\n", "Main {\n    static final int DAYS = 7;\n\n", "(7)", "(DAYS)")
    assert result.as_pasted == "static final int DAYS = 7;\n\nSystem.out.println(DAYS);\n"


def test_a_whole_file_keeps_its_new_imports(product):
    snippet = product.snippet("class A {\n    List<String> all;\n}\n")
    result = edited(snippet, "List;\n", "List;\nimport java.util.Set;\n", "all;", "all;\n    Set<String> few;")
    assert result.as_pasted == "import java.util.Set;\n\nclass A {\n    List<String> all;\n    Set<String> few;\n}\n"
    assert (result.imports, result.imports_to_add) == (("import java.util.Set;",), [])


FENCED = "Mine:\n\n```python\n    def area(self, side):\n        result = side * side\n        return result\n```\n"


@pytest.mark.usefixtures("short_search", "unmeasured")
def test_a_run_speaks_of_the_lines_of_the_paste(refactor, product):
    run = refactor(FENCED, lines=(5, 6))
    assert run.final.as_pasted == "    def area(self, side):\n        return side * side\n"
    assert run.findings[0].lines == (5, 6)
    assert run.stages[1].verdict.reached == Lines((4, 5, 6), (4, 5))
    assert "@@ -2,6 +2,5 @@\n \n ```python\n" in reverse.diff(product.snippet(FENCED), run.final.code, "notes.md")


def test_sentences_are_renumbered_for_their_own_version(product):
    request = product.request(Order(f"Mine:\n```java\n{JAVA_METHOD}```", attempt="\n" * 10 + JAVA_METHOD + "// Done"))
    row = request.snippet.code.split("\n").index("\t\treturn result;") + 1
    reason = f"No input ran lines {row - 1}-{row} of the original and line {row} of the new version, or `line {row}`."
    verdict = Verdict(Judgement.INCONCLUSIVE, reason, reached=Lines((3, row), (3, row)))
    seen = as_pasted.verdict(verdict, request, request.attempt)
    assert seen.reason == f"No input ran lines 8-9 of the original and line 17 of the new version, or `line {row}`."
    assert seen.reached == Lines((9,), (17,))


def test_an_attempt_that_does_not_compile_is_told_its_own_line(product):
    request = product.request(Order(JAVA_METHOD, attempt="\n\n" + JAVA_METHOD.replace("return result;", "return")))
    assert product.verify(request).counterexample.after.startswith("line 10: ")


def test_a_suggestion_is_named_by_the_line_of_the_paste(product):
    request = product.request(Order(FENCED, renames={"line5": "square"}, lines=(1, 5)))
    run = replace(Run.queued(request), findings=(Finding("x", (2, 3), "Name `line2`.", True, ("line2",)),))
    assert as_pasted.outward(run, request).findings == (Finding("x", (5, 6), "Name `line5`.", True, ("line5",)),)
    assert (as_pasted.inward(request).renames[0].old, as_pasted.inward(request).lines) == ("line2", (1, 2))


def test_a_version_of_an_earlier_release_is_its_code():
    assert from_document(Version, {"stage": 1, "code": "x = 1\n"}).as_pasted == "x = 1\n"


def test_the_page_shows_the_paste_and_the_imports_beside_it(make_app, product):
    request = product.request(Order(FENCED))
    code = "import math\n\n\ndef area(self, side):\n    return math.pow(side, 2)\n"
    stages = (Stage(StageName.ORIGINAL, request.snippet.code), Stage(StageName.REFACTORED, code, base=0))
    run = replace(Run.queued(request), status=Status.DONE, outcome=Outcome.REFACTORED, stages=stages)
    view = RunView(Stored(as_pasted.outward(replace(run, final=Version(1, code)), request), request, "", 1))
    with make_app({"REFACTORGPT_WORKERS": "0"}).test_request_context():
        page = render_template("parts/answer.html", view=view, run=view.run, m=None)
    assert 'data-copy="    def area(self, side):\n        return math.pow(side, 2)\n"' in page
    assert "<pre>import math</pre>" in page
    assert [(old.number, new and new.number) for old, new in view.diff()] == [(4, 4), (5, 5), (6, None)]
