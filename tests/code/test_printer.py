"""An expression that is written anew keeps its meaning, with no more parentheses than it needs."""

import ast
import itertools
from dataclasses import replace

import pytest

from refactorgpt.code.editing import put_for, rebuilt, substitute
from refactorgpt.code.expressions import Local, Store
from refactorgpt.code.source import KEEP, Source, indent
from refactorgpt.languages.python.dialect import read_program
from tests.support import need

OPERATORS = ("|", "^", "&", "<<", ">>", "+", "-", "*", "/", "//", "%", "@", "**", "<", "==", "and", "or")
PLACES = ("-x", "not x", "x.real", "x[a]", "a[x]", "a[x:]", "x(a)", "a(x)", "a(*x)", "[x, a]", "lambda a: x")
PLACES += ("x if a else a", "a if x else a", "a if a else x", "[a for a in x]", "[a for a in a if x]")
PLACES += tuple(form.format(operator) for operator in OPERATORS for form in ("x {} a", "a {} x"))
VALUES = ("-b", "not b", "b if c else b", "lambda b: c", "b, c", "d := b", "1", "-1", "d for d in b")
VALUES += tuple(f"b {operator} c" for operator in OPERATORS)
JAVA = [
    ("a - x", "b - c", "a - (b - c)"),
    ("x - a", "b - c", "b - c - a"),
    ("a * x", "b + c", "a * (b + c)"),
    ("a * x", "b / c", "a * (b / c)"),
    ("a + x", "b % c", "a + b % c"),
    ("a >> x", "b << c", "a >> (b << c)"),
    ("a >> x", "b >>> c", "a >> (b >>> c)"),
    ("a >>> x", "b >> c", "a >>> (b >> c)"),
    ("a << x", "b >>> c", "a << (b >>> c)"),
    ("x << a", "b >> c", "b >> c << a"),
    ("x == a", "b & c", "(b & c) == a"),
    ("x < a", "b << c", "b << c < a"),
    ("x & a", "b ^ c", "(b ^ c) & a"),
    ("x ^ a", "b | c", "(b | c) ^ a"),
    ("-x", "-b", "-(-b)"),
    ("-x", "--b", "-(--b)"),
    ("(long) x", "b + c", "(long) (b + c)"),
    ("(Integer) x", "-b", "(Integer) (-b)"),
    ("x + a", "b > c ? b : c", "(b > c ? b : c) + a"),
    ("x + a", "b = c", "(b = c) + a"),
    ('"n" + x', "b - c", '"n" + (b - c)'),
]


def results(program):
    return [routine.statements[0].value for routine in program.routines[:-1]]


def python(*expressions):
    program = read_program("".join(f"def f(a, b, c, x):\n    return ({each})\n" for each in expressions))
    return program.dialect.printer, results(program)


def anew(node):
    """A store has no form but the one that it was read in."""
    return node if isinstance(node, Store) else replace(rebuilt(node, anew), origin=None)


@pytest.mark.parametrize("prepare", [lambda node: node, anew], ids=["patched", "anew"])
def test_any_python_value_keeps_its_meaning_in_any_place(prepare):
    printer, read = python(*PLACES, *VALUES)
    nodes = dict(zip((*PLACES, *VALUES), read, strict=True))
    for place, value in itertools.product(PLACES, VALUES):
        written = printer.expression(prepare(put_for("x", nodes[value], nodes[place])))
        assert ast.dump(ast.parse(written)) == ast.dump(ast.parse(place.replace("x", f"({value})"))), written


@pytest.mark.parametrize(
    ("place", "value", "written"),
    [
        ("x - a", "b - c", "b - c - a"),
        ("a ** x", "b ** c", "a ** b ** c"),
        ("x << a", "b >> c", "b >> c << a"),
        ("not x", "b < c", "not b < c"),
        ("a(x)", "d for d in b", "a(d for d in b)"),
        ("a[x:]", "b if c else a", "a[b if c else a:]"),
        ("a or x", "b and c", "a or (b and c)"),
        ("-x", "-b", "-(-b)"),
        ("a[x:]", "lambda b: c", "a[(lambda b: c):]"),
    ],
)
def test_python_has_the_parentheses_that_a_reader_needs(place, value, written):
    printer, (around, part) = python(place, value)
    assert printer.expression(put_for("x", part, around)) == written


def test_java_has_the_parentheses_that_a_reader_needs(product):
    need(product.java.available, "a JDK")
    texts = [text for place, value, _ in JAVA for text in (place, value)]
    methods = (f"    Object f{at}(int a, int b, int c, int x) {{ return {text}; }}\n" for at, text in enumerate(texts))
    program = product.java.program(f"class Sums {{\n{''.join(methods)}}}\n")
    read = results(program)
    filled = [put_for("x", value, place) for place, value in zip(read[::2], read[1::2], strict=True)]
    for nodes in (filled, map(anew, filled)):
        assert list(map(program.dialect.printer.expression, nodes)) == [written for _, _, written in JAVA]


@pytest.mark.parametrize(
    "statement",
    [
        "return (old\n            + b)",
        "if (old and\n            b):\n        return b",
        "return b[old +\n             b]",
    ],
)
def test_an_edit_inside_brackets_keeps_the_line_breaks(statement):
    code = f"def f(b):\n    old = b\n    {statement}\n"
    program = read_program(code)
    (use,) = (
        each for each in program.routines[0].statements[1].nodes if isinstance(each, Local) and each.name == "old"
    )
    edited = substitute(program.module, {use: Local("new")})
    assert program.dialect.printer.module(edited) == code.replace(statement, statement.replace("old", "new"))


@pytest.mark.parametrize(
    ("code", "moved"),
    [("f(\n    a,\n)", "  f(\n      a,\n  )"), ("f(\n \na)", "  f(\n \n  a)")],
)
def test_text_that_moves_takes_all_but_its_blank_lines_along(code, moved):
    assert indent(Source(code, [], []).text(0, len(code), ""), "  ").replace(KEEP, "") == moved
