"""Looks for an input on which the versions differ, guided by what each input reaches and compares."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from refactorgpt.checker import answers, boundaries, recasting
from refactorgpt.checker.backlog import Backlog
from refactorgpt.checker.callers import worth_calling
from refactorgpt.checker.checklist import checklist
from refactorgpt.checker.inputs import Arguments, EntryPoint, Input
from refactorgpt.checker.observation import Observation, sort_of
from refactorgpt.checker.steering import Steering
from refactorgpt.checker.structure.comparing import Sites
from refactorgpt.checker.trial import Result, Trial

BATCH = 50
SMALLEST_BATCH = 10
PATIENCE_SECONDS = 90
TOO_SLOW = f"The code is so slow here that the search was stopped after {PATIENCE_SECONDS} s."
TOO_UNSTEADY = "The code hung or ended its process so often that the search was stopped early."
LEAST_INPUTS = 600
MORE_FOR_MENUS = 300
BEFORE_CHECKLIST = 200
MOST_CHECKLIST = 180
MOST_BASES = 12
INPUTS_PER_ROUTINE = 50
PROVEN_INPUTS, PROVEN_INPUTS_IN_A_RUN = 200, 60
"""Enough where the normal form has settled it. They would show a fault of the normal form itself."""
QUIET_INPUTS = 150
"""The search goes on until this many inputs in a row have shown nothing new."""
MOST_INPUTS = 3000
WORK = 90
"""All inputs together may take this many times the steps of one."""
PROVEN_WORK = 6
NEW_ANSWERS = 10
MOST_RECASTS = 160
MOST_KINDS = 12
TURNS_PER_ANSWER = 4
MOST_CALLS_ON_STAND_INS, MOST_CALLS_WITH_OWN_STATE = 6, 12
Place = tuple[int, int]
"""The side, and a site's number there."""


@dataclass(frozen=True)
class Entry:
    case: Input
    seen: Observation
    sites: tuple[Place, ...]
    """Those that it reached in changed functions."""

    @property
    def accepted(self) -> Input:
        """Without the calls that failed."""
        steps = zip(self.case.calls, self.seen.steps, strict=False)
        return self.case.with_calls([call for call, step in steps if "raises" not in step])

    def rank(self) -> tuple[bool, bool, float]:
        return self.seen.failed, self.case.magnitude > 300, -len(self.sites) / (4 + len(self.case.calls))


class Search:
    """Its budget is counted in inputs and steps, never in seconds, so that a busy machine changes no verdict."""

    def __init__(self, trial: Trial, routines: Sequence[EntryPoint], is_brief: bool = False) -> None:
        self._trial = trial
        self._most = LEAST_INPUTS if is_brief else MOST_INPUTS
        self._random = Random(trial.reference.seed)
        self._generator = trial.reference.generator(routines, trial.programs[1:])
        traits = trial.programs[0].traits
        has_inputs = traits.reads_input or traits.reads_arguments or traits.varies or traits.files or traits.stands_in
        self._targets: list[EntryPoint | None] = [
            *worth_calling(self._generator.routines, trial.programs, trial.changed),
            *([None] if traits.has_script and has_inputs else []),
        ]
        self._thrift = 2 if traits.stands_in else 1
        """Stand-ins' answers are turned one by one, so that less is left to chance."""
        self._focus: dict[EntryPoint | None, None] = {}
        self._near = self._around(trial.in_doubt)
        self._corpus: list[Entry] = []
        self._features: set[tuple[object, ...]] = set()
        self._visits: Counter[Place] = Counter()
        self._counts: tuple[set[tuple[int, int]], ...] = (set(), set())
        self._backlog = Backlog()
        self._steering = Steering(self._backlog, self._random, self._ended)
        self._turns: Counter[str] = Counter()
        self._first_turns: deque[Input] = deque()
        self._recasts: list[Input] = []
        self._recasts_left = MOST_RECASTS
        self._recast_at: set[Place] = set()
        self._tried: set[Input] = set()
        self._drawn = self._last_news = self._scripts = 0
        self._ending: Arguments = ()
        self._runs_dry = self._has_prompts = False
        self._has_settled = self._has_asked = False

    def run(self, seeds: Sequence[Input]) -> Result | None:
        first = [*seeds, *(self._fresh(target, alone=True) for _ in range(3) for target in self._targets)]
        size, deadline = SMALLEST_BATCH, time.monotonic() + PATIENCE_SECONDS
        has_listed = self._trial.is_settled
        while first or self._goes_on():
            if time.monotonic() > deadline:
                self._trial.doubt = TOO_SLOW
                break
            work = self._trial.work
            batch, first = (first[:size], first[size:]) if first else (self._batch(size), [])
            if found := self._try(batch):
                return found
            if not first and self._drawn >= BEFORE_CHECKLIST // self._thrift and not has_listed:
                # It is empty until some input has got through.
                first = self._checklist()
                has_listed = bool(first)
            first = first if self._has_means() else []
            # Costly inputs go in small batches, so that the budget is not overrun by much.
            size = (
                SMALLEST_BATCH if self._trial.work - work > 10 * self._trial.programs[0].steps else min(BATCH, 2 * size)
            )
        if self._trial.exhausted and not self._trial.is_settled and self._needs_more():
            self._trial.doubt = TOO_UNSTEADY
        reference = self._trial.reference
        reference.corpus = [entry.case for entry in self._corpus]
        if self._has_settled:
            reference.out_of_reach |= self._trial.unreached[0]
        return None

    def aim(self, results: Sequence[Result], count: int) -> Result | None:
        """Tries inputs that are near these, and at the boundaries that they came by."""
        random, batch = self._random, list[Input]()
        for result in random.choices(results, k=count) if self._has_means() else ():
            apart = [pair[1:] for pair in result.after.pairs if pair[1] != pair[2]]
            if apart and random.random() < 0.5:
                moved = [case for case, _ in boundaries.towards(result.pinned, *random.choice(apart), random)]
                batch += random.sample(moved, min(len(moved), 2))
            elif result.case.calls or result.case.script:
                batch.append(self._generator.vary(result.pinned, result.before))
        return self._try(batch)

    def _around(self, sites: Sites) -> list[dict[int, Place]]:
        """For each side, all the sites of these sites' functions. Every entry shares their places, to save memory."""
        programs = self._trial.programs
        functions = {p.sites[n].function for p, numbers in zip(programs, sites, strict=True) for n in numbers}
        return [
            {n: (side, n) for n, site in enumerate(program.sites) if site.function in functions}
            for side, program in enumerate(programs)
        ]

    def _try(self, batch: list[Input]) -> Result | None:
        self._drawn += len(batch)
        batch = [case for case in dict.fromkeys(batch) if case not in self._tried and (case.calls or case.script)]
        batch = [case for case in batch if not self._trial.reference.may_stall(case) and self._affords(case)]
        self._tried.update(batch)
        found = None
        for result in self._trial.results(batch):
            found = found or self._trial.record([result])
            if not found:
                self._learn(result)
        return found

    def _affords(self, case: Input) -> bool:
        """Counts the runs of a long script, which would otherwise leave nothing for its functions."""
        loading = self._trial.reference.loading_work
        if not (case.script and loading):
            return True
        self._scripts += 1
        return self._scripts <= SMALLEST_BATCH or self._scripts * loading <= self._allowed_work()

    def _checklist(self) -> list[Input]:
        """From the inputs that ran most changed code with the fewest calls, for each routine that may matter."""
        best: dict[EntryPoint, list[Input]] = defaultdict(list)
        owners = {routine.receiver for routine in self._focus if routine}
        fit = [each for each in self._corpus if each.sites and each.case.calls and not each.seen.limit]
        for case in (entry.accepted for entry in sorted(fit, key=Entry.rank)):
            for at, call in enumerate(case.calls if case.is_plain else ()):
                is_near = call.routine in self._focus or (call.receiver and call.routine.receiver in owners)
                if is_near and call.routine not in self._generator.costly and len(best[call.routine]) < MOST_BASES:
                    best[call.routine].append(replace(case, calls=case.calls[: at + 1]))
        generator = self._generator
        listed = checklist(list(best.values()), generator.scalars, generator.sequences)
        if (traits := self._trial.programs[0].traits).stands_in:
            most = MOST_CALLS_WITH_OWN_STATE if traits.remembers else MOST_CALLS_ON_STAND_INS
            listed = (case for case in listed if len(case.calls) <= most)
        return list(islice(listed, MOST_CHECKLIST // self._thrift))

    def _allowed_work(self) -> int:
        return WORK * self._trial.programs[0].steps * (2 if any(self._trial.unreached) else 1)

    def _has_means(self) -> bool:
        return bool(self._targets) and not self._trial.exhausted and self._trial.work < self._allowed_work()

    def _goes_on(self) -> bool:
        if not self._has_means() or self._drawn >= self._most // self._thrift + 3 * len(self._targets):
            return False
        if self._is_in_vain():
            return False
        if self._needs_more():
            return True
        if self._trial.structure.is_the_same or self._trial.reference.budget.is_half_spent:
            return False
        if not self._has_settled:
            self._has_settled = True
            self._trial.settle()
            self._near = [a | b for a, b in zip(self._near, self._around(self._trial.unreached), strict=True)]
        before, after = self._trial.unreached
        return not before <= self._trial.reference.out_of_reach if before else bool(after)

    def _is_in_vain(self) -> bool:
        """The version cannot pass, since it changes what was out of reach before. That is asked once."""
        trial = self._trial
        # Where no run's budget holds, a project's tests may reach those lines.
        if self._has_asked or not trial.reference.budget.is_limited or trial.structure.is_the_same:
            return False
        if not trial.reference.out_of_reach & trial.unreached[0]:
            return False
        self._has_asked = True
        trial.settle()
        return bool(trial.reference.out_of_reach & trial.unreached[0])

    def _needs_more(self) -> bool:
        """Even if every changed line has been reached. A spent budget never cuts this short."""
        trial, budget = self._trial, self._trial.reference.budget
        if trial.is_settled:
            enough = PROVEN_INPUTS_IN_A_RUN if budget.is_limited else PROVEN_INPUTS
            return self._drawn < enough // self._thrift and trial.work < PROVEN_WORK * trial.programs[0].steps
        least = (LEAST_INPUTS + INPUTS_PER_ROUTINE * min(len(self._focus), 12)) // self._thrift
        if trial.programs[0].traits.reads_input and self._near[0].keys() - trial.runs[0].keys():
            # What a menu's other entries do may decide what the changed one sees.
            least += MORE_FOR_MENUS
        has_news = self._drawn - self._last_news < QUIET_INPUTS // self._thrift or bool(self._first_turns)
        return self._drawn < least or (has_news and not budget.is_spent)

    def _batch(self, size: int) -> list[Input]:
        random = self._random
        batch = [self._first_turns.popleft() for _ in range(min(len(self._first_turns), size // 2))]
        batch += self._backlog.take((size - len(batch)) // 2)
        random.shuffle(self._recasts)
        count = min(len(self._recasts), self._recasts_left, size // 4)
        batch += [self._recasts.pop() for _ in range(count)]
        self._recasts_left -= count
        if self._corpus:
            entries = random.choices(self._corpus, self._weights(), k=(size - len(batch)) * 11 // 20)
            batch += [self._generator.vary(entry.case, entry.seen) for entry in entries]
        focus = list(self._focus) or self._targets
        while len(batch) < size:
            batch.append(self._fresh(random.choice(focus if random.random() < 0.85 else self._targets)))
        is_free = (not self._steering.follows(case) and random.random() < 0.8 for case in batch)
        return [self._ended(case) if may_end else case for case, may_end in zip(batch, is_free, strict=True)]

    def _ended(self, case: Input) -> Input:
        """A menu that runs out of input never prints its result, so add the lines that are known to end it."""
        lines, ending = case.stdin.items, self._ending
        needs_one = (
            case.script and self._runs_dry and not self._has_prompts and ending and lines[-len(ending) :] != ending
        )
        return replace(case, stdin=replace(case.stdin, data=lines + ending)) if needs_one else case

    def _weights(self) -> list[float]:
        """An input weighs more the rarer the changed code that it reaches, and the nearer that is to code not
        reached.
        """
        programs, unreached = self._trial.programs, self._trial.unreached
        wanting = {(side, programs[side].sites[n].function) for side in (0, 1) for n in unreached[side]}
        worth = {
            (side, n): (5 if (side, programs[side].sites[n].function) in wanting else 1) / visits**0.5
            for (side, n), visits in self._visits.items()
        }
        return [
            max(map(worth.__getitem__, entry.sites), default=0.004) / (1 + len(entry.case.calls) / 12)
            for entry in self._corpus
        ]

    def _fresh(self, target: EntryPoint | None, alone: bool = False) -> Input:
        return self._generator.calling(target, alone) if target else self._generator.script()

    def _learn(self, result: Result) -> None:
        case = result.case
        called: list[EntryPoint | None] = [call.routine for call in case.calls] or [None]
        if result.before.limit or result.after.limit or result.before.work > self._trial.programs[0].steps // 4:
            self._generator.costly.update(called)
        self._generator.learn(case, result.before)
        if not result.counts:
            return
        self._trial.programs[0].learn(case, result.before)
        # Where there are prompts, the dialogue knows the way to the end.
        self._has_prompts |= bool(result.before.prompts)
        if case.script and result.before.steps:
            self._runs_dry |= result.before.steps[0].get("raises") in ("EOFError", "NoSuchElementException")
            if not result.before.failed and 0 < len(case.stdin.items) < (len(self._ending) or BATCH):
                self._ending = case.stdin.items
        sides = (result.before, result.after)
        near = (
            *filter(None, map(self._near[0].get, sides[0].seen)),
            *filter(None, map(self._near[1].get, sides[1].seen)),
        )
        known = len(self._visits)
        self._visits.update(near)
        is_new_line = len(self._visits) > known
        if near and (len(called) < 3 or self._focus.keys().isdisjoint(called)):
            self._focus.update(dict.fromkeys(target for target in called[-3:] if target in self._targets))
        is_new = self._is_new(called, result)
        compares_anew, is_closer = self._steering.learn(result, is_near=bool(near) or not any(self._near))
        if near and (is_new or compares_anew):
            self._last_news = self._drawn
            self._follow_up(result, is_new_line)
        if not self._recast_at.issuperset(near) and self._may_recast(case):
            # Other recasts are drawn by chance. The first plain input to reach a line is sure of its turn.
            self._recast_at.update(near)
            self._backlog.add(islice(recasting.in_other_kinds(result.pinned), MOST_KINDS), is_urgent=True)
        if is_new or compares_anew or is_closer:
            self._corpus.append(Entry(result.pinned, result.before, near))

    def _is_new(self, called: Sequence[EntryPoint | None], result: Result) -> bool:
        """Whether a routine gave a new sort of answer, or a site ran once, twice or more for the first time."""
        known = len(self._features)
        self._features.update(zip(called, map(sort_of, result.before.steps), strict=False))
        for side, seen in enumerate((result.before.seen, result.after.seen)):
            unmet = seen.items() - self._counts[side]
            self._counts[side].update(unmet)
            self._features.update((side, site, min(count, 3)) for site, count in unmet)
        return len(self._features) > known

    def _follow_up(self, result: Result, is_new_line: bool) -> None:
        """Queues more inputs like one that took a new way through changed code."""
        case, generator = result.pinned, self._generator
        self._steering.try_boundaries(result)
        if is_new_line and any(self._trial.unreached):
            self._steering.try_other_cases(case)
        self._turn_answers(case)
        has_room = len(self._recasts) < 3 * self._recasts_left
        if has_room and self._may_recast(case):
            self._recasts += (*recasting.in_other_kinds(case), *recasting.with_odd_values(case, self._random))
        if is_new_line and result.before.prompts and case.typed is None:
            # A new prompt is where the dialogue has most to learn.
            answered = (generator.answered(case, result.before) for _ in range(NEW_ANSWERS))
            self._backlog.add(answered, NEW_ANSWERS, is_urgent=True)
        if is_new_line and len(case.calls) > 1 and self._trial.programs[0].traits.remembers:
            self._backlog.add([generator.sequences.questioned(case)])

    def _may_recast(self, case: Input) -> bool:
        is_cheap = self._generator.costly.isdisjoint([call.routine for call in case.calls] or [None])
        return is_cheap and not self._trial.is_settled and case.is_plain

    def _turn_answers(self, case: Input) -> None:
        """Each change is tried at once where it is first met, and again on a few other ways."""
        for change, turned in answers.turned(case):
            self._turns[change] += 1
            if self._turns[change] == 1:
                self._first_turns.append(case.with_value(*turned))
            elif self._turns[change] <= TURNS_PER_ANSWER and not self._backlog.is_crowded:
                self._backlog.add([case.with_value(*turned)])
        for change, persisting in answers.persisting(case):
            self._turns[change] += 1
            if self._turns[change] == 1:
                self._backlog.add([persisting], is_urgent=True)
