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
from refactorgpt.projects.processes import TOOLS

CLASS_PATH = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
NEWER = "3.9.16"
TOO_OLD = re.compile(r"requires Maven version|RequireMavenVersion")
COMMAND = "mvn.cmd" if os.name == "nt" else "mvn"
WRAPPER = "mvnw.cmd" if os.name == "nt" else "mvnw"
FETCH_SECONDS = 900
NAMES_A_FILE = re.compile(r"(-g?s|--(?:global-)?settings|-Dmaven\.repo\.local)[= ]?\s*(.+)")
TAKES_A_FILE = ("-s", "-gs", "--settings", "--global-settings")


class Maven:
    def __init__(self, jdk: Jdk, cache_dir: Path, checkout: Path, arguments: Sequence[str] = ()) -> None:
        """`checkout` is the user's own, from which relative paths in their options start."""
        self.jdk = jdk
        self.notes: list[str] = []
        self._installed = self._command = list(filter(None, [shutil.which(COMMAND)]))
        if (wrapper := checkout / WRAPPER).is_file():
            self._command = [str(wrapper)] if os.access(wrapper, os.X_OK) else ["sh", str(wrapper)]
        if not self._command:
            raise ToolFailed("no_maven", "The project has no `mvnw`, and `mvn` is not on the PATH.")
        self._is_fetched = False
        self._cache = cache_dir / "maven"
        given, self._arguments = _repository_options(arguments, checkout)
        self._repositories = list((_repository_options(_configured(checkout), checkout)[0] | given).values())

    def use_wrapper_in(self, folder: Path) -> None:
        """A wrapper builds the project that it lies in, so the clone's own must be run."""
        if self._command is self._installed:
            return
        self._command = [*self._command[:-1], str(folder / WRAPPER)]
        starts, log = self._run(self._command, folder, ["--version"], FETCH_SECONDS)
        if not starts and self._installed:
            self._command = self._installed
            self.notes.append(f"`{WRAPPER}` does not start, so the installed Maven was used. {complaint(log)}")

    def run(self, folder: Path, *goals: str, seconds: float | None = None) -> tuple[bool, str]:
        """Fetches a newer Maven if the project asks for one."""
        passed, log = self._run(self._command, folder, (*self._repositories, *self._arguments, *goals), seconds)
        if not passed and not self._is_fetched and TOO_OLD.search(log):
            self._command, self._is_fetched = [str(self._newer())], True
            self.notes.append(f"The project asks for a newer Maven than the one installed, so {NEWER} was fetched.")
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
                goals = (*self._repositories, CLASS_PATH, "-Dmdep.outputFile=found.txt")
                passed, log = self._run(self._installed or self._command, Path(folder), goals, FETCH_SECONDS)
                if not passed:
                    raise ToolFailed("no_tool", f"Maven could not fetch {coordinates[0]}: {complaint(log)}")
                os.replace(Path(folder, "found.txt"), listing)
        return read_class_path(listing)

    def _run(
        self, command: Sequence[str], folder: Path, arguments: Sequence[str], seconds: float | None
    ) -> tuple[bool, str]:
        quiet = ("--batch-mode", "--no-transfer-progress", "-Dstyle.color=never")
        has_a_jdk = os.environ.get("JAVA_HOME") or shutil.which("javac")
        variables = {} if has_a_jdk else {"JAVA_HOME": str(self.jdk.home)}
        return processes.run([*command, *quiet, *arguments], folder, seconds, **variables)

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
    lines = [line[:400] for line in dict.fromkeys(errors) if not advice.match(line)]
    # Tests that fail are let through, so what stopped the build may come after many of them.
    return "\n".join([*lines[:6], *(line for line in lines[6:] if line.startswith("Failed to execute goal"))])


def read_class_path(path: Path) -> list[Path]:
    return [Path(entry) for entry in path.read_text(encoding="utf-8").strip().split(os.pathsep) if entry]


def _dependency(coordinates: str) -> str:
    parts = coordinates.split(":")
    tags = zip(("groupId", "artifactId", "version", "classifier", "type"), parts, strict=False)
    alone = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
    named = "".join(f"<{tag}>{part}</{tag}>" for tag, part in tags)
    return f"<dependency>{named}{alone if len(parts) > 3 else ''}</dependency>"


def _configured(checkout: Path) -> list[str]:
    file = checkout / ".mvn" / "maven.config"
    lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def _repository_options(arguments: Sequence[str], checkout: Path) -> tuple[dict[str, str], list[str]]:
    """Those that say where artifacts come from, by name and with whole paths, and then the others."""
    found, others, pending = {}, [], iter(arguments)
    for argument in pending:
        if named := NAMES_A_FILE.fullmatch(f"{argument} {next(pending, '')}" if argument in TAKES_A_FILE else argument):
            name = {"-s": "--settings", "-gs": "--global-settings"}.get(named[1], named[1])
            path = re.sub(r"\$\{(session\.root|maven\.multiModuleProject)Directory\}", ".", named[2].strip('"'))
            is_here = Path(path).exists() and not (checkout / path).exists()
            found[name] = f"{name}={Path(path).resolve() if is_here else checkout / os.path.expanduser(path)}"
        elif argument in ("-o", "--offline"):
            found["--offline"] = "--offline"
        else:
            others.append(argument)
    return found, others
