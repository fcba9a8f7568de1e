"""The normal form: what it sees through, and that it never calls a change of behaviour the same.

REFACTORGPT_FUZZ multiplies the number of faults that are tried on generated programs.
"""

import os
import tomllib
from random import Random

import pytest

from benchmarks.mutants import mutants
from refactorgpt.checker.java.program import JavaProgram
from refactorgpt.checker.program import Terms
from refactorgpt.checker.python.program import PythonProgram
from refactorgpt.checker.structure.comparing import Structure
from refactorgpt.domain.snippet import Language
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from tests.generator.programs import programs_for
from tests.support import CASES, cases, text_of

EFFORT = int(os.environ.get("REFACTORGPT_FUZZ", "1"))
TABLES = tomllib.loads((CASES / "structure.toml").read_text(encoding="utf-8"))
LOOKALIKES = tomllib.loads((CASES / "lookalikes.toml").read_text(encoding="utf-8"))
MECHANICAL = ("guard_clauses", "merge_conditionals", "extract_method", "inline_temp", "name_constant", "remove_flag")
LOCKED = """\
import hashlib


def price(code: str, items: list[int]):
    t = 0
    for item in items:
        t += item
    if hashlib.sha256(code.encode()).hexdigest().startswith("b9f195c5cc7e"):
        off = t // 10
        t = t - off
    return t, len(items)
"""
TIDIED = """\
import hashlib


def price(code: str, items: list[int]):
    total = sum(items)
    if hashlib.sha256(code.encode()).hexdigest().startswith("b9f195c5cc7e"):
        total = _reduced(total)
    return total, len(items)


def _reduced(amount):
    return amount - amount // 10
"""


@pytest.fixture
def has_the_form_of(product):
    def compare(language, before, after):
        toolchain = product.toolchains[Language(language)]
        kind = JavaProgram if language == "java" else PythonProgram
        return Structure.of(kind(toolchain, before, Terms()), kind(toolchain, after, Terms())).is_the_same

    return compare


@pytest.mark.parametrize("name", TABLES)
def test_a_mechanical_refactoring_has_the_same_form_and_a_slip_in_it_has_not(has_the_form_of, name):
    language, case = name.partition("-")[0], TABLES[name]
    assert has_the_form_of(language, case["before"], case["right"])
    for edit in case["wrong"]:
        old, new = edit.rsplit("=>", 1)
        assert old in case["right"]
        assert not has_the_form_of(language, case["before"], case["right"].replace(old, new)), edit


@pytest.mark.parametrize(("folder", "case"), [pair for pair in cases("pairs") if pair.values[1]["verdict"] != "same"])
def test_no_broken_pair_has_the_same_form(has_the_form_of, product, folder, case):
    language = folder.parent.name
    before, after = (product.snippet(text_of(folder, name), language).code for name in ("before.*", "after.*"))
    # The names that callers lose are found without the normal form.
    assert not has_the_form_of(language, before, after) or "renamed" in case["kind"]


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_lookalike_is_not_cleared(has_the_form_of, verify, monkeypatch, name):
    language, case = name.partition("-")[0], LOOKALIKES[name]
    assert not has_the_form_of(language, case["before"], case["after"])
    if case.get("part"):
        monkeypatch.setattr("refactorgpt.checker.search.MOST_INPUTS", 60)
        assert not verify(case["before"], case["after"]).same


def test_a_part_that_no_input_reaches_is_cleared_by_its_form_beside_an_idiom(verify):
    verdict = verify(LOCKED, TIDIED)
    assert (verdict.verdict, verdict.grounds) == ("same", ("inputs", "structure"))
    assert (verdict.proven.before, verdict.proven.after) == ((9, 10), (7, 11, 12))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("// 10", "/ 10"),
        ("total = _reduced(total)", "_reduced(total)"),
        ("total = _reduced(total)", "return _reduced(total)"),
    ],
)
def test_a_slip_in_such_a_part_is_not_cleared(verify, old, new):
    verdict = verify(LOCKED, TIDIED.replace(old, new))
    assert verdict.verdict == "inconclusive"
    assert 7 in verdict.unreached.after


def test_such_a_part_may_return_what_an_idiom_made(verify):
    before = LOCKED.replace("t = t - off", "return t - off")
    assert verify(before, TIDIED.replace("total = _reduced", "return _reduced")).same


def test_a_value_that_only_such_a_part_reads_must_be_made_alike(verify):
    before = LOCKED.replace("    if hash", "    rate = len(items) * 2\n    if hash").replace("// 10", "// rate")
    after = before.replace("off", "saving").replace("* 2", "* 3")
    assert verify(before, after).verdict == "inconclusive"


@pytest.mark.parametrize("technique", MECHANICAL)
@pytest.mark.parametrize("language", ["python", "java"])
def test_no_fault_that_an_input_exposes_is_cleared_by_its_form(
    product, verify, has_the_form_of, monkeypatch, language, technique
):
    toolchain, random = product.toolchains[Language(language)], Random(0)
    tried = 0
    for generated in programs_for(language, technique)[: 2 * EFFORT]:
        before = generated.code
        proposal = Engine(toolchain, Restrictions(before), print, forced=technique).plan(before).whole
        faulty = list(mutants(toolchain.program(proposal.code))) if proposal else []
        chosen = random.sample(faulty, min(len(faulty), EFFORT * (1 if language == "java" else 4)))
        for mutant in (each for each in chosen if not toolchain.complaints(each.code)):
            tried += 1
            # With hardly any inputs, most of the program is left to the normal form.
            with monkeypatch.context() as patch:
                patch.setattr("refactorgpt.checker.search.MOST_INPUTS", 0)
                is_cleared = mutant.line in verify(before, mutant.code, proposal.removes).proven.after
            if is_cleared or has_the_form_of(language, before, mutant.code):
                assert not verify(before, mutant.code, proposal.removes).different, mutant
    assert tried
