"""Texts of the form that a program expects: the examples that it gives, and sentences of its own tokens."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from random import Random

QUOTED = re.compile(r""""([^"\n]{1,60})"|(?<!\w)'([^'\n]{1,60})'(?!\w)|`([^`\n]{1,60})`""")
INTRODUCED = re.compile(r"(?i)\b(?:e\.g\.?|ex\.|like|such as|examples?|format|form)[:,]? +([^\n)]{2,60})")
COMPOUND = re.compile(r"(?<![\w%{])[#$@+-]?\w+(?:[-:/.,=@;|*+]\w+)+%?|\b(?=\w*\d)(?=\w*[A-Za-z])\w{2,20}\b")
OPTIONS = re.compile(r"[(\[]([^()\[\]\n]{1,60})[)\]]")
TIMES = {
    r"%Y|YYYY|yyyy|uuuu": ("2024", "2023", "2000", "1999", "2021"),
    r"%y|YY|yy": ("24", "99"),
    r"%M|%S|(?<=:)(?:MM|mm|SS|ss)": ("00", "05", "30", "59"),
    r"%m|MM|mm": ("01", "02", "02", "06", "12"),
    r"%d|DD|dd": ("01", "09", "28", "29", "30", "31"),
    r"%H|HH": ("00", "09", "12", "13", "23"),
    r"%I|hh": ("01", "09", "12"),
    r"%p": ("AM", "PM"),
}
TIME_FIELD = re.compile("|".join(f"({pattern})" for pattern in TIMES))
PLACEHOLDER = re.compile(r"<\w+>|\{\w+\}|\b[A-Z]+\b|\b(?:number|amount|count|size|n)\b")
MOST_EXAMPLES = 40
MOST_FIELDS = 4


def examples_in(prose: Iterable[str]) -> list[str]:
    """`prose` has the comments, docstrings and strings of a program."""
    found: list[str] = []
    for text in prose:
        found += [next(filter(None, groups)) for groups in QUOTED.findall(text)]
        found += [phrase.strip(" .:\"'`*/") for phrase in INTRODUCED.findall(text)]
        found += [word for word in COMPOUND.findall(text) if re.search(r"[\d@=]", word) or _is_a_time_format(word)]
        if len(text) < 30 and _is_a_time_format(text):
            found.append(text)
    return list(dict.fromkeys(filter(None, found)))[:MOST_EXAMPLES]


def options_in(prompt: str) -> list[str]:
    """What a prompt offers: `(y/n)`, `[Q]uit`, `2. Withdraw`, `rock, paper or scissors`."""
    bracketed = [word for inside in OPTIONS.findall(prompt) for word in re.findall(r"[^\s/,|]+", inside)]
    numbers = re.findall(r"\d+", prompt)
    words = re.findall(r"\w+", prompt.rstrip().rpartition("\n")[2])[-6:]
    return [*bracketed * 3, *numbers * 2, *examples_in([prompt]) * 4, *words]


def filled(example: str, random: Random) -> str:
    """`YYYY-MM-DD` as a date, and `SIZE` or `<size>` as a number or a word, or as it is."""
    if not _is_a_time_format(example):
        return PLACEHOLDER.sub(lambda word: random.choice((word[0], "7", "12", "250", "tea")), example)
    choices = list(TIMES.values())
    return TIME_FIELD.sub(lambda field: random.choice(choices[(field.lastindex or 1) - 1]), example)


def glued(texts: Sequence[str]) -> list[str]:
    """Each before each other one, as a beginning and an end: apart, touching, and sharing a letter."""
    pairs = list(itertools.permutations(dict.fromkeys(texts), 2))
    sharing = [first + last[1:] for first, last in pairs if first[-1] == last[0]]
    return [*sharing, *(first + middle + last for first, last in pairs for middle in ("tea", ""))]


def damaged(text: str, marks: Sequence[str]) -> list[str]:
    """With each of its fields empty in turn, and then with each number too long for a float. The last come first."""
    fields = re.finditer(rf"[^{re.escape(''.join(marks[:1]) or ' ')}]+", text)
    changes = [(field, "") for field in fields][::-1][:MOST_FIELDS]
    changes += [(number, str(2**53 + 1)) for number in re.finditer(r"\d+", text)][::-1][:MOST_FIELDS]
    return [text[: old.start()] + new + text[old.end() :] for old, new in changes]


def sentence(tokens: Sequence[str], marks: Sequence[str], operand: Callable[[], str], random: Random) -> str:
    """Its tokens stand between their operands, after them or before them, or each is paired with one."""
    count, order = random.choice((1, 1, 1, 2, 2, 3)), random.randrange(5)
    if marks and random.random() < 0.3:
        # Commands, which often name the same thing.
        usual = operand()
        steps = (random.choice(tokens) + random.choice(("", f" {usual}", f" {usual}")) for _ in range(count + 2))
        return random.choice(marks).join(steps)
    if order > 2:
        inner = random.choice((*marks, " ", ""))
        pairs = ([random.choice(tokens), operand()][:: 1 if order == 3 else -1] for _ in range(count))
        return random.choice((*marks, " ", "")).join(map(inner.join, pairs))
    words = [operand()]
    for _ in range(count):
        token, other = random.choice(tokens), operand()
        words = ([*words, token, other], [*words, other, token], [token, *words, other])[order]
    return random.choice((" ", " ", " ", *marks, "" if order == 0 else " ")).join(words)


def _is_a_time_format(text: str) -> bool:
    fields = [field[0] for field in TIME_FIELD.finditer(text)]
    return len(set(fields)) > 1 and not re.search(r"[A-SU-Za-z]", TIME_FIELD.sub("", text))
