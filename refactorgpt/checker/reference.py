"""The original, with all that was learnt of it. It is observed once, however many versions are checked against it."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker import answers
from refactorgpt.checker.generation import Generator
from refactorgpt.checker.inputs import LINE, LINES, Case, Routine, Value
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.probe import Probe, Request
from refactorgpt.checker.program import Program
from refactorgpt.checker.scalars import Scalars
from refactorgpt.domain.caching import cached
from refactorgpt.languages.toolchain import Toolchain

WRITTEN_STEPS = 150
"""How many times more steps an input may take if a person wrote it."""
WATCHED_STEPS = 5
CPU_SECONDS = 0.25
TRIALS = 10
MOST_GUESSES = 10
REHEARSALS = 60


class Reference:
    def __init__(self, toolchain: Toolchain, program: Program, stdin: str, seed: int) -> None:
        self.seed = seed
        self.toolchain = toolchain
        self.program = program
        self.probe = Probe(toolchain, program, program)
        self.failures: list[Case] = []
        """Inputs that once told a version apart. They are tried first on every later one."""
        self.corpus: list[Case] = []
        """Inputs that reached something new in an earlier check."""
        self.plain = Case(script=True, typed=stdin)
        self._known: dict[str, Observation] = {}
        self._cases: dict[str, Case] = {}
        self._loading_work = 0
        self._never_loads = False
        """Its script does not end, so its functions are called with only its definitions loaded."""

    def request(self, case: Case, effort: int = 1, watch: bool = False) -> Request:
        program, limits = self.program, self.toolchain.limits
        effort = (
            effort
            if case.is_generated or (self._never_loads and not case.examples)
            else WATCHED_STEPS
            if watch
            else max(effort, WRITTEN_STEPS)
        )
        seconds = min(
            limits.seconds * (2 if effort > 1 else 1), CPU_SECONDS * (effort + self._loading_work // program.steps)
        )
        files = program.habits.files if case.typed is None and case.stdin.data else ()
        common = {"steps": program.steps * effort + 2 * self._loading_work, "seed": case.seed, "stdin": case.text}
        common |= {"files": files, "arguments": [word.data for word in case.argv.data], "script": case.script}
        common |= {"terminal": case.at_terminal, "bare": self._never_loads and not case.script}
        common |= answers.encode(case) if program.habits.stands_in else {}
        encoded = {**common, "milliseconds": int(seconds * 1000), "watch": watch, **program.encode(case)}
        text = json.dumps(encoded, separators=(",", ":"))
        self._cases[text] = case
        return text, 2 * seconds + 3

    @property
    def history(self) -> list[tuple[Case, Observation]]:
        """Every input that it has been run on."""
        return [(self._cases[text], seen) for text, seen in self._known.items() if text in self._cases]

    def show(self, case: Case, last_step: int | None = None, sides: Sequence[Observation] = ()) -> str:
        """As a person would give the input, and what stand-ins answered on these `sides`."""
        clauses = answers.story(sides)
        mark = "# {}".format if case.script else self.program.remark
        return "\n".join([self._given(case, last_step), *map(mark, clauses)])

    def _given(self, case: Case, last_step: int | None) -> str:
        program = self.program
        if case.script:
            command = shlex.join([*program.command.split(), *(word.data for word in case.argv.data)])
            if case.at_terminal and case.text:
                return f"{command}\n# and then, typed a line at a time:\n{case.text.removesuffix(chr(10))}"
            return f"printf %s {shlex.quote(case.text)} | {command}" if case.text else command
        shown = slice(None if last_step is None else last_step + 1)
        statements = program.write(replace(case, calls=case.calls[shown], examples=case.examples[shown]))
        remark = program.remark(
            f"with {case.text!r} as standard input{' and in each file' * bool(program.habits.files)}"
        )
        return "\n".join([remark] * bool(case.text) + statements)

    def observe(self, requests: Sequence[Request], beside: Probe | None = None) -> list[Observation]:
        """`beside` is sent the same inputs, so that it works while the original does."""
        new = list(dict.fromkeys(request for request in requests if request[0] not in self._known))
        self.probe.send(new)
        if beside:
            beside.send(list(requests))
        self._known.update(zip((text for text, _ in new), self.probe.receive(), strict=True))
        return [self._known[text] for text, _ in requests]

    def run(self, cases: Sequence[Case], watch: bool = False) -> list[Observation]:
        return self.observe([self.request(case, watch=watch) for case in cases])

    @cached
    def loading(self) -> Case | None:
        """An input on which the original loads to its end, if one can be found."""
        case = self.program.loading()
        if case is None:
            return None
        case = replace(case, typed=self.plain.typed)
        seen = self.run([case])[0]
        if seen.failed and self.program.habits.reads_input and self.may_generate:
            generator = self.generator([], [])
            for _ in range(6):
                others = [replace(generator.script(), script=False) for _ in range(TRIALS)]
                for other, result in zip(others, self.run(others), strict=True):
                    generator.learn(other, result)
                    if seen.failed and not result.failed:
                        case, seen = replace(case, typed=other.text), result
                if not seen.failed:
                    break
        elif not seen.failed and case.typed and not self.run([replace(case, typed=None)])[0].failed:
            case = replace(case, typed=None)
        self._never_loads = bool(seen.limit)
        self._loading_work = seen.work if seen.work > self.program.steps // 10 and not seen.limit else 0
        return case

    @cached
    def written(self) -> list[Case]:
        """The plain run, and the examples."""
        typed = self.loading.typed if self.loading else None
        return [self.plain] * self.program.habits.has_script + [
            replace(c, typed=typed) for c in self.program.examples()
        ]

    @property
    def may_generate(self) -> bool:
        """Without isolation, a made-up argument could name a real file."""
        return self.toolchain.sandbox.isolates or not self.program.habits.reaches_out

    @cached
    def callable(self) -> tuple[list[Routine], list[Case]]:
        """The routines, with kinds that the original accepts, and inputs to start from."""
        watched = self.run([*self.written, *self.program.lessons()], watch=True) if self.program.loading() else []
        routines, seeds = self.program.routines(watched)
        if self.plain.typed and self.program.habits.reads_input:
            lines = tuple(Value(LINE, line) for line in self.plain.typed.splitlines()[:200])
            seeds.append(Case(stdin=Value(LINES, lines), script=True))
        self.program.rehearse(lambda: self._rehearsal(routines))
        self._try_kinds(routines)
        typed = self.loading.typed if self.loading else None
        return routines, [seed if seed.script else replace(seed, typed=typed) for seed in seeds]

    def generator(self, routines: Sequence[Routine], others: Sequence[Program]) -> Generator:
        habits, constants = self.program.habits, list(self.program.constants)
        for other in others:
            habits, constants = habits | other.habits, constants + other.constants
        versions = [program.code for program in (self.program, *others)]
        random = Random(self.seed)
        generator = Generator(routines, habits, Scalars(random, constants, self.program.remarks, versions), random)
        if routines and self.loading:
            generator.loading = self.loading
        return generator

    def _rehearsal(self, routines: list[Routine]) -> list[Observation]:
        generator = self.generator(routines, [])
        turns = max(5, REHEARSALS // max(1, len(generator.routines)))
        cases = [generator.calling(routine, alone=True) for routine in generator.routines for _ in range(turns)]
        first = self.run([generator.script()])
        scripts = [generator.script() for _ in range(REHEARSALS // 2 if first[0].answers else 0)]
        return [*first, *self.run([*cases, *scripts])]

    def _try_kinds(self, routines: list[Routine]) -> None:
        """Where a kind is a guess, try the other guesses until the original stops raising type errors."""
        for routine in (each for each in routines if not each.only_links):
            guesses = [
                (p, guess) for turn in range(4) for p in routine.parameters for guess in p.guesses[turn : turn + 1]
            ]
            best = self._acceptance(routine, routines) if guesses and self._loading_work < self.program.steps else 1
            for parameter, guess in guesses[:MOST_GUESSES]:
                if best >= 0.7:
                    break
                parameter.kind, kept = guess, parameter.kind
                if (score := self._acceptance(routine, routines)) > best + 0.15:
                    best = score
                else:
                    parameter.kind = kept

    def _acceptance(self, routine: Routine, routines: list[Routine]) -> float:
        generator = self.generator(routines, [])
        generator.costly.add(routine)
        cases = [generator.calling(routine, alone=True) for _ in range(TRIALS)]
        return sum(not seen.ill for seen in self.run(cases)) / TRIALS
