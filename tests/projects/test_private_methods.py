"""Changed lines that no input reaches from outside a Java class, and a direct call of their method does."""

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
    workspace, path = shop_workspace(product, tmp_path, Vault=VAULT), beside("Vault")
    compiler, new = JavaCompilerAgent(workspace, False), workspace.read(path)
    unchanged = compiler.build({path: new})
    for edit in edits:
        new = new.replace(*edit)
    tests = RelatedTests((), Suite("", (), (), 0.0))
    with closing(tester.TesterAgent(workspace, tests, unchanged, pytest.fail)) as agent:
        _, verdict = agent.test(compiler.build({path: new}))
    assert verdict.same if passes else "No test and no generated input reaches" in verdict.reason
