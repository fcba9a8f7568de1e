"""The original, with all that was learnt of it. It is observed once, however many versions are checked against it."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker import answers
from refactorgpt.checker.generation import Generator
from refactorgpt.checker.inputs import LINE, LINES, EntryPoint, Input, Value
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.probe import Probe, Request
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.scalars import Scalars
from refactorgpt.domain.budget import Budget
from refactorgpt.domain.caching import cached
from refactorgpt.languages.toolchain import Toolchain

WRITTEN_STEPS = 150
"""How many times more steps an input may take if a person wrote it."""
WATCHED_STEPS = 5
CPU_SECONDS = 0.25
TRIALS = 10
MOST_GUESSES = 10
REHEARSALS = 60
MOST_STALLS = 3
"""A routine or script that has run out of time this often is not run again."""
WORK_OF_A_CALL, WORK_OF_A_NOTE, WORK_OF_ALL_STEPS, WORK_OF_A_STALL = 0.15, 0.01, 10, 250
"""In the units of a Budget. A note is a site, a comparison or an answer that an input reports."""


class Reference:
    def __init__(self, toolchain: Toolchain, program: CheckedProgram, stdin: str, seed: int, budget: Budget) -> None:
        self.budget = budget
        self.seed = seed
        self.toolchain = toolchain
        self.program = program
        self.probe = Probe(toolchain, program, program)
        self.failures: list[Input] = []
        """Inputs that once told a version apart. They are tried first on every later one."""
        self.corpus: list[Input] = []
        """Inputs that reached something new in an earlier check."""
        self.passed: CheckedProgram | None = None
        """The last version of this run that was found to behave the same."""
        self.out_of_reach: set[int] = set()
        """The sites that an earlier search has looked for in vain."""
        self._stalled: set[Input] = set()
        self._stalls: Counter[EntryPoint | None] = Counter()
        """None stands for the script."""
        self.plain = Input(script=True, typed=stdin)
        self._known: dict[str, Observation] = {}
        self._cases: dict[str, Input] = {}
        self.loading_work = 0
        """The steps that its script takes when it is imported, if they are many."""
        self._loading_text = ""
        self._never_loads = False
        """Its script does not end, so its functions are called with only its definitions loaded."""
        self._is_too_long = False
        """Its script does not end within the steps of a written input, so it need not be given them again."""

    def request(self, case: Input, effort: int = 1, watch: bool = False) -> Request:
        program, limits = self.program, self.toolchain.limits
        if any(case.examples == test.examples for test in program.from_tests):
            effort = max(effort, WATCHED_STEPS)
        elif not case.is_generated and (case.examples or not self._is_too_long):
            effort = WATCHED_STEPS if watch else max(effort, WRITTEN_STEPS)
        seconds = min(limits.seconds, CPU_SECONDS * (effort + self.loading_work // program.steps))
        files = program.traits.files if case.typed is None and case.stdin.data else ()
        common = {"steps": program.steps * effort + 2 * self.loading_work, "seed": case.seed, "stdin": case.text}
        common |= {"files": files, "arguments": [word.data for word in case.argv.data], "script": case.script}
        common |= {"terminal": case.at_terminal, "bare": self._never_loads and not case.script}
        common |= {"resumed": self._limits_after_loading(case, effort)}
        common |= answers.encode(case) if program.traits.stands_in else {}
        encoded = {**common, "milliseconds": int(seconds * 1000), "watch": watch, **program.encode(case)}
        text = json.dumps(encoded, separators=(",", ":"))
        self._cases[text] = case
        return text, 2 * seconds + 3

    def _limits_after_loading(self, case: Input, effort: int) -> dict[str, int] | None:
        """None unless the case may be spared the running of the script."""
        traits = self.program.traits
        loads_alike = (case.text == self._loading_text or not traits.reads_input) and not case.argv.data
        if not self.loading_work or case.script or not (case.calls or case.examples) or not loads_alike:
            return None
        seconds = min(self.toolchain.limits.seconds, CPU_SECONDS * effort)
        return {"steps": self.program.steps * effort, "milliseconds": int(seconds * 1000)}

    @property
    def history(self) -> list[tuple[Input, Observation]]:
        """Every input that it has been run on."""
        return [(self._cases[text], seen) for text, seen in self._known.items() if text in self._cases]

    def show(self, case: Input, last_step: int | None = None, sides: Sequence[Observation] = ()) -> str:
        """As a person would give the input, and what stand-ins answered on these `sides`."""
        clauses = answers.story(sides)
        mark = "# {}".format if case.script else self.program.remark
        return "\n".join([self._given(case, last_step), *map(mark, clauses)])

    def _given(self, case: Input, last_step: int | None) -> str:
        program = self.program
        if case.script:
            command = shlex.join([*program.command.split(), *(word.data for word in case.argv.data)])
            if case.at_terminal and case.text:
                return f"{command}\n# and then, typed a line at a time:\n{case.text.removesuffix(chr(10))}"
            return f"printf %s {shlex.quote(case.text)} | {command}" if case.text else command
        shown = slice(None if last_step is None else last_step + 1)
        statements = program.write(replace(case, calls=case.calls[shown], examples=case.examples[shown]))
        remark = program.remark(
            f"with {case.text!r} as standard input{' and in each file' if program.traits.files else ''}"
        )
        return "\n".join(([remark] if case.text else []) + statements)

    def observe(self, requests: Sequence[Request]) -> Iterator[Observation]:
        """Each as soon as it is there. Take them all before asking for more."""
        self.probe.send(list(dict.fromkeys(request for request in requests if request[0] not in self._known)))
        answers = self.probe.answers()
        for text, _ in requests:
            if text not in self._known:
                self._known[text] = next(answers)
            seen = self._known[text]
            self.budget.spend(_work_of(seen, self.program))
            if seen.limit == "clock":
                self._note_stall(self._cases[text], seen)
            yield seen

    def _note_stall(self, case: Input, seen: Observation) -> None:
        self._stalled.add(case)
        self._is_too_long |= case == self.plain
        if case.calls:
            self._stalls[case.calls[min(len(seen.steps), len(case.calls) - 1)].routine] += 1
        elif case.script:
            self._stalls[None] += 1

    def may_stall(self, case: Input) -> bool:
        called = [None] if case.script and case != self.plain else [call.routine for call in case.calls]
        return case in self._stalled or any(self._stalls[each] >= MOST_STALLS for each in called)

    def run(self, cases: Sequence[Input], watch: bool = False) -> list[Observation]:
        return list(self.observe([self.request(case, watch=watch) for case in cases]))

    def run_some(self, cases: Sequence[Input]) -> list[Observation]:
        """All of them, or the first few if each must wait for a long script."""
        if self.loading_work <= self.program.steps:
            return self.run(cases)
        seen: list[Observation] = []
        for case in cases:
            seen += self.run([case])
            if sum(each.work for each in seen) > WRITTEN_STEPS * self.program.steps:
                break
        return seen

    @cached
    def loading(self) -> Input | None:
        """An input on which the original loads to its end, if one can be found."""
        case = self.program.loading()
        if case is None:
            return None
        case = replace(case, typed=self.plain.typed)
        seen = self.run([case])[0]
        if seen.failed and self.program.traits.reads_input and self.may_generate:
            generator = self.generator([], [])
            # It may compute for long before it asks.
            self.loading_work = seen.work if seen.work > self.program.steps and not seen.limit else 0
            for _ in range(1 if self.loading_work else 6):
                others = [replace(generator.script(), script=False) for _ in range(TRIALS)]
                for other in others:
                    generator.learn(other, result := self.run([other])[0])
                    if not result.failed:
                        case, seen = replace(case, typed=other.text), result
                        break
                if not seen.failed:
                    break
        elif not seen.failed and case.typed and not self.run([replace(case, typed=None)])[0].failed:
            case = replace(case, typed=None)
        self._is_too_long |= bool(seen.limit)
        self._never_loads = bool(seen.limit) or seen.slept is not None or seen.keeps_asking
        self.loading_work = seen.work if seen.work > self.program.steps // 10 and not self._never_loads else 0
        self._loading_text = case.text
        return case

    @cached
    def written(self) -> list[Input]:
        """The plain run, and the examples."""
        typed = self.loading.typed if self.loading else None
        tests = self.program.from_tests
        own = [case for case in self.program.examples() if case not in tests]
        borrowed = [replace(case, typed=typed) for case in self.program.examples() if case in tests]
        cases = [*(replace(case, typed=typed) for case in own), *self._finishing(borrowed)]
        return [self.plain, *cases] if self.program.traits.has_script else cases

    def _finishing(self, tests: Sequence[Input]) -> Iterator[Input]:
        """Those of a project's tests that the original gets through. After one that hangs, no more are tried."""
        for test in tests:
            limit = self.run([test])[0].limit
            if limit in ("clock", "crash"):
                return
            if not limit:
                yield test

    @property
    def may_generate(self) -> bool:
        """Without isolation, a made-up argument could name a real file."""
        return self.toolchain.sandbox.isolates or not self.program.traits.reaches_out

    @cached
    def callable(self) -> tuple[list[EntryPoint], list[Input]]:
        """The routines, with kinds that the original accepts, and inputs to start from."""
        # The plain run keeps its place, which is the first.
        cases = [Input() if self.may_stall(case) else case for case in (*self.written, *self.program.lessons())]
        watched = self.run(cases, watch=True) if self.program.loading() else []
        routines, seeds = self.program.routines(watched)
        if self.plain.typed and self.program.traits.reads_input:
            lines = tuple(Value(LINE, line) for line in self.plain.typed.splitlines()[:200])
            seeds.append(Input(stdin=Value(LINES, lines), script=True))
        self.program.rehearse(lambda: self._rehearsal(routines))
        self._try_kinds(routines)
        typed = self.loading.typed if self.loading else None
        return routines, [seed if seed.script else replace(seed, typed=typed) for seed in seeds]

    def generator(self, routines: Sequence[EntryPoint], others: Sequence[CheckedProgram]) -> Generator:
        traits, constants = self.program.traits, list(self.program.constants)
        for other in others:
            traits, constants = traits | other.traits, constants + other.constants
        versions = [program.code for program in (self.program, *others)]
        random = Random(self.seed)
        generator = Generator(routines, traits, Scalars(random, constants, self.program.remarks, versions), random)
        if routines and self.loading:
            generator.loading = self.loading
        return generator

    def _rehearsal(self, routines: list[EntryPoint]) -> list[Observation]:
        generator = self.generator(routines, [])
        turns = max(5, REHEARSALS // max(1, len(generator.routines)))
        cases = [generator.calling(routine, alone=True) for routine in generator.routines for _ in range(turns)]
        each_once = self.run(cases[::turns])
        cases = [case for case in cases if not any(self._stalls[call.routine] for call in case.calls)]
        first = self.run([generator.script()])
        scripts = [generator.script() for _ in range(REHEARSALS // 2 if first[0].answers else 0)]
        rest = self.run_some([*cases, *scripts])
        return [*first, *rest, *(each_once if len(rest) < len(cases) else ())]

    def _try_kinds(self, routines: list[EntryPoint]) -> None:
        """Where a kind is a guess, try the other guesses until the original stops raising type errors."""
        for routine in (each for each in routines if not each.only_links):
            guesses = [
                (p, guess) for turn in range(4) for p in routine.parameters for guess in p.guesses[turn : turn + 1]
            ]
            best = self._acceptance(routine, routines) if guesses and self.loading_work < self.program.steps else 1
            for parameter, guess in guesses[:MOST_GUESSES]:
                if best >= 0.7:
                    break
                parameter.kind, kept = guess, parameter.kind
                if (score := self._acceptance(routine, routines)) > best + 0.15:
                    best = score
                else:
                    parameter.kind = kept

    def _acceptance(self, routine: EntryPoint, routines: list[EntryPoint]) -> float:
        generator = self.generator(routines, [])
        generator.costly.add(routine)
        cases = [generator.calling(routine, alone=True) for _ in range(TRIALS)]
        self.run(cases[:1])
        if self._stalls[routine]:
            return 1
        return sum(not seen.ill for seen in self.run(cases)) / TRIALS


def _work_of(seen: Observation, program: CheckedProgram) -> float:
    """Of one input, on both versions."""
    stalled = WORK_OF_A_STALL if seen.limit == "clock" else 0
    noted = len(seen.seen) + len(seen.pairs) + len(seen.answers)
    steps = WORK_OF_ALL_STEPS * seen.work / program.steps
    return WORK_OF_A_CALL * (1 + len(seen.steps)) + WORK_OF_A_NOTE * noted + steps + stalled
