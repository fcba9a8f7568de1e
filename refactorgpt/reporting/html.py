"""A report as one HTML file, from the templates that the web app shows it with."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from refactorgpt import resources
from refactorgpt.domain.report import Report, Table, shown
from refactorgpt.reporting.graph import layout
from refactorgpt.techniques import title

SHADES = 4


def as_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(resources.TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(FILTERS)
    return environment.get_template("reports/file.html").render(report=report, style=style())


def style() -> str:
    """Every style sheet, for a page that must stand alone."""
    return "".join(path.read_text(encoding="utf-8") for path in sorted((resources.STATIC / "css").glob("*.css")))


def bars(table: Table, column: str) -> list[tuple[str, object, float]]:
    """Each row's name and value, and the length of its bar in percent."""
    values = table.column(column)
    longest = max(abs(value or 0) for value in values) or 1
    names = (", ".join(map(str, row[: table.labels])) for row in table.rows)
    return [(name, value, round(100 * abs(value or 0) / longest, 1)) for name, value in zip(names, values, strict=True)]


def shade(count: int, table: Table) -> int:
    most = max(cell for row in table.rows for cell in row[table.labels :]) or 1
    return int(-(-count * SHADES // most))


def prose(text: str) -> Markup:
    """Words between backticks become code. All else stays text."""
    parts = re.split("`([^`]+)`", text)
    return Markup("").join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


FILTERS: dict[str, Callable[..., Any]] = {
    "cell": shown,
    "bars": bars,
    "shade": shade,
    "layout": layout,
    "technique": title,
    "prose": prose,
}
