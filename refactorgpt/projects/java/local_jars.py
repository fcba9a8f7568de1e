"""The jars that a build's files name, and that Maven or Gradle has already fetched. Nothing is run or fetched."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.languages.project_folders import upward
from refactorgpt.projects.java.poms import Dependency, Pom
from refactorgpt.projects.texts import text_of

GRADLE_FILES = ("build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
BUILD_FILES = ("pom.xml", *GRADLE_FILES)
JUPITER = [Dependency("org.junit.jupiter", f"junit-jupiter-{part}") for part in ("api", "engine", "params")]
VINTAGE = Dependency("org.junit.vintage", "junit-vintage-engine")
LAUNCHER = Dependency("org.junit.platform", "junit-platform-launcher")
IN_GRADLE = re.compile(
    r"""(?:["']|\bgroup *[:=] *["'])(\w[\w.-]*)(?::|["'], *name *[:=] *["'])(\w[\w.-]*)"""
    r"""(?:(?::|["'], *version *[:=] *["'])([\w.-]+))?"""
)
"""A group, an artifact and perhaps a version, in one text or in three."""


@dataclass(frozen=True)
class _Jar:
    name: tuple[str, str, str]
    version: str
    path: Path

    @property
    def poms(self) -> list[Path]:
        """Gradle keeps each file in a folder of its own."""
        name = self.path.with_suffix(".pom").name
        return [self.path.with_name(name), *self.path.parent.parent.glob(f"*/{name}")]


def jars_for(file: Path) -> tuple[Path, ...]:
    """With those that they need in turn."""
    return _paths(_with_their_needs(jar for build in _builds_above(file) for jar in _named_in(build, ("test",))))


def jars_for_tests(files: Iterable[Path]) -> tuple[Path, ...]:
    """Also with JUnit's engine and launcher, which the build adds."""
    builds = dict.fromkeys(build for file in files for build in _builds_above(file))
    found = _with_their_needs(jar for build in builds for jar in _named_in(build, ()))
    api = next((jar.version for jar in found if jar.name == JUPITER[0].name), None)
    if not api:
        return _paths(found)
    parts = [*JUPITER, *(VINTAGE for jar in found if jar.name == VINTAGE.name)]
    return _paths([*_with_their_needs(_one_release(parts, api)), *found])


def _one_release(parts: list[Dependency], wanted: str) -> list[_Jar]:
    """JUnit's parts work only with those of their own release. That with a launcher and most of them is taken."""
    at_hand = [jar for part in parts for jar in _versions(part)]
    releases = {
        version: [launcher, *(jar for jar in at_hand if jar.version == version)]
        for launcher in _versions(LAUNCHER)
        if (version := re.sub(r"^1\.", "5.", launcher.version))
    }
    best = max(
        sorted(releases), key=lambda each: (len(releases[each]), each == wanted, each[0] == wanted[0]), default=""
    )
    return releases.get(best, [])


def _with_their_needs(jars: Iterable[_Jar]) -> list[_Jar]:
    found, count = _first_of_each(jars), 0
    while count < len(found):
        needs = [need for jar in found[count:] for pom in jar.poms for need in _in_pom(pom, ("test", "provided"))]
        found, count = _first_of_each([*found, *needs]), len(found)
    return found


def _first_of_each(jars: Iterable[_Jar]) -> list[_Jar]:
    found: dict[tuple[str, str, str], _Jar] = {}
    for jar in jars:
        found.setdefault(jar.name, jar)
    return list(found.values())


def _paths(jars: Iterable[_Jar]) -> tuple[Path, ...]:
    return tuple(jar.path for jar in _first_of_each(jars))


def _builds_above(file: Path) -> list[Path]:
    return [folder / name for folder in upward(file) for name in BUILD_FILES]


def _named_in(build: Path, unwanted_scopes: tuple[str, ...]) -> Iterator[_Jar]:
    if build.name == "pom.xml":
        return _in_pom(build, unwanted_scopes)
    lines = (
        line for line in text_of(build).split("\n") if not line.strip().startswith(("classpath", *unwanted_scopes))
    )
    return filter(None, (_jar(Dependency(*named)) for line in lines for named in IN_GRADLE.findall(line)))


def _in_pom(pom: Path, unwanted_scopes: tuple[str, ...]) -> Iterator[_Jar]:
    return filter(None, (_jar(each) for each in Pom(pom).dependencies() if each.scope not in unwanted_scopes))


def _jar(wanted: Dependency) -> _Jar | None:
    """Where the version is not at hand, the one that was fetched last stands for it."""
    jars = _versions(wanted)
    return max(jars, key=lambda jar: (jar.version == wanted.version, jar.path.stat().st_mtime), default=None)


def _versions(wanted: Dependency) -> list[_Jar]:
    group, artifact, classifier = wanted.name
    if not re.fullmatch(r"\w[\w.-]* \w[\w.-]*", f"{group} {artifact}"):
        return []
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    return [
        _Jar(wanted.name, folder.name, path)
        for home in (wanted.folder, gradle.joinpath("caches", "modules-2", "files-2.1", group, artifact))
        for folder in home.glob("*")
        for path in folder.rglob("*.jar")
        if path.stem == f"{artifact}-{folder.name}-{classifier}".removesuffix("-")
    ]
