"""What the whole suite at the end makes of a failure, with real git and unittest."""

import pytest

from refactorgpt.domain.project import ClassRecord, Options, Project, Result
from refactorgpt.projects.builds.python import PythonBuild
from refactorgpt.projects.git import Repository
from refactorgpt.projects.last_suite import FLAKES_IN_THE_BUILD, LastSuite
from refactorgpt.projects.related_tests import FLAKES
from tests.project_support import committed, with_bare_environment, written

TESTS = """import os, unittest
import fees, rates

class Rates(unittest.TestCase):
    def test_rate(self):
        {}
"""
NAME = "test_rates.py#Rates.test_rate"


@pytest.fixture
def secured(tmp_path, product):
    """After one commit that sets the rate to 4, and a harmless one on top."""

    def run(test, set_aside=None, **more):
        files = {"rates.py": "RATE = 3\n", "fees.py": "FEE = 1\n", "test_rates.py": TESTS.format(test)}
        shop = written(tmp_path / "shop", files | {f"{name}.py": text for name, text in more.items()})
        repository = Repository(committed(with_bare_environment(shop)))
        tree = repository.clone(tmp_path / "clone", repository.head)
        build, records = PythonBuild(tree, tmp_path, Options(), product), []
        first = build.first(repository.head)
        assert first.passed and not first.failed
        for path, text in (("rates.py", "RATE = 4\n"), ("fees.py", "FEE = 1  # cent\n")):
            written(tree.folder, {path: text})
            records.append(ClassRecord(path, Result.COMMITTED, commit=tree.commit([path], "Change")))
        before = Project(
            "", "tidy", repository.head, "rules", classes=tuple(records), first_suite=first, set_aside=set_aside or {}
        )
        after = LastSuite(before, build, print).secure(print)
        assert after.last_suite.commit == after.tip and not after.last_suite.failed
        return [record.result for record in after.classes], after.set_aside

    return run


@pytest.mark.parametrize(
    "test",
    ["assert rates.RATE == 3", "rates.RATE == 3 or self.skipTest('no')", "rates.RATE == 3 or os._exit(0)"],
    ids=["fails", "no longer runs", "ends the run"],
)
def test_the_commit_after_which_a_test_has_not_passed_is_dropped(secured, test):
    assert secured(test) == ([Result.DROPPED, Result.COMMITTED], {})


def test_a_test_that_flaked_only_outside_the_build_still_judges(secured):
    assert secured("assert rates.RATE == 3", {NAME: FLAKES})[0] == [Result.DROPPED, Result.COMMITTED]


def test_a_test_that_always_fails_alone_is_not_taken_for_flaky(secured):
    earlier = TESTS.format("rates.is_ready = True")
    assert secured("assert rates.is_ready and rates.RATE == 3", test_a=earlier) == (
        [Result.DROPPED, Result.COMMITTED],
        {},
    )


def test_a_test_that_fails_once_costs_no_commit(secured, tmp_path):
    runs = repr(str(tmp_path / "runs"))
    fails_the_second_time = f"print(file=open({runs}, 'a'), flush=True); assert os.path.getsize({runs}) != 2"
    assert secured(fails_the_second_time) == ([Result.COMMITTED] * 2, {NAME: FLAKES_IN_THE_BUILD})
