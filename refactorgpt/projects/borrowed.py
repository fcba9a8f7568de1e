"""Finds files that a project has copied from elsewhere. A change would only part them from their source."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from refactorgpt.projects.git import Clone
from refactorgpt.projects.texts import text_of

COMPANY = re.compile(
    r"(?:Copyright|©).*?\d{4}(?: and later)?[\d ,:-]*(?P<name>[A-Z]\w{2,})[\w ,/]*\b(?:Inc|Corporation|affiliates)\b"
)
"""A person's name would not do, since those who give a file to a project often leave theirs in it."""
BUILD_FILES = ("pom.xml", "pyproject.toml", "setup.py", "setup.cfg")


@dataclass
class Borrowed:
    tree: Clone
    sources: Collection[str]
    header_of: Callable[[str], str]
    """Gives the comments at the top of a file."""

    def company_of(self, path: str) -> str | None:
        """The first word of its name, if it has the copyright of this file and not of the project."""
        found = COMPANY.search(self.header_of(path))
        if not found or found["name"].lower() in self._own_words:
            return None
        having = [found["name"] in header for header in self._headers]
        is_the_owner = all(having) and 2 * len(having) > len(self.sources)
        return None if is_the_owner else found["name"]

    @cached_property
    def _headers(self) -> list[str]:
        return [header for header in map(self.header_of, self.sources) if header.strip()]

    @cached_property
    def _own_words(self) -> str:
        about = (text_of(self.tree.folder / name) for name in BUILD_FILES)
        return " ".join([*about, self.tree("log", "--format=%an %ae")]).lower()
