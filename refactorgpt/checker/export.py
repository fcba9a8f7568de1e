"""Chooses the inputs that are worth keeping as tests: those whose results do not depend on where they run."""

from dataclasses import replace

from refactorgpt.checker.observation import compare
from refactorgpt.checker.probe import Probe
from refactorgpt.checker.reference import Reference
from refactorgpt.domain.errors import Refused

MOST_TESTS = 60


def write_tests(reference: Reference, file_name: str) -> tuple[str, str]:
    program = reference.program
    known = dict.fromkeys([*reference.failures, *reference.written, *reference.corpus])
    plain = (case for case in known if case.is_plain and not case.examples and (case.calls or case.script))
    cases = program.testable(list(dict.fromkeys(replace(case, at_terminal=False) for case in plain))[:MOST_TESTS])
    steady = {
        case: seen for case, seen in zip(cases, reference.run(cases), strict=True) if not seen.limit and not seen.ill
    }
    # Other clocks, random numbers and hashes stand in for another machine. Half of those put a set of two in one order.
    for variant in range(1, 13 if "set" in program.code.lower() else 4):
        with Probe(reference.toolchain, program, program, variant) as elsewhere:
            for seed in range(4 if program.traits.varies else 1):
                elsewhere.send([reference.request(replace(case, seed=1000 + 10 * variant + seed)) for case in steady])
                pairs = zip(steady.items(), elsewhere.receive(), strict=True)
                steady = {case: seen for (case, seen), again in pairs if not compare(seen, again, case.script)}
    name, text = program.write_tests(list(steady.items()), file_name)
    if not text:
        raise Refused("no_tests", "No tests can be made: no input gave a result that is the same on every run.")
    return name, text
