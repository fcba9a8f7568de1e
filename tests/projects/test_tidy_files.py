"""What the engine leaves alone in a file that was written with care."""

import ast

import pytest

from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.backends.file_engine import FileEngine
from refactorgpt.smells import python_smells

CAREFUL = "".join(f"\n\ndef {name}(a):\n    return a.{name}\n" for name in "abcdefghijklmnopqrstuvwxyz")
DISPUTED = {
    "peers that return": (
        "def f(key, table):\n    if key in table:\n        return table[key]\n    else:\n        return key\n"
    ),
    "unrelated exits": (
        "def f(n):\n    if n > 10:\n        return 'th'\n    if n == 0:\n        return 'th'\n    return str(n)\n"
    ),
    "a comment that would be stranded": (
        "def f(a, b):\n    if a:\n        b.back()\n    else:\n        # Forward.\n"
        "        if b.is_open:\n            b.on()\n"
    ),
    "a test that makes a smell": ("def f(a, b):\n    if a and b:\n        if a.is_open:\n            a.close()\n"),
    "a guard before the usual answer": (
        "def f(a, b):\n    if a.is_open:\n        return False\n    return b is None\n"
    ),
    "objects whose two tests may disagree": "def f(a, b):\n    if not (a == b):\n        a.close()\n",
    "a second style of message": "def f(a):\n    return 'It is {}.'.format(a)\n",
    "a short name": "def f(names, m):\n    for n in names:\n        if n in m:\n            m[n].close(n)\n",
    "branches that are alike but for the last": (
        "def f(a, b):\n"
        + "".join(
            f"    {word} a.is_{name}():\n        rows = sorted(b.load(b.size, '{name}'))\n"
            "        b.log.write(len(rows), b.start, b.end)\n        return Box(rows, b.size)\n"
            for word, name in (("if", "up"), ("elif", "down"), ("elif", "left"))
        )
        + "    else:\n        return None\n"
    ),
    "a guard that would join a chain": (
        "def f(a, b):\n    if a.is_far:\n        return None\n    else:\n        if a.is_east:\n"
        "            b.left()\n        elif a.is_west:\n            b.right(a)\n    return b\n"
    ),
    "a helper that names a test": (
        "def _is_empty(a):\n    return a.size == 0\n\n\ndef f(a, b):\n    return b.is_open and _is_empty(a)\n"
    ),
    "work that would move into a search": (
        "def f(a, rows):\n    is_blank = True\n    for row in rows:\n        row.load()\n        if row.size:\n"
        "            is_blank = False\n            break\n    if not is_blank:\n        a.entry = Entry(rows)\n"
        "    return a.entry\n"
    ),
    "two refusals": (
        "def f(a):\n    if a.size == 1:\n        raise OSError('one')\n    else:\n        raise OSError('many')\n"
    ),
    "a guard before one loop": (
        "def f(rows):\n    for row in rows:\n        row.load()\n        if row.is_open:\n"
        "            for cell in row.cells:\n                cell.load()\n                if cell.is_due:\n"
        "                    cell.pay()\n                    cell.close()\n                cell.log()\n"
    ),
    "a test of several lines": (
        "def f(a, b):\n    if (a.years * a.months_in_a_year + a.months_that_are_left_over) == (\n"
        "        b.years * b.months_in_a_year + b.months_that_are_left_over\n    ) and a.rest is b.rest:\n"
        "        return True\n    return False\n"
    ),
    "a flag that picks between two lines": (
        "def f(a, b):\n    if b:\n        a.warn()\n    else:\n        raise OSError(a)\n"
    ),
    "a long test that would be turned round": (
        "def f(a, b):\n    if (a == 1 and b in a) or (a == 2 and b):\n        pass\n    else:\n        a.close()\n"
    ),
    "a tuple among sets": "def f(a, b):\n    return b in {7, 8} and (a == 0 or a == 3)\n",
    "one of two nested tests": (
        "def f(a, b):\n    if a:\n        if b:\n            a.close()\n    a.load()\n"
        "    if a.number_of_open_connections > a.highest_number_of_connections:\n"
        "        if b.is_waiting_for_one:\n            b.close()\n"
    ),
    "several filters in one line": (
        "def f(rows):\n    kept = []\n    for row in rows:\n        if row.is_blank:\n            continue\n"
        "        if row.is_old:\n            continue\n        kept.append(row)\n    return kept\n"
    ),
    "a hook that does nothing": 'def f(a):\n    """For those who need it."""\n\n    pass\n',
    "a line that a linter was told about": "def f(a):\n    assert a >= 0 and a <= 9  # noqa: PT018\n",
    "a test that a linter was told about": "def f(a):\n    if a == 3 or a == 9:  # noqa: PLR1714\n        print(a)\n",
    "an exit from a constructor": (
        "class A:\n    def __init__(self, given):\n        self.all = {}\n        if given is not None:\n"
        "            for key, value in given.items():\n                fault = check(key, value)\n"
        "                if fault:\n                    note(fault)\n                    raise ValueError(fault)\n"
        "                self.all[key] = value\n"
    ),
    "a last line that belongs to each branch": (
        "def f(a, b):\n    if a:\n        token = b.push('alert')\n        b.warn()\n        token.markup = '>'\n"
        "    else:\n        token = b.push('quote', 1)\n        token.markup = '>'\n    b.close(token)\n"
    ),
    "a choice among texts": (
        "def f(a, b):\n    if ' e ' in a:\n        b += ', '\n    else:\n        b += ' e '\n    a.go(b, b)\n"
    ),
    "one of two negations": (
        "def f(a, b):\n    if not int(a) == a:\n        a.round()\n    if not b.size == a:\n        b.grow(a, 1)\n"
    ),
    "a choice of two steps": (
        "def f(a):\n    if a.accept('='):\n        b = a.parse()\n    else:\n        b = None\n    a.go(b, b)\n"
    ),
    "a splice": "def f(a: str):\n    print(f'{a}!')\n    return a[:2] + '00' + a[4:]\n",
    "a name that explains a formula": "def f(a, b):\n    crossings = a - b\n    return crossings\n",
    "the last of some types": (
        "def f(a):\n    if isinstance(a, Box):\n        return a.box\n    if isinstance(a, Ring):\n"
        "        ring = Shape(a)\n        ring.grow(a.size)\n        if a.is_open:\n            ring.open()\n"
        "        return ring\n    raise TypeError(a)\n"
    ),
    "a guessed name": (
        "def f(strings, keep):\n    if not keep:\n        strings = [s.strip() for s in strings]\n"
        "    return strings[0]\n\n\n"
        "def g(strings, keep):\n    if not keep:\n        strings = [s.strip() for s in strings]\n"
        "    return len(strings)\n\n\n"
        "def h(strings, keep):\n    if not keep:\n        strings = [s.strip() for s in strings]\n"
        "    return strings[1:]\n"
    ),
}
CHOICE = "    handle = a.STDOUT\n    if on_stderr:\n        handle = a.STDERR\n"
WELCOME = {
    "if not a.is_open:": (
        "def f(a):\n    if a.is_open:\n        a.load()\n        return a.read()\n    else:\n        raise OSError\n"
    ),
    "if a and b:": "def f(a, b):\n    if a:\n        if b:\n            a.close()\n",
    "size = 1 if a else b": (
        "def f(a, b):\n    if a:\n        size = 1\n    else:\n        size = b\n    b.grow(size, size)\n"
    ),
    "return max(len(a) * 2, len(b))": (
        "def f(a, b):\n    size = len(a) * 2\n    if size < len(b):\n        size = len(b)\n    return size\n"
    ),
    "_get_handle(": "\n\n".join(
        f"def {name}(a, on_stderr):\n{CHOICE}    a.{name}(handle, handle)\n" for name in ("up", "down", "left")
    ),
}


def in_a_project(product, code):
    engine = FileEngine(
        product.python, Restrictions(code), pytest.fail, smells_in=lambda text: python_smells.of(ast.parse(text))
    )
    return engine.plan(code).result.text


def as_a_paste(product, code):
    return Engine(product.python, Restrictions(code), pytest.fail).plan(code).result.text


@pytest.mark.parametrize("name", DISPUTED)
def test_what_a_paste_gets_and_maintainers_dispute_is_left(product, name):
    code = DISPUTED[name] + CAREFUL
    assert in_a_project(product, code) == code != as_a_paste(product, code)


@pytest.mark.parametrize("made", WELCOME)
def test_what_nobody_disputes_is_made(product, made):
    assert made in in_a_project(product, WELCOME[made] + CAREFUL)


def test_a_file_that_is_plainly_smelly_gets_all_that_a_paste_gets(product):
    code = DISPUTED["peers that return"]
    assert in_a_project(product, code) == as_a_paste(product, code) != code


@pytest.mark.parametrize(
    "body",
    [
        "return (yield)",
        "for i, row in enumerate(a):\n        number = i + 1\n        row.go(number)\n        row.log(number)",
        "a.all += [each for each in a.rows[1:]]",
        "a.update({key: value for key, value in a.rows.items()})",
        "raise OSError(('It is '\n                   'a {}.').format(a))",
        "for i in range(9):\n        _ = a.next()",
        "if TYPE_CHECKING:\n        b = cast(a)\n    else:\n        b = a\n    b.go(b)",
        "b = lambda: a  # noqa: E731\n    return b",
        "b: int | str = 0\n    if a:\n        b = a.up()\n        a.log(b)\n    else:\n        b = a.c\n    a.go(b)",
        "if len(list(a)):\n        a.close()",
        "for b in a:\n        if b.x:\n            b.up()\n            continue\n"
        "        if b.y:\n            b.down(a, 1)\n            continue",
        "rows = list(a.rows)\n    if len(rows) > 0 or len(a) > 0:\n        a.go(rows, rows)",
        "return a.search(r'\\b%s\\b' % (a.word,))",
    ],
)
def test_not_even_a_paste_loses_these(product, body):
    code = f"import os\n\n\ndef f(a):\n    {body}\n"
    assert as_a_paste(product, code).strip() == code.removeprefix("import os").strip()


@pytest.mark.parametrize(
    ("body", "is_changed"),
    [("go(c < 33);", False), ("go(c == 33);", True), ("go(c < 65);", True), ("super();\n        go(true);", False)],
)
def test_a_tidy_class_keeps_a_limit_among_signs_and_an_explicit_super(product, body, is_changed):
    careful = "".join(f"    void {name}(boolean x) {{\n        go(!x);\n    }}\n" for name in ("go", *"abdeghijklm"))
    code = f"class A {{\n    A(char c) {{\n        {body}\n    }}\n{careful}}}\n"
    engine = FileEngine(product.java, Restrictions(code), pytest.fail, smells_in=lambda text: ())
    assert (engine.plan(code).result.text != code) == is_changed


def test_a_variable_that_is_set_in_a_test_keeps_its_declaration(product):
    code = (
        "class A {\n    static int f(java.io.Reader in) throws Exception {\n        int c;\n"
        "        while ((c = in.read()) > 0) {\n            System.out.print(c);\n        }\n"
        "        return 0;\n    }\n}\n"
    )
    assert Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text == code


def test_a_step_of_two_tabs_is_kept(product):
    lines = ["class A {", "\tvoid f(int a, int b) {", "\t\tif (a > 0) {", "\t\t\tif (b > 0) {", "\t\t\t\tf(b, 0);"]
    code = "\n".join([*lines, "\t\t\t}", "\t\t}", "\t}", "}", ""]).replace("\t", "\t\t")
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert "\n\t\t\t\tif (a > 0 && b > 0) {\n\t\t\t\t\t\tf(b, 0);\n" in result


def test_a_second_search_does_not_move_into_the_first(product):
    found = "        if each.fits:\n            ok = True\n            break\n        each.skip()\n"
    first, second = (f"    ok = False\n    for each in {name}:\n{found}" for name in "ab")
    code = f"def f(a, b):\n{first}    if not ok:\n        return False\n{second}    return ok\n"
    assert "\n    for each in b:\n" in as_a_paste(product, code)


def test_an_early_return_is_not_turned_into_a_longer_guard(product):
    refusal = "        kind = type(b).__name__\n        a.log(kind)\n        raise TypeError(kind)\n"
    code = f"def f(a, b):\n    if not a.keys():\n        return b\n    else:\n{refusal}"
    assert "    if not a.keys():\n        return b\n" in as_a_paste(product, code)


def test_every_diamond_and_override_of_a_file_is_made_at_once(product):
    long = "    public static final Map<String, List<String>> NAMES_BY_THEIR_FIRST_LETTERS_IN_LOWER_CASE ="
    code = f"""import java.util.*;
class A {{
{long}
            new HashMap<String, List<String>>();
    static {{
        Set<String> seen = new HashSet<String>();
        var kept = new HashSet<String>();
        kept.addAll(seen);
    }}
    Iterator<String> f() {{
        g(new HashSet<String>());
        return new Iterator<String>() {{
            public boolean hasNext() {{ return false; }}
            public String next() {{ return ""; }}
        }};
    }}
    private void g(Set<String> names) {{ names.clear(); }}
}}
"""
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert f"{long} new HashMap<>();" in result and "var kept = new HashSet<String>();" in result
    assert (result.count("new HashSet<>()"), result.count("@Override")) == (2, 2)


def test_the_opposite_of_above_minus_one_is_below_zero(product):
    work = "            for (int i = 0; i < at; i++) {\n                f(i);\n                f(-i);\n            }\n"
    code = (
        f"class A {{\n    int f(int at) {{\n        if (at > -1) {{\n{work}            return 1;\n        }} else {{\n"
    )
    code += "            return 0;\n        }\n    }\n}\n"
    assert "if (at < 0) {" in Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text


def test_a_comment_keeps_its_spaces_above_a_member_that_has_a_tab(product):
    banner = "    // ---- methods ----\n\tA() {\n    }\n"
    code = f"class A {{\n{banner}    int f(int a) {{\n        int b = a + 1;\n        return b;\n    }}\n}}\n"
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert banner in result and result != code


def test_all_brackets_go_to_their_types(product):
    code = "class A {\n    char[] rows[];\n    char[] a[], b;\n\n    void f(final byte bits[], int n) {\n    }\n}\n"
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert result == code.replace("[] rows[]", "[][] rows").replace("byte bits[]", "byte[] bits")


def test_what_is_said_of_finding_nothing_goes_into_the_else(product):
    search = "    for each in a:\n        if each.fits:\n            found = True\n            break\n"
    code = (
        f"def f(a):\n    found = False\n{search}\n    # None fits.\n    if not found:\n        a.add()\n    a.close()\n"
    )
    result = Engine(product.python, Restrictions(code), pytest.fail, forced="use_for_else").plan(code).result.text
    assert "    else:\n        # None fits.\n        a.add()\n" in result


@pytest.mark.parametrize(("length", "is_joined"), [(93, True), (60, False), (97, False)])
def test_a_statement_is_joined_if_only_its_depth_had_broken_it(product, length, is_joined):
    call = f'show("{"x" * length}"\n                        .trim());'
    code = (
        f"class A {{ // {'-' * 107}\n    void show(String text) {{\n    }}\n\n    void f(int n) {{\n"
        "        if (n > 0) {\n            if (n < 9) {\n"
        f"                {call}\n            }}\n        }}\n    }}\n}}\n"
    ).replace("x" * length, "x" * (length - 3))
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert "n > 0 && n < 9" in result
    assert ('".trim());' in result) == is_joined


def test_a_declaration_that_moves_keeps_the_authors_name_for_its_type(product):
    code = (
        "class A extends Thread {\n    void f(Thread[] all) {\n        State seen;\n"
        "        for (Thread each : all) {\n            seen = each.getState();\n"
        '            System.out.println(seen + " " + seen.ordinal());\n        }\n    }\n}\n'
    )
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert "            State seen = each.getState();" in result


def test_a_comprehension_around_several_lines_gets_lines_of_its_own(product):
    item = "(\n            row.left,\n            row.right,\n        )"
    code = f"def f(rows):\n    data = []\n    for row in rows:\n        data.append({item})\n    return data\n"
    assert f"    return [\n        {item}\n        for row in rows\n    ]\n" in as_a_paste(product, code)


def test_a_map_over_several_lines_stays(product):
    code = "def f(rows):\n    return ''.join(map(lambda row: row.left + row.right, rows))\n"
    assert "map(" not in as_a_paste(product, code)
    assert "map(" in as_a_paste(product, code.replace(" rows))", "\n        rows))"))


def test_a_name_that_the_author_gave_stays_when_its_idle_start_goes(product):
    code = (
        "def f(text, start):\n    end = -1\n    for i, c in enumerate(text):\n        if c == ']':\n"
        f"            end = i\n            return start, end + 1, text[start:end]\n    return None\n{CAREFUL}"
    )
    assert in_a_project(product, code) == code.replace("    end = -1\n", "")


@pytest.mark.parametrize(("verb", "is_named"), [("check", False), ("hold", True)])
def test_code_that_calls_checks_is_not_named_for_what_it_gives(product, verb, is_named):
    code = f"class A:\n    def {verb}_range(self, value, low):\n        if int(value) < low:\n"
    code += "            raise ValueError(value)\n"
    for name, rest in (("upper", "self.a = parts[1]"), ("lower", "print(parts[1])"), ("alpha", "del parts[1]")):
        code += (
            f"\n    def {name}(self, text, low):\n        if text.is{name}():\n            parts = text.split('/')\n"
            f"            ends = parts[0].split('-')\n            self.{verb}_range(value=ends[0], low=low)\n"
            f"            self.{verb}_range(value=ends[1], low=low)\n            {rest}\n"
        )
    assert ("_get_parts" in as_a_paste(product, code)) == is_named


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(a & 15) == 3 or (a & 15) == 5", "(a & 15) in (3, 5)"),
        ("a > 1 and (b.endswith('x') or b.endswith('y'))", "a > 1 and b.endswith(('x', 'y'))"),
        ("not (b.endswith('x') or b.endswith('y'))", "not b.endswith(('x', 'y'))"),
    ],
)
def test_a_joined_test_has_the_parentheses_that_a_reader_needs(product, before, after):
    assert f"if {after}:" in as_a_paste(product, f"def f(a: int, b: str):\n    if {before}:\n        print(a, b)\n")


def test_like_branches_are_not_merged_under_an_empty_name(product):
    picks = (
        "            self.currency_unit = CURRENCY_{0}[0]\n            self.currency_subunit = CURRENCY_{0}[1]\n".format
    )
    code = (
        f"class A:\n    def f(self, currency):\n        if currency == 'EGP':\n{picks('EGP')}"
        f"        elif currency == 'KWD':\n{picks('KWD')}        else:\n{picks('SR')}"
    )
    tables = "".join(f"CURRENCY_{name} = ['{name}', 'part']\n" for name in ("EGP", "KWD", "SR"))
    assert "values" not in as_a_paste(product, tables + code)


LONG_REFUSAL = """def f(a):
    while a.is_open:
        if a.mark == '<':
            yield a.less()
        elif a.mark == '=':
            if a.next() == '=':
                yield a.start, a.end
                a.next()
            else:
                if a.mark is None:
                    at = a.end
                else:
                    at = a.end - 1
                raise OSError(at, 'Unknown token')
        else:
            a.skip()
"""


def test_a_refusal_that_is_longer_than_the_work_does_not_go_first(product):
    assert "if a.next() == '=':" in in_a_project(product, LONG_REFUSAL + CAREFUL)


@pytest.mark.parametrize(
    "line",
    [
        "b.update(dict((k, v) for k, v in a.items()))",
        "b += [word for word in a.split()]",
        "b.append('<\"' + ''.join(a) + '\">')",
    ],
)
def test_a_form_that_reads_no_better_is_left(product, line):
    code = f"def f(a, b):\n    {line}\n    return f'{{b}}.'\n"
    assert as_a_paste(product, code) == code


def test_lines_below_a_bracket_move_with_it(product):
    code = "def f(a):\n    value = a.join(a.first,\n                   a.second)\n    return value\n"
    assert as_a_paste(product, code) == "def f(a):\n    return a.join(a.first,\n                  a.second)\n"
