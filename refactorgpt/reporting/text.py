"""Tables as CSV and Markdown. A user's text stays text in both."""

import csv
import io
import re
from collections.abc import Iterable

from refactorgpt.domain.report import Report, Table, shown

# A spreadsheet that expects another delimiter starts a new cell after it, whatever the quotes say.
FORMULA = re.compile(r"(?:^|(?<=[;,\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
MARKUP = re.compile(r"[\\`*_\[\]<>|&~]")


def as_csv(table: Table) -> str:
    stream = io.StringIO()
    rows = (table.columns, *table.rows)
    csv.writer(stream).writerows([FORMULA.sub("'", c) if isinstance(c, str) else c for c in row] for row in rows)
    return stream.getvalue()


def as_markdown(report: Report) -> str:
    parts = [f"# {_escaped(report.title)}", "\n".join(f"- {_escaped(line)}" for line in report.method)]
    for table in report.tables:
        parts += [f"## {table.title}", _escaped(table.note), grid(table)]
    return "\n\n".join(parts) + "\n"


def grid(table: Table) -> str:
    """A Markdown table, padded so that it can be read in a terminal too."""
    rows = [[_escaped(text) for text in map(shown, row, table.columns)] for row in (table.columns, *table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]

    def line(cells: Iterable[str]) -> str:
        padded = (
            c.ljust(w) if at < table.labels else c.rjust(w) for at, (c, w) in enumerate(zip(cells, widths, strict=True))
        )
        return f"| {' | '.join(padded)} |"

    rule = ("-" * (width - 1) + ("-" if at < table.labels else ":") for at, width in enumerate(widths))
    return "\n".join(map(line, (rows[0], rule, *rows[1:])))


def _escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
