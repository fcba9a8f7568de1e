"""The examples and lessons in datasets/."""

import csv
import functools
import tomllib
from dataclasses import dataclass
from typing import Any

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
    original: str
    attempt: str


@dataclass(frozen=True)
class Lesson:
    smell: str
    mechanics: list[str]
    when_not: str
    example: str


@functools.cache
def samples() -> list[Sample]:
    with (resources.DATASETS / "samples.csv").open(encoding="utf-8", newline="") as file:
        return [Sample(**row) for row in csv.DictReader(file)]


@functools.cache
def pitfalls() -> list[Pitfall]:
    return [Pitfall(name, **fields) for name, fields in _tables("pitfalls.toml").items()]


@functools.cache
def lessons() -> dict[str, Lesson]:
    return {name: Lesson(**fields) for name, fields in _tables("techniques.toml").items()}


def _tables(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.DATASETS / name).read_text(encoding="utf-8"))
