"""Programs for the benchmarks, made from the samples and the test cases."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from refactorgpt import gallery

FRAGMENTS = Path(__file__).parent.parent / "tests" / "cases" / "fragments"


def originals(language: str) -> list[str]:
    return [sample.original for sample in gallery.samples() if sample.language == language]


def fragments(language: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(FRAGMENTS.glob(f"{language}/*/before.*"))]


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
