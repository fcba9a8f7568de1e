"""How the planner ends its work, and which earlier steps each step needs."""

import pytest

from refactorgpt.code.editing import remove
from refactorgpt.code.nodes import same
from refactorgpt.code.statements import Assign
from refactorgpt.domain.budget import Budget
from refactorgpt.engine.planner import Planner, State
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.engine.steps import tell
from refactorgpt.languages.python.dialect import read_program
from refactorgpt.techniques.base import Move, Phase, Technique, Wishes
from refactorgpt.techniques.inline_temp import InlineTemp

AREA = "def area(side):\n    result = side * side\n    side = side\n    return result\n"


class DropIdle(Technique):
    name, phase = "drop_idle", Phase.REFINE

    def look_at(self, routine):
        for setting in routine.each(Assign):
            if same(setting.target, setting.value):
                yield Move(routine, [setting], "It does nothing.", remove(setting))


def planning(code, *kinds, **options):
    planner = Planner(kinds, read_program, Restrictions(code), Wishes(), pytest.fail, **options)
    return planner, State(read_program(code))


def test_a_move_that_was_asked_for_is_cleared_up_after_and_other_code_is_left():
    other = "\n\ndef twice(side):\n    answer = side + side\n    return answer\n"
    planner, start = planning(AREA + other, InlineTemp)
    (made,) = planner.moves(start, [DropIdle])
    end = planner.clear_up_after(made, [DropIdle])
    assert end.program.text == "def area(side):\n    return side * side\n" + other
    assert [(state.count, state.technique) for state in end.path()] == [(1, DropIdle), (2, InlineTemp)]


@pytest.mark.parametrize(("work", "moves"), [(0, 2), (100, 1)])
def test_a_budget_that_the_search_uses_up_still_allows_the_best_move(work, moves):
    budget = Budget(100)

    class Costly(DropIdle):
        def offers(self):
            yield from super().offers()
            budget.spend(work)

    planner, start = planning(AREA + AREA.replace("area", "square"), Costly, budget=budget)
    assert len(planner.refine(start).path()) == moves


@pytest.mark.parametrize(
    ("before", "after", "is_needed"),
    [
        ("print(7)", "print(DAYS)", True),
        ("print(DAYS)", "print(7)", True),
        ("print(DAYS)", "print(DAYS, 1)", True),
        ("print(7)", "print(8)", False),
        ("print(7)", "print(DAYS_OFF)", False),
    ],
)
def test_a_step_needs_the_one_that_brought_in_a_name_on_its_lines(before, after, is_needed):
    rest = "import sys\n\nprint(sys.argv)\n"
    state = State(read_program(f"{rest}{before}\n"))
    for key, last, names in (("name script", before, ["DAYS"]), ("edit script", after, [])):
        move = Move(state.program.routines[-1], (), "It reads better.", {}, names=names)
        state = State(read_program(f"DAYS = 7\n{rest}{last}\n"), state, DropIdle, move, key)
    needs = [each.step.needs for each in tell(state.path(), "rules", None)]
    assert needs == [(), ("name script",) if is_needed else ()]
