"""Lengthens sequences of calls: one call again and again until a box is full, and then questions about it."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from refactorgpt.checker.inputs import Arguments, Call, EntryPoint, Input, Kind, Tag, Value, Way, reference
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.scalars import fit

MOST_QUESTIONS = 6
MOST_INTERRUPTIONS = 24
MOST_OTHERS = 6


class Sequences:
    def __init__(self, routines: Sequence[EntryPoint], has_state: bool) -> None:
        self._routines = [each for each in routines if each.way is Way.CALL and (each.receiver or has_state)]
        self._refused: dict[EntryPoint, Call] = {}
        """For each routine, the latest call that raised."""
        self._accepted: dict[EntryPoint, Call] = {}
        """And the first that did not."""
        self._makers: dict[Kind, Call] = {}
        """For each class, the first call that made one of its objects out of no other."""
        self._answering: set[EntryPoint] = set()
        """Those that were seen to return or print something."""
        self._reached: set[int] = set()
        self._telling: list[Call] = []
        """Those that got through, in inputs that were the first to reach a line."""

    def learn(self, case: Input, seen: Observation) -> None:
        if not seen.ill and not self._reached.issuperset(seen.seen) and case.is_plain:
            self._reached.update(seen.seen)
            passed = (call for call, step in zip(case.calls, seen.steps, strict=False) if "raises" not in step)
            self._telling += (call for call in passed if call.routine in self._routines)
        for call, step in zip(case.calls, seen.steps, strict=False):
            if not seen.ill and call.routine in self._routines:
                if "raises" in step:
                    self._refused[call.routine] = call
                else:
                    self._accepted.setdefault(call.routine, call)
            if call.routine.returns and not seen.ill and "raises" not in step and _stands_alone(call):
                self._makers.setdefault(call.routine.returns, call)
            if step.get("returns", "None") != "None" or step.get("stdout"):
                self._answering.add(call.routine)

    def filled(self, case: Input, count: int, differing: Collection[int]) -> list[Input]:
        """With its last call so many times more, the arguments at these places all different.

        What then fails half-way through may leave a full box in another state than an empty one.
        """
        last = replace(case.calls[-1], binds=None)
        if last.routine not in self._routines:
            return []
        again = (
            tuple(numbered(value, turn) if at in differing else value for at, value in enumerate(last.arguments))
            for turn in range(1, count + 1)
        )
        calls = [*case.calls, *(replace(last, arguments=arguments) for arguments in again)]
        refused = [call for other, call in self._refused.items() if other.receiver is last.routine.receiver]
        endings = [[], *([replace(call, receiver=last.receiver, binds=None)] for call in refused[:2])]
        return [self.questioned(case.with_calls([*calls, *ending])) for ending in endings]

    def revisited(self, case: Input, sizes: Sequence[int]) -> Iterator[Input]:
        """A new box is filled to its size, its oldest thing is used again, and one more is put in. What has left?"""
        last = replace(case.calls[-1], binds=None)
        if last.routine not in self._routines or not last.arguments or not last.arguments[0]:
            return
        key = last.arguments[0].kind
        others = [each for each in self._others(last) if each.arguments[:1] and _is_like(each.arguments[0], key)]
        for size, using in itertools.product(sizes, [last, *others[:2]]):
            makers = [_sized(call, size) for call in case.calls[:-1] if call.binds]
            *added, extra = (
                replace(last, arguments=tuple(numbered(value, turn) for value in last.arguments))
                for turn in range(size + 1)
            )
            again = replace(using, arguments=(added[0].arguments[0], *using.arguments[1:]))
            yield self.questioned(case.with_calls([*makers, *added, again, extra]))

    def interrupted(self, case: Input) -> Iterator[Input]:
        """Its last call is made again after each of the others that tell. An answer that was kept may be stale."""
        last = replace(case.calls[-1], binds=None)
        alike = (call for call in self._telling if call.routine.receiver is last.routine.receiver)
        others = list(dict.fromkeys(replace(call, receiver=last.receiver, binds=None) for call in alike))
        others = [call for call in others if call.routine is not last.routine][-MOST_INTERRUPTIONS:]
        for order in (others, others[::-1]) if others and last.routine in self._routines else ():
            yield case.with_calls([*case.calls, *(call for other in order for call in (other, last))])

    def outdated(self, case: Input) -> Iterator[Input]:
        """A call is made again after another one with the same values. What it kept under them may be stale."""
        last = replace(case.calls[-1], binds=None)
        if last.routine not in self._routines or not last.arguments:
            return
        others = [each for each in self._others(last) if each.arguments][:MOST_OTHERS]
        for asking, changing in (pair for other in others for pair in ((last, other), (other, last))):
            asked = replace(asking, arguments=tuple(numbered(value, at) for at, value in enumerate(asking.arguments)))
            for values in dict.fromkeys((asked.arguments, asked.arguments[::-1])):
                yield case.with_calls([*case.calls[:-1], asked, _with_values(changing, values), asked])

    def copied(self, case: Input) -> Iterator[Input]:
        """If its last call makes one object from another, both are then changed. They may share a part."""
        last = case.calls[-1]
        if not (kind := last.routine.returns) or kind not in self._makers:
            return
        source = reference(kind, 1)
        given = tuple(source if _is_an_object_of(each, kind) else each for each in last.arguments)
        has_a_source = last.routine.receiver is kind if last.receiver else source in given
        copying = replace(last, arguments=given, receiver=last.receiver and 1, binds=2)
        changes = [call for routine, call in self._accepted.items() if routine.receiver is kind and call.arguments]
        changes = [call for call in changes if _stands_alone(replace(call, receiver=None))]
        for change in changes[:MOST_OTHERS] if has_a_source else ():
            first = replace(change, receiver=1, binds=None)
            second = replace(first, arguments=(*first.arguments[:-1], numbered(first.arguments[-1], 1)))
            calls = [replace(self._makers[kind], binds=1), first, copying, second, replace(first, receiver=2)]
            yield self.questioned(case.with_calls(calls))

    def cycled(self, case: Input, count: int) -> Input:
        """With so many rounds of all the calls that its object takes."""
        last = case.calls[-1]
        turn = self._others(last)
        return case.with_calls([*case.calls, *[*turn, replace(last, binds=None)] * count]) if turn else case

    def meddled(self, case: Input) -> Iterator[Input]:
        """The callback of its last call makes each other call in turn, on an object that holds two or three things."""
        last, makers = case.calls[-1], [call for call in case.calls[:-1] if call.binds]
        others = self._others(last)
        for at, callback in enumerate(last.arguments):
            if not callback or not callback.kind.is_callback:
                continue
            for adding, action, count in itertools.product(others, others, (2, 3)):
                added = [tuple(numbered(value, turn) for value in adding.arguments) for turn in range(count)]
                is_alike = [each and each.kind.name for each in action.arguments] == [
                    each and each.kind.name for each in added[0]
                ]
                meddler = replace(callback, meddling=replace(action, arguments=added[0]) if is_alike else action)
                calling = replace(last, arguments=(*last.arguments[:at], meddler, *last.arguments[at + 1 :]))
                yield self.questioned(
                    case.with_calls([*makers, *(replace(adding, arguments=each) for each in added), calling])
                )

    def _others(self, last: Call) -> list[Call]:
        return [
            replace(call, receiver=last.receiver, binds=None)
            for routine, call in self._accepted.items()
            if routine.receiver is last.routine.receiver and routine is not last.routine
        ]

    def questioned(self, case: Input) -> Input:
        """With calls at its end that ask for each value which it gave, and so show what is still there."""
        last = case.calls[-1]
        given = [call.arguments[0] for call in case.calls if call.arguments and call.routine.way is Way.CALL]
        asking = [
            routine
            for routine in self._routines
            if routine in self._answering and routine.receiver is last.routine.receiver
            if len(routine.parameters) < 2 and not routine.returns
        ]
        # What takes no argument is least likely to change the answers to the others.
        asking.sort(key=lambda routine: (len(routine.parameters), routine is last.routine))
        questions = (
            Call(routine, each, last.receiver) for routine in asking[:4] for each in _questions(routine, given)
        )
        return case.with_calls([*case.calls, *questions])


def numbered(value: Value | None, number: int) -> Value | None:
    """One that is like it, and another for each number."""
    if not value or value.shared or value.kind.is_callback:
        return value
    if value.kind.tag in (Tag.INT, Tag.FLOAT):
        return replace(value, data=fit(value.data + number, value.kind) if value.kind.bounds else value.data + number)
    if value.kind.tag is Tag.TEXT:
        return replace(value, data=f"{value.data}{number}")
    return replace(value, data=tuple(numbered(item, number) for item in value.items)) if value.items else value


def _stands_alone(call: Call) -> bool:
    """It needs no object that an earlier call made."""
    return bool(Input().with_calls([call]).calls)


def _is_an_object_of(value: Value | None, kind: Kind) -> bool:
    return value is not None and (value.kind.parts[0] if value.kind.tag is Tag.REFERENCE else value.kind) is kind


def _with_values(call: Call, values: Arguments) -> Call:
    """Each number or text takes the place of the next argument of its type."""
    unused = [each for each in values if each and each.kind.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT)]
    arguments = []
    for old in call.arguments:
        alike = [each for each in unused if old and _is_like(old, each.kind) and old.kind.name == each.kind.name]
        arguments.append(unused.pop(unused.index(alike[0])) if alike else old)
    return replace(call, arguments=tuple(arguments))


def _is_like(value: Value | None, kind: Kind) -> bool:
    return value is not None and value.kind.tag is kind.tag


def _sized(maker: Call, size: int) -> Call:
    arguments = (replace(each, data=size) if each and each.kind.tag is Tag.INT else each for each in maker.arguments)
    return replace(maker, arguments=tuple(arguments))


def _questions(routine: EntryPoint, given: list[Value | None]) -> list[Arguments]:
    if not routine.parameters:
        return [()]
    kind = routine.parameters[0].kind
    alternatives = kind.parts if kind.tag is Tag.UNION else ()
    taken = [each for each in (kind, *kind.variants.values(), *alternatives) if not each.parts]
    named = [Value(each, text) for each in taken[:1] if each.tag is Tag.TEXT for text in each.likely[:3]]
    sorts = {(each.tag, each.name) for each in taken}
    keys = {value.data: value for value in (*named, *given) if value and (value.kind.tag, value.kind.name) in sorts}
    return [(value,) for value in list(keys.values())[:MOST_QUESTIONS]]
