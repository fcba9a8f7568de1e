"""The jars that a pom.xml names and that Maven has already fetched. Nothing is run, and nothing is fetched."""

import re
from pathlib import Path
from xml.etree import ElementTree

from refactorgpt.languages.project_folders import upward


def jars_for(file: Path) -> tuple[Path, ...]:
    """Where the version is not at hand, the one that was fetched last stands for it."""
    found: dict[Path, Path] = {}
    for pom in filter(Path.is_file, (folder / "pom.xml" for folder in upward(file))):
        try:
            root = ElementTree.parse(pom).getroot()
        except (ElementTree.ParseError, ValueError):
            continue
        for dependency in root.findall("{*}dependencies/{*}dependency"):
            group, artifact, version, scope = (
                dependency.findtext(f"{{*}}{name}", "").strip()
                for name in ("groupId", "artifactId", "version", "scope")
            )
            if scope == "test" or not re.fullmatch(r"\w[\w.-]* \w[\w.-]*", f"{group} {artifact}"):
                continue
            if named := re.fullmatch(r"\$\{([\w.-]+)\}", version):
                version = root.findtext(f"{{*}}properties/{{*}}{named[1]}", "")
            home = Path.home().joinpath(".m2", "repository", *group.split("."), artifact)
            jars = [jar for jar in home.glob("*/*.jar") if jar.stem == f"{artifact}-{jar.parent.name}"]
            if jars:
                found.setdefault(home, max(jars, key=lambda jar: (jar.parent.name == version, jar.stat().st_mtime)))
    return tuple(found.values())
