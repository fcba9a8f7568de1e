"""Programs for the benchmarks, made from the samples and the test cases."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import Template

from refactorgpt import gallery

CASES = Path(__file__).parent.parent / "tests" / "cases"
SUFFIXES = {"python": "py", "java": "java"}
LIBRARY_LINES = range(40, 401)
HARD_LIBRARY_FILES = ("copyreg.py", "timeit.py")


def originals(language: str) -> list[str]:
    return [sample.original for sample in gallery.samples() if sample.language == language]


def cases(pattern: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(CASES.glob(pattern))]


def library_files(count: int, seed: int = 0) -> dict[str, str]:
    """Modules of this Python's standard library, by name: two that are hard to check, and others at random."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(Path(os.__file__).parent.glob("*.py"))}
    fitting = [name for name, text in texts.items() if text.count("\n") in LIBRARY_LINES]
    others = Random(seed).sample([name for name in fitting if name not in HARD_LIBRARY_FILES], count - 2)
    return {name: texts[name] for name in (*HARD_LIBRARY_FILES, *others)}


def one_function(language: str, lines: int) -> str:
    """Paragraphs of a few kinds in a row, each with something to refactor."""
    head, *kinds, tail = cases(f"slow/one-function.{SUFFIXES[language]}.template")[0].split("---\n")
    random, paragraphs = Random(0), list[str]()
    while "".join([head, *paragraphs, tail]).count("\n") < lines:
        values = {"number": len(paragraphs), "limit": random.randrange(2, 60), "amount": random.randrange(2, 900)}
        paragraphs.append(Template(random.choice(kinds)).substitute(values))
    return "".join([head, *paragraphs, tail])


def marked(code: str, mark: object) -> str:
    """The same program as a text that no cache has seen."""
    return f"{code}{'//' if 'public class ' in code else '#'} {mark}\n"


def endless() -> Iterator[str]:
    """The samples of both languages in a fixed, mixed order, and never the same text twice."""
    codes = [sample.original for sample in gallery.samples()]
    Random(0).shuffle(codes)
    return (marked(code, number) for number, code in enumerate(itertools.cycle(codes)))


def of_length(language: str, lines: int, seed: int) -> str:
    """Samples in a row, as many as come closest to that many lines."""
    codes = originals(language)
    Random(seed).shuffle(codes)
    chosen: list[str] = []
    for code in codes:
        clashes = _top_names(code) & _top_names("".join(chosen))
        if not clashes and "\n\n".join([*chosen, code]).count("\n") <= lines:
            chosen.append(code)
    return "\n\n".join(chosen)


def _top_names(code: str) -> set[str]:
    return set(re.findall(r"(?m)^(?:public )?(?:def |class |record |enum |(?=\w+ =))(\w+)", code))
