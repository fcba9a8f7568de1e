"""What a user asks for is done, and nothing else."""

from dataclasses import replace
from itertools import pairwise

import pytest

from refactorgpt.domain.choices import Naming
from refactorgpt.domain.errors import BadNames, Refused
from refactorgpt.domain.run import Run
from refactorgpt.domain.steps import Step, patch_of, versions
from refactorgpt.domain.weave import Weave
from refactorgpt.store import Stored
from refactorgpt.web import choosing
from refactorgpt.wiring import Order
from tests.engine.test_engine import TWO
from tests.scripted_model import writes
from tests.support import CASES, SMELLY, TIDY

pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")
CHAINED = """def weight(sizes: list[int]):
    total = 0
    for size in sizes:
        total = total + size
    print(total)
    print(len(sizes))
"""
UNNAMED = """def wash(credit: int):
    cost = int(input("Programme? ")) * 100
    if credit >= cost:
        credit -= cost
        print("Washer started,", credit, "left")
    else:
        print("You are", cost - credit, "short")
    return credit


def dry(credit: int, minutes: int):
    cost = max(minutes, 10) * 8
    if credit >= cost:
        credit -= cost
        print("Dryer started,", credit, "left")
    else:
        print("You are", cost - credit, "short")
    return credit
"""
KIOSK = (CASES / "everyday/python/laundry-kiosk/code.py").read_text(encoding="utf-8")


@pytest.fixture
def offer(product):
    def of(code):
        request = product.request(Order(code))
        return choosing.offered(Stored(product.execute(Run.queued(request), request), request, "", 0))

    return of


def steps_through(*codes):
    return [Step("any", "", "rules", patch=patch_of(*pair)) for pair in pairwise(codes)]


@pytest.mark.parametrize(
    ("codes", "needs", "without_the_first"),
    [
        (("a\nb\n", "A\nb\n", "A\nB\n"), set(), "a\nB\n"),
        (("a\nb\n", "a\nB\n", "A\nB\n"), set(), "A\nb\n"),
        (("a\nb\n", "A\nb\n", "AA\nb\n"), {0}, "a\nb\n"),
        (("a\nb\nc\n", "a\nc\n", "if x:\n a\n c\n"), {0}, "a\nb\nc\n"),
        (("a\n\nb\n", "import math\na\n\nb\n", "import math\na\n\nmath.b\n"), {0}, "a\n\nb\n"),
        (("import os\n\nx\nos.b\n", "import os\n\nx\nb\n", "\nx\nb\n"), {0}, "import os\n\nx\nos.b\n"),
    ],
    ids=["line below", "line above", "same line", "deleted from a block", "uses its import", "clears its import"],
)
def test_a_step_is_left_out_with_those_that_need_it(codes, needs, without_the_first):
    weave = Weave(codes[0], steps_through(*codes))
    assert (weave.needs[1], weave.code(weave.with_dependents([0]))) == (needs, without_the_first)


def test_any_step_of_a_real_plan_can_be_left_out_and_none_comes_in_its_place(offer, refactor, product):
    offered = offer(KIOSK)
    weave = Weave(KIOSK, offered.steps)
    for at in range(len(offered.steps)):
        assert not product.python.problem(weave.code(weave.with_dependents([at])))
    run = refactor(KIOSK, choices=replace(offered, dropped=(4,)))
    gone = weave.with_dependents([4])
    assert [step.offered_as for step in run.steps] == [at for at in range(len(offered.steps)) if at not in gone]
    assert versions(KIOSK, run.steps)[-1] == run.final.code == weave.code(gone)
    assert refactor(KIOSK, choices=replace(offered, dropped=tuple(range(len(offered.steps))))).outcome == "unchanged"


def test_a_step_that_is_wrong_without_another_goes_too_and_the_user_is_told(offer, refactor):
    before = "def f(n: int):\n    a = n + 1\n    print(a)\n    return a - 1\n"
    first = before.replace("n + 1", "n + 2")
    steps = steps_through(before, first, first.replace("a - 1", "a - 2"))
    run = refactor(before, choices=replace(offer(SMELLY), steps=tuple(steps), findings=(), dropped=(0,)))
    assert (run.final.code, run.notes) == (before, ("Any did not pass the check with your choices, and was left out.",))


def test_each_name_is_used_or_refused_with_its_cause(offer, product, refactor):
    offered = offer(KIOSK)
    first, second = [(at, name) for at, step in enumerate(offered.steps) for name in step.names][:2]
    for names, fault in (
        (["class"], "`class` is one of Python's own words."),
        (["round"], "`round` is one of Python's own words."),
        (["2 pay"], "A name is made of the letters A to Z, digits and underscores, and does not start with a digit."),
        (["main"], "The code already has a `main`."),
        (["credit"], "`credit` already means something else where this name is used."),
        (["pay", "pay"], "Two things cannot both be called `pay`."),
    ):
        given = tuple(Naming(*place, name) for place, name in zip((first, second), names, strict=False))
        with pytest.raises(BadNames) as refusal:
            product.request(Order(KIOSK, choices=replace(offered, names=given)))
        assert refusal.value.faults == dict.fromkeys(given, fault)
    run = refactor(KIOSK, choices=replace(offered, names=(Naming(*first, "total"),)))
    assert run.final.code == Weave(KIOSK, offered.steps).code().replace(first[1], "total")


def test_the_command_says_why_a_name_was_not_used(refactor):
    assert refactor(SMELLY, renames={"line9": "span"}).notes == ("Nothing was named `span`: no step makes a `line9`.",)


def test_a_forced_technique_clears_up_only_after_itself(refactor):
    code = (
        "import math\n\n\ndef days(year: int, shown: bool):\n    if shown == True:\n        print(year)\n"
        "    if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):\n        return 366\n"
        "    result = 365\n    return result\n"
    )
    assert [step.technique for step in refactor(code, technique="extract_variable").steps] == ["extract_variable"]


def test_lines_are_those_of_the_paste_in_a_chat_and_in_bare_java(refactor):
    chat = f"Here is my code:\n\n```python\n{TWO}```\nCan you help?\n"
    assert refactor(chat, lines=(4, 6)).final.as_pasted == TWO.replace(SMELLY, TIDY)
    method = "int {}(int n) {{\n    int result = n + 1;\n    return result;\n}}\n"
    run = refactor(f"{method.format('first')}\n{method.format('second')}", lines=(6, 9))
    assert run.final.as_pasted == f"{method.format('first')}\nint second(int n) {{\n    return n + 1;\n}}\n"
    with pytest.raises(Refused, match=r"There is no code on lines 1 to 2\."):
        refactor(chat, lines=(1, 2))


def test_a_model_may_not_change_more_than_the_lines_that_were_asked_for(ask):
    run = ask(writes(TWO.replace(SMELLY, TIDY).replace("answer", "around")), code=TWO, backend="hybrid", lines=(1, 3))
    assert run.final.code == TWO.replace(SMELLY, TIDY)
    assert run.notes == ("The model's version was dropped: it changes more than the lines that you asked about.",)


@pytest.mark.parametrize(
    ("code", "moved"),
    [
        (
            "def bill(net: int):\n    tax = net // 5\n    print('-----')\n    print('tax', tax)\n    print('-----')\n"
            "    print('thanks')\n    return net + tax\n",
            "print('-----')",
        ),
        (
            'int bill(int net) {\n    int tax = net / 5;\n    System.out.println("-----");\n'
            '    System.out.println("tax " + tax);\n    System.out.println("-----");\n'
            '    System.out.println("thanks");\n    return net + tax;\n}\n',
            'println("-----")',
        ),
    ],
    ids=["python", "java"],
)
def test_forced_on_selected_lines_extract_method_takes_exactly_those(refactor, code, moved):
    run = refactor(code, technique="extract_method", lines=(3, 5))
    host = run.final.as_pasted[run.final.as_pasted.index(" bill(") :].partition("return net + tax")[0]
    assert (len(run.steps), moved in host, "thanks" in host) == (1, False, True)
