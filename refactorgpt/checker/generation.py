"""Makes inputs as a caller would: a call, a sequence of calls on objects, or a script's standard input."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import LINE, LINES, Call, Case, Kind, Routine, Value, Way
from refactorgpt.checker.program import Habits
from refactorgpt.checker.scalars import Scalars
from refactorgpt.checker.values import Values

WALK = 24
MOST_CALLS = 32


class Generator:
    def __init__(self, routines: Sequence[Routine], habits: Habits, scalars: Scalars, random: Random) -> None:
        self.routines = routines
        self.costly: set[Routine | None] = set()
        """Those that ran out of steps. None stands for the script."""
        self.loading = Case()
        """Standard input that lets the program be loaded, where loading reads some."""
        self._habits = habits
        self._random = random
        self._values = Values(random, scalars)
        self._methods: dict[Kind | None, list[Routine]] = {}
        for routine in routines:
            self._methods.setdefault(routine.receiver, []).append(routine)

    def script(self) -> Case:
        self._begin([None])
        return Case(stdin=self._lines(), argv=self._argv(), script=True, seed=self._seed())

    def calling(self, routine: Routine, alone: bool = False) -> Case:
        """An input that calls this routine, with other calls around it if they can matter."""
        random = self._random
        self._begin([routine, *self._methods[routine.receiver]] if routine.receiver else [routine])
        has_state = routine.receiver or routine.returns or self._habits.has_state
        before, after = (random.choice((0, 1, 2, 3, 5, 8)), random.choice((0, 1, 2, 3))) if has_state else (0, 0)
        if alone or (not has_state and random.random() < 0.95):
            before, after = before * bool(routine.receiver) // 2, 0
        elif not has_state:
            after = 1
        elif random.random() < 0.2:
            # A long walk over few values fills caches and empties stacks, which short sequences seldom do.
            before, after = WALK, 3
            self._values.scalars.scale /= 3
        calls: list[Call] = []
        for turn in range(-before, after + 1):
            if turn and calls and calls[-1].binds is None and random.random() < 0.35:
                last = calls[-1]
                calls.append(
                    last if random.random() < 0.4 else replace(last, arguments=self._values.arguments(last.routine))
                )
            else:
                self._add(self._neighbour(routine) if turn else routine, calls)
        reads = self._habits.reads_input or self._habits.files
        case = self.loading if self.loading.text else Case(stdin=self._lines()) if reads else Case()
        return replace(case, script=False, seed=self._seed()).with_calls(calls)

    def vary(self, case: Case) -> Case:
        random = self._random
        places = list(case.places())
        self._begin([call.routine for call in case.calls] or [None], (value for _, value in places))
        if case.calls and (not places or random.random() < (0.45 if len(case.calls) > 1 else 0.12)):
            return self._vary_calls(case)
        if not places:
            return self.script()
        path, value = random.choice(places)
        varied = case.with_value(path, self._values.vary(value))
        return self.vary(varied) if random.random() < 0.25 else varied

    def _vary_calls(self, case: Case) -> Case:
        random, calls = self._random, list(case.calls)
        at, roll = random.randrange(len(calls)), random.random()
        call = calls[at]
        self._values.objects = {c.binds: c.routine.returns for c in calls[: at + 1] if c.binds and c.routine.returns}
        if roll < 0.25 or not (call.routine.receiver or call.routine.returns or self._habits.has_state):
            self._values.objects.pop(call.binds or 0, None)
            fresh = self._values.arguments(call.routine)
            mixed = tuple(random.choice(pair) for pair in zip(call.arguments, fresh, strict=True))
            calls[at] = replace(call, arguments=mixed)
        elif roll < 0.4 and len(calls) > 1:
            del calls[at]
        elif roll < 0.6 and len(calls) < MOST_CALLS:
            calls[at + 1 : at + 1] = [replace(call, binds=None)] * random.choice((1, 1, 2, 3))
        elif len(calls) < MOST_CALLS:
            added: list[Call] = []
            self._add(self._neighbour(call.routine), added, first=max(c.binds or 0 for c in calls) + 1)
            calls[at + 1 : at + 1] = added
        varied = case.with_calls(calls)
        return varied if varied.calls else case

    def _begin(self, routines: Iterable[Routine | None], present: Iterable[Value] = ()) -> None:
        self._values.begin(present)
        self._values.scalars.tame = not self.costly.isdisjoint(routines)

    def _neighbour(self, routine: Routine) -> Routine:
        random = self._random
        kinds = [routine.receiver] * 3 + list(self._values.objects.values()) * (2 if routine.receiver else 6)
        if random.random() < 0.06:
            return random.choice(self.routines)
        others = self._methods.get(random.choice(kinds)) or [routine]
        return routine if routine.way is Way.CALL and random.random() < 0.2 else random.choice(others)

    def _add(self, routine: Routine, calls: list[Call], first: int = 1, depth: int = 0) -> None:
        random, objects = self._random, self._values.objects
        receiver = None
        if kind := routine.receiver:
            known = [number for number, bound in objects.items() if bound is kind]
            sources = [maker for maker in kind.makers if maker.returns is kind]
            sources = sources or [
                other for other in self.routines if other.returns is kind and other.receiver is not kind
            ]
            if sources and depth < 3 and (not known or not calls or random.random() < 0.25 / len(calls)):
                self._add(random.choice(sources), calls, first, depth + 1)
                known = [number for number, bound in objects.items() if bound is kind][-1:]
            if not known:
                return
            receiver = random.choice(known)
        arguments = self._values.arguments(routine)
        binds = None
        if routine.returns:
            binds = max(first, max(objects, default=0) + 1)
            objects[binds] = routine.returns
        calls.append(Call(routine, arguments, receiver, binds, by_keyword=random.random() < 0.1))

    def _lines(self) -> Value:
        if not self._habits.reads_input and not self._habits.files:
            return Value(LINES, ())
        random = self._random
        count = random.choice((0, 1, 2, 3, 4, 6, 9, 14))
        lines = [self._values.draw(LINE) for _ in range(count)]
        if random.random() < 0.4:
            lines.insert(0, Value(LINE, str(random.randint(count // 3, count))))
        return Value(LINES, tuple(lines))

    def _argv(self) -> Value:
        count = self._random.randint(0, 3) if self._habits.reads_arguments else 0
        return Value(LINES, tuple(self._values.draw(LINE) for _ in range(count)))

    def _seed(self) -> int:
        return self._random.randint(1, 999) if self._habits.varies else 1
