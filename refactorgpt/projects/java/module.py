"""One part of a Java project that is compiled and tested as a whole."""

import codecs
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.projects import processes

JAVA_0 = 44
"""A class file's major version, less the Java version that it is for."""


@dataclass(frozen=True)
class Module:
    folder: Path
    sources: Path
    test_sources: Path
    classes: Path
    test_classes: Path
    dependencies: tuple[Path, ...] = ()
    """Jars, and the class folders of other modules."""
    encoding: str = "utf-8"
    level: int | None = None
    """The version of Java that it is written for."""
    test_options: tuple[str, ...] = ()
    """For the JVM that runs its tests."""


def level_of(classes: Path) -> int | None:
    """It is read from the classes, since a build has many ways to set it."""
    compiled = (path for path in classes.rglob("*.class") if "-" not in path.stem and "META-INF" not in path.parts)
    return next((int.from_bytes(path.read_bytes()[6:8]) - JAVA_0 for path in compiled), None)


def codec_for(encoding: str, jdk: Jdk) -> str:
    """Python's name for what Java calls this."""
    with suppress(LookupError):
        return codecs.lookup(encoding).name
    is_known, aliases = processes.run([jdk.tool("java"), "Aliases.java", encoding], processes.TOOLS)
    for alias in aliases.split() if is_known else ():
        with suppress(LookupError):
            return codecs.lookup(alias).name
    raise Refused("unknown_encoding", f"The project's sources are in {encoding}, which cannot be read here.")
