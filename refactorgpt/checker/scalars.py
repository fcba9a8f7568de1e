"""Draws numbers and texts: the usual edge cases, and what the constants of the two versions suggest."""

import itertools
import math
import re
from collections.abc import Collection, Iterable, Sequence
from random import Random

from refactorgpt.checker import patterns, samples
from refactorgpt.checker.inputs import LINE, Kind
from refactorgpt.checker.program import DATA_FILE

WORDS = ("a", "b", "c", "ab", "tea", "Ada", "milk", "Bob", "apple", "x", "red", "Zoe", "level", "the")
ODD_TEXTS = (
    *(
        "",
        "",
        " ",
        "  a ",
        "a  b",
        "A",
        "é",
        "Straße",
        "İ",
        "日本",
        "😀",
        "a\tb",
        "a\nb",
        "a\n",
        "\u00a0a",
        "\u2003",
        "٣",
        "²",
    ),
    *("0", "-1", "007", "+5", "1.5", "1e3", "1_0", "%s", "{}", "$1", "\\", "a.b", "a,b,", "a|b", "it's", '"q"', "*"),
)
ALPHABETS = ("ab", "abc", "01", "aA1 ", "abcdefghijklmnopqrstuvwxyz", "0123456789", "aeiouyAEbcdXZ 19!.,-_")
# Sizes between these fit in memory and take seconds to fill, so they would tell little for their cost.
LARGE = (127, 128, 255, 256, 257, 1000, 1001, 4096, 46341, 2**31 - 1, -(2**31), 2**31, 2**53 + 1, 2**63 - 1)
LIMITS = tuple(
    sign * 2**bits + step for bits in (7, 15, 16, 31, 31, 32, 63, 63) for sign in (1, -1) for step in (0, -1)
)
FLOAT_LIMITS = (1.7976931348623157e308, -1e308, 3e38, 5e-324, 1.5e-45, 2.0**53, 2.0**24, 3e9, -3e9, 1e19)
ODD_FLOATS = (0.0, 0.0, 0.1, 0.2, 0.5, 1.5, 2.5, -0.5, -2.5, 1.005, 2.675, 1e-9, 1e9, 1e16, 1 / 3)
# Where only one version uses such a method, these are the texts on which its relatives disagree with it.
TELLING = {
    "lower upper casefold title capitalize toLowerCase toUpperCase equalsIgnoreCase": (
        "Straße",
        "STRASSE",
        "İ",
        "it's",
    ),
    "isdigit isdecimal isnumeric isDigit isalpha isLetter isalnum": ("²", "٣", "é", "-1", "a_"),
    "strip trim isBlank isspace isWhitespace": ("\u2003a\u2003", "\x01a", "\u00a0", "\u2003"),
    "split splitlines lines partition": ("a  b ", " a", "a\rb", "a\n\n", "a\tb"),
    "replaceAll replaceFirst format formatted matches sub": ("$1", "\\", "a.b", "100%", "{x}"),
    "reverse codePoints chars toCharArray": ("a😀",),
}
# These agree with their relatives until the text that they look for occurs twice.
SEEKING = "strip lstrip rstrip removeprefix removesuffix replace replaceFirst rfind rindex rsplit lastIndexOf"
FRAMES = {"endswith", "endsWith", "removesuffix"}
READ_LINES = {"StringReader", "StringIO", "splitlines", "lines"}
TAME = 12
ODD = 0.9
"""From this scale on, most of an input's values are edge cases."""
EXTREME = 0.95
"""From this scale on, its numbers are the limits of their types, also inside texts."""


class Scalars:
    def __init__(
        self, random: Random, constants: Iterable[object], remarks: Iterable[str], versions: Sequence[str]
    ) -> None:
        """`remarks` are comments and docstrings. `versions` has the text of the original, and of any other."""
        each = [set(re.findall(r"\w+", code)) for code in versions]
        words = set[str]().union(*each)
        novelties = words - words.intersection(*each)
        self._random = random
        self._novel = sorted(int(word) for word in novelties if re.fullmatch(r"[0-9]{1,18}", word))
        found = list(dict.fromkeys((type(constant), constant) for constant in constants))
        numbers = [n for _, n in found if isinstance(n, int | float) and not isinstance(n, bool) and abs(n) < 1e19]
        texts = [text for _, text in found if isinstance(text, str) and 0 < len(text) <= 80]
        notable = [n for n in numbers if abs(n) > 2][:12]
        derived = [n for a, b in itertools.permutations(notable, 2) for n in (a - b, a + b, a / b)]
        self._numbers = numbers * 3 + random.sample(derived, min(len(derived), len(numbers))) or [0, 1]
        self._texts = texts or list(WORDS)
        self.telling = telling = _telling(novelties, texts)
        self.framed = samples.glued([text for text in texts if 1 < len(text) <= 12][:4]) if FRAMES & words else []
        self.parses = bool({"parseInt", "parseLong", "parseDouble", "parseFloat", "valueOf", "int", "float"} & words)
        self.has_boxes = bool({"Integer", "Long"} & words)
        self.sought = " ".join(text for text in texts if len(text) <= 12)[:80]
        """The short texts of the program, in one."""
        # In turn, so that each is tried, and neighbours in the table meet in one call.
        self._telling = itertools.cycle(telling) if telling else None
        self._terms = [text for text in texts if re.fullmatch(r"\S{1,12}", text)] or list(WORDS)
        marks = [text for text in texts if len(text) <= 3 and not any(map(str.isalnum, text))]
        self._separators = [" ", *marks, *marks, *(["\n"] if READ_LINES & words else [])]
        letters = "".join(text for text in texts if len(text) == 1)
        self._alphabets = [text for text in (letters, letters, *texts) if len(text) > 1 and " " not in text[1:-1]]
        if letters:
            self._alphabets.append(letters + "a1 ")
        strings = [text for _, text in found if isinstance(text, str)]
        self._patterns = [text for text in strings if len(text) < 400 and patterns.looks_like_one(text)]
        self._examples = samples.examples_in([*remarks, *(text for text in strings if text not in self._patterns)])
        signs = [sign for text in texts if re.fullmatch(r"[^\w\s]{2,8}", text) for sign in text]
        self._tokens = [text for text in (*texts, *signs) if re.fullmatch(r"\S{1,8}", text)]
        self._marks = marks
        self.damaged = [text for example in self._examples[:2] for text in samples.damaged(example, marks)]
        self.commands = {text.lower() for text in self._terms if text.isalnum()}
        self.own = notable[:8]
        self.sizes = [n for n in numbers if isinstance(n, int) and 3 < n <= 260]
        """At which a box may be full."""
        # NaN and infinity are passed only to code that speaks of them.
        self._unusual = [n for _, n in found if isinstance(n, float) and not math.isfinite(n)]
        self.tame = False
        """Keeps numbers small, for code whose work grows with them."""
        self.scale = 0.0
        """Drawn once for an input, so that its values are often alike: all tiny, all positive, or all plain words."""

    def integer(self, kind: Kind) -> int:
        number = self._integer(kind)
        if self.tame and abs(number) > TAME and self._random.random() < 0.9:
            number %= TAME
        return fit(number, kind)

    def _integer(self, kind: Kind) -> int:
        random, roll = self._random, self._random.random()
        if self._novel and random.random() < 0.08:
            return random.choice(self._novel) + random.choice((0, 0, -1, 1))
        if self.scale < 0.2:
            return random.randint(0, 3)
        if self.scale < 0.4:
            return random.randint(1, 9)
        if self.scale > EXTREME and roll < 0.85:
            least, most = kind.bounds or (0, 0)
            return random.choice((least, most, least, most, least + 1, most - 1) if kind.bounds else LIMITS)
        if self.scale > ODD and roll < 0.6:
            return random.choice((*LARGE, *(kind.bounds or ()) * 4))
        if roll < 0.4:
            near = [n for n in kind.likely if isinstance(n, int | float) and math.isfinite(n)]
            return int(random.choice(near if near and roll < 0.28 else self._numbers)) + random.choice((0, 0, 1, -1))
        if roll < 0.62:
            return random.randint(0, 12)
        if roll < 0.72:
            return -random.choice((1, 1, 2, 3, 7, random.randint(1, 120)))
        if roll < 0.94 or self.scale < 0.7:
            return random.randint(0, random.choice((40, 100, 100, 3000)))
        return random.choice(LARGE)

    def fraction(self, kind: Kind) -> float:
        random, roll = self._random, self._random.random()
        near = [n for n in kind.likely if isinstance(n, int | float)]
        if self._unusual and kind is not LINE and random.random() < 0.06:
            return random.choice(self._unusual)
        if self.scale > EXTREME + 0.02 and roll < 0.6 and not self.tame:
            return random.choice(FLOAT_LIMITS)
        if roll < 0.25:
            return float(random.choice(near or self._numbers) + random.choice((0, 0, 0, 0.01, -0.01, 0.5)))
        if roll < 0.45 or self.scale < 0.2:
            return float(self.integer(kind))
        if roll < 0.6:
            return random.choice(ODD_FLOATS)
        return (
            round(
                random.uniform(-20 if self.scale > 0.6 else 0, random.choice((1, 10, 100))), random.choice((1, 2, 2, 3))
            )
            + 0.0
        )

    def letter(self, kind: Kind) -> str:
        own = "".join(text for text in kind.likely if isinstance(text, str))
        pools = [own, own, own, *self._alphabets[:2], "ab", ALPHABETS[-1] + "é"]
        return self._random.choice(self._random.choice([pool for pool in pools if pool]))

    def text(self, kind: Kind) -> str:
        if kind is LINE:
            return self.line()
        random, roll = self._random, self._random.random()
        if self._telling and self.scale > 0.5 and random.random() < (0.9 if self.scale < 0.62 else 0.2):
            return next(self._telling)
        if self.scale > EXTREME and roll < 0.7:
            formed = self._formed() if roll < 0.4 else ""
            numerals = list(re.finditer(r"\d+", formed))
            old = random.choice(numerals) if numerals else None
            return formed[: old.start()] + self._numeral() + formed[old.end() :] if old else self._numeral()
        if self.scale > 0.25 and random.random() < (
            0.3 if self._patterns or self._examples else (0.15 if self._tokens else 0)
        ):
            return self._formed()
        near = [text for text in kind.likely if isinstance(text, str)]
        if near and roll < (0.9 if self.scale < 0.4 else 0.5):
            if all(len(text) == 1 for text in near) and len(near) > 1 and roll < 0.4:
                return self._spelled("".join(near))
            return random.choice(near) if roll < 0.4 or self.scale < 0.4 else self.vary(random.choice(near))
        if self.scale < 0.25:
            return random.choice(WORDS[:4])
        if self.scale > ODD - 0.05:
            return random.choice(ODD_TEXTS) + random.choice(("", "", "a", *ODD_TEXTS[:18]))
        return self._any_text()

    def constant(self) -> str:
        return self._random.choice(self._terms if self._random.random() < 0.7 else self._texts)

    def answer(self, prompt: str, taken: Sequence[str]) -> str:
        """To a prompt that has taken these."""
        random, roll, options = self._random, self._random.random(), samples.options_in(prompt)
        if "file" in prompt.lower()[-60:] and random.random() < 0.5:
            return DATA_FILE
        if options and roll < 0.3:
            option = samples.filled(random.choice(options), random)
            return random.choice((option, option, option.lower(), option.upper()))
        if taken and roll < 0.85 and all(re.fullmatch(r"-?[\d.]+", each) for each in taken):
            return self._numeral()
        if taken and roll < 0.45:
            return self.vary(random.choice(taken)).replace("\n", " ")
        return random.choice(self._terms) if roll < 0.7 else self.line()

    def line(self) -> str:
        random, roll = self._random, self._random.random()
        if (self._patterns or self._examples) and random.random() < 0.08:
            return self._formed().replace("\n", " ")
        if self.scale < 0.25 or roll < 0.25:
            return self._numeral()
        if roll < 0.65:
            # A command, with the arguments that commands usually take.
            given = random.choice(
                ((), (), (), (self._numeral,), (self._numeral,), (self._word,), (self._word, self._numeral))
            )
            return " ".join([random.choice(self._terms), *(draw() for draw in given)])
        if roll < 0.72:
            return " ".join(self._numeral() for _ in range(random.randint(2, 5)))
        return (self._phrase() if roll < 0.9 else self._any_text()).replace("\n", " ")

    def vary(self, text: str) -> str:
        random = self._random
        at = random.randint(0, len(text))
        numerals = list(re.finditer(r"\d+", text))
        if numerals and random.random() < 0.4:
            old = random.choice(numerals)
            return text[: old.start()] + self._numeral() + text[old.end() :]
        decimals = list(re.finditer(r"\d+(?:\.\d+)?", text))
        if len(decimals) > 1 and random.random() < 0.3:
            old, other = random.sample(decimals, 2)
            return text[: old.start()] + random.choice((other[0], str(float(other[0])))) + text[old.end() :]
        extra = random.choice((random.choice(self._separators), self._token(), random.choice(text or "a"), " "))
        return random.choice(
            (
                *(text.upper(), text.lower(), text.title(), f" {text} ", text[:at], text[at:], text[::-1]),
                *(text + extra, extra + text, text[:at] + extra + text[at:], text[:at] + extra + text[at + 1 :]),
                *(text[:at] + text[at + 1 :], text + random.choice(self._separators) + self._token(), text + "\n"),
            )
        )[:200]

    def _formed(self) -> str:
        random, roll = self._random, self._random.random()
        if self._patterns and roll < (0.5 if self._examples else 0.9):
            first, second = (patterns.sample(random.choice(self._patterns), random) for _ in range(2))
            text = first if random.random() < 0.8 else f"{self._word()} {first} {second}"
        elif self._examples and roll < 0.75:
            text = samples.filled(random.choice(self._examples), random)
        else:
            return samples.sentence(self._tokens or WORDS, self._marks, self._operand, random)
        return self.vary(text) if random.random() < 0.35 else text

    def _operand(self) -> str:
        roll = self._random.random()
        return str(self._random.randint(1, 9)) if roll < 0.5 else self._numeral() if roll < 0.85 else self._word()

    def _any_text(self) -> str:
        random, roll = self._random, self._random.random()
        if roll < 0.15:
            return random.choice(WORDS)
        if roll < 0.3:
            return random.choice(self._texts)
        if roll < 0.42:
            return random.choice(ODD_TEXTS)
        if roll < 0.5:
            return self._numeral()
        if roll < 0.76:
            return self._phrase()
        return self._spelled(random.choice(self._alphabets if self._alphabets and roll < 0.88 else ALPHABETS))

    def _spelled(self, alphabet: str) -> str:
        length = self._random.choice((1, 2, 2, 3, 3, 4, 5, 6, 8, 12, 12 if self.tame else 33))
        return "".join(self._random.choices(alphabet, k=length))

    def _phrase(self) -> str:
        random = self._random
        draw = self._numeral if random.random() < 0.35 else self._token
        return random.choice(self._separators).join(draw() for _ in range(random.choice((2, 2, 2, 3, 3, 4, 7))))

    def _token(self) -> str:
        roll = self._random.random()
        return (
            self._numeral()
            if roll < 0.3
            else ""
            if roll < 0.37
            else self._random.choice(self._terms if roll < 0.65 else WORDS)
        )

    def _word(self) -> str:
        return self._random.choice(WORDS[:4])

    def _numeral(self) -> str:
        return str(self.fraction(LINE) if self._random.random() < 0.06 else self.integer(LINE))


def _telling(novelties: Collection[str], constants: Iterable[str]) -> list[str]:
    sought = [text for text in constants if len(text) <= 12][:8]
    repeated = tuple(text for part in sought for text in (f"{part * 2}a{part * 2}", f"a{part}b{part}"))
    table = {**TELLING, SEEKING: repeated}
    return [text for names, texts in table.items() if set(names.split()) & set(novelties) for text in texts]


def fit(number: int, kind: Kind) -> int:
    return min(max(number, kind.bounds[0]), kind.bounds[1]) if kind.bounds else number
