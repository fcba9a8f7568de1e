"""Which names project mode gives to a test of several parts, and where it gives none."""

import math

import pytest

from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.backends import file_engine
from tests.techniques.class_support import java, planned


@pytest.fixture(autouse=True)
def _untidy(monkeypatch):
    monkeypatch.setattr(file_engine, "UNTIDY", -math.inf)


def test_a_message_names_a_test_only_if_no_other_place_gives_it(product):
    guard = 'if (a > b && b > 0 || a == b * b) {\n        throw new Error("Invalid size");\n    }'
    alone = f'static void f(int a, int b) {{\n    {guard}\n    System.out.println("Done");\n}}'
    assert "isInvalidSize" in planned(product, java(alone)).code
    assert planned(product, java(alone.replace("Done", "Invalid size"))) is None


def test_a_call_names_a_test_only_if_no_other_test_leads_to_it(product):
    asking = "static void f(int a, int b) {\n    if (a > b && b > 0 || a == b * b) {\n        writeGap();\n    }\n}"
    methods = asking, "static void writeGap() {\n}"
    assert "shouldWriteGap" in planned(product, java(*methods)).code
    assert planned(product, java(*methods, "static void g(int a) {\n    if (a > 1) writeGap();\n}")) is None


@pytest.mark.parametrize(
    ("bounds", "is_named"), [(("low", "high"), True), (("SMALL_FROM", "SMALL_TO"), False), ((3, 9), False)]
)
def test_a_range_of_constants_is_not_hidden_behind_a_name(product, bounds, is_named):
    test = "isOn && size >= {} && size <= {}".format(*bounds)
    method = f"static void f(boolean isOn, int size, int low, int high) {{\n    if ({test}) {{\n        low++;\n"
    code = java("static final int SMALL_FROM = 1, SMALL_TO = 9;", method + "    }\n    System.out.print(low);\n}")
    proposal = planned(product, code)
    assert bool(proposal and "isSizeInRange" in proposal.code) == is_named


@pytest.mark.parametrize(("third", "name"), [("' '", "isWhitespace"), ("'\\u2028'", "isLineBreak")])
def test_line_breaks_alone_are_not_called_whitespace(product, third, name):
    test = f"c == '\\n' || c == '\\r' || c == {third} || c == '\\f'"
    code = java(f"static void f(char c) {{\n    if ({test}) {{\n        System.out.print(c);\n    }}\n}}")
    assert f"{name}(c)" in planned(product, code).code


def test_some_of_several_ranges_get_no_names(product):
    digit, lower, upper = (f"(c >= '{low}' && c <= '{high}')" for low, high in ("09", "az", "AZ"))
    tests = [f"{digit} || {lower}", *(f"c != {mark} && !({lower} || {upper} || {digit})" for mark in range(3))]
    method = "static void f{0}(char c) {{\n    if ({1}) {{\n        System.out.{2};\n    }}\n}}"
    uses = ("print(c)", "flush()", "println()", "write(c + 1)")
    code = java(*map(method.format, range(4), tests, uses))
    assert "isLowerCase" not in Engine(product.java, Restrictions(code), pytest.fail).plan(code).result.text


def test_a_method_that_is_one_check_needs_no_name_for_its_test(product):
    guard = 'if (a > b && b > 0 || a == b * b) {\n        throw new Error("Invalid size");\n    }'
    assert planned(product, java(f"static void checkSize(int a, int b) {{\n    {guard}\n}}")) is None


@pytest.mark.parametrize(("fault", "name"), [("InvalidSize", "isInvalidSize("), ("ParcelFormat", None)])
def test_an_exception_names_a_test_only_if_it_says_what_is_wrong(product, fault, name):
    guard = f"if (a > b && b > 0 || a == b * b) {{\n        throw new {fault}Error();\n    }}"
    code = java(f"static void f(int a, int b) {{\n    {guard}\n}}", f"static class {fault}Error extends Error {{\n}}")
    proposal = planned(product, code)
    assert name in proposal.code if name else proposal is None
    other = f"if (b < 0) {{\n            throw new {fault}Error();\n        }}\n        if (a > b"
    assert planned(product, code.replace("if (a > b", other)) is None


def test_a_tidy_file_gets_no_name_from_what_a_test_leads_to(product, monkeypatch):
    guard = 'if (a > b && b > 0 || a == b * b) {\n        throw new Error("Invalid size");\n    }'
    monkeypatch.setattr(file_engine, "UNTIDY", math.inf)
    assert planned(product, java(f"static void f(int a, int b) {{\n    {guard}\n    System.out.print(a);\n}}")) is None
