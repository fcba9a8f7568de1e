"""Reads samples from a CSV file, as people and spreadsheets save one."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Language
from refactorgpt.gallery import Sample
from refactorgpt.techniques import for_snippets

DIFFICULTIES = ("easy", "medium", "hard")
CHOICES = {"language": tuple(Language), "technique": tuple(for_snippets()), "difficulty": DIFFICULTIES}
HEADINGS = {
    "original": "original original_code code source source_code before",
    "reference": "reference reference_code refactored refactored_code after",
    "technique": "technique refactoring refactoring_technique refactoring_type",
    "difficulty": "difficulty difficulty_level complexity complexity_level level",
    "language": "language lang programming_language",
    "id": "id sample sample_id",
    "title": "title name",
}
DELIMITERS = ",;\t|"
ROWS_ABOVE_THE_HEADER = 50
Row = tuple[int, list[str]]
"""Its number in a spreadsheet, and its cells."""


@dataclass
class Dataset:
    samples: dict[int, Sample] = field(default_factory=dict)
    """By row."""
    skipped: dict[int, str] = field(default_factory=dict)


def read(text: str) -> Dataset:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    text = re.sub("\r\n?", "\n", text)
    tops = ((d, row) for d in DELIMITERS for row in itertools.islice(_rows(text, d), ROWS_ABOVE_THE_HEADER))
    headers = [(delimiter, row) for delimiter, row in tops if "original" in _columns(row[1])]
    if not headers:
        raise Refused(
            "no_header",
            "The file has no column `original`. Its header must name that one, and may name "
            "language, technique, difficulty, reference and id.",
        )
    delimiter, (top, header) = max(headers, key=lambda found: len(_columns(found[1][1])))
    dataset, columns, ids = Dataset(), _columns(header), set()
    for number, cells in _rows(text, delimiter):
        if number <= top or _columns(cells) == columns:
            continue
        try:
            sample = _sample(cells, columns, len(header))
        except Refused as fault:
            dataset.skipped[number] = fault.message
            continue
        if not sample.id or sample.id in ids:
            sample = replace(sample, id=f"{sample.id or sample.title} (row {number})".strip())
        ids.add(sample.id)
        dataset.samples[number] = sample
    return dataset


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return ((number, cells) for number, cells in enumerate(reader, 1) if any(map(str.strip, cells)))


def _columns(cells: Sequence[str]) -> dict[str, int]:
    keys = [_key(cell) for cell in cells]
    places = {name: [keys.index(word) for word in words.split() if word in keys] for name, words in HEADINGS.items()}
    return {name: found[0] for name, found in places.items() if found}


def _sample(cells: Sequence[str], columns: dict[str, int], width: int) -> Sample:
    if any(map(str.strip, cells[width:])):
        raise Refused("bad_row", f"It has {len(cells)} cells, and the header has {width}. Is the code in quotes?")
    given = dict.fromkeys(HEADINGS, "") | {name: cells[at] for name, at in columns.items() if at < len(cells)}
    for name, choices in CHOICES.items():
        if (key := _key(given[name])) not in ("", *choices):
            raise Refused("bad_row", f"Its {name} is {given[name][:40]!r}, and must be one of: {', '.join(choices)}.")
        given[name] = key
    if not given["original"].strip():
        raise Refused("bad_row", "It has no original code.")
    return Sample(**given | {name: " ".join(given[name].split()) for name in ("id", "title")})


def _key(text: str) -> str:
    """`Extract Method`, `extract-method` and `ExtractMethod` are one word."""
    return re.sub(r"[\W_]+", "_", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()).strip("_")
