from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from refactorgpt.code.dialect import Constant, Words
from refactorgpt.code.expressions import Binary, Global, Literal, Text
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Case, For, Throw
from refactorgpt.naming import constants, values, words
from refactorgpt.naming.constants import Place
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

LEAST_MESSAGES = 3
LEAST_SHARED_START = 12
COUNTERS = [(word,) for word in ("count", "counter", "cnt", "loop", "idx", "choice", "option", "input")]
EMPTY = frozenset({"tmp", "temp", "input", "remaining", "current", "counter", "string", "str", *words.PREPOSITIONS})
EXAMPLE = """\
def result(mark):
    if mark >= 40:
        return 'pass'
    return 'fail'


def resit_fee(mark):
    return 25 if mark < 40 else 0
"""
IN_JAVA = """\
class Exam {
    static String result(int mark) {
        if (mark >= 40) {
            return "pass";
        }
        return "fail";
    }

    static int resitFee(int mark) {
        return mark < 40 ? 25 : 0;
    }
}
"""


class NameConstant(Technique):
    name = "name_constant"
    title = "Name Constant"
    smell = "a literal stands for one idea in several places"
    lesson = Lesson(
        ("Find the places where the literal means the same.", "Name it for that meaning, and use the name in each."),
        "When equal values mean different things, or when no name would say more than the value does.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.REFINE
    order = 20

    def offers(self) -> Iterator[Offer]:
        found: dict[int, list[Place]] = defaultdict(list)
        for routine in self.routines:
            for each in measures.notable_literals(routine):
                if each.origin and not isinstance(routine.parents[each], Case) and not _is_in_a_constant(routine, each):
                    found[each.key].append((routine, each))
        texts = [places for places in found.values() if places[0][1].type == "str"]
        for places in found.values():
            yield from self._text(places, texts) if places in texts else self._number(places)

    def _text(self, places: Sequence[Place], texts: Sequence[Sequence[Place]]) -> Iterator[Offer]:
        names = [each for each in constants.of_text(places) if each]
        is_message = bool(names) and names[0][-1] in ("message", "prompt") and not self.is_forced
        if is_message and (len(places) < LEAST_MESSAGES or _has_a_nameless_peer(places, texts)):
            return
        if is_message and _is_one_error_of_many(places, texts):
            return
        if not is_message and not self.is_forced and _has_a_bare_sibling(places, texts):
            return
        is_a_piece = any(isinstance(routine.parents[each], Text) for routine, each in places)
        if places[1:] and (not is_a_piece or (bool(names) and names[0][-1] == "directory")):
            yield from self._named(names, places)

    def _number(self, places: Sequence[Place]) -> Iterator[Offer]:
        meanings = [((), "") if _ends_a_count(*place) else constants.of_number(*place) for place in places]
        for thing in dict.fromkeys(
            thing
            for thing, _ in meanings
            if words.says_something(thing) and thing not in (*values.ROLE_WORDS, *COUNTERS) and EMPTY.isdisjoint(thing)
        ):
            own = [place for place, meaning in zip(places, meanings, strict=True) if meaning[0] == thing]
            kinds = {kind for other, kind in meanings if other == thing}
            kind = kinds.pop() if len(kinds) == 1 else "threshold"
            is_sure = self.is_forced or len(own) > 1 or kind in ("max", "min") or bool(constants.explained(*own[0]))
            # A number that is only ever taken away bounds nothing.
            is_an_offset = kind == "threshold" and all(isinstance(user.parents[each], Binary) for user, each in own)
            if (
                is_sure
                and not is_an_offset
                and (self.is_forced or not (_has_bare_relatives(own, thing, places) or _is_said_elsewhere(own)))
            ):
                name = thing if kind == "own" else (kind, *thing) if kind in ("max", "min") else (*thing, kind)
                yield from self._named([name] if not (name[1:] and name[1].startswith(name[0])) else [], own)

    def _named(self, names: Sequence[Words], places: Sequence[Place]) -> Iterator[Offer]:
        (routine, value), name = places[0], self.new_constant(names)
        if name:
            use = Global(name, type=value.type)
            constant = Constant(use, routine.moved(value), tuple(dict.fromkeys(user.function for user, _ in places)))
            fault = f"stands in {len(places)} places" if places[1:] else "does not say what it is"
            why = f"{self.quote(value)} {fault}. `{name}` names it."
            yield Move(routine, [value], why, {each: use for _, each in places}, constants=[constant], names=[name])


def _is_in_a_constant(routine: Routine, value: Literal) -> bool:
    """Which names it well enough."""
    setting = routine.statement_of(value) if routine.is_script else None
    return isinstance(setting, Assign) and isinstance(setting.target, Global) and setting.target.name.isupper()


def _has_a_nameless_peer(places: Sequence[Place], texts: Sequence[Sequence[Place]]) -> bool:
    """Another message stands as often in the same functions, and would stay as it is."""
    routines = {routine for routine, _ in places}
    peers = (each for each in texts if len(each) >= len(places) and any(routine in routines for routine, _ in each))
    own = set(constants.of_text(places))
    others = (each for each in peers if each is not places and constants.role_of(*each[0]))
    return any(own.issuperset(filter(None, constants.of_text(each))) for each in others)


def _is_one_error_of_many(places: Sequence[Place], texts: Sequence[Sequence[Place]]) -> bool:
    """As many others are worded where they are raised."""
    raised = [each for each in texts if all(isinstance(routine.statement_of(text), Throw) for routine, text in each)]
    return places in raised and sum(len(each) for each in raised if each is not places) >= len(places)


def _has_a_bare_sibling(places: Sequence[Place], texts: Sequence[Sequence[Place]]) -> bool:
    """Another path or address starts as it does, and stands once, so that it would get no name."""
    own = str(places[0][1].value)
    others = (str(each[0][1].value) for each in texts if not each[1:])
    return any(len(commonprefix([own, other])) >= LEAST_SHARED_START for other in others)


def _has_bare_relatives(own: Sequence[Place], thing: Words, places: Sequence[Place]) -> bool:
    """The same value nearby or for a like thing, or another bound of it. With those bare, a name would mislead."""
    routines = {routine for routine, _ in own}
    others = [place for place in places if place not in own]
    if any(place[0] in routines or constants.of_number(*place)[0][-1:] == thing[-1:] for place in others):
        return True
    numbers = (
        (routine, each) for routine in routines for each in measures.notable_literals(routine) if each.type != "str"
    )
    return any(
        each.key != own[0][1].key and constants.of_number(routine, each)[0] == thing for routine, each in numbers
    )


def _is_said_elsewhere(own: Sequence[Place]) -> bool:
    """A message that spells the number out would not follow the constant."""
    written = str(own[0][1].value)
    texts = (each.value for routine, _ in own for each in routine.all(Literal) if isinstance(each.value, str))
    return any(written in text.replace(",", "") for text in texts)


def _ends_a_count(routine: Routine, number: Literal) -> bool:
    """The name of an index does not say what is counted."""
    return isinstance(routine.parents[routine.parents[number]], For)
