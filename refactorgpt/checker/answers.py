"""Stand-ins' answers as a part of an input: drawn, varied, shrunk and told like any other."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from refactorgpt.checker.inputs import ANSWERS, Input, Kind, Luck, Path, Tag, Value
from refactorgpt.checker.observation import Answer, Observation
from refactorgpt.checker.scalars import Scalars

GETTERS = (
    r"_*(?:(?:get|is|has|can|should|find|count|contains|exists|to|as|peek|matches|equals|lookup|starts|ends)"
    r"(?:[A-Z_0-9]\w*)?|size|length|keys|values|items|keySet|entrySet|name|ordinal|stream|iterator|indexOf|charAt)"
)
"""The names of calls that look as if they only answered."""
KINDS = {bool: Kind(Tag.BOOL), int: Kind(Tag.INT, bounds=(-(2**31), 2**31 - 1)), float: Kind(Tag.FLOAT)}
TEXT = Kind(Tag.TEXT)
SIZE = Kind(Tag.INT, "size", bounds=(1, 40))
ORDINARY = Luck(1, (0, 1, 2, 3), (0.5, 2.0), ("a", "b"))
"""For an input that a person wrote."""
MOST_TOLD = 14
MOST_RETRIES = 12
SECOND_TURN = re.compile(r"#2\b")


def draw_luck(scalars: Scalars, random: Random) -> Luck:
    """Few values, so that answers often tie."""
    numbers = [scalars.integer(KINDS[int]) for _ in range(4)]
    texts = [scalars.text(TEXT) for _ in range(3)]
    texts += [scalars.constant(), scalars.constant(), random.choice(("", "1", "a"))]
    if scalars.parses and random.random() < 0.4:
        texts[:4] = map(str, numbers)
        del texts[random.choice((4, 5)) :]
    return Luck(
        random.randint(1, 2**30),
        (*numbers, random.randint(0, 3)),
        (*(scalars.fraction(KINDS[float]) for _ in range(3)), float(numbers[0])),
        tuple(texts),
    )


def encode(case: Input) -> dict[str, Any]:
    given = {question: value.data for question, value in zip(case.questions, case.answers.data, strict=True) if value}
    luck = case.luck or ORDINARY
    return {"answers": given, "luck": vars(luck) if luck.seed else None}


def pinned(case: Input, sides: Iterable[Observation]) -> Input:
    """The same input, with the answers that it got as values of its own."""
    heard: dict[str, Answer] = {}
    for answer in (answer for side in sides for answer in side.answers):
        known = heard.setdefault(answer.question, answer)
        if known.options != answer.options:
            heard[answer.question] = known._replace(options=tuple(dict.fromkeys([*known.options, *answer.options])))
    if not heard:
        return case
    values = tuple(Value(_kind(answer), answer.value) for answer in heard.values())
    return replace(case, questions=tuple(heard), answers=Value(ANSWERS, values), luck=case.luck or ORDINARY)


def turned(case: Input) -> Iterator[tuple[str, tuple[Path, Value]]]:
    """Each other value of each answer that has few: what would be changed, then its place and that value."""
    for at, (question, value) in enumerate(zip(case.questions, case.answers.data, strict=True)):
        kind = value.kind
        others = (not value.data,) if kind.tag is Tag.BOOL else (1, 2, 4) if kind is SIZE else kind.likely
        for other in others:
            if other != value.data:
                yield f"{_without_arguments(question)} {other}", ((-1, 2, at), Value(kind, other))


def persisting(case: Input) -> Iterator[tuple[str, Input]]:
    """A call that was made again gives its first answer every time, as a device that never wakes does."""
    given = dict(zip(case.questions, case.answers.data, strict=True))
    for question in filter(SECOND_TURN.search, case.questions):
        first = given.get(SECOND_TURN.sub("", question))
        if first and not question.startswith("fails "):
            every = given | {SECOND_TURN.sub(f"#{turn}", question): first for turn in range(2, MOST_RETRIES + 1)}
            change = f"{_without_arguments(question)} stays {first.data}"
            yield change, replace(case, questions=tuple(every), answers=Value(ANSWERS, tuple(every.values())))


def _without_arguments(question: str) -> str:
    return re.sub(r"[(].*[)]", "", question)


def simpler(case: Input) -> Iterator[Input]:
    if case.luck and case.luck.seed:
        yield replace(case, luck=Luck())
    for at, value in enumerate(case.answers.data):
        if value.kind.tag is Tag.CHOICE and value.data != value.kind.likely[0]:
            yield case.with_value((-1, 2, at), Value(value.kind, value.kind.likely[0]))


def story(sides: Iterable[Observation]) -> list[str]:
    """One clause for each answer that is worth telling."""
    heard = {answer.question: answer.value for side in sides for answer in side.answers}
    counted = {question.replace("counts", "holds", 1) for question in heard if question.startswith("counts ")}
    heard = {question: value for question, value in heard.items() if question not in counted or not value}
    clauses = list(dict.fromkeys(filter(None, (_clause(*answer) for answer in heard.items()))))
    told = clauses if len(clauses) <= MOST_TOLD else [*clauses[:4], "...", *clauses[5 - MOST_TOLD :]]
    return [f"{'and' if at else 'when'} {clause}" for at, clause in enumerate(told)]


def _clause(question: str, value: Any) -> str:
    verb, _, subject = question.rstrip().partition(" ")
    gives = f"`{subject}` {'gives' if re.search(r'[)](#[0-9]+)?$', subject) else 'is'}"
    if verb in ("is", "reads"):
        return f"{gives} {str(value).lower() if isinstance(value, bool) else repr(value)}"
    if verb == "holds":
        return f"{gives} something {'true' if value else 'false or empty'}"
    if verb == "counts":
        return f"`{subject}` has {max(value, 1)} item{'s' if value > 1 else ''}"
    wordings = {
        "lacks": f"{gives} nothing",
        "fails": f"`{subject}` raises {value}",
        "picks": f"{gives} `{value}`",
        "changes": f"`{subject}` is changed by calls (`{subject}@1` is it after one)",
    }
    return wordings.get(verb, "") if value else ""


def _kind(answer: Answer) -> Kind:
    if answer.options:
        return _choice(answer.options)
    return SIZE if answer.question.startswith("counts ") else KINDS.get(type(answer.value), TEXT)


@functools.lru_cache(maxsize=256)
def _choice(options: Sequence[str]) -> Kind:
    return Kind(Tag.CHOICE, likely=list(options))
