"""The helper and the guests as one jar, built once for each version of them and of the JDK."""

import hashlib
import json
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from refactorgpt import resources
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.jdk import Jdk

HELPER_SOURCES = Path(__file__).parent / "helper"
LEAN_JVM = ("-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable")
HELPER = "refactorgpt.helper.Helper"
ARCHIVE = "javac.jsa"
"""The classes that a compilation loads, as the JVM keeps them. It halves the time to a first answer."""
REHEARSAL = (
    "class A { void f(java.util.List<String> a) { for (String s : a) a.forEach(b -> f(java.util.List.of(b + 1))); } }"
)


def built(jdk: Jdk, cache_dir: Path) -> Path:
    sources = sorted([*HELPER_SOURCES.glob("*.java"), *(resources.GUEST / "java").glob("*.java")])
    digest = hashlib.sha256(b"".join([jdk.version.encode(), *map(Path.read_bytes, sources)])).hexdigest()[:16]
    jar = cache_dir / "java" / digest / "refactorgpt.jar"
    if jar.exists():
        return jar
    try:
        jar.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=jar.parent) as folder:
            javac = [jdk.tool("javac"), "-XDstringConcat=inline", "-encoding", "utf-8", "-d", folder]
            subprocess.run([*javac, *map(str, sources)], capture_output=True, check=True, env=environment())
            with zipfile.ZipFile(Path(folder, jar.name), "w") as archive:
                for path in sorted(Path(folder).rglob("*.class")):
                    archive.write(path, path.relative_to(folder))
            # Moved into place whole, since another process may be building it too.
            os.replace(Path(folder, jar.name), jar)
            _archive(jdk, jar, Path(folder, ARCHIVE))
    except subprocess.CalledProcessError as error:
        complaint = error.stderr.decode(errors="replace")
        raise ToolFailed("no_jdk", f"The JDK at {jdk.home} could not build the Java helper: {complaint}") from error
    except OSError as error:
        remedy = "Set REFACTORGPT_CACHE_DIR to a folder that can be written to."
        raise ToolFailed("no_cache", f"The Java helper could not be built: {error}. {remedy}") from error
    return jar


def archive_options(jar: Path) -> tuple[str, ...]:
    """For a JVM that compiles. It passes over an archive that does not fit, but one that is missing slows it down."""
    archive = jar.with_name(ARCHIVE)
    return (f"-XX:SharedArchiveFile={archive}",) if archive.exists() else ()


def environment() -> dict[str, str]:
    return {"LANG": "C.UTF-8", **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}}


def _archive(jdk: Jdk, jar: Path, draft: Path) -> None:
    """Not every JDK can write one."""
    request = {"sources": [REHEARSAL], "tree": True, "path": [], "options": [], "deepest": len(REHEARSAL)}
    command = [jdk.tool("java"), *LEAN_JVM, f"-XX:ArchiveClassesAtExit={draft}", "-cp", str(jar), HELPER, str(jar)]
    line = json.dumps(request, separators=(",", ":")).encode()
    done = subprocess.run(command, input=line, capture_output=True, env=environment())
    if not done.returncode and draft.exists():
        os.replace(draft, jar.with_name(ARCHIVE))
