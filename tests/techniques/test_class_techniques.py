"""The moves of project mode on small programs: what they write, and where they hold back."""

import json
import math
from functools import partial

import pytest

from refactorgpt import techniques
from refactorgpt.config import ModelSettings
from refactorgpt.domain.project import Options
from refactorgpt.domain.run import Proposal, estimate_tokens
from refactorgpt.domain.snippet import Language, Request, Snippet
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.agents.java_compiler import JavaCompilerAgent
from refactorgpt.projects.backends import file_engine
from refactorgpt.projects.backends.context import Context
from refactorgpt.projects.backends.hybrid import ReviewedMoves
from refactorgpt.projects.backends.task import FileTask
from refactorgpt.projects.java.workspace import Codebase
from refactorgpt.techniques.base import Wishes
from refactorgpt.techniques.support.members import ClassTechnique
from tests.project_support import CUSTOMER, PARCEL, QUOTE, SHIPPING, beside, shop_workspace, source
from tests.scripted_model import says
from tests.techniques.class_support import java, planned

LONG = '"' + "a long label " * 7 + '"'
ACROSS_FILES = [kind for kind in techniques.discovered().values() if issubclass(kind, ClassTechnique)]


INSIDE = {
    "a guarded question": (
        java(
            "static int f(final String name, final int n) {\n    if (n > 0 && (name == null || !name.isEmpty())) {\n"
            "        return 1;\n    }\n    return 0;\n}"
        ),
        ["n > 0 && !isNameEmpty(name)", "isNameEmpty(final String name)", "name != null && name.isEmpty()"],
    ),
    "a default case": (
        java(
            "static int f(char c) {\n    switch (c) {\n    case 'a':\n        return 1;\n    }\n"
            "    // anything else\n    return 0;\n}"
        ),
        ["        default:\n            // anything else\n            return 0;\n        }\n    }"],
    ),
    "a limit": (
        java("static int f(int level) {\n    if (level > 6) {\n        return 0;\n    }\n    return level / 2;\n}"),
        ["level > MAX_LEVEL", "level / 2"],
    ),
    "the size of copies": (
        java(
            "static int[][] f(int[] leftCorners, int[] rightCorners) {\n"
            "    return new int[][] {Arrays.copyOf(leftCorners, 4), Arrays.copyOf(rightCorners, 4)};\n}"
        ),
        ["CORNER_COUNT = 4", "Arrays.copyOf(rightCorners, CORNER_COUNT)"],
    ),
    "the length of a prefix": (
        java('static String f(String code) {\n    return code.substring(0, 2) + "-" + code.substring(2);\n}'),
        ["CODE_PREFIX_LENGTH = 2", "code.substring(CODE_PREFIX_LENGTH)"],
    ),
    "a turn with a job": (
        java(
            "static void storeParcels(List<Integer> parcels, List<Integer> seen) {\n"
            + "".join(
                f"    if (seen.size() == {'seen.size() + ' * k}1) {{\n        return;\n    }}\n" for k in range(3)
            )
            + "    for (Iterator<Integer> it = parcels.iterator(); it.hasNext();) {\n        int n = it.next();\n"
            + "".join(
                f"        if (n > n * {'n * ' * k}n) {{\n            seen.add(n);\n        }}\n" for k in range(4)
            )
            + "    }\n}",
        ),
        ["storeParcel(seen, n);"],
    ),
    "a list of characters": (
        java(
            "static boolean isSign(char character) {\n    return "
            + " || ".join(f"character == '{c}'" for c in ("+", "-", '"', "\\'", "\\\\", "*", "/"))
            + ";\n}"
        ),
        ['SIGNS = "+-\\"\'\\\\*/"', "SIGNS.indexOf(character) >= 0"],
    ),
    "a long choice": (
        java(f'static String f(String name, boolean isShown) {{\n    return isShown ? {LONG} + name.trim() : "";\n}}'),
        ['if (!isShown) {\n            return "";'],
    ),
    "a question and its opposite": (
        java(
            "static int f(String path, int n) {\n    if (path == null || !path.endsWith(ZIP_SUFFIX) || n > 0) {\n"
            "        return 1;\n    }\n    return 0;\n}",
            "static boolean g(String path) {\n    return path != null && path.endsWith(ZIP_SUFFIX);\n}",
            'static final String ZIP_SUFFIX = ".zip";',
        ),
        ["if (!hasZipSuffix(path) || n > 0)", "return hasZipSuffix(path);"],
    ),
    "a default in a long statement": (
        java(f'static String f(String title) {{\n    return {LONG[:80]}".concat(title == null ? "" : title);\n}}'),
        ['String titleOrEmpty = title == null ? "" : title;', ".concat(titleOrEmpty)"],
    ),
    "a long message": (
        java(f"static void f(int n) {{\n    throw new IllegalStateException({LONG} + n + n);\n}}"),
        ["String message = ", "IllegalStateException(message)"],
    ),
    "a long lambda": (
        java(
            "static List<Object> f(List<String> names) {\n    List<Object> labels = new ArrayList<>();\n"
            f"    names.forEach(name -> labels.add(new String({LONG} + name)));\n"
            "    return labels;\n}"
        ),
        ["labels.add(createLabel(name))"],
    ),
    "constants that are blanks": (
        java(
            "static final char SP = ' ', TAB = '\\t', NL = '\\n';",
            "static int f(char c) {\n    if (c == SP || c == TAB || c == NL) {\n"
            "        return 1;\n    }\n    return 0;\n}",
        ),
        ["if (isWhitespace(c))", "return c == SP || c == TAB || c == NL;"],
    ),
    "an arm with a job": (
        java(
            "static void f(String name, int n, List<Integer> seen) {\n"
            + "".join(f"    if (n == n * n + {'n + ' * k}1) {{\n        return;\n    }}\n" for k in range(4))
            + "    if (name.isEmpty()) {\n        if (n > 0) {\n            seen.add(n);\n        }\n"
            "        if (n < 0) {\n            seen.clear();\n        }\n    } else {\n        seen.add(0);\n    }\n}",
        ),
        ["handleEmptyName(n, seen);"],
    ),
    "a case with a job": (
        java(
            "static final int OPEN = 1;",
            "static void f(int kind, int n, List<Integer> seen) {\n"
            + "".join(f"    if (n == n * n + {'n + ' * k}1) {{\n        return;\n    }}\n" for k in range(4))
            + "    switch (kind) {\n    case OPEN:\n        if (n > 0) {\n            seen.add(n);\n        }\n"
            "        if (n < 0) {\n            seen.clear();\n        }\n        break;\n    default:\n"
            "        seen.add(0);\n    }\n}",
        ),
        ["handleOpen(n, seen);\n            break;"],
    ),
}


@pytest.mark.parametrize(("code", "expected"), INSIDE.values(), ids=INSIDE)
def test_a_smell_is_mended_and_behaviour_stays(product, verify, code, expected, monkeypatch, short_search):
    monkeypatch.setattr(file_engine, "UNTIDY", -math.inf)
    proposal = planned(product, code)
    assert [part for part in expected if part not in proposal.code] == []
    assert verify(code, proposal.code).same


@pytest.mark.parametrize(
    "member",
    [
        "static boolean f(int a, int b, int c) {\n    if (a > b) {\n        return false;\n    }\n"
        "    return b > c ? a > 0 : c > 0;\n}",
        f"static String f() {{\n    return new StringBuilder().append({LONG}).reverse().toString();\n}}",
        "static int f(int level) {\n    if (level > 6) {\n        return 0;\n    }\n    return level / 2;\n}",
        "static int f(char c) {\n    switch (c) {\n    case 'a':\n        return 1;\n    }\n    return 0;\n}",
        "static long[] f(long bits) {\n    long copyOfBits = bits << 1;\n"
        "    long value = extract(copyOfBits, getNumberOfLatLonBits()[0]);\n"
        "    return new long[] { value, getNumberOfLatLonBits()[0] };\n}\n"
        "static int[] getNumberOfLatLonBits() {\n    return new int[] {1, 0};\n}\n"
        "static long extract(long a, int b) {\n    return a >> b;\n}",
        "static boolean f(int indent) {\n    return indent >= 4; // Parsing.CODE_INDENT\n}",
    ],
)
def test_what_has_no_smell_or_no_good_name_is_left_alone(product, member):
    assert planned(product, java(member), only_refines=False) is None


def test_no_loop_is_made_before_part_of_one_more_turn(product):
    turns = "".join(f"    bits |= parts[{at}] & 0xFF;\n    bits <<= 8;\n" for at in range(3))
    for rest, has_a_loop in (("", True), ("    bits |= parts[3] & 0xFF;\n", False)):
        code = java(f"static int f(int[] parts) {{\n    int bits = 0;\n{turns}{rest}    return bits;\n}}")
        assert ("for (" in Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text) == has_a_loop


@pytest.mark.parametrize("kinds", [1, 2])
def test_no_table_is_made_of_one_among_several_that_would_share_its_name(product, kinds):
    def choice(kind):
        cases = "".join(f"        case {n}:\n            return {kind + 7 * n * n};\n" for n in range(1, 8))
        return f"    if (kind == {kind}) {{\n        switch (level) {{\n{cases}        }}\n    }}\n"

    code = java(f"static int price(int kind, int level) {{\n{''.join(map(choice, range(kinds)))}    return 0;\n}}")
    made = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert ("[] PRICE" in made) == (kinds == 1)


def test_a_class_gets_what_a_paste_gets_unless_that_brings_a_smell_in(product):
    nested = "if (a > b && b > 0) {\n        if (a < b * b) {\n            seen.add(a);\n        }\n    }"
    code = java(
        "static int f(int n) {\n    int result = n * n;\n    return result;\n}",
        f"static void g(int a, int b, List<Integer> seen) {{\n    {nested}\n    seen.add(b);\n}}",
    )
    result = planned(product, code, only_refines=False).code
    assert "return n * n;" in result and "if (a > b && b > 0) {" in result


@pytest.mark.parametrize(("helper", "expected"), [("", True), ("calls++;", False)])
def test_a_part_is_named_for_its_result_only_if_it_does_nothing_else(product, helper, expected, monkeypatch):
    tests = "".join(f"    if (n == n * n + {'n + ' * k}1) {{\n        return n;\n    }}\n" for k in range(5))
    body = (
        "    int width = 0;\n    if (matcher.find()) {\n        if (n > 0) {\n            width = twice(n);\n"
        "        } else if (n < 0) {\n            width = matcher.end();\n        }\n    }\n"
    )
    start = '    var matcher = java.util.regex.Pattern.compile("a").matcher("a");\n'
    code = java(
        "static int calls;",
        f"static int twice(int n) {{\n    {helper}\n    return n + n;\n}}",
        f"static int f(int n) {{\n{start}{tests}{body}    return width;\n}}",
    )
    assert planned(product, code) is None, "A tidy file gets no name that is a guess."
    monkeypatch.setattr(file_engine, "UNTIDY", -math.inf)
    proposal = planned(product, code)
    if expected:
        assert "import java.util.regex.Matcher;" in proposal.code
        assert "private static int calculateWidth(int n, Matcher matcher)" in proposal.code
    else:
        assert proposal is None


@pytest.fixture
def workspace_of(product, tmp_path):
    return partial(shop_workspace, product, tmp_path)


def moves(workspace, path, may_change_api=False):
    found = (
        move
        for technique in ACROSS_FILES
        for move in technique(Codebase(workspace), path, may_change_api, Wishes()).moves()
    )
    return {move.key.partition("(")[0].replace("shop.", ""): move for move in found}


def test_each_class_level_move_compiles_with_its_callers(workspace_of):
    workspace = workspace_of()
    found = moves(workspace, SHIPPING) | moves(workspace, CUSTOMER)
    assert [JavaCompilerAgent(workspace, False).build(move.changes).faults for move in found.values()] == [[]] * 5
    assert "{@link Shipping#surchargeFor(int)}" in found["rename Shipping#surcharge_for"].changes[QUOTE]
    moved = found["move_method Shipping#describe"].changes
    assert 'parcel.describe("g")' in moved[SHIPPING] and "Locale" not in moved[SHIPPING]
    assert "import java.util.Locale;" in moved[PARCEL] and "@param parcel" not in moved[PARCEL]
    assert "lines(address)" in found["parameter_object Shipping#envelope"].changes[SHIPPING]
    extracted = found["extract_class Customer#MOST_VOUCHERS"].changes[CUSTOMER.replace(".java", "Vouchers.java")]
    assert extracted.startswith("/* A licence header. */\npackage shop;")


@pytest.mark.parametrize(
    ("path", "key", "change"),
    [
        (
            SHIPPING,
            "rename Shipping#surcharge_for",
            (QUOTE, "public class Quote {", 'public class Quote { String n = "surcharge_for";'),
        ),
        (
            SHIPPING,
            "rename Shipping#baseCents",
            (SHIPPING, "class Shipping", "class Shipping implements java.io.Serializable"),
        ),
        (SHIPPING, "rename Shipping#baseCents", (SHIPPING, "static final int base", "public static final int base")),
        (
            SHIPPING,
            "move_method Shipping#describe",
            (SHIPPING, "String text = parcel", 'String text = parcel == null ? "" : parcel'),
        ),
        (SHIPPING, "move_method Shipping#describe", (SHIPPING, '+ "cm"', '+ "cm" + baseCents')),
        (
            SHIPPING,
            "parameter_object Shipping#envelope",
            (SHIPPING, "String heading =", "zip = zip.trim();\n        String heading ="),
        ),
        (
            CUSTOMER,
            "extract_class Customer#MOST_VOUCHERS",
            (CUSTOMER, "public boolean addV", "public synchronized boolean addV"),
        ),
        (
            CUSTOMER,
            "extract_class Customer#MOST_VOUCHERS",
            (CUSTOMER, "int best = 0;", "int best = getVouchersSpent();"),
        ),
        (
            CUSTOMER,
            "extract_class Customer#MOST_VOUCHERS",
            (CUSTOMER, "class Customer", "class Customer implements Cloneable"),
        ),
    ],
)
def test_a_move_that_could_be_noticed_is_not_offered(workspace_of, path, key, change):
    assert key not in moves(workspace_of(change), path)


@pytest.mark.parametrize(
    ("names", "expected"),
    [("x y z", "Position"), ("hour minute second", None), ("lowHour lowMinute lowSecond", None), ("a b c", None)],
)
def test_parameters_get_a_class_only_if_it_has_a_name_and_the_jdk_has_none(workspace_of, names, expected):
    taken, given = ", ".join(f"int {name}" for name in names.split()), ", ".join(names.split())
    code = f"""class Plan {{
    int start() {{ return findSlot(1, 2, 3, "a", 'b'); }}
    private int findSlot({taken}, String s, char t) {{ return checkSlot({given}); }}
    private int checkSlot({taken}) {{ return {given.replace(",", " +")}; }}
}}
"""
    made = [move.names[0] for move in moves(workspace_of(Plan=code), beside("Plan")).values()]
    assert made == ([expected.lower()] if expected else [])


def test_a_constant_that_follows_a_convention_of_its_own_keeps_its_name(workspace_of):
    constants = "private static final int kLimit = 3, topLimit = 4;\n    static final int base"
    found = moves(workspace_of((SHIPPING, "static final int base", constants)), SHIPPING)
    assert "rename Shipping#topLimit" in found and "rename Shipping#kLimit" not in found


def test_a_constant_of_one_letter_keeps_its_case(workspace_of):
    orbit = "class Orbit {\n    static final double f = 0.5;\n    static final double topSpeed = 3;\n}\n"
    assert list(moves(workspace_of(Orbit=orbit), beside("Orbit"))) == ["rename Orbit#topSpeed"]


def test_a_constant_keeps_its_name_beside_a_twin_that_cannot_get_a_new_one(workspace_of):
    fields = 'String base64Str = "ab"', "char[] base64Array = base64Str.toCharArray()", "int utf8Limit = 4"
    codec = "class Codec {\n" + "".join(f"    static final {each};\n" for each in fields) + "}\n"
    assert [move.names for move in moves(workspace_of(Codec=codec), beside("Codec")).values()] == [("UTF8_LIMIT",)]


def test_the_public_api_changes_only_with_permission(workspace_of):
    workspace = workspace_of((SHIPPING, "static final int base", "public static final int base"))
    changes = moves(workspace, SHIPPING, may_change_api=True)["rename Shipping#baseCents"].changes
    assert "must keep" in JavaCompilerAgent(workspace, False).build(changes).summary
    assert not JavaCompilerAgent(workspace, True).build(changes).faults
    assert "Quote.java, line 7" in JavaCompilerAgent(workspace, True).build({SHIPPING: changes[SHIPPING]}).summary


def test_under_hybrid_the_model_names_and_vetoes_the_engines_moves(workspace_of, model):
    workspace, code = workspace_of(), source(SHIPPING)
    choices = [{"number": 1, "keep": False, "why": "No."}, {"number": 2, "keep": True, "name": "extraCents"}]
    model.replies.append(says(json.dumps({"steps": choices})))
    toolchain, request = Codebase(workspace).toolchain(SHIPPING), Request(Snippet(code, Language.JAVA))
    task = FileTask(
        request, toolchain, pytest.fail, workspace=workspace, path=SHIPPING, options=Options(), untested=list
    )
    backend = ReviewedMoves(task, Codebase(workspace), Proposal(code, ()), ModelSettings(model.url, "scripted"))
    proposal = backend.rewrite(code, backend.find(code))
    assert all(name in proposal.code for name in ("baseCents", "extraCents("))
    assert task.log.notes == ["The model turned down the engine's Rename, and said: No."]


def test_the_context_is_fitted_to_the_window_and_a_tool_reads_only_the_project(workspace_of):
    context = Context(workspace_of(), SHIPPING)
    small, large = context.fitted(250), context.fitted(5000)
    assert estimate_tokens(small) <= 250
    assert "public int getGrams()" in small and "return grams;" not in small and "return grams;" in large
    assert context.answer("source", "../../etc/passwd").startswith("There is no class")
    assert context.answer("graph", "Quote") == "Quote uses: Shipping.\nIt is used by: nothing."


def report(name, parent="", width="width", rule="'-'"):
    return f"""public class {name}{parent} {{
    public String heading(String title) {{
        return ruled(title, title.length());
    }}

    private String ruled(String text, int {width}) {{
        StringBuilder line = new StringBuilder(text).append('\\n');
        for (int i = 0; i < {width}; i++) {{
            line.append({rule});
        }}
        return line.toString();
    }}
}}
"""


@pytest.mark.parametrize(
    ("parent", "home", "call"),
    [("", "ReportSupport", "return ReportSupport.ruled("), (" extends Page", "Page", "return ruled(")],
)
def test_copies_of_a_helper_in_several_classes_become_one(workspace_of, parent, home, call):
    workspace = workspace_of(
        Page="public class Page {\n    int number;\n}\n",
        SalesReport=report("SalesReport", parent),
        StockReport=report("StockReport", parent, width="size"),
    )
    changes = moves(workspace, beside("SalesReport"))["share_method SalesReport#ruled"].changes
    assert JavaCompilerAgent(workspace, False).build(changes).faults == []
    assert "    static String ruled(String text, int width) {" in changes[beside(home)]
    for name in ("SalesReport", "StockReport"):
        assert call in changes[beside(name)] and "StringBuilder" not in changes[beside(name)]


@pytest.mark.parametrize("rules", [("'-'", "'='"), ("hashCode()", "hashCode()")], ids=["unlike", "of their own class"])
def test_helpers_that_only_look_alike_stay_apart(workspace_of, rules):
    classes = {name: report(name, rule=rule) for name, rule in zip(("SalesReport", "StockReport"), rules, strict=True)}
    assert moves(workspace_of(**classes), beside("SalesReport")) == {}


TILL = "public class Till {\n    public int cents;\n\n    public void empty() {\n        cents = 0;\n    }\n}\n"


def test_a_public_field_is_encapsulated_only_with_permission(workspace_of):
    uses = "till.cents = n; till.cents -= n - 1; till.cents++; return till.cents;"
    workspace = workspace_of(Till=TILL, Clerk=f"class Clerk {{ int f(Till till, int n) {{ {uses} }} }}\n")
    assert moves(workspace, beside("Till")) == {}
    changes = moves(workspace, beside("Till"), may_change_api=True)["encapsulate_field Till#cents"].changes
    assert JavaCompilerAgent(workspace, True).build(changes).faults == []
    assert "private int cents;" in changes[beside("Till")]
    assert (
        "till.setCents(n); till.setCents(till.getCents() - (n - 1)); till.setCents(till.getCents() + 1); "
        "return till.getCents();"
    ) in changes[beside("Clerk")]


@pytest.mark.parametrize("use", ["return till.cents++;", "till.cents += 0.5; return 0;", "all[n++].cents++; return n;"])
def test_a_field_stays_if_a_setter_would_act_otherwise(workspace_of, use):
    workspace = workspace_of(Till=TILL, Clerk=f"class Clerk {{ int f(Till till, Till[] all, int n) {{ {use} }} }}\n")
    assert moves(workspace, beside("Till"), may_change_api=True) == {}
