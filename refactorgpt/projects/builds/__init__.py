"""Builds. Each runs a project's whole suite as its user does, and knows its sources and its test runners."""

from pathlib import Path

from refactorgpt.domain.errors import Refused
from refactorgpt.projects.builds.base import Build
from refactorgpt.projects.builds.maven import MavenBuild
from refactorgpt.projects.builds.python import PythonBuild

BUILDS = (MavenBuild, PythonBuild)


def build_for(folder: Path) -> type[Build]:
    if not folder.is_dir():
        raise Refused("not_a_project", f"There is no folder {folder}.")
    if any(folder.glob("build.gradle*")) and not MavenBuild.serves(folder):
        raise Refused("not_a_project", f"{folder} has no pom.xml, and Gradle builds are not supported.")
    for kind in BUILDS:
        if kind.serves(folder):
            return kind
    raise Refused("not_a_project", f"{folder} has no pom.xml and no Python files. Name the project's top folder.")
