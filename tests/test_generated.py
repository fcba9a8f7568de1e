"""The engine alone, on generated programs: what it proposes compiles and behaves as the original.

REFACTORGPT_FUZZ multiplies the number of seeds.
"""

import functools
import os

import pytest

from refactorgpt import techniques
from refactorgpt.domain.snippet import Language
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.limits import Limits
from refactorgpt.wiring import Order
from tests.generator.programs import generate, seeds_per_round

EFFORT = int(os.environ.get("REFACTORGPT_FUZZ", "1"))
SEEDS = {language: range(seeds_per_round(language) * EFFORT) for language in ("python", "java")}
PROGRAMS = [(language, seed) for language, seeds in SEEDS.items() for seed in seeds]


@functools.cache
def refactored(product, language, generated):
    """The code after each forced plan and then the unforced one, with all their steps, removals and notes."""
    code, steps, removes, notes = generated.code, [], [], []
    for forced in (*generated.forced, None):
        engine = Engine(product.toolchains[Language(language)], Limits(code), notes.append, forced=forced)
        if proposal := engine.plan(code).whole:
            code = proposal.code
            steps += [step.technique for step in proposal.steps]
            removes += proposal.removes
    return code, steps, removes, notes


@pytest.mark.parametrize(("language", "seed"), PROGRAMS)
def test_a_generated_program_behaves_as_before(product, language, seed):
    generated, toolchain = generate(language, seed), product.toolchains[Language(language)]
    print(generated.code)
    assert not toolchain.complaints(generated.code), "the fault is the generator's"

    result, _, removes, notes = refactored(product, language, generated)
    print(result)
    assert not notes
    assert not toolchain.complaints(result)

    with product.checker(product.request(Order(generated.code, language))) as checker:
        verdict = checker.check(result, removes)
    # A trap can make a branch that no input reaches.
    agrees_where_reached = verdict.inputs and verdict.unreached.before + verdict.unreached.after
    assert not verdict.different and not verdict.doubtful, (verdict.reason, verdict.counterexample)
    assert verdict.same or agrees_where_reached, verdict.reason


def test_every_technique_makes_a_step_on_some_generated_program(product):
    idle = set(techniques.for_snippets())
    for language, seed in PROGRAMS:
        if idle:
            _, steps, _, _ = refactored(product, language, generate(language, seed))
            idle -= set(steps)
    assert not idle, "each needs a fragment in tests/generator that it acts on"


@pytest.mark.parametrize("language", SEEDS)
def test_a_seed_gives_one_program_and_no_other_seed_gives_it(language):
    seeds = range(3 * seeds_per_round(language))
    programs = [generate(language, seed).code for seed in seeds]
    assert programs == [generate(language, seed).code for seed in seeds]
    assert len(set(programs)) == len(programs)
