"""A function's name covers all that its statements do, or it gets none."""

from textwrap import indent

import pytest

from refactorgpt.languages.python.dialect import read_program
from refactorgpt.naming import functions, words
from refactorgpt.naming.job import Job

HEAD = "def f(scores, limit, role, pen, seconds, level, floor, ceiling):\n"


def job(body, outputs=""):
    routine = read_program(f"{HEAD}{indent(body, '    ')}\n").routines[0]
    return Job(routine.body.statements, [words.stem(each) for each in outputs.split()], routine.dialect)


def spelled(names):
    return list(dict.fromkeys("_".join(each) for each in names if each))


def names_of(body, outputs="", parameters=""):
    return spelled(functions.of_work(job(body, outputs), [words.stem(each) for each in parameters.split()]))


@pytest.mark.parametrize(
    ("heading", "body", "outputs", "names"),
    [
        ("Compute sum of squares", "total = limit * limit + 1", "total", ["compute_sum_of_squares"]),
        ("Read from the journal", "text = pen.read()", "text", ["read_journal"]),
        ("Shipping", "print('By sea')", "", ["print_shipping"]),
        ("Shipping", "cost = len(scores) * 2", "cost", []),
        ("Postage", "cost = len(scores) * 2", "cost", ["calculate_postage"]),
        ("Postage", "cost = int(input())", "cost", ["read_postage"]),
        ("Postage", "cost = int(input())\npen.save(cost)", "cost", []),
        ("Border", "pen.draw_line(limit)\npen.draw_corner()", "", ["draw_border"]),
        ("Border", "pen.draw_line(limit)\npen.fill_corner()", "", []),
        ("Border", "pen.draw_line(limit)\nprint('Drawn')", "", []),
    ],
)
def test_a_heading_names_the_work_below_it(heading, body, outputs, names):
    assert spelled(functions.of_heading(heading, job(body, outputs))) == names


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("return Response(limit, status.HTTP_404_NOT_FOUND)", ["not_found_response"]),
        ("return jsonify({'error': limit})", ["error_response"]),
        ("return Response(limit)", []),
        ("return Response(Kind.EMPTY, status.NOT_FOUND)", []),
    ],
)
def test_a_reply_is_named_by_the_one_mark_of_its_kind(body, names):
    assert names_of(body, "_") == names


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("print('No scores')\ncode = 2\nexit(code)", ["exit_with_error"]),
        ("print('No scores')\npen.width = 2\nexit(1)", []),
        ("print('All done')\npen.close()\nexit(0)", []),
    ],
)
def test_an_exit_with_an_error_only_reports_it_and_sets_the_status(body, names):
    assert names_of(body) == names


@pytest.mark.parametrize(
    ("otherwise", "names"), [("redirect('/home')", ["redirect_by_role"]), ("render('home.html')", [])]
)
def test_branches_that_all_return_one_call_are_named_by_what_picks_them(otherwise, names):
    assert names_of(f"if role == 'clerk':\n    return redirect('/desk')\nreturn {otherwise}", "_") == names


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("winners = [score]; break", "find_winners"),
        ("winners.append(score)", "find_winners"),
        ("winners.append(limit)", "build_winners"),
        ("winners.append(score * 2)", "build_winners"),
    ],
)
def test_a_loop_finds_its_result_if_it_stops_early_or_keeps_items_as_they_are(step, name):
    assert names_of(f"winners = []\nfor score in scores:\n    if score > limit: {step}", "winners") == [name]


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("scores[at] = int(input())", ["read_scores"]),
        ("scores[at] += int(input())", []),
        ("reply = input(); scores[at] = limit", []),
        ("scores[at] = int(input()); pen.save(at)", []),
    ],
)
def test_an_array_is_read_only_if_each_item_is_what_was_typed(step, names):
    assert names_of(f"for at in range(limit): {step}") == names


@pytest.mark.parametrize(("rest", "names"), [("", ["clamp"]), ("return level", ["clamp"]), ("pen.save(level)", [])])
@pytest.mark.parametrize("word", ["if", "elif"])
def test_a_clamp_does_nothing_but_hold_a_value_between_two_bounds(word, rest, names):
    assert (
        names_of(f"if level < floor: level = floor\n{word} level > ceiling: level = ceiling\n{rest}", "level") == names
    )


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("parcel = (input('Sender: '), 1)\nweight = input('Weight: ')\nparcel += (weight,)", ["read_parcel"]),
        ("parcel = int(input('Weight: ')) * limit", []),
        ("parcel = input('Sender: ')\nif limit:\n    parcel += input('Weight: ')", []),
    ],
)
def test_several_questions_in_a_row_read_the_thing_that_they_make_up(body, names):
    assert names_of(body, "parcel") == names


@pytest.mark.parametrize(
    ("body", "parameters", "names"),
    [
        ("for score in scores: print(score)", "scores limit", ["print_scores"]),
        ("for at in range(limit): print(scores[at])", "scores limit", ["print_scores"]),
        ("for at in range(limit): print(scores[at], role[at])", "scores role limit", []),
        ("if limit: print(f'Balance: {limit}')\nelse: print('Balance: none')", "limit", ["print_balance"]),
        ("minutes, seconds = divmod(limit, 60)\nprint(minutes, seconds)", "limit", ["print_duration"]),
        ("minutes, laps = divmod(limit, 60)\nprint(minutes, laps)", "limit", []),
    ],
)
def test_what_is_only_shown_names_the_function(body, parameters, names):
    assert names_of(body, parameters=parameters) == names
