"""Makes inputs as a caller would: a call, a sequence of calls on objects, or a script's standard input."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker import answers, heaps
from refactorgpt.checker.dialogue import Dialogue, prompt_of
from refactorgpt.checker.inputs import LINE, LINES, Call, EntryPoint, Input, Kind, Luck, Tag, Use, Value, Way
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import Traits
from refactorgpt.checker.scalars import Scalars
from refactorgpt.checker.sequences import Sequences
from refactorgpt.checker.values import Values

WALK = 24
MOST_CALLS = 32


class Generator:
    def __init__(self, routines: Sequence[EntryPoint], traits: Traits, scalars: Scalars, random: Random) -> None:
        self.routines = [routine for routine in routines if not routine.only_links]
        self.costly: set[EntryPoint | None] = set()
        """Those that ran out of steps. None stands for the script."""
        self.loading = Input()
        """Standard input that lets the program be loaded, where loading reads some."""
        self._traits = traits
        self._random = random
        self._values = Values(random, scalars)
        self._dialogue = Dialogue(random, scalars.answer, scalars.commands)
        self._with_links = tuple(routines)
        self._kinds: dict[EntryPoint, list[Kind]] = {}
        self._endless: set[EntryPoint] = set()
        """Those that a callback must not call, since they call it again."""
        self.scalars = scalars
        self.sequences = Sequences(self.routines, traits.has_state)
        self._methods: dict[Kind | None, list[EntryPoint]] = {}
        for routine in self.routines:
            self._methods.setdefault(routine.receiver, []).append(routine)

    def learn(self, case: Input, seen: Observation) -> None:
        """From what the original did."""
        if seen.prompts and case.typed is None:
            self._dialogue.learn(_opener(case), [line.data for line in case.stdin.data], seen)
        for call, step in zip(case.calls, seen.steps, strict=False):
            call.routine.is_lazy |= str(step.get("returns")).startswith("an iterator of")
        self.sequences.learn(case, seen)
        if seen.limit:
            self._endless.update(v.meddling.routine for _, v in case.places() if isinstance(v.meddling, Call))

    def script(self) -> Input:
        self._begin([None])
        case = Input(stdin=self._lines(None), argv=self._argv(), script=True, seed=self._seed(), luck=self._luck())
        return replace(case, at_terminal=self._is_at_terminal())

    def calling(self, routine: EntryPoint, alone: bool = False) -> Input:
        """An input that calls this routine, with other calls around it if they can matter."""
        random = self._random
        self._begin([routine, *self._methods[routine.receiver]] if routine.receiver else [routine])
        has_state = routine.receiver or routine.returns or self._traits.has_state
        before, after = (random.choice((0, 1, 2, 3, 5, 8)), random.choice((0, 1, 2, 3))) if has_state else (0, 0)
        if self._traits.stands_in and (not self._traits.remembers or random.random() < 0.6):
            # One call says much where stand-ins hold the state, and costs much.
            alone, before = True, 0
        calls: list[Call] = []
        if not alone and routine not in self.costly and random.random() < 0.25:
            self._link(routine, calls)
        if alone or calls or (not has_state and random.random() < 0.95):
            before, after = (before // 2 if routine.receiver else 0), 0
        elif not has_state:
            after = 1
        elif random.random() < 0.15 and not self._traits.stands_in:
            # A long walk over few values fills caches and empties stacks, which short sequences seldom do.
            before, after = WALK, 3
            self.scalars.scale /= 3
        for turn in range(-before, after + 1):
            if turn and calls and calls[-1].binds is None and random.random() < 0.35:
                last = calls[-1]
                calls.append(
                    last if random.random() < 0.4 else replace(last, arguments=self._values.arguments(last.routine))
                )
            else:
                self._add(self._neighbour(routine) if turn else routine, calls)
        case = Input(seed=self._seed(), luck=self._luck()).with_calls(calls)
        if case.calls and has_state and not alone and not self._traits.stands_in:
            case = self._lengthened(case)
        if self.loading.text:
            case = replace(case, typed=self.loading.typed)
        elif case.calls:
            case = replace(case, stdin=self._lines(_opener(case)), at_terminal=self._is_at_terminal())
        return case if alone else self._tied(case, 0.15)

    def vary(self, case: Input, seen: Observation | None = None) -> Input:
        """`seen` is what the original did on it."""
        random = self._random
        places = list(case.places())
        self._begin([call.routine for call in case.calls] or [None], [value for _, value in places])
        if seen and seen.prompts and case.typed is None and random.random() < 0.6:
            return self.answered(case, seen, random.randrange(len(seen.prompts)) if random.random() < 0.7 else None)
        if self._traits.varies and random.random() < 0.2:
            return replace(case, seed=self._seed())
        chance = 0.45 if len(case.calls) > 1 and not self._traits.stands_in else 0.12
        if case.calls and (not places or random.random() < chance):
            return self._tied(self._vary_calls(case), 0.1)
        if not places:
            return self.script()
        path, value = random.choice(places)
        varied = case.with_value(path, self._values.vary(value))
        return self.vary(varied) if random.random() < 0.25 else self._tied(varied, 0.06)

    def answered(self, case: Input, seen: Observation, at: int | None = None) -> Input:
        """With other answers from this prompt on, or from one of the last that it came to."""
        self.scalars.scale = self._random.random()
        at = len(seen.prompts) - self._random.choice((1, 1, 2)) if at is None else at
        at = max(0, min(at, len(case.stdin.items)))
        kept = case.stdin.items[:at]
        rest = self._dialogue.lines_from(prompt_of(seen.prompts[at]), [line.data for line in kept if line])
        return replace(case, stdin=Value(LINES, kept + _as_lines(rest).items), typed=None)

    def _lengthened(self, case: Input) -> Input:
        random, roll = self._random, self._random.random()
        if roll < 0.04 and not self.scalars.tame:
            differing = [at for at in range(len(case.calls[-1].arguments)) if random.random() < 0.7]
            return random.choice(self.sequences.filled(case, self._values.long(), differing) or [case])
        return self.sequences.questioned(case) if roll > 0.6 and len(case.calls) > 3 else case

    def _tied(self, case: Input, chance: float) -> Input:
        random = self._random
        if case.calls and random.random() < chance:
            case = heaps.with_a_shared_object(case, random)
        takes_callbacks = any(kind.is_callback for call in case.calls for kind in self._kinds_of(call.routine))
        if takes_callbacks and random.random() < 2.5 * chance:
            case = heaps.with_a_meddling_callback(case, random, self._call_like)
        return case

    def _kinds_of(self, routine: EntryPoint) -> list[Kind]:
        """All that its arguments can hold. That takes long to find, and most generators serve only one routine."""
        if routine not in self._kinds:
            parameters = routine.parameters if routine in self._with_links else ()
            self._kinds[routine] = list(dict.fromkeys(kind for each in parameters for kind in each.kind.within()))
        return self._kinds[routine]

    def _call_like(self, call: Call) -> Call | None:
        others = [
            other
            for other in self._methods.get(call.routine.receiver, ())
            if other not in self._endless and other.way is Way.CALL and (call.receiver or self._traits.has_state)
        ]
        if not others:
            return None
        self._values.objects = {}
        other = self._random.choice(others)
        return Call(other, self._values.arguments(other), call.receiver)

    def _link(self, routine: EntryPoint, calls: list[Call]) -> None:
        """Makes a few objects, and gives them to each other, which leaves cycles."""
        kinds = [kind for kind in (*self._kinds_of(routine), routine.receiver) if kind and kind.tag is Tag.OBJECT]
        links = [each for each in self._with_links if each.receiver in kinds and {*self._kinds_of(each)} & {*kinds}]
        if links:
            count = self._random.randint(1, 3)
            makers = [maker for link in links if link.receiver for maker in link.receiver.makers if maker.returns]
            self._values.reuses_objects = True
            for made in self._random.choices(makers, k=count) if makers else ():
                self._add(made, calls)
            for link in self._random.choices(links, k=count + self._random.randint(0, 2)):
                self._add(link, calls)

    def _vary_calls(self, case: Input) -> Input:
        random, calls = self._random, list(case.calls)
        at, roll = random.randrange(len(calls)), random.random()
        call = calls[at]
        self._values.objects = {c.binds: c.routine.returns for c in calls[: at + 1] if c.binds and c.routine.returns}
        if (
            roll < 0.25
            or not self._traits.remembers
            or not (call.routine.receiver or call.routine.returns or self._traits.has_state)
        ):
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

    def _begin(self, routines: Sequence[EntryPoint | None], present: Sequence[Value] = ()) -> None:
        kinds = (kind for routine in routines if routine and not present for kind in self._kinds_of(routine))
        self._values.begin(present, list(dict.fromkeys(name for kind in kinds for name in kind.variants)))
        self.scalars.tame = not self.costly.isdisjoint(routines)

    def _neighbour(self, routine: EntryPoint) -> EntryPoint:
        random = self._random
        kinds = [routine.receiver] * 3 + list(self._values.objects.values()) * (2 if routine.receiver else 6)
        if random.random() < 0.06:
            return random.choice(self.routines)
        others = self._methods.get(random.choice(kinds)) or [routine]
        return routine if routine.way is Way.CALL and random.random() < 0.2 else random.choice(others)

    def _add(self, routine: EntryPoint, calls: list[Call], first: int = 1, depth: int = 0) -> None:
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
        use = random.choice(list(Use)) if routine.is_lazy and not binds and random.random() < 0.6 else Use.AT_ONCE
        calls.append(Call(routine, arguments, receiver, binds, random.random() < 0.1, use))

    def _lines(self, opener: EntryPoint | None) -> Value:
        if not self._traits.reads_input and not self._traits.files:
            return Value(LINES, ())
        if self._dialogue.knows(opener) and self._random.random() < 0.85:
            return _as_lines(self._dialogue.lines(opener))
        random = self._random
        count = random.choice((0, 1, 2, 3, 4, 6, 9, 14))
        lines = [self._values.draw(LINE) for _ in range(count)]
        if random.random() < 0.4:
            lines.insert(0, Value(LINE, str(random.randint(count // 3, count))))
        return Value(LINES, tuple(lines))

    def _argv(self) -> Value:
        count = self._random.randint(0, 3) if self._traits.reads_arguments else 0
        return Value(LINES, tuple(self._values.draw(LINE) for _ in range(count)))

    def _seed(self) -> int:
        return self._random.randint(1, 999) if self._traits.varies else 1

    def _luck(self) -> Luck | None:
        return answers.draw_luck(self.scalars, self._random) if self._traits.stands_in else None

    def _is_at_terminal(self) -> bool:
        return self._traits.reads_input and self._random.random() < 0.9


def _opener(case: Input) -> EntryPoint | None:
    return next((call.routine for call in case.calls if call.routine.way is not Way.NEW), None)


def _as_lines(lines: list[str]) -> Value:
    return Value(LINES, tuple(Value(LINE, line) for line in lines))
