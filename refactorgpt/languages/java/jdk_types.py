"""Which packages of the JDK hold a type of each name."""

import functools
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.languages.java.own_jar import LEAN_JVM


@functools.cache
def packages_by_name(jdk: Jdk, helper: Path) -> Mapping[str, list[str]]:
    """Listed once, and kept beside the helper's jar."""
    kept = helper.with_name("types.txt")
    found = defaultdict(list)
    for qualified in (kept.read_text() if kept.exists() else _listed(jdk, helper, kept)).split():
        package, _, name = qualified.rpartition(".")
        found[name].append(package)
    return dict(found)


def _listed(jdk: Jdk, helper: Path, kept: Path) -> str:
    command = [jdk.tool("java"), *LEAN_JVM, "-cp", str(helper), "refactorgpt.helper.JdkTypes"]
    environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    try:
        names = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise ToolFailed("no_jdk", f"The JDK at {jdk.home} could not list its types: {error}") from error
    with suppress(OSError), tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        Path(folder, kept.name).write_text(names)
        os.replace(Path(folder, kept.name), kept)
    return names
