"""The engine alone, on generated programs: what it proposes compiles and behaves as the original.

REFACTORGPT_FUZZ multiplies the number of seeds, and above 1 gives the checker its full search.
"""

import functools
import os

import pytest

from refactorgpt import techniques
from refactorgpt.domain.snippet import Language
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.wiring import Order
from tests.generator.programs import Generated, generate, programs_for, seeds_per_round

EFFORT = int(os.environ.get("REFACTORGPT_FUZZ", "1"))
SEEDS = {language: range(seeds_per_round(language) * EFFORT) for language in ("python", "java")}
pytestmark = pytest.mark.usefixtures("short_search") if EFFORT == 1 else []
PROGRAMS = [(language, seed) for language, seeds in SEEDS.items() for seed in seeds]
TECHNIQUES = [
    (language, name)
    for language in SEEDS
    for name, kind in techniques.for_snippets().items()
    if kind.language in (None, Language(language))
]


@functools.cache
def refactored(product, language, generated):
    """The code after each forced plan and then the unforced one, with all their steps, removals and notes."""
    code, steps, removes, notes = generated.code, [], [], []
    for forced in (*generated.forced, None):
        engine = Engine(product.toolchains[Language(language)], Restrictions(code), notes.append, forced=forced)
        if proposal := engine.plan(code).whole:
            code = proposal.code
            steps += [step.technique for step in proposal.steps]
            removes += proposal.removes
    return code, steps, removes, notes


def steps_made(product, language, generated):
    return refactored(product, language, generated)[1]


def assert_behaves_as_before(product, language, generated):
    toolchain = product.toolchains[Language(language)]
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


@pytest.mark.parametrize(("language", "seed"), PROGRAMS)
def test_a_generated_program_behaves_as_before(product, language, seed):
    assert_behaves_as_before(product, language, generate(language, seed))


@pytest.mark.parametrize(("language", "technique"), TECHNIQUES)
def test_every_technique_makes_a_step_on_some_generated_program(product, language, technique):
    """For one that has no fragment, its lesson's example stands in."""
    if any(technique in steps_made(product, language, generate(language, seed)) for seed in SEEDS[language]):
        return
    acted_on = (each for each in programs_for(language, technique) if technique in steps_made(product, language, each))
    generated = next(acted_on, None)
    if not programs_for(language, technique):
        generated = Generated(techniques.discovered()[technique].examples()[language], (technique,))
    assert generated, f"{technique} acts on none of its fragments in tests/generator/{language}"
    assert_behaves_as_before(product, language, generated)


@pytest.mark.parametrize("language", SEEDS)
def test_a_seed_gives_one_program_and_no_other_seed_gives_it(language):
    seeds = range(3 * seeds_per_round(language))
    programs = [generate.__wrapped__(language, seed).code for seed in seeds]
    assert programs == [generate(language, seed).code for seed in seeds]
    assert len(set(programs)) == len(programs)
