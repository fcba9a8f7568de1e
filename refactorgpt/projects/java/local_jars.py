"""The jars that a pom.xml names and that Maven has already fetched. Nothing is run, and nothing is fetched."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from refactorgpt.languages.project_folders import upward


def jars_for(file: Path) -> tuple[Path, ...]:
    return _first_of_each(jar for pom in _poms_above(file) for jar in _named_in(pom, ("test",)))


def jars_for_tests(files: Iterable[Path]) -> tuple[Path, ...]:
    """With those that they need in turn, and with JUnit's engine and launcher, which Surefire adds."""
    poms = dict.fromkeys(pom for file in files for pom in _poms_above(file))
    found = _with_their_needs(jar for pom in poms for jar in _named_in(pom, ()))
    api = next((jar.parent.name for jar in found if jar.name.startswith("junit-jupiter-api")), None)
    launcher = api and _jar("org.junit.platform", "junit-platform-launcher", re.sub(r"^5\.", "1.", api))
    if not launcher:
        return found
    # JUnit's parts work only with those of their own version.
    version = re.sub(r"^1\.", "5.", launcher.parent.name)
    parts = (_jar("org.junit.jupiter", f"junit-jupiter-{part}", version) for part in ("api", "engine", "params"))
    return _first_of_each([*_with_their_needs([launcher, *filter(None, parts)]), *found])


def _with_their_needs(jars: Iterable[Path]) -> tuple[Path, ...]:
    found, count = _first_of_each(jars), 0
    while count < len(found):
        needs = [need for jar in found[count:] for need in _named_in(jar.with_suffix(".pom"), ("test", "provided"))]
        found, count = _first_of_each([*found, *needs]), len(found)
    return found


def _first_of_each(jars: Iterable[Path]) -> tuple[Path, ...]:
    found: dict[Path, Path] = {}
    for jar in jars:
        found.setdefault(jar.parent.parent, jar)
    return tuple(found.values())


def _poms_above(file: Path) -> list[Path]:
    return [folder / "pom.xml" for folder in upward(file)]


def _named_in(pom: Path, unwanted_scopes: tuple[str, ...]) -> Iterator[Path]:
    try:
        root = ElementTree.parse(pom).getroot()
    except (OSError, ElementTree.ParseError, ValueError):
        return
    for dependency in root.findall("{*}dependencies/{*}dependency"):
        group, artifact, version, scope = (
            dependency.findtext(f"{{*}}{name}", "").strip() for name in ("groupId", "artifactId", "version", "scope")
        )
        if named := re.fullmatch(r"\$\{([\w.-]+)\}", version):
            version = root.findtext(f"{{*}}properties/{{*}}{named[1]}", "")
        if scope not in unwanted_scopes and (jar := _jar(group, artifact, version)):
            yield jar


def _jar(group: str, artifact: str, version: str) -> Path | None:
    """Where the version is not at hand, the one that was fetched last stands for it."""
    if not re.fullmatch(r"\w[\w.-]* \w[\w.-]*", f"{group} {artifact}"):
        return None
    home = Path.home().joinpath(".m2", "repository", *group.split("."), artifact)
    jars = (jar for jar in home.glob("*/*.jar") if jar.stem == f"{artifact}-{jar.parent.name}")
    return max(jars, key=lambda jar: (jar.parent.name == version, jar.stat().st_mtime), default=None)
