"""What the engine leaves alone in a Java class that was written with care."""

import textwrap

import pytest

from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.backends.file_engine import FileEngine

CAREFUL = "".join(f"void {name}(int a, int b) {{\n  h(b, a);\n}}\n" for name in "abcdeghijlmnopqrstuvwxyz")
TASK = "Runnable {0}(int n) {{\n  return new Runnable() {{\n    public void run() {{ h(n, {1}); }}\n  }};\n}}\n"
DISPUTED = {
    "one declaration for two branches": (
        "void f(int n) {\n  int size;\n  if (n > 0) {\n    size = n * n;\n    h(size, size);\n  } else {\n"
        "    size = -n;\n    f(size + size);\n  }\n}"
    ),
    "an exit beside a refusal": (
        "void f(int n) {\n  if (n > 0) {\n    if (n == 1) {\n      return;\n    } else {\n"
        "      throw new IllegalStateException();\n    }\n  }\n  h(n, n);\n}"
    ),
    "a short formula in two methods": (
        "int end;\nvoid f(int at) {\n  final int rest = end - at;\n  h(rest, rest);\n}\n"
        "int k(int at) {\n  final int rest = end - at;\n  return rest * rest;\n}"
    ),
    "one of two bounds": (
        "void f(int n) {\n  if (n < 0) {\n    n = 0;\n  }\n  h(n, n);\n}\n"
        "double size(double n) {\n  if (n < 0) {\n    n = 0;\n  }\n  return n * n;\n}"
    ),
    "fields in columns": (
        "private StringBuilder log = new StringBuilder();\nprivate String        name;\n"
        "int f(String n) {\n  name = n;\n  return log.append(name).length();\n}"
    ),
    "a parameter named for its type": (
        "BigDecimal f(BigDecimal heading, BigDecimal bearing, BigDecimal course, BigDecimal step) {\n"
        + "".join(
            f"  BigDecimal {name}Quadrant = {name}.divide(step, 0, RoundingMode.FLOOR);\n"
            f"  {name}Quadrant = {name}Quadrant.multiply(step);\n"
            for name in ("heading", "bearing", "course")
        )
        + "  return headingQuadrant.subtract(bearingQuadrant).add(courseQuadrant);\n}"
    ),
    "one of a list of variables": (
        "int f(int n) {\n  int start, end;\n  start = n * n;\n  for (end = start; end % 7 != 0; end++) {\n"
        "    h(start, end);\n  }\n  return end;\n}"
    ),
    "a skip that the author did not write": (
        "void f(int[][] rows) {\n  for (int[] row : rows) {\n    if (row != null) {\n      int size = row.length;\n"
        "      for (int a : row) {\n        for (int b : row) {\n          h(a, b);\n          if (a > size) {\n"
        "            h(size, a);\n          }\n        }\n      }\n    }\n  }\n}"
    ),
    "two maps that are asked alike": (
        "void f(Map<String, Integer> wanted, Map<String, Integer> found) {\n  for (String key : wanted.keySet()) {\n"
        "    h(wanted.get(key), found.get(key));\n  }\n}"
    ),
    "parameters that only their types explain": (
        "Comparator<String> f(int n) {\n  return new Comparator<String>() {\n"
        "    public int compare(String arg0, String arg1) {\n      return arg0.length() - n;\n    }\n  };\n}"
    ),
    "an index that is needed too": (
        'int f(String name) {\n  return name.indexOf("up") < 0 ? name.length() : name.indexOf("up");\n}'
    ),
    "two bounds that would be chained": (
        "int f(int a, int b) {\n  if (a < 0) {\n    b++;\n  }\n  if (a > 90) {\n    b *= a;\n  }\n  return b;\n}"
    ),
    "a case that asks again": (
        "int f(int kind, int n) {\n  if (kind == 0 || kind == 1) {\n    h(n, n);\n    if (kind == 0) {\n"
        "      h(n, kind);\n    }\n    return n;\n  } else if (kind == 2) {\n    return n * n;\n"
        "  } else if (kind == 3) {\n    return -n;\n  }\n  throw new IllegalStateException();\n}"
    ),
}


def tidy_class(members):
    imports = "import java.math.*;\n\n" * ("BigDecimal" in members) + "import java.util.*;\n\n" * ("<S" in members)
    return imports + "class A {\n" + textwrap.indent(f"{members}\n{CAREFUL}", "  ") + "}\n"


def planned(product, code, **limits):
    engine = FileEngine(product.java, Restrictions(code, **limits), pytest.fail, smells_in=lambda text: ())
    return engine.plan(code).result.text


@pytest.mark.parametrize("name", DISPUTED)
def test_what_a_paste_gets_and_maintainers_dispute_is_left(product, name):
    code = tidy_class(DISPUTED[name])
    assert planned(product, code) == code
    assert Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text != code


def test_anonymous_classes_become_lambdas_all_or_none(product):
    code = tidy_class(TASK.format("first", "n") + TASK.format("second", "n * n"))
    assert planned(product, code).count("->") == 2
    assert planned(product, code, frozen={8, 9}) == code


def test_a_table_keeps_its_lines_when_it_becomes_final(product):
    table = "private static int[][] rows = new int[][] {\n  {1, 2},\n  {3,\n   4},\n};\n"
    code = tidy_class(table + "int f(int at) {\n  return rows[at][at];\n}")
    assert planned(product, code) == code.replace("private static", "private static final")


def test_all_members_of_an_interface_lose_the_modifiers_that_they_have_anyway(product):
    members = "public static final int SIZE = 3;", "public int size();", "public static class Empty {}"
    result = planned(product, "interface A {\n" + "".join(f"  {each}\n" for each in members) + "}\n")
    assert result == "interface A {\n  int SIZE = 3;\n  int size();\n  class Empty {}\n}\n"


def test_braces_that_stand_in_with_their_blocks_stay_there(product):
    code = (
        "class A\n  {\n  int f(int n)\n    {\n    if (n > 0)\n      {\n      n++;\n      }\n"
        "    int result = n * n;\n    return result;\n    }\n  }\n"
    )
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert result == code.replace("int result = n * n;\n    return result;", "return n * n;")


@pytest.mark.parametrize(("left", "right"), [(" ", " "), (" ", ""), ("", "")])
def test_a_new_call_is_padded_as_the_others_are(product, left, right):
    code = "class A {\n  Integer f(<int n>) {\n    f(<n>);\n    return new Integer(<n>);\n  }\n}\n"
    code = code.replace("<", left).replace(">", right)
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert f"Integer.valueOf({left}n{right})" in result


def test_a_block_that_starts_behind_its_case_stays_there(product):
    case = "    case 1: {\n      int size = n * m;\n      f(size, size);\n    }\n      idle = 1;\n      break;\n"
    code = f"class A {{\n  void f(int n, int m) {{\n    int idle = 0;\n    switch (n) {{\n{case}    }}\n  }}\n}}\n"
    result = Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text
    assert result == code.replace("    int idle = 0;\n", "").replace("      idle = 1;\n", "")


def test_two_whole_numbers_keep_the_order_of_their_names(product):
    code = tidy_class("int f(int ii, int jj) {\n  return (ii < jj) ? ii : jj;\n}")
    assert "Math.min(ii, jj)" in planned(product, code)


def test_a_class_that_keeps_to_80_columns_gets_no_wider_line(product):
    test = "theFirstOfTheTwo > theSecondOfTheTwo && theSecondOfTheTwo > 1 + 2 * n"
    body = f"if ({test}) {{\n    return true;\n  }} else {{\n    return false;\n  }}"
    method = f"boolean f(int theFirstOfTheTwo, int theSecondOfTheTwo, int n) {{\n  {body}\n}}"
    narrow = tidy_class(f"// {'word ' * 14}end\n" * 5 + method)
    assert max(map(len, planned(product, narrow).split("\n"))) <= 80
    assert f"return {test};" in planned(product, tidy_class(method))


def test_override_stands_where_the_others_do(product):
    code = tidy_class('@Override public int hashCode() {\n  return 1;\n}\npublic String toString() {\n  return "";\n}')
    assert planned(product, code) == code.replace("public String", "@Override public String")


def test_a_joined_catch_is_not_named_for_one_of_its_types(product):
    catch = " catch ({} {}) {{\n    throw new IllegalStateException({});\n  }}".format
    clauses = catch("NumberFormatException", "nfe", "nfe") + catch("ArithmeticException", "ae", "ae")
    result = planned(product, tidy_class(f"void f(int n) {{\n  try {{\n    h(n, n);\n  }}{clauses}\n}}"))
    assert "ArithmeticException ex) {\n      throw new IllegalStateException(ex);" in result
