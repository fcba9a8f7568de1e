"""Runs chosen tests of one module in a JVM that stays warm, which is what makes a round far quicker than Maven."""

import os
import re
import secrets
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from refactorgpt.projects import processes
from refactorgpt.projects.build import Module
from refactorgpt.projects.maven import TOOLS, Maven

JACOCO = ("org.jacoco:org.jacoco.agent:0.8.16:runtime", "org.jacoco:org.jacoco.cli:0.8.16:nodeps")
PLATFORM = "1.14.4"
"""For a project that has only JUnit 4."""


@dataclass
class Outcome:
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    """Each with what it said."""
    reached: set[tuple[str, int]] = field(default_factory=set)
    missed: set[tuple[str, int]] = field(default_factory=set)
    """Lines, each with its outermost class."""
    seconds: dict[str, float] = field(default_factory=dict)
    """By test class."""
    broke_in: str | None = None
    """The test class in which the JVM ended, or was stopped for hanging."""


class WarmTests:
    def __init__(self, maven: Maven, module: Module, scratch: Path) -> None:
        self._jdk = maven.jdk
        self._module = module
        self._mark = secrets.token_hex(8)
        self._process: subprocess.Popen[bytes] | None = None
        jars = [entry for entry in module.dependencies if entry.is_file()]
        path = os.pathsep.join(map(str, (*jars, *maven.artifacts(*_launcher(jars), *JACOCO))))
        # In a file, since a class path can be longer than a command line may be.
        self._arguments = scratch / f"{self._mark}.arguments"
        self._arguments.write_text('-cp "{}"'.format(path.replace("\\", "\\\\").replace('"', '\\"')), encoding="utf-8")

    def run(self, folders: Sequence[Path], watched: Sequence[str], tests: Sequence[str], seconds: float) -> Outcome:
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
        pipe, environment = subprocess.PIPE, processes.environment(self._jdk)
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


def _launcher(jars: Sequence[Path]) -> list[str]:
    """What Surefire would add: the launcher and the engines, in the version of the project's JUnit."""
    names = " ".join(jar.name for jar in jars)
    found = re.search(r"junit-platform-commons-(\S+)\.jar", names)
    platform = found[1] if found else PLATFORM
    engine = re.sub(r"^1\.", "5.", platform)
    wanted = [f"org.junit.platform:junit-platform-launcher:{platform}"]
    wanted += [f"org.junit.jupiter:junit-jupiter-engine:{engine}"] * ("junit-jupiter-api" in names)
    return wanted + [f"org.junit.vintage:junit-vintage-engine:{engine}"] * (not found or "junit-vintage" in names)
