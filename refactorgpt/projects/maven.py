"""Runs Maven, and fetches tools through it, so that the user's own mirrors and proxies apply."""

import hashlib
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from string import Template

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.projects import processes

CLASS_PATH = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
NEWER = "3.9.16"
TOO_OLD = re.compile(r"requires Maven version|RequireMavenVersion")
COMMAND = "mvn.cmd" if os.name == "nt" else "mvn"
TOOLS = Path(__file__).parent / "tools"
FETCH_SECONDS = 900


class Maven:
    def __init__(self, jdk: Jdk, cache_dir: Path, arguments: Sequence[str] = ()) -> None:
        found = shutil.which(COMMAND)
        if not found:
            raise ToolFailed("no_maven", "Project mode needs Maven, and `mvn` is not on the PATH.")
        self.jdk = jdk
        self.is_fetched = False
        self._command = found
        self._cache = cache_dir / "maven"
        self._arguments = tuple(arguments)

    def run(self, folder: Path, *goals: str, seconds: float | None = None) -> tuple[bool, str]:
        """Fetches a newer Maven if the project asks for one."""
        passed, log = self._run(folder, (*self._arguments, *goals), seconds)
        if not passed and not self.is_fetched and TOO_OLD.search(log):
            self._command, self.is_fetched = str(self._newer()), True
            return self.run(folder, *goals, seconds=seconds)
        return passed, log

    def artifacts(self, *coordinates: str) -> list[Path]:
        """The files of `group:artifact:version[:classifier[:type]]`. One without a classifier brings what it needs."""
        listing = self._cache / f"{hashlib.sha256(' '.join(coordinates).encode()).hexdigest()[:16]}.txt"
        if not listing.exists() or not all(path.exists() for path in read_class_path(listing)):
            self._cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._cache) as folder:
                pom = Template((TOOLS / "pom.xml.template").read_text(encoding="utf-8"))
                Path(folder, "pom.xml").write_text(pom.substitute(dependencies="".join(map(_dependency, coordinates))))
                goals = (*_repository_options(self._arguments), CLASS_PATH, "-Dmdep.outputFile=found.txt")
                passed, log = self._run(Path(folder), goals, FETCH_SECONDS)
                if not passed:
                    raise ToolFailed("no_tool", f"Maven could not fetch {coordinates[0]}: {complaint(log)}")
                os.replace(Path(folder, "found.txt"), listing)
        return read_class_path(listing)

    def _run(self, folder: Path, arguments: Sequence[str], seconds: float | None) -> tuple[bool, str]:
        quiet = ("--batch-mode", "--no-transfer-progress", "-Dstyle.color=never")
        return processes.run([self._command, *quiet, *arguments], folder, self.jdk, seconds)

    def _newer(self) -> Path:
        home = self._cache / f"apache-maven-{NEWER}"
        if not home.exists():
            archive = self.artifacts(f"org.apache.maven:apache-maven:{NEWER}:bin:zip")[0]
            with tempfile.TemporaryDirectory(dir=self._cache) as folder, zipfile.ZipFile(archive) as files:
                files.extractall(folder)
                Path(folder, home.name, "bin", COMMAND).chmod(0o755)
                os.replace(Path(folder, home.name), home)
        return home / "bin" / COMMAND


def complaint(log: str) -> str:
    """Maven's first errors, without its advice on how to see more."""
    errors = re.findall(r"(?m)^(?:\x1b\[0m)*\[(?:ERROR|FATAL)\] +(\S.*)", log) or log.strip().splitlines()[-3:]
    advice = re.compile(r"-> \[Help|To see the full|Re-run Maven|For more information|\[Help \d|After correcting|mvn <")
    return "\n".join([line[:400] for line in dict.fromkeys(errors) if not advice.match(line)][:6])


def read_class_path(path: Path) -> list[Path]:
    return [Path(entry) for entry in path.read_text(encoding="utf-8").strip().split(os.pathsep) if entry]


def _dependency(coordinates: str) -> str:
    parts = coordinates.split(":")
    tags = zip(("groupId", "artifactId", "version", "classifier", "type"), parts, strict=False)
    alone = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
    return (
        f"<dependency>{''.join(f'<{tag}>{part}</{tag}>' for tag, part in tags)}{alone * (len(parts) > 3)}</dependency>"
    )


def _repository_options(arguments: Sequence[str]) -> list[str]:
    """Those of the user's arguments that say where artifacts come from."""
    kept = []
    for earlier, argument in zip(("", *arguments), arguments, strict=False):
        is_about_repositories = re.fullmatch(r"-o|--offline|-s|--settings(=.*)?|-Dmaven\.repo\.local=.*", argument)
        kept += [argument] if is_about_repositories or earlier in ("-s", "--settings") else []
    return kept
