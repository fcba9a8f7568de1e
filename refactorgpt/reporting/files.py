"""A report's files in a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.report import Report
from refactorgpt.reporting.html import as_html
from refactorgpt.reporting.text import as_csv, as_markdown

TABLES = "tables"


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        (folder / TABLES).mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise Refused(
            "cannot_write", f"{folder} cannot be written to: {error.strerror}. Choose another with --out."
        ) from error


def write(report: Report, folder: Path) -> None:
    _remove_earlier_tables(folder)
    for table in report.tables:
        # Without the mark, Excel would not read it as UTF-8.
        (folder / TABLES / f"{table.name}.csv").write_bytes(as_csv(table).encode("utf-8-sig"))
    texts = {"md": as_markdown(report), "html": as_html(report), "json": json.dumps(to_document(report), indent=2)}
    for suffix, text in texts.items():
        (folder / f"report.{suffix}").write_text(text, encoding="utf-8")


def _remove_earlier_tables(folder: Path) -> None:
    """One that the new report lacks would pass for a part of it."""
    try:
        names = {table["name"] for table in json.loads((folder / "report.json").read_bytes())["tables"]}
    except (OSError, ValueError, KeyError, TypeError):
        return
    for path in (folder / TABLES).glob("*.csv"):
        if path.stem in names:
            path.unlink()
