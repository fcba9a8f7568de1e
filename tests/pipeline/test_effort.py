"""No run waits for long: programs without an end, long ones, and code that is too large to finish."""

from dataclasses import replace

import pytest

from benchmarks import snippets
from refactorgpt.domain.execution import Limits
from refactorgpt.engine.engine import UNFINISHED
from refactorgpt.languages.measuring import STOPPED
from refactorgpt.wiring import Product
from tests.support import CASES, SMELLY, TIDY

TICKING = "import time\n\ncount = 0\nwhile True:\n    count += 1\n    print(count % 60)\n    time.sleep(1)\n"


@pytest.mark.parametrize("suffix", ["py", "java"])
@pytest.mark.parametrize(("name", "cause"), [("endless-clock", "pauses"), ("endless-retry", "asks")])
def test_a_program_without_an_end_is_stopped_for_its_true_cause_and_refactored(refactor, name, cause, suffix):
    run = refactor((CASES / "faults" / f"{name}.{suffix}").read_text(encoding="utf-8"))
    assert (run.outcome, run.stages[0].execution.message) == ("refactored", STOPPED[cause])


def test_the_start_of_what_an_endless_script_prints_is_compared(verify):
    assert verify(TICKING, TICKING.replace("count % 60", "divmod(count, 60)[1]")).same
    assert verify(TICKING, TICKING.replace("count % 60", "count % 60 if count < 900 else 0")).different


def test_endless_scripts_that_sleep_in_other_steps_are_not_called_different(verify):
    halves = TICKING.replace("    time.sleep(1)\n", "    time.sleep(0.5)\n" * 2)
    assert not verify(halves, TICKING).different


def test_one_long_pause_is_sat_out_and_only_the_result_is_run_again(refactor):
    limit = "\n\ndef check(age):\n    if age < 18:\n        raise ValueError(age)\n"
    run = refactor(f"import time\n\n\n{SMELLY}{limit}\n\ntime.sleep(1.2)\nprint(area(2, 3))\n")
    assert [stage.execution and stage.execution.stdout for stage in run.stages] == ["6\n", None, "6\n"]
    assert run.notes == ("The program runs for long, so only the original and the result were timed.",)


def test_a_long_computation_is_not_taken_for_an_endless_loop(settings):
    with Product(replace(settings, limits=Limits(seconds=0.5))) as hurried:
        _, execution = hurried.python.measure("print(sum(n * n for n in range(10**10)))")
    assert execution.message == "The program was still running at the time limit of 0.5 s, and was stopped."


def test_a_pool_of_processes_is_told_of_the_process_limit(product):
    code = "from concurrent.futures import ProcessPoolExecutor\nprint(ProcessPoolExecutor(2).submit(abs, -1).result())"
    assert product.python.measure(code)[1].limit == "processes"


@pytest.mark.usefixtures("unmeasured")
def test_a_plan_that_runs_out_of_work_hands_over_what_it_has_and_says_so(refactor, monkeypatch):
    code = snippets.one_function("python", 60)
    whole = refactor(code)
    monkeypatch.setattr("refactorgpt.engine.engine.ONE_PLAN", 20)
    part = refactor(code)
    assert (whole.outcome, part.outcome) == ("refactored", "refactored")
    assert 0 < len(part.steps) < len(whole.steps)
    assert (UNFINISHED in whole.notes, UNFINISHED in part.notes) == (False, True)


@pytest.mark.usefixtures("unmeasured")
def test_a_spent_budget_leaves_refine_out_and_never_cuts_a_check_short(refactor, monkeypatch):
    monkeypatch.setattr("refactorgpt.pipeline.stages.ONE_RUN", 1)
    loop = "    for age in ages:\n        if age < 18:\n            count += 1\n"
    code = f"def check(ages):\n    count = 0\n{loop}    return count\n"
    run = refactor(code)
    assert [stage.name for stage in run.stages] == ["original", "refactored"]
    assert run.stages[1].verdict.inputs > 300
    assert run.notes == ("The work that one run may do was spent, so Refine was left out.",)


def test_a_version_with_the_normal_form_of_the_original_gets_few_inputs_in_a_run(refactor, verify):
    assert 0 < refactor(SMELLY).stages[1].verdict.inputs < verify(SMELLY, TIDY).inputs / 2
