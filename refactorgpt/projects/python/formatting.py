"""Lays out the lines that a change touches as the project's settings for Ruff or Black say. Ruff does it for both."""

import ast
import re
import subprocess
from pathlib import Path

from ruff.__main__ import find_ruff_bin

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.steps import hunks_of, lines_in
from refactorgpt.languages.python import syntax
from refactorgpt.projects.python.settings import RUFF_FILES, table_in
from refactorgpt.projects.texts import text_of

BLACK_WIDTH = 88
KEEP_QUOTES = "--config=format.quote-style='preserve'"
FOR_WIDTH_ONLY = [KEEP_QUOTES]
"""Settings that may be for the linter alone give the width, and say nothing of the layout."""
PATIENCE_SECONDS = 10
NEAR = 5
"""How many lines above and below a change may be laid out with it."""
TASK_FILES = ("tox.ini", "Makefile", ".github/workflows/*.y*ml")
RUNS_BLACK = re.compile(r"(?m)\bblack( --(check|diff|quiet))*( [\w./{}]+)+ *$")
"""With no option that would change its layout."""


def formatted(folder: Path, path: str, old: str, new: str) -> str:
    """Only the layout changes, so what was checked still holds."""
    options, text = _options(folder), new
    if options is None:
        return new
    lines = lines_in(new)
    for _, _, start, end in reversed(hunks_of(lines_in(old), lines)):
        if start < end and (options != FOR_WIDTH_ONLY or overlong_lines(folder, "".join(lines[start:end]))):
            command = [find_ruff_bin(), "format", "--no-cache", f"--stdin-filename={path}", *options]
            done = subprocess.run(
                [*command, f"--range={start + 1}-{end + 1}", "-"],
                input=text.encode(),
                cwd=folder,
                capture_output=True,
                timeout=PATIENCE_SECONDS,
                env={},
            )
            if done.returncode:
                said = " ".join(done.stderr.decode(errors="replace").split())
                raise ToolFailed("formatter_failed", f"The formatter's settings could not be followed: {said[:300]}")
            result = done.stdout.decode().replace("\r\n", "\n")
            # Ruff lays out whole statements, and a long table may never have been laid out by it.
            changes = hunks_of(lines_in(text), lines_in(result))
            stays_near = all(start - NEAR <= first and last <= end + NEAR for first, last, _, _ in changes)
            text = result if stays_near and ast.dump(syntax.parse(result)) == ast.dump(syntax.parse(new)) else text
    return text


def overlong_lines(folder: Path, text: str) -> int:
    """How many are wider than the project's settings allow."""
    width = _width(folder)
    return sum(1 for line in text.split("\n") if width and len(line) > width)


def _width(folder: Path) -> int | None:
    tools = table_in(folder / "pyproject.toml").get("tool", {})
    tables = [tools.get("black", {}), tools.get("ruff", {}), *(table_in(folder / name) for name in RUFF_FILES)]
    widths = [table[key] for table in tables for key in ("line-length", "line_length") if key in table]
    return int(widths[0]) if widths else None if _options(folder) is None else BLACK_WIDTH


def _options(folder: Path) -> list[str] | None:
    tools = table_in(folder / "pyproject.toml").get("tool", {})
    hooks, *settings = (text_of(folder / name) for name in (".pre-commit-config.yaml", *RUFF_FILES))
    runs_black = any(RUNS_BLACK.search(text_of(file)) for pattern in TASK_FILES for file in folder.glob(pattern))
    if "black" in tools or "id: black" in hooks or runs_black:
        black = {name.replace("_", "-"): value for name, value in tools.get("black", {}).items()}
        keeps_quotes = [KEEP_QUOTES] if black.get("skip-string-normalization") else []
        return ["--isolated", f"--line-length={black.get('line-length', BLACK_WIDTH)}", *keeps_quotes]
    if "format" in tools.get("ruff", {}) or "id: ruff-format" in hooks or any("[format]" in text for text in settings):
        return []
    return FOR_WIDTH_ONLY if "ruff" in tools or any(settings) else None
