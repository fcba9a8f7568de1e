"""The jars that a build's files name, and that Maven or Gradle has already fetched. Nothing is run or fetched."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

from refactorgpt.languages.project_folders import upward
from refactorgpt.projects.python.settings import text_of

GRADLE_FILES = ("build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
BUILD_FILES = ("pom.xml", *GRADLE_FILES)
MOST_PARENTS = 10
IN_GRADLE = re.compile(
    r"""(?:["']|\bgroup *[:=] *["'])(\w[\w.-]*)(?::|["'], *name *[:=] *["'])(\w[\w.-]*)"""
    r"""(?:(?::|["'], *version *[:=] *["'])([\w.-]+))?"""
)
"""A group, an artifact and perhaps a version, in one text or in three."""


@dataclass(frozen=True)
class _Jar:
    group: str
    artifact: str
    version: str
    path: Path

    @property
    def poms(self) -> list[Path]:
        """Gradle keeps each file in a folder of its own."""
        name = self.path.with_suffix(".pom").name
        return [self.path.with_name(name), *self.path.parent.parent.glob(f"*/{name}")]


def jars_for(file: Path) -> tuple[Path, ...]:
    return _paths(jar for build in _builds_above(file) for jar in _named_in(build, ("test",)))


def jars_for_tests(files: Iterable[Path]) -> tuple[Path, ...]:
    """With those that they need in turn, and with JUnit's engine and launcher, which the build adds."""
    builds = dict.fromkeys(build for file in files for build in _builds_above(file))
    found = _with_their_needs(jar for build in builds for jar in _named_in(build, ()))
    api = next((jar.version for jar in found if jar.artifact == "junit-jupiter-api"), None)
    if not api:
        return _paths(found)
    parts = [("org.junit.jupiter", f"junit-jupiter-{part}") for part in ("api", "engine", "params")]
    parts += [(jar.group, jar.artifact) for jar in found if jar.artifact == "junit-vintage-engine"]
    return _paths([*_with_their_needs(_one_release(parts, api)), *found])


def _one_release(parts: list[tuple[str, str]], wanted: str) -> list[_Jar]:
    """JUnit's parts work only with those of their own release. That with a launcher and most of them is taken."""
    at_hand = [jar for part in parts for jar in _versions(*part)]
    releases = {
        version: [launcher, *(jar for jar in at_hand if jar.version == version)]
        for launcher in _versions("org.junit.platform", "junit-platform-launcher")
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
    found: dict[tuple[str, str], _Jar] = {}
    for jar in jars:
        found.setdefault((jar.group, jar.artifact), jar)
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
    return filter(None, (_jar(*named) for line in lines for named in IN_GRADLE.findall(line)))


def _in_pom(pom: Path, unwanted_scopes: tuple[str, ...]) -> Iterator[_Jar]:
    roots = list(islice(_with_parents(pom), MOST_PARENTS))
    managed = [_named_by(each) for root in roots for each in root.findall("{*}dependencyManagement/*/{*}dependency")]
    for dependency in roots[0].findall("{*}dependencies/{*}dependency") if roots else ():
        group, artifact, version = _named_by(dependency)
        version = version or next((each[2] for each in managed if each[:2] == (group, artifact)), "")
        if named := re.fullmatch(r"\$\{([\w.-]+)\}", version):
            values = (root.findtext(f"{{*}}properties/{{*}}{named[1]}") for root in roots)
            version = next(filter(None, values), "")
        scope = dependency.findtext("{*}scope", "").strip()
        if scope not in unwanted_scopes and (jar := _jar(group, artifact, version)):
            yield jar


def _with_parents(pom: Path) -> Iterator[ElementTree.Element]:
    """A parent is one that Maven has fetched, or else the file in the folder above."""
    try:
        root = ElementTree.parse(pom).getroot()
    except (OSError, ElementTree.ParseError, ValueError):
        return
    yield root
    if (parent := root.find("{*}parent")) is not None:
        group, artifact, version = _named_by(parent)
        fetched = _in_maven(group, artifact) / version / f"{artifact}-{version}.pom"
        yield from _with_parents(fetched if fetched.is_file() else pom.parent.parent / "pom.xml")


def _named_by(element: ElementTree.Element) -> tuple[str, ...]:
    return tuple(element.findtext(f"{{*}}{name}", "").strip() for name in ("groupId", "artifactId", "version"))


def _in_maven(group: str, artifact: str) -> Path:
    return Path.home().joinpath(".m2", "repository", *group.split("."), artifact)


def _jar(group: str, artifact: str, version: str) -> _Jar | None:
    """Where the version is not at hand, the one that was fetched last stands for it."""
    jars = _versions(group, artifact)
    return max(jars, key=lambda jar: (jar.version == version, jar.path.stat().st_mtime), default=None)


def _versions(group: str, artifact: str) -> list[_Jar]:
    if not re.fullmatch(r"\w[\w.-]* \w[\w.-]*", f"{group} {artifact}"):
        return []
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    homes = (
        _in_maven(group, artifact),
        gradle.joinpath("caches", "modules-2", "files-2.1", group, artifact),
    )
    return [
        _Jar(group, artifact, folder.name, path)
        for home in homes
        for folder in home.glob("*")
        for path in folder.rglob("*.jar")
        if path.stem == f"{artifact}-{folder.name}"
    ]
