"""Values, parameters and menu entries are named by the code around them."""

from dataclasses import replace
from textwrap import indent

import pytest

from refactorgpt.code.clones import unify
from refactorgpt.code.conditions import dispatch_of
from refactorgpt.code.expressions import Literal, Local, literal
from refactorgpt.code.statements import For
from refactorgpt.languages.python.dialect import read_program
from refactorgpt.naming import constants, differences, menus, values, words


def program(body):
    return read_program(f"def f(shop, age, choice):\n{indent(body, '    ')}\n")


def function(body):
    return program(body).routines[0]


def best_name_of_difference(copies, dialect):
    likeness = unify(copies)
    (hole,) = likeness.holes
    return "_".join(next(filter(None, differences.of_hole(hole, likeness.pattern, dialect)), ()))


@pytest.mark.parametrize(("name", "item"), [("list_of_guests", "guest"), ("guest_list", "guest"), ("list_price", "")])
def test_a_list_is_named_after_its_items(name, item):
    assert "_".join(words.singular(words.stem(name))) == item


@pytest.mark.parametrize(
    ("names", "shared"), [("export_to_csv export_to_xml", "export"), ("mail_to copy_to", "to"), ("rent fee", "")]
)
def test_what_names_share_ends_in_a_preposition_only_if_that_is_all(names, shared):
    assert "_".join(words.shared([words.stem(each) for each in names.split()])) == shared


@pytest.mark.parametrize(
    ("prompt", "name"),
    [("First enter the width: ", "width"), ("First name: ", "first_name"), ("Enter first name: ", "first_name")],
)
def test_first_is_part_of_a_name_unless_it_starts_an_order(prompt, name):
    assert "_".join(values.of_prompt(literal(prompt))) == name


@pytest.mark.parametrize(
    ("call", "type", "name"),
    [
        ("findOpenInvoice", "billing.Invoice", ""),
        ("findGuestList", "java.util.List<hotel.Guest>", ""),
        ("findLatePayer", "billing.Customer", "late_payer"),
    ],
)
def test_a_getter_names_its_result_unless_it_ends_in_the_type(call, type, name):
    routine = function(f"return shop.{call}(age)")
    assert "_".join(values.of_result(replace(routine.statements[0].value, type=type), routine.dialect)) == name


@pytest.mark.parametrize(("type", "name"), [("int", "number"), ("double", "number"), ("byte", "b"), ("", "item")])
def test_an_item_of_a_nameless_collection_is_named_by_its_type(type, name):
    assert next(filter(None, values.of_item(Local("data"), type))) == (name,)


@pytest.mark.parametrize(("operator", "role"), [("<", "max"), ("<=", "max"), (">", "threshold")])
def test_the_number_that_a_loop_counts_up_to_is_a_maximum(operator, role):
    routine = function(f"while age {operator} 18: age = shop.next_age()")
    assert constants.of_number(routine, routine.all(Literal)[0]) == (("age",), role)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("city = shop.city\nif not city: city = {}\nshop.ship(city)", "fallback"),
        ("city = shop.city\nif not city: port = {}\nshop.ship(city)", "port"),
    ],
)
def test_a_value_that_takes_the_place_of_a_first_one_is_a_fallback(body, name):
    routines = [function(body.format(each)) for each in ("'Oslo'", "'Lima'")]
    assert best_name_of_difference([each.body.statements for each in routines], routines[0].dialect) == name


def test_the_value_that_a_counting_loop_begins_with_is_its_start():
    routines = [function(f"at = {first}\nwhile at < age: print(at)\nat += 1") for first in (2, 5)]
    parts = (each.body.statements for each in routines)
    copies = [(For((start,), loop.test, (step,), body=loop.body),) for start, loop, step in parts]
    assert best_name_of_difference(copies, routines[0].dialect) == "start"


@pytest.mark.parametrize(
    ("menu", "test", "label"),
    [
        ("1. Pay", "choice == '1'", "Pay"),
        ("1. Ok", "choice == '1'", ""),
        ("Well?", "choice in ('refund', 'r')", "refund"),
        ("Well?", "choice in ('refund', 'delete')", ""),
    ],
)
def test_an_entry_is_labelled_by_the_menu_or_by_the_one_word_that_picks_it(menu, test, label):
    whole = program(f"print({menu!r})\nif {test}: shop.open()\nelif choice == '9': shop.close()")
    routine = whole.routines[0]
    dispatch = dispatch_of(routine.statements[1], routine.dialect)
    assert menus.label_of(dispatch.entries[0], dispatch, routine, whole) == label
