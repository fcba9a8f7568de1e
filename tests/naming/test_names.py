"""A name comes from evidence in the code, and is empty where there is none."""

import pytest

from refactorgpt.code.expressions import Literal
from refactorgpt.code.statements import Arm
from refactorgpt.languages.python.dialect import read_program
from refactorgpt.naming import conditions, constants, values, words


def function(body):
    return read_program(f"def f(order, items, age, letter):\n    {body}\n").routines[0]


@pytest.mark.parametrize(
    ("name", "stem"),
    [("totalPrice2", "total price"), ("HTTPServer", "http server"), ("m_count", "count"), ("p1_score", "p1 score")],
)
def test_the_words_of_a_name(name, stem):
    assert " ".join(words.stem(name)) == stem


@pytest.mark.parametrize(
    ("name", "says_something"),
    [("price", True), ("id", True), ("html", True), ("tmp", False), ("result", False), ("x", False), ("fltr", False)],
)
def test_whether_a_name_says_something(name, says_something):
    assert words.says_something(words.stem(name)) is says_something


@pytest.mark.parametrize(
    ("one", "several"), [("order", "orders"), ("entry", "entries"), ("box", "boxes"), ("child", "children")]
)
def test_singular_and_plural(one, several):
    assert (words.singular((several,)), words.plural((one,))) == ((one,), (several,))


@pytest.mark.parametrize("word", ["status", "address", "series", "order"])
def test_a_word_that_names_one_thing_has_no_singular(word):
    assert words.singular((word,)) == ()


@pytest.mark.parametrize(
    ("text", "gist"),
    [("Now print the receipt:", "print receipt"), ("Read the file and sort it", ""), ("Gr\u00f6\u00dfe berechnen", "")],
)
def test_the_gist_of_a_comment(text, gist):
    assert " ".join(words.gist(text)) == gist


@pytest.mark.parametrize(
    ("expression", "name"),
    [("len(items)", "item count"), ("order.get_total()", "total"), ("order['due date']", "due date"), ("age + 1", "")],
)
def test_a_value_is_named_by_what_gives_it(expression, name):
    routine = function(f"return {expression}")
    assert " ".join(values.of_result(routine.statements[0].value, routine.dialect)) == name


@pytest.mark.parametrize(
    ("body", "role"),
    [
        ("if age < 18: raise ValueError(age)", "min"),
        ("if age > 18: return 'Too old for this'", "max"),
        ("if age < 18: return f'{age} y'", "threshold"),
        ("if age < 18: return False", "threshold"),
        ("return min(age, 18)", "max"),
    ],
)
def test_a_number_is_a_limit_only_where_something_is_turned_away(body, role):
    routine = function(body)
    number = next(each for each in routine.all(Literal) if each.value == 18)
    assert constants.of_number(routine, number) == (("age",), role)


@pytest.mark.parametrize(
    ("test", "names"),
    [
        ("letter >= '0' and letter <= '9'", ["is digit"]),
        ("age >= order and age < 65", ["is age in range"]),
        ("age >= 18 and age < 65", []),
        ("age >= 18 and order < 65", []),
        ("order == TO_LEFT or order == TO_RIGHT", []),
    ],
)
def test_a_condition_is_named_by_what_it_asks(test, names):
    routine = function(f"return {test}")
    assert [
        " ".join(each) for each in conditions.of_question(routine.statements[0].value, routine.dialect) if each
    ] == names


@pytest.mark.parametrize(
    ("message", "names"), [("Empty order", [("is", "empty", "order")]), ("Order must not be empty", [])]
)
def test_a_message_names_its_condition_unless_it_states_the_rule(message, names):
    routine = function(f"if not order: raise ValueError({message!r})")
    assert list(filter(None, conditions.of_consequence(routine.all(Arm)[0], routine))) == names
