"""What an evaluation or a project run found, as tables that can be written in any format."""

from dataclasses import dataclass
from typing import Any

from refactorgpt.domain.project import Project


@dataclass(frozen=True)
class Table:
    name: str
    """Its file's name, and its key in JSON."""
    title: str
    note: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    """Text, numbers, or None for what was not measured."""
    labels: int = 1
    """How many of the columns name the row."""
    plotted: tuple[str, ...] = ()
    is_matrix: bool = False

    def column(self, name: str) -> list[Any]:
        return [row[self.columns.index(name)] for row in self.rows]


@dataclass(frozen=True)
class Report:
    id: str
    kind: str
    title: str
    method: tuple[str, ...]
    """What was run, with what and where, and what was left out."""
    tables: tuple[Table, ...]
    project: Project | None = None

    def table(self, name: str) -> Table:
        return next(table for table in self.tables if table.name == name)


def shown(cell: object, column: str = "") -> str:
    if isinstance(cell, float) and column.endswith("(ms)") and abs(cell) < 1:
        return f"{cell * 1000:.0f} µs"
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.2f}"
    return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)
