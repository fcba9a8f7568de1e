"""Scripts that compute for long as they load. Their functions must still get many inputs, on their real state."""

import pytest

LONG = "for turn in range(300_000):\n    pass\nprint('done')\n"
FEE = "def fee(weight: int):\n    if weight * 3 > 4111:\n        return 9\n    return 5\n\n\n"
TABLE = """\
squares = []
for number in range(40):
    squares.append(number * number)


def below(limit: int):
    return [square for square in squares if square < limit]


def take():
    return squares.pop()


"""
CACHED = "from functools import cache\n\n\n@cache\ndef double(n: int):\n    return 2 * n\n\n\n"
SCRIPTS = {
    "plain": FEE + LONG,
    "timed": "import time\n\n\n" + FEE + LONG + "print(time.time())\n",
    "with a cache": CACHED + FEE + LONG,
    "with stand-ins": "import plotter\n\n\n" + FEE + LONG + "plotter.show()\n",
    "that then asks": FEE + LONG + "print(int(input('How many? ')))\n",
    "in a handler": "import window\n\n\n" + FEE + "bar = window.bar(command=lambda: sum(n for n in range(300_000)))\n",
}


@pytest.mark.parametrize("kind", SCRIPTS)
def test_the_functions_of_a_long_script_get_a_full_search(verify, kind):
    code = SCRIPTS[kind]
    verdict = verify(code, code.replace("weight * 3 > 4111", "weight > 1370"))
    assert verdict.same
    assert verdict.inputs > 100
    assert verify(code, code.replace("weight * 3 > 4111", "weight > 1371")).different


def test_each_input_starts_from_the_variables_as_the_script_left_them(verify):
    code = TABLE + LONG
    verdict = verify(code, code.replace("squares.pop()", "squares.pop(len(squares) - 1)"))
    assert verdict.same
    assert verdict.inputs > 100
    example = verify(code, code.replace("squares.pop()", "squares.pop(0)")).counterexample
    assert (example.before, example.after) == ("1521", "0")
    assert verify(code, code.replace("square < limit", "square <= limit")).different


@pytest.mark.parametrize(
    "code",
    [
        "class Rate:\n    now = 1\n\n\ndef rate():\n    return Rate.now\n\n\nRate.now = 7\n",
        "import random\n\n\ndef roll():\n    return random.random()\n\n\nrandom.seed(7)\n",
        "def note(n=0, notes=[]):\n    notes.append(n)\n    return notes[0]\n\n\nnote(7)\n",
        "def draw():\n    return next(_numbers)\n\n\n_numbers = (n for n in range(7, 99))\n",
        "def rate():\n    return _rate\n\n\ndef _set(n):\n    global _rate\n    _rate = n\n\n\n_rate = 1\n_set(7)\n",
    ],
    ids=["class", "library", "default", "generator", "global"],
)
def test_what_a_long_script_leaves_behind_is_seen_wherever_it_lies(verify, code):
    assert verify(code + LONG, code.replace("7", "8") + LONG).different


def test_a_changed_handler_is_seen_when_the_script_is_run(verify):
    code = "import window\n\nwindow.bar(command=lambda: print('saved'))\n"
    assert verify(code, code.replace("saved", "lost")).different
