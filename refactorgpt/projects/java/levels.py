"""The oldest Java that a project declares. On a newer JDK its build may compile for a later one, and hide that."""

import re
from collections.abc import Iterable
from pathlib import Path

from refactorgpt.languages.project_folders import upward
from refactorgpt.projects.texts import text_of

DECLARED = re.compile(r"<(?:maven\.compiler\.)?(?:source|release)>\s*(?:1\.)?(\d+)\s*<")
CAME_WITH = {
    7: ("use_diamond", "use_multi_catch", "use_switch", "use_try_with_resources"),
    8: ("use_lambda", "use_map_methods", "use_search", "use_stream"),
}


def declared(modules: Iterable[Path]) -> int | None:
    """In the POM files of these folders and of those above them, under any profile."""
    poms = {folder / "pom.xml" for module in modules for folder in upward(module / "pom.xml")}
    texts = (re.sub(r"(?s)<!--.*?-->", "", text_of(pom)) for pom in poms)
    return min((int(level) for text in texts for level in DECLARED.findall(text)), default=None)


def unwanted(level: int | None) -> set[str]:
    """The techniques that write what it lacks."""
    return {name for since, names in CAME_WITH.items() if level and level < since for name in names}
