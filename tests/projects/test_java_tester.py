"""How far generated inputs get into a Java class of a project, where it has no tests."""

from contextlib import closing

import pytest

from refactorgpt.domain.project import Suite
from refactorgpt.projects.agents import tester
from refactorgpt.projects.agents.java_compiler import JavaCompilerAgent
from refactorgpt.projects.related_tests import RelatedTests
from tests.project_support import beside, shop_workspace

CASES = """switch (grade) {
            case 'A': return 7;
            case 'B': return 4;
            case 'C': return 9;
            default: return 0;
        }"""
VAULT = f"""public class Vault {{
    public static int open(String code) {{
        return code.hashCode() == 1234567891 ? points(code.charAt(0)) : code.length();
    }}

    private static int points(char grade) {{
        {CASES}
    }}
}}
"""
TABLE = "int[] points = {7, 4, 9};\n        return grade >= 'A' && grade <= 'C' ? points[grade - 'A'] : 0;"


def judged(workspace, name, edits, note=pytest.fail):
    path, compiler = beside(name), JavaCompilerAgent(workspace, False)
    new = workspace.read(path)
    unchanged = compiler.build({path: new})
    for edit in edits:
        new = new.replace(*edit)
    with closing(tester.TesterAgent(workspace, RelatedTests((), Suite("", (), (), 0.0)), unchanged, note)) as agent:
        return agent.test(compiler.build({path: new}))[1]


@pytest.mark.parametrize(
    ("edits", "passes"),
    [
        ([(CASES, TABLE)], True),
        ([(CASES, TABLE.replace("4, 9", "9, 4"))], False),
        ([(CASES, TABLE), ("charAt(0)", "charAt(1)")], False),
    ],
    ids=["a table", "a wrong table", "its caller changes too"],
)
def test_a_private_method_is_called_by_itself(product, tmp_path, short_search, edits, passes):
    verdict = judged(shop_workspace(product, tmp_path, Vault=VAULT), "Vault", edits)
    assert verdict.same if passes else "No test and no generated input reaches" in verdict.reason


DIE = """public class Die {
    public final int pips;

    private Die(int pips) { this.pips = pips; }
    public static Die of(int pips) { return new Die(pips); }
    public static Die rolled() { return of(roll()); }
    private static int roll() { return new java.util.Random().nextInt(); }
}
"""


def test_no_argument_is_made_by_a_neighbours_random_numbers(product, tmp_path, short_search):
    game = (
        "public class Game {\n    public static int score(Die die) {\n        return die.pips + die.pips;\n    }\n}\n"
    )
    verdict = judged(shop_workspace(product, tmp_path, Die=DIE, Game=game), "Game", [("die.pips + ", "2 * ")])
    assert verdict.same and "generated inputs show no difference" in verdict.reason


def test_every_case_of_long_switches_is_reached(product, tmp_path):
    def rows(shift):
        cases = " ".join(f"case {37 * n}: return {n + shift};" for n in range(1, 25)).replace("; ", ";\n")
        return f"if (band == {shift}) {{\nswitch (code) {{\n{cases}\n}}\n}}\n"

    tables = "".join(map(rows, range(6)))
    code = f"public class Rates {{\npublic static int of(int band, int code) {{\n{tables}return 0;\n}}\n}}\n"
    computed = "return band >= 0 && band < 6 && code > 0 && code <= 888 && code % 37 == 0 ? code / 37 + band : 0;"
    assert judged(shop_workspace(product, tmp_path, Rates=code), "Rates", [(tables + "return 0;", computed)]).same


def test_a_moment_falls_on_any_day_of_the_week(product, tmp_path, short_search):
    week = "".join(f"if (day == {n}) {{\nreturn {7 - n};\n}}\n" for n in range(1, 7)) + "return 0;"
    code = "public class Week {\npublic static int left(java.time.ZonedDateTime now) {\n"
    code += f"int day = now.getDayOfWeek().getValue();\n{week}\n}}\n}}\n"
    assert judged(shop_workspace(product, tmp_path, Week=code), "Week", [(week, "return 7 - day;")]).same


def test_the_normal_form_still_counts_where_the_original_differs_from_itself(product, tmp_path):
    game = """public class Game {
    public static int turn() {
        return Die.rolled().pips + 1;
    }

    public static boolean wins(int score) {
        return score > 40;
    }
}
"""
    edits = [("> 40", "> GOAL"), ("Game {", "Game { private static final int GOAL = 40;"), ("pips + 1", "pips + 2")]
    notes = []
    verdict = judged(shop_workspace(product, tmp_path, Die=DIE, Game=game), "Game", edits, notes.append)
    assert "differs from itself" in notes[0]
    assert 5 in verdict.unreached.after and 9 not in verdict.unreached.after
