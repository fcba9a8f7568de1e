"""Reads the dependencies of a pom.xml, with what its parents and imports add. Profiles are left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

MOST_PARENTS = 10
MOST_DEPTH = 5
"""Of properties that name others, and of imports."""
PROPERTY = re.compile(r"\$\{([\w.-]+)\}")


@dataclass(frozen=True)
class Dependency:
    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    classifier: str = ""

    @property
    def name(self) -> tuple[str, str, str]:
        return self.group, self.artifact, self.classifier

    @property
    def folder(self) -> Path:
        """Where Maven keeps all its versions."""
        return Path.home().joinpath(".m2", "repository", *self.group.split("."), self.artifact)

    @property
    def pom(self) -> Path:
        return self.folder / self.version / f"{self.artifact}-{self.version}.pom"


class Pom:
    """One that cannot be read has no dependencies."""

    def __init__(self, file: Path) -> None:
        self._roots = list(islice(_with_parents(file), MOST_PARENTS))
        self._properties: dict[str, str] = {}
        for root in reversed(self._roots):
            self._properties |= {f"project.{name}": text for name, text in _texts(root).items() if text}
            self._properties |= {f"project.parent.{name}": text for name, text in _texts(root, "parent").items()}
            self._properties |= _texts(root, "properties")

    def dependencies(self) -> Iterator[Dependency]:
        found = list(self._listed("{*}dependencies"))
        managed = list(self._managed(MOST_DEPTH)) if not all(each.version for each in found) else []
        for each in found:
            default = next((other for other in managed if other.name == each.name), each)
            yield replace(each, version=each.version or default.version, scope=each.scope or default.scope)

    def _managed(self, depth: int) -> Iterator[Dependency]:
        listed = list(self._listed("{*}dependencyManagement/{*}dependencies"))
        yield from listed
        for each in listed:
            if each.scope == "import" and depth:
                yield from Pom(each.pom)._managed(depth - 1)

    def _listed(self, place: str) -> Iterator[Dependency]:
        elements = (each for root in self._roots for each in root.iterfind(f"{place}/{{*}}dependency"))
        return (_dependency({name: self._filled(text) for name, text in _texts(each).items()}) for each in elements)

    def _filled(self, text: str) -> str:
        for _ in range(MOST_DEPTH):
            text = PROPERTY.sub(lambda named: self._properties.get(named[1], named[0]), text)
        return text


def _with_parents(file: Path) -> Iterator[Element]:
    """A parent is one that Maven has fetched, or else the file in the folder above."""
    try:
        root = parse(file).getroot()
    except (OSError, ParseError, ValueError):
        return
    yield root
    if parent := _texts(root, "parent"):
        fetched = _dependency(parent).pom
        yield from _with_parents(fetched if fetched.is_file() else file.parent.parent / "pom.xml")


def _dependency(texts: dict[str, str]) -> Dependency:
    classifier = texts.get("classifier", "tests" if texts.get("type") == "test-jar" else "")
    group, artifact, version, scope = (texts.get(name, "") for name in ("groupId", "artifactId", "version", "scope"))
    return Dependency(group, artifact, version, scope, classifier)


def _texts(element: Element, part: str = "") -> dict[str, str]:
    """Of its children, or those of one part of it, by their names."""
    children = element.iterfind(f"{{*}}{part}/*" if part else "*")
    return {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in children}
