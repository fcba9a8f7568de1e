"""Runs chosen tests of one module in a JVM that stays warm, which is what makes a round far quicker than Maven."""

import os
import re
import secrets
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from refactorgpt.projects import processes
from refactorgpt.projects.java.module import Module
from refactorgpt.projects.java.mvn import Maven
from refactorgpt.projects.java.workspace import JavaWorkspace
from refactorgpt.projects.processes import TOOLS
from refactorgpt.projects.runners.base import Outcome, Runner
from refactorgpt.projects.workspace import Built
from refactorgpt.sandbox import scratch_folder

JACOCO = ("org.jacoco:org.jacoco.agent:0.8.16:runtime", "org.jacoco:org.jacoco.cli:0.8.16:nodeps")
PLATFORM = "1.14.4"
"""For a project that has only JUnit 4."""
OLD_JUNIT = re.compile(r"junit(-dep)?-(3\.|4\.(\d|10|11)\.).*")
"""The engine for JUnit 4 refuses these, and brings a later one that runs their tests."""


class JUnit(Runner):
    def __init__(
        self, maven: Maven, workspace: JavaWorkspace, module: Module, classes: list[str], scratch: Path
    ) -> None:
        self.groups = classes
        self._jdk = maven.jdk
        self._workspace = workspace
        self._module = module
        self._mark = secrets.token_hex(8)
        self._process: subprocess.Popen[bytes] | None = None
        jars = [entry for entry in module.dependencies if entry.is_file() and not OLD_JUNIT.fullmatch(entry.name)]
        path = os.pathsep.join(map(str, (*jars, *maven.artifacts(*_launcher(jars), *JACOCO))))
        # In a file, since a class path can be longer than a command line may be.
        self._arguments = scratch / f"{self._mark}.arguments"
        self._arguments.write_text('-cp "{}"'.format(path.replace("\\", "\\\\").replace('"', '\\"')), encoding="utf-8")

    def related(self, paths: Iterable[str]) -> list[str]:
        dependents = self._workspace.graph.dependents(map(self._workspace.name_of, paths))
        return [name for name in dependents if name in self.groups]

    def run(self, groups: Sequence[str], seconds: float, built: Built | None = None) -> Outcome:
        folders = self._workspace.class_folders([self._module], with_tests=True)
        if not built or not built.compilation:
            return self._ask(folders, (), groups, seconds)
        paths = {self._workspace.name_of(path): path for path in built.changes}
        with scratch_folder() as changed:
            watched = [name for name in built.compilation.write_classes(changed) if name.partition("$")[0] in paths]
            outcome = self._ask([changed, *folders], watched, groups, seconds)
        reached, missed = ({(paths[name], line) for name, line in each} for each in (outcome.reached, outcome.missed))
        missed = {(path, line) for path, start in missed - reached for line in _wrapped(built.changes[path], start)}
        outcome.reached, outcome.missed = reached, missed - reached
        return outcome

    def _ask(self, folders: Sequence[Path], watched: Sequence[str], tests: Sequence[str], seconds: float) -> Outcome:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        outcome = Outcome(broke_in="")
        impatience = threading.Timer(seconds, processes.end, [process])
        impatience.start()
        try:
            with suppress(OSError):
                process.stdin.write(
                    "".join("\t".join(map(str, names)) + "\n" for names in (folders, watched, tests)).encode()
                )
                process.stdin.flush()
            for line in process.stdout:
                mark, *fields = line.decode(errors="replace").rstrip("\r\n").split("\t")
                if mark == self._mark:
                    _note(outcome, *fields)
                if outcome.broke_in is None:
                    return outcome
        finally:
            impatience.cancel()
        self.close()
        return outcome

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                processes.end(process)

    def _start(self) -> "subprocess.Popen[bytes]":
        options = ("-XX:TieredStopAtLevel=1", "-Djacoco-agent.output=none", *self._module.test_options)
        argv = [self._jdk.tool("java"), *options, f"@{self._arguments}", str(TOOLS / "Tests.java"), self._mark]
        pipe, environment = subprocess.PIPE, processes.environment()
        return subprocess.Popen(
            argv, cwd=self._module.folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )


def _note(outcome: Outcome, word: str, name: str = "", detail: str = "") -> None:
    if word in ("class", "done"):
        outcome.broke_in = name or None
    elif word == "took":
        outcome.seconds[name] = int(detail) / 1000
    elif word == "passed":
        outcome.passed.add(name)
    elif word == "failed":
        outcome.failed[name] = detail
    else:
        lines = outcome.reached if word == "reached" else outcome.missed
        lines.add((name.replace("/", ".").partition("$")[0], int(detail)))


def _wrapped(code: str, start: int) -> Iterator[int]:
    """The lines of a statement, of which JaCoCo may know only the first."""
    for number, line in enumerate(code.split("\n")[start - 1 :], start):
        yield number
        if re.search(r"[;{}:]\s*(//.*|/\*.*)?$", line):
            return


def _launcher(jars: Sequence[Path]) -> list[str]:
    """What Surefire would add: the launcher and the engines, in the version of the project's JUnit."""
    names = " ".join(jar.name for jar in jars)
    found = re.search(r"junit-platform-commons-(\S+)\.jar", names)
    platform = found[1] if found else PLATFORM
    engine = re.sub(r"^1\.", "5.", platform)
    wanted = [f"org.junit.platform:junit-platform-launcher:{platform}"]
    if "junit-jupiter-api" in names:
        wanted.append(f"org.junit.jupiter:junit-jupiter-engine:{engine}")
    if not found or "junit-vintage" in names:
        wanted.append(f"org.junit.vintage:junit-vintage-engine:{engine}")
    return wanted
