"""Finds a JDK, or fetches one into the user's cache."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.domain.errors import ToolFailed

OLDEST = 17
PINNED = "openjdk 21.0.*"
EXE = ".exe" if os.name == "nt" else ""


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    def tool(self, name: str) -> str:
        return str(self.home / "bin" / f"{name}{EXE}")

    @property
    def readable(self) -> tuple[Path, ...]:
        """Debian keeps a JDK's settings in /etc, and conda keeps libraries beside it."""
        beside = [self.home.parent] if (self.home.parent.parent / "conda-meta").is_dir() else []
        return (*beside, self.home, *sorted(Path("/etc").glob("java*")))


def find_jdk(cache_dir: Path, named: Path | None = None) -> Jdk | None:
    if named:
        if jdk := _jdk_at(named):
            return jdk
        raise ToolFailed("no_jdk", f"REFACTORGPT_JAVA_HOME is {named}, which holds no JDK {OLDEST} or later.")
    return next(filter(None, map(_jdk_at, _homes(cache_dir))), None)


def install_jdk(cache_dir: Path) -> Jdk:
    import asyncio

    import rattler

    async def fetch() -> None:
        gateway = rattler.Gateway(cache_dir=cache_dir / "downloads")
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [PINNED], gateway=gateway, virtual_packages=machine)
        await rattler.install(records, cache_dir / "jdk", cache_dir=cache_dir / "downloads", show_progress=False)

    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class.
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        remedy = f"Connect to the network, or install JDK {OLDEST} or later yourself."
        raise ToolFailed("no_jdk", f"No JDK could be downloaded ({cause}). {remedy}") from error
    shutil.rmtree(cache_dir / "downloads", ignore_errors=True)
    if jdk := next(filter(None, map(_jdk_at, _cached_homes(cache_dir))), None):
        return jdk
    raise ToolFailed("no_jdk", f"The JDK that was downloaded to {cache_dir / 'jdk'} has no compiler.")


def _homes(cache_dir: Path) -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home)
    if javac := shutil.which("javac"):
        yield Path(javac).resolve().parent.parent
    # On macOS, the javac on the path is a stub that stands outside any JDK.
    yield from sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"), reverse=True)
    yield from _cached_homes(cache_dir)


def _cached_homes(cache_dir: Path) -> list[Path]:
    return [cache_dir / "jdk/lib/jvm", cache_dir / "jdk/Library/lib/jvm"]


def _jdk_at(home: Path) -> Jdk | None:
    try:
        version = re.search(r'JAVA_VERSION="((\d+)[^"]*)"', (home / "release").read_text())
    except OSError:
        return None
    if version and int(version[2]) >= OLDEST and (home / "bin" / f"javac{EXE}").exists():
        return Jdk(home.resolve(), version[1])
    return None
