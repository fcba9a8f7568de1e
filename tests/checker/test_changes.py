"""Which differences between two versions must be reached, and which no input can clear."""

import pytest

PARSER = """public class Parser {
    private int at;
    public String next(String text) {
        %s
    }
    public int at() { return at; }
    private String first(String text) { return text.isEmpty() ? null : "a"; }
    private String second(String text) {
        if (text.hashCode() == 731 * 7919) %s;
        return "b";
    }
    private void advance() { at++; }
}
"""
EAGER = "return java.util.Optional.ofNullable(first(text)).orElse(second(text));"
LAZY = "String found = first(text);\n        return found != null ? found : second(text);"


@pytest.mark.parametrize(("effect", "is_same"), [("advance()", False), ('return "c"', True)])
def test_a_call_that_became_lazy_is_doubted_if_it_can_set_a_field(verify, short_search, effect, is_same):
    verdict = verify(PARSER % (EAGER, effect), PARSER % (LAZY, effect))
    assert verdict.same if is_same else verdict.doubtful and "One version calls `second`" in verdict.reason


def test_a_lazy_call_is_doubted_in_python_too(verify, short_search):
    code = (
        "seen = 0\n\n\ndef _other(name):\n    global seen\n    if name[::-1].swapcase().encode().hex() == '7a31':\n"
        "        seen += 1\n    return 0\n\n\ndef rate(name: str):\n    return {}\n"
    )
    eager, lazy = "{'a': 1}.get(name[:1], _other(name))", "1 if name[:1] == 'a' else _other(name)"
    assert "One version calls `_other`" in verify(code.format(eager), code.format(lazy)).reason


def test_code_that_now_calls_a_setter_is_not_doubted(verify, short_search):
    code = "class Till:\n    def __init__(self):\n        {}\n\n    def empty(self):\n        self.cents = 0\n"
    assert verify(code.format("self.cents = 0"), code.format("self.empty()")).same


def test_a_private_function_that_only_its_docstring_names_may_go(verify, short_search):
    kept = "def fee(grams: int):\n    return grams * 3\n"
    assert verify(
        f'{kept}\n\ndef _tax(cents):\n    """_tax(cents) gives the tax."""\n    return cents / 5\n', kept
    ).same


@pytest.mark.parametrize(("body", "is_changed"), [("", False), (" {}", True)])
def test_type_arguments_after_new_are_no_change_unless_a_class_keeps_them(verify, short_search, body, is_changed):
    code = (
        "import java.util.*;\npublic class Log {\n    private final List<String> lines = new ArrayList<%s>()%s;\n"
        "    public synchronized int add(String line) {\n        if (line.hashCode() == 731 * 7919) {\n"
        "            return lines.getClass().getDeclaredFields().length;\n        }\n        return 1;\n    }\n}\n"
    )
    verdict = verify(code % ("String", body), code % ("", body))
    assert (6 in verdict.unreached.after, verdict.same) == (is_changed, not is_changed)


GUARDED = {
    "python": (
        "def fee(name: str):\n    cents = 1\n    {}cents += len(name)\n    return cents\n",
        "if name[::-1].swapcase().encode().hex() != '7a31':\n        ",
        "if name:\n        ",
    ),
    "java": (
        "class A {{\n  static int fee(String name) {{ int n = 1;\n    {}n += name.length();\n return n; }} }}",
        "if (name.hashCode() * 31L % 1000003 != 7919) ",
        "if (!name.isEmpty()) ",
    ),
}


@pytest.mark.parametrize("language", GUARDED)
def test_a_new_test_must_have_been_false_once(verify, short_search, language):
    plain, hard, easy = (GUARDED[language][0].format(each) for each in ("", *GUARDED[language][1:]))
    assert "No input made the test on line 3 of the new version false" in verify(plain, hard).reason
    assert verify(plain, easy).same
