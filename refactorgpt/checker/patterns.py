"""Writes a text that a regular expression is likely to match. The expression is only parsed, never run."""

import importlib
import re
import warnings
from random import Random
from typing import Any

# The standard library has no public parser for its patterns.
PARSER = importlib.import_module("re._parser")
CATEGORIES = {"DIGIT": "0123456789", "WORD": "abcXY_19", "SPACE": " ", "NOT_SPACE": "abc1.", "NOT_WORD": " .-"}
ANY = "abcXY19 .-"


def looks_like_one(text: str) -> bool:
    return bool(re.search(r"\\[dws.]|\[[^\]]*-[^\]]*\]|\][+*{]|\w\|\w", text))


def sample(pattern: str, random: Random) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _write(PARSER.parse(pattern), random)
    except (re.error, OverflowError):
        return pattern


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
            text += random.choice(ANY)
        elif name == "BRANCH":
            text += _write(random.choice(detail[1]), random)
        elif name == "SUBPATTERN":
            text += _write(detail[-1], random)
        elif name.endswith("_REPEAT"):
            least = min(detail[0], 20)
            for _ in range(random.randint(least, min(detail[1], least + 3))):
                text += _write(detail[2], random) if len(text) < 80 else ""
    return re.sub("[\0\ud800-\udfff]", "a", text[:200])
