"""Regular expressions: a text that one is likely to match, and whether one has changed. They are never run here."""

import importlib
import re
import warnings
from collections.abc import Collection
from random import Random
from typing import Any

# The standard library has no public parser for its patterns.
PARSER = importlib.import_module("re._parser")
CATEGORIES = {"DIGIT": "0123456789", "WORD": "abcXY_19", "SPACE": " ", "NOT_SPACE": "abc1.", "NOT_WORD": " .-"}
ANY = "abcXY19 .-"
LONGEST_RUN = 70


def looks_like_one(text: str) -> bool:
    return bool(re.search(r"\\[dws.]|\[[^\]]*-[^\]]*\]|\][+*{]|\w\|\w|\{\d+,?\d*\}|^\^|\(\.[+*]", text))


def sample(pattern: str, random: Random) -> str:
    parsed = _parsed(pattern)
    return pattern if parsed is None else _write(parsed, random)


def rewritten(before: Collection[str], after: Collection[str]) -> str | None:
    """One that is gone, where another has come. Groups, escapes and the order within a class do not count."""
    old, new = ({_form(pattern): pattern for pattern in sorted(side)} for side in (before, after))
    gone = [pattern for form, pattern in old.items() if form not in new]
    return gone[0] if gone and new.keys() - old.keys() else None


def _parsed(pattern: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return PARSER.parse(pattern)
    except (re.error, OverflowError, RecursionError):
        return None


def _form(pattern: str) -> str:
    parsed = _parsed(pattern)
    return pattern if parsed is None else f"{parsed.state.flags} {_spelled(parsed)}"


def _spelled(parts: Any) -> str:
    text = ""
    for operator, detail in parts:
        name = str(operator)
        if name == "SUBPATTERN" and not any(detail[1:3]):
            text += _spelled(detail[-1])
        elif name == "BRANCH":
            text += f"({'|'.join(map(_spelled, detail[1]))})"
        elif name.endswith("_REPEAT"):
            text += f"({name} {detail[0]} {detail[1]} {_spelled(detail[2])})"
        else:
            text += f"({name} {sorted(map(repr, detail)) if name == 'IN' else detail})"
    return text


def _write(parts: Any, random: Random) -> str:
    text = ""
    for operator, detail in parts:
        name = str(operator)
        if name == "LITERAL":
            text += chr(detail)
        elif name == "RANGE":
            text += chr(random.randint(*detail))
        elif name == "CATEGORY":
            text += random.choice(CATEGORIES.get(str(detail).removeprefix("CATEGORY_"), "ab"))
        elif name == "IN" and str(detail[0][0]) != "NEGATE":
            text += _write([random.choice(detail)], random)
        elif name in ("ANY", "IN", "NOT_LITERAL"):
            barred = [detail] if name == "NOT_LITERAL" else [code for _, code in detail or ()]
            text += random.choice([letter for letter in ANY if ord(letter) not in barred] or ANY)
        elif name == "BRANCH":
            text += _write(random.choice(detail[1]), random)
        elif name == "SUBPATTERN":
            text += _write(detail[-1], random)
        elif name.endswith("_REPEAT"):
            least, most = min(detail[0], LONGEST_RUN), min(detail[1], LONGEST_RUN)
            is_full = detail[1] <= LONGEST_RUN and random.random() < 0.35
            for _ in range(most if is_full else random.randint(least, min(most, least + 3))):
                text += _write(detail[2], random) if len(text) < 150 else ""
    return re.sub("[\0\ud800-\udfff]", "a", text[:200])
