"""The examples in datasets/."""

import csv
import functools
import tomllib
from dataclasses import dataclass

from refactorgpt import resources


@dataclass(frozen=True)
class Sample:
    id: str
    language: str
    technique: str
    difficulty: str
    title: str
    original: str
    reference: str


@dataclass(frozen=True)
class Pitfall:
    """A refactoring that looks right and is wrong."""

    id: str
    language: str
    title: str
    fault: str
    """What is wrong with it, in a sentence."""
    lessons: list[str]
    """The techniques whose pages link to it."""
    original: str
    attempt: str


@functools.cache
def samples() -> list[Sample]:
    with (resources.DATASETS / "samples.csv").open(encoding="utf-8", newline="") as file:
        return [Sample(**row) for row in csv.DictReader(file)]


@functools.cache
def pitfalls() -> list[Pitfall]:
    tables = tomllib.loads((resources.DATASETS / "pitfalls.toml").read_text(encoding="utf-8"))
    return [Pitfall(name, **fields) for name, fields in tables.items()]


def pitfall_of(original: str, attempt: str | None) -> Pitfall | None:
    return next((each for each in pitfalls() if (each.original, each.attempt) == (original, attempt)), None)
