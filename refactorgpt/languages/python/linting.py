"""Asks Ruff what it makes of a text. Ruff only reads the code, and takes no settings from anywhere."""

import functools
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ruff.__main__ import find_ruff_bin

from refactorgpt.code.source import Edit
from refactorgpt.languages.python import syntax

IDIOMS = (
    "C400 C401 C402 C403 C404 C405 C406 C408 C409 C410 C411 C413 C414 C415 C416 C417 C419 E401 E703 E713 E714 F541 "
    "F841 FURB105 FURB129 PERF102 PIE808 PIE810 PLR1716 RET501 RUF005 SIM101 SIM117 SIM118 SIM910 TRY201 UP004 UP008 "
    "UP018 UP025 UP028 UP030 UP032 UP034 UP039"
).split()
"""Rules whose fixes are proposed. The engine has its own for those that it must also make after another move."""
NEED_PYTHON_3 = frozenset("FURB105 RUF005 UP004 UP008 UP018 UP025 UP028 UP032".split())
BUGS = (
    "B002 B012 B015 B020 B023 B025 B030 B033 F501 F502 F503 F504 F505 F506 F507 F508 F509 F521 F522 F523 F524 F525 "
    "F601 F631 F632 F634 F811 F821 F823 F901 PLE0101 PLE0302 PLE0704 PLE1205 PLE1206 PLE1307 PLR0124 PLW0129 PLW0133 "
    "PLW0711"
).split()
PATIENCE_SECONDS = 10
ADDED_IN = re.compile(r"added in Python 3\.(\d+)")
NEWEST_KNOWN = 14
"""The latest Python 3 that Ruff takes as a target."""


@dataclass(frozen=True)
class Lint:
    rule: str
    message: str
    lines: tuple[int, int]
    start: int
    end: int
    edits: tuple[Edit, ...]


@functools.lru_cache(maxsize=16)
def lint(code: str) -> tuple[Lint, ...]:
    offset = syntax.Offsets(code).of_token

    def at(place: dict[str, int]) -> int:
        return offset((place["row"], place["column"] - 1))

    found = []
    for entry in _check(code, "py38", [*IDIOMS, *BUGS]):
        edits = (
            Edit(at(e["location"]), at(e["end_location"]), e["content"]) for e in (entry["fix"] or {}).get("edits", ())
        )
        lines = entry["location"]["row"], entry["end_location"]["row"]
        span = at(entry["location"]), at(entry["end_location"])
        found.append(Lint(entry["code"] or "", entry["message"], lines, *span, tuple(edits)))
    return tuple(found)


def newer_syntax(code: str) -> tuple[str, int] | None:
    """The version that it needs and the line that shows it, if nothing else keeps this Python from reading it."""
    found = _check(code, f"py3{min(sys.version_info.minor, NEWEST_KNOWN)}", ["E9"])
    needs = [(ADDED_IN.search(entry["message"]), entry["location"]["row"]) for entry in found]
    versions = [(int(added[1]), -line) for added, line in needs if added]
    if not versions or len(versions) < len(needs):
        return None
    minor, line = max(versions)
    return f"3.{minor}", -line


def _check(code: str, version: str, rules: Sequence[str]) -> list[dict[str, Any]]:
    options = ["--isolated", "--no-cache", "--exit-zero", "--ignore-noqa", "--output-format=json", "--line-length=120"]
    command = [find_ruff_bin(), "check", *options, f"--target-version={version}", f"--select={','.join(rules)}", "-"]
    done = subprocess.run(
        command, input=code.encode(), capture_output=True, timeout=PATIENCE_SECONDS, env={}, check=True
    )
    found: list[dict[str, Any]] = json.loads(done.stdout)
    return found


def is_about_an_import(found: Lint, code: str) -> bool:
    """Importing a name twice is untidy, and no bug."""
    return found.rule == "F811" and "import" in code.split("\n")[found.lines[0] - 1]
