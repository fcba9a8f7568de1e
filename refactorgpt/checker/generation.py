"""Makes inputs as a caller would: a call, a sequence of calls on objects, or a script's standard input."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker import heaps
from refactorgpt.checker.dialogue import Dialogue, prompt_of
from refactorgpt.checker.inputs import LINE, LINES, Arguments, Call, Case, Kind, Routine, Tag, Use, Value, Way
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import Habits
from refactorgpt.checker.scalars import Scalars
from refactorgpt.checker.values import Values

WALK = 24
MOST_CALLS = 32
MOST_QUESTIONS = 6


class Generator:
    def __init__(self, routines: Sequence[Routine], habits: Habits, scalars: Scalars, random: Random) -> None:
        self.routines = [routine for routine in routines if not routine.only_links]
        self.costly: set[Routine | None] = set()
        """Those that ran out of steps. None stands for the script."""
        self.loading = Case()
        """Standard input that lets the program be loaded, where loading reads some."""
        self._habits = habits
        self._random = random
        self._values = Values(random, scalars)
        self._dialogue = Dialogue(random, scalars.answer)
        self._kinds = {
            routine: list(dict.fromkeys(kind for each in routine.parameters for kind in each.kind.within()))
            for routine in routines
        }
        self._endless: set[Routine] = set()
        """Those that a callback must not call, since they call it again."""
        self._refused: dict[Routine, Call] = {}
        """For each routine, the latest call that raised."""
        self._accepted: dict[Routine, Call] = {}
        """And the latest that did not."""
        self._answering: set[Routine] = set()
        """Those that were seen to return or print something."""
        self._methods: dict[Kind | None, list[Routine]] = {}
        for routine in self.routines:
            self._methods.setdefault(routine.receiver, []).append(routine)

    def learn(self, case: Case, seen: Observation) -> None:
        """From what the original did."""
        if seen.prompts and case.typed is None:
            self._dialogue.learn(_opener(case), [line.data for line in case.stdin.data], seen)
        for call, step in zip(case.calls, seen.steps, strict=False):
            call.routine.is_lazy |= str(step.get("returns")).startswith("an iterator of")
            if not seen.ill and call.routine.way is Way.CALL:
                (self._refused if "raises" in step else self._accepted)[call.routine] = call
            if step.get("returns", "None") != "None" or step.get("stdout"):
                self._answering.add(call.routine)
        if seen.limit:
            self._endless.update(v.meddling.routine for _, v in case.places() if isinstance(v.meddling, Call))

    def script(self) -> Case:
        self._begin([None])
        case = Case(stdin=self._lines(None), argv=self._argv(), script=True, seed=self._seed())
        return replace(case, at_terminal=self._is_at_terminal())

    def calling(self, routine: Routine, alone: bool = False) -> Case:
        """An input that calls this routine, with other calls around it if they can matter."""
        random = self._random
        self._begin([routine, *self._methods[routine.receiver]] if routine.receiver else [routine])
        has_state = routine.receiver or routine.returns or self._habits.has_state
        before, after = (random.choice((0, 1, 2, 3, 5, 8)), random.choice((0, 1, 2, 3))) if has_state else (0, 0)
        calls: list[Call] = []
        if not alone and routine not in self.costly and random.random() < 0.25:
            self._link(routine, calls)
        if alone or calls or (not has_state and random.random() < 0.95):
            before, after = before * bool(routine.receiver) // 2, 0
        elif not has_state:
            after = 1
        elif random.random() < 0.08 and not self._values.scalars.tame:
            before = min(before, 2)
            self._fill(routine if random.random() < 0.5 else self._neighbour(routine), calls)
        elif random.random() < 0.15:
            # A long walk over few values fills caches and empties stacks, which short sequences seldom do.
            before, after = WALK, 3
            self._values.scalars.scale /= 3
        for turn in range(-before, after + 1):
            if turn and calls and calls[-1].binds is None and random.random() < 0.35:
                last = calls[-1]
                calls.append(
                    last if random.random() < 0.4 else replace(last, arguments=self._values.arguments(last.routine))
                )
            else:
                self._add(self._neighbour(routine) if turn else routine, calls)
        case = Case(seed=self._seed()).with_calls(calls)
        if len(calls) > 3 and random.random() < 0.5:
            case = random.choice(self.questioned(case) or [case])
        if self.loading.text:
            case = replace(case, typed=self.loading.typed)
        elif case.calls:
            case = replace(case, stdin=self._lines(_opener(case)), at_terminal=self._is_at_terminal())
        return case if alone else self._tied(case, 0.15)

    def vary(self, case: Case, seen: Observation | None = None) -> Case:
        """`seen` is what the original did on it."""
        random = self._random
        places = list(case.places())
        self._begin([call.routine for call in case.calls] or [None], [value for _, value in places])
        if seen and seen.prompts and case.typed is None and random.random() < 0.45:
            at = random.randrange(min(len(seen.prompts), len(case.stdin.items) + 1))
            at = min(len(seen.prompts) - 1, len(case.stdin.items)) if random.random() < 0.3 else at
            rest = _as_lines(self._dialogue.lines_from(prompt_of(seen.prompts[at])))
            return replace(case, stdin=Value(LINES, case.stdin.items[:at] + rest.items))
        if self._habits.varies and random.random() < 0.2:
            return replace(case, seed=self._seed())
        if case.calls and (not places or random.random() < (0.45 if len(case.calls) > 1 else 0.12)):
            return self._tied(self._vary_calls(case), 0.1)
        if not places:
            return self.script()
        path, value = random.choice(places)
        varied = case.with_value(path, self._values.vary(value))
        return self.vary(varied) if random.random() < 0.25 else self._tied(varied, 0.06)

    def questioned(self, case: Case) -> list[Case]:
        """With calls at its end that ask for each value which it gave, and so show what is still there."""
        last = case.calls[-1] if len(case.calls) > 1 else None
        if not last or last.routine.way is not Way.CALL or not (last.receiver or self._habits.has_state):
            return []
        given = [call.arguments[0] for call in case.calls[::-1] if call.arguments and call.routine.way is Way.CALL]
        asking = (each for each in self._methods.get(last.routine.receiver, ()) if each in self._answering)
        return [
            case.with_calls([*case.calls, *(Call(routine, each, last.receiver) for each in _questions(routine, given))])
            for routine in asking
            if len(routine.parameters) < 2 and not routine.returns and routine.way is Way.CALL
        ]

    def _tied(self, case: Case, chance: float) -> Case:
        random = self._random
        if case.calls and random.random() < chance:
            case = heaps.with_a_shared_object(case, random)
        takes_callbacks = any(kind.is_callback for call in case.calls for kind in self._kinds.get(call.routine, ()))
        if takes_callbacks and random.random() < 2.5 * chance:
            case = heaps.with_a_meddling_callback(case, random, self._call_like)
        return case

    def _call_like(self, call: Call) -> Call | None:
        others = [
            other
            for other in self._methods.get(call.routine.receiver, ())
            if other not in self._endless and other.way is Way.CALL and (call.receiver or self._habits.has_state)
        ]
        if not others:
            return None
        self._values.objects = {}
        other = self._random.choice(others)
        return Call(other, self._values.arguments(other), call.receiver)

    def _link(self, routine: Routine, calls: list[Call]) -> None:
        """Makes a few objects, and gives them to each other, which leaves cycles."""
        kinds = [kind for kind in (*self._kinds[routine], routine.receiver) if kind and kind.tag is Tag.OBJECT]
        links = [other for other, taken in self._kinds.items() if other.receiver in kinds and {*taken} & {*kinds}]
        if links:
            count = self._random.randint(1, 3)
            makers = [maker for link in links if link.receiver for maker in link.receiver.makers if maker.returns]
            self._values.reuses_objects = True
            for made in self._random.choices(makers, k=count) if makers else ():
                self._add(made, calls)
            for link in self._random.choices(links, k=count + self._random.randint(0, 2)):
                self._add(link, calls)

    def _fill(self, routine: Routine, calls: list[Call]) -> None:
        """One call again and again, mostly with some values that all differ."""
        random = self._random
        self._add(routine, calls)
        if not calls or calls[-1].routine is not routine or routine.way is Way.NEW:
            return
        last = replace(calls[-1], binds=None, arguments=self._accepted.get(routine, calls[-1]).arguments)
        counted = [random.random() < (0.3 if each.kind.likely else 0.8) for each in routine.parameters]
        self._values.counter = itertools.count(1)
        for _ in range(self._values.long()):
            pairs = zip(last.arguments, self._values.arguments(routine), counted, strict=True)
            calls.append(replace(last, arguments=tuple(new if is_counted else old for old, new, is_counted in pairs)))
        self._values.counter, self._values.scalars.scale = None, random.random()
        # What fails half-way through may leave a full box in another state than an empty one.
        refused = [call for other, call in self._refused.items() if other.receiver is routine.receiver]
        if refused and random.random() < 0.6:
            calls.append(replace(random.choice(refused), receiver=last.receiver, binds=None))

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

    def _begin(self, routines: Sequence[Routine | None], present: Sequence[Value] = ()) -> None:
        kinds = (kind for routine in routines if routine and not present for kind in self._kinds.get(routine, ()))
        self._values.begin(present, list(dict.fromkeys(name for kind in kinds for name in kind.variants)))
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
        use = random.choice(list(Use)) if routine.is_lazy and not binds and random.random() < 0.6 else Use.AT_ONCE
        calls.append(Call(routine, arguments, receiver, binds, random.random() < 0.1, use))

    def _lines(self, opener: Routine | None) -> Value:
        if not self._habits.reads_input and not self._habits.files:
            return Value(LINES, ())
        if self._dialogue.knows(opener) and self._random.random() < 0.7:
            return _as_lines(self._dialogue.lines(opener))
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

    def _is_at_terminal(self) -> bool:
        return self._habits.reads_input and self._random.random() < 0.9


def _opener(case: Case) -> Routine | None:
    return next((call.routine for call in case.calls if call.routine.way is not Way.NEW), None)


def _questions(routine: Routine, given: list[Value | None]) -> list[Arguments]:
    if not routine.parameters:
        return [()]
    kind = routine.parameters[0].kind
    taken = [each for each in (kind, *kind.variants.values(), *kind.parts * (kind.tag is Tag.UNION)) if not each.parts]
    named = [Value(each, text) for each in taken[:1] if each.tag is Tag.TEXT for text in each.likely[:3]]
    sorts = {(each.tag, each.name) for each in taken}
    keys = {value.data: value for value in (*named, *given) if value and (value.kind.tag, value.kind.name) in sorts}
    return [(value,) for value in list(keys.values())[:MOST_QUESTIONS]]


def _as_lines(lines: list[str]) -> Value:
    return Value(LINES, tuple(Value(LINE, line) for line in lines))
