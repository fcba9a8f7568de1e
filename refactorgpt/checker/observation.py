"""What a probe saw of one input, and the first thing in which two such reports differ."""

import functools
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import starmap, zip_longest
from typing import Any, NamedTuple

Step = dict[str, Any]
Pair = tuple[int, Any, Any]
"""A comparison's number, and its operands."""
# Tracebacks, addresses and line numbers tell how the code is laid out, not what it does.
LAYOUT = re.compile(
    r"Traceback \(most recent call last\):\n(?: .*\n)+|^\s+(?:at \S+\(.*\)|\.\.\. \d+ more)\n"
    r"|^  File .*, in .*\n(?:    .*\n)*"
    r"|(?<= at )0x[0-9a-f]+|\$\$Lambda[$/][\w/$]+|(?<=program\.py:)\d+|(?<=program\.py\", line )\d+|"
    r"(?<=Main\.java:)\d+|(?<=@)(7e[0-9a-f]{2})\1",
    re.MULTILINE,
)
OUTCOME = ("returns", "raises", "family", "exits")
WORDING = {
    "stdout": "prints {!r}",
    "stderr": "writes {!r} to standard error",
    "effects": "attempts {}",
    "keeps": "keeps {} itself, so that it sees the caller's later changes",
    "state": "afterwards, {}",
    "afterwards": "afterwards, {}",
    "files": "leaves the files {}",
}
ABSENT = {
    "stdout": "prints nothing",
    "stderr": "writes nothing to standard error",
    "effects": "attempts nothing outside the program",
    "keeps": "keeps no argument itself",
    "files": "leaves no files",
}
LIMITS = {
    "steps": "does not finish",
    "stack": "overflows the stack",
    "memory": "runs out of memory",
    "clock": "runs out of time",
    "crash": "ends the process",
}
SHOWN = 300
LONGEST_OPERAND = 200
GETTER = "?"
"""Starts an event that is the call of a getter. Its name and the call follow."""
MALFORMED = (KeyError, TypeError, ValueError, OverflowError, RecursionError)
_shared_number = functools.lru_cache(maxsize=1 << 15)(int)
"""In a long program, every observation would otherwise hold its own copy of each site's number."""


@dataclass(frozen=True)
class Crash:
    """An error that a line of the program ran into, and did not raise on purpose."""

    line: int
    error: str
    message: str


class Answer(NamedTuple):
    """Of a stand-in."""

    question: str
    value: Any
    options: tuple[str, ...]


@dataclass(frozen=True)
class Observation:
    steps: list[Step] = field(default_factory=list)
    seen: dict[int, int] = field(default_factory=dict)
    """How often each site ran."""
    pairs: list[Pair] = field(default_factory=list)
    work: int = 0
    ill: bool = False
    """A value was of a kind that the code cannot take."""
    limit: str | None = None
    calls: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    types: dict[int, str] = field(default_factory=dict)
    """The class of what each call returned."""
    nanoseconds: int = 0
    """How long the last call took. No verdict depends on it."""
    crash: Crash | None = None
    prompts: list[str] = field(default_factory=list)
    """For each line that it asked for, what it had printed since the one before."""
    cut_short: dict[int, str] = field(default_factory=dict)
    """The sites at which an error struck that the program did not mean, each with the error's name."""
    answers: list[Answer] = field(default_factory=list)
    uses: list[tuple[str, str, Any]] = field(default_factory=list)
    """Of a rehearsal: a pattern of stand-ins, what it was taken for, and the constant that it met."""

    @classmethod
    def read(cls, answer: dict[str, Any]) -> "Observation":
        """Raises one of MALFORMED on an answer of any other shape."""
        return cls(
            [{**step} for step in answer["steps"]],
            {_shared_number(site): int(count) for site, count in answer["seen"]},
            list(starmap(_pair, answer["pairs"])),
            int(answer["work"]),
            bool(answer.get("ill")),
            answer.get("limit") if answer.get("limit") in LIMITS else None,
            [(str(name), dict(given)) for name, given in answer.get("calls", ())],
            dict(answer.get("types", ())),
            int(answer.get("nanoseconds", 0)),
            _crash(*answer["crash"]) if answer.get("crash") else None,
            [str(shown) for shown in answer.get("prompts", ())],
            {int(site): str(error) for site, error in answer.get("cut", ())},
            [
                Answer(str(question), _operand(value), tuple(map(str, options)))
                for question, value, options in answer.get("answers", ())
            ],
            [(str(pattern), str(use), constant) for pattern, use, constant in answer.get("uses", ())],
        )

    @property
    def failed(self) -> bool:
        return bool(self.limit) or any("raises" in step for step in self.steps)

    @property
    def slept(self) -> float | None:
        """If it was stopped since it goes on sleeping and waking: for how long it had slept."""
        return next((step["slept"] for step in self.steps if "slept" in step), None)

    @property
    def keeps_asking(self) -> bool:
        """It was stopped since it asks for input again each time that it finds none."""
        return any(step.get("message") == "it asks again and again" for step in self.steps)

    @property
    def shows_something(self) -> bool:
        return any(
            step.get("own")
            or step.get("exits")
            or step.get("returns", "None") != "None"
            or any(map(step.get, (*WORDING, "events")))
            for step in self.steps
        )


@dataclass(frozen=True)
class Difference:
    step: int
    before: str
    after: str
    outputs: tuple[str, str] | None = None
    """What each printed, where that is what differs."""


def compare(before: Observation, after: Observation, script: bool) -> Difference | None:
    if before.steps == after.steps:
        return None
    for index in range(max(len(before.steps), len(after.steps))):
        old, new = (_settled(side.steps[index] if index < len(side.steps) else {}, script) for side in (before, after))
        if (acts := (_acts(old), _acts(new)))[0] != acts[1]:
            at = next(at for at, pair in enumerate(zip_longest(*acts)) if pair[0] != pair[1])
            then = (side[at] if at < len(side) else _ending(step) for side, step in zip(acts, (old, new), strict=True))
            return Difference(index, *_around_the_difference(*then))
        worded = old.get("own") and old.get("message") != new.get("message")
        if worded or any(old.get(aspect) != new.get(aspect) for aspect in OUTCOME):
            texts = _around_the_difference(outcome(old), outcome(new))
            if texts[0] == texts[1]:
                texts = (f"{texts[0]}, a {old.get('family')}", f"{texts[1]}, a {new.get('family')}")
            return Difference(index, *texts)
        for aspect, wording in WORDING.items():
            if old.get(aspect, "") != new.get(aspect, ""):
                texts = _differing_parts(aspect, str(old.get(aspect, "")), str(new.get(aspect, "")))
                shown = [wording.format(text) if text else ABSENT.get(aspect, "nothing") for text in texts]
                outputs = (str(old.get(aspect, "")), str(new.get(aspect, ""))) if aspect == "stdout" else None
                return Difference(index, shown[0], shown[1], outputs)
    return None


def other_getter(before: Observation, after: Observation) -> str | None:
    """The name of a getter that the versions call at other times, or more or less often. Ask where all else agrees."""
    for old, new in zip(before.steps, after.steps, strict=False):
        sides = [str(event) for event in old.get("events", ())], [str(event) for event in new.get("events", ())]
        if sides[0] != sides[1]:
            surplus = (Counter(sides[0]) - Counter(sides[1])) + (Counter(sides[1]) - Counter(sides[0]))
            moved = (event for pair in zip(*sides, strict=False) if pair[0] != pair[1] for event in pair)
            if found := next((event for event in (*surplus, *moved) if event.startswith(GETTER)), None):
                return found.removeprefix(GETTER).partition(" ")[0]
    return None


def _acts(step: Step) -> list[str]:
    return [LAYOUT.sub("", str(event)) for event in step.get("events", ()) if not str(event).startswith(GETTER)]


def _ending(step: Step) -> str:
    return f"returns {step['returns']}" if "returns" in step else outcome(step)


def outcome(step: Step) -> str:
    if "raises" in step:
        return f"raises {step['raises']}" + (f": {step['message']}" if step.get("own") and step.get("message") else "")
    return f"exits with status {step['exits']}" if "exits" in step else str(step.get("returns", "finishes"))


def sort_of(step: Step) -> str:
    """A yes is not a no, nor is nothing something. Finer differences between results are not told apart."""
    returned = str(step.get("returns", ""))
    return str(
        step.get("raises", returned if returned.lower() in ("true", "false", "none", "null", "[]", "-1", "0") else "")
    )


def summary(observation: Observation) -> str:
    """What the last call or the script gave."""
    if observation.limit:
        return LIMITS[observation.limit]
    step = next((step for step in reversed(observation.steps) if not {"afterwards", "files"} & set(step)), {})
    parts = [outcome(step)] if outcome(step) not in ("finishes", "None") else []
    parts += [WORDING[aspect].format(step[aspect]) for aspect in ("stdout", "state") if step.get(aspect)][
        : 1 if parts else 2
    ]
    parts = _acts(step)[-2:] + parts
    text = ("; ".join(parts) or outcome(step)).encode(errors="backslashreplace").decode()
    return text if len(text) <= SHOWN else text[:SHOWN] + "..."


def _crash(line: Any, error: Any, message: Any) -> Crash:
    return Crash(int(line), str(error), str(message))


@functools.lru_cache(maxsize=1 << 13, typed=True)
def _pair(number: Any, left: Any, right: Any) -> Pair:
    """Most inputs make the comparisons that others made."""
    if any(isinstance(side, str) and len(side) > LONGEST_OPERAND for side in (left, right)):
        raise ValueError("no probe reports so long a text")
    return int(number), _operand(left), _operand(right)


def _operand(value: Any) -> Any:
    """A text, or a number that arithmetic on floats can take."""
    if not isinstance(value, str):
        float(value)
    return value


def _settled(step: Step, script: bool) -> Step:
    settled = {aspect: LAYOUT.sub("", seen) if isinstance(seen, str) else seen for aspect, seen in step.items()}
    if script and settled.get("exits") == 0:
        del settled["exits"]
    return settled


def _differing_parts(aspect: str, old: str, new: str) -> tuple[str, str]:
    if aspect in ("state", "afterwards") and old.count("; ") == new.count("; "):
        old, new = next(pair for pair in zip(old.split("; "), new.split("; "), strict=True) if pair[0] != pair[1])
    return _around_the_difference(old, new)


def _around_the_difference(old: str, new: str) -> tuple[str, str]:
    # Half of a Java surrogate pair can be neither printed nor stored.
    old, new = (text.encode(errors="backslashreplace").decode() for text in (old, new))
    if max(len(old), len(new)) <= SHOWN:
        return old, new
    first = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = max(0, first - SHOWN // 4)
    old, new = (
        ("..." if start else "") + text[start : start + SHOWN] + ("..." if len(text) > start + SHOWN else "")
        for text in (old, new)
    )
    return old, new
