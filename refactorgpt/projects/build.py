"""A project's own build: what its modules are, and what its whole test suite says."""

import re
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.project import Suite
from refactorgpt.projects.maven import CLASS_PATH, Maven, complaint, read_class_path

EFFECTIVE_POM = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
LISTING = "refactorgpt.classpath"
TESTING = ("test", "-Dmaven.test.failure.ignore=true")
# The help plugin may repeat the XML declaration, and writes any property as a tag, whatever its name.
MALFORMED = re.compile(r"<\?xml .*?\?>|<(\w[\w.-]*[^\w\s.:/>-][^\s>]*|\d[^\s>]*)(>.*?</\1>| ?/>)")
JAVA_0 = 44
"""A class file's major version, less the Java version that it is for."""


@dataclass(frozen=True)
class Module:
    folder: Path
    target: Path
    sources: Path
    test_sources: Path
    classes: Path
    test_classes: Path
    dependencies: tuple[Path, ...]
    """Jars, and the class folders of other modules."""
    encoding: str
    compiler_options: tuple[str, ...]
    test_options: tuple[str, ...]


class Build:
    def __init__(self, maven: Maven, folder: Path) -> None:
        self.maven = maven
        self.modules: list[Module] = []
        self.log = ""
        self._folder = folder

    def first(self, commit: str, scratch: Path) -> Suite:
        """Runs the suite, and learns the modules."""
        poms = scratch / "effective.xml"
        goals = (*TESTING, CLASS_PATH, f"-Dmdep.outputFile=target/{LISTING}", EFFECTIVE_POM, f"-Doutput={poms}")
        started = time.monotonic()
        passed, self.log = self.maven.run(self._folder, *goals)
        if not passed:
            raise Refused(
                "does_not_build",
                f"The project does not build, so nothing was changed. `mvn test` says:\n{complaint(self.log)}",
            )
        root = ElementTree.fromstring(MALFORMED.sub("", poms.read_text("utf-8", "replace")))
        described = root.findall("{*}project") or [root]
        self.modules = [_module(pom) for pom in described if _text(pom, "packaging") != "pom"]
        return self._suite(commit, started, builds=True)

    def test(self, commit: str, seconds: float, only: Sequence[str] = ()) -> Suite:
        """`only` names test classes."""
        chosen = [f"-Dtest={','.join(only)}", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
        started = time.monotonic()
        passed, self.log = self.maven.run(self._folder, *TESTING, *chosen * bool(only), seconds=seconds)
        return self._suite(commit, started, builds=passed)

    def _suite(self, commit: str, started: float, builds: bool) -> Suite:
        results = [result for module in self.modules for result in _results(module)]
        failed = {name for name, passed in results if not passed}
        passed = tuple(sorted(name for name, passed in results if passed))
        return Suite(commit, passed, tuple(sorted(failed)), round(time.monotonic() - started, 1), builds)


def test_classes(module: Module) -> list[str]:
    """Those that the last build ran, which is what the POM's includes and excludes come to."""
    return sorted({class_of(name) for name, _ in _results(module)})


def class_of(test: str) -> str:
    """The outermost class."""
    return re.split("[#$]", test)[0]


def method_of(test: str) -> str:
    """Without the arguments, whose text may change from run to run."""
    owner, _, method = test.partition("#")
    return f"{owner}#{re.split(r'[^A-Za-z0-9_$]', method)[0]}"


def _results(module: Module) -> Iterator[tuple[str, bool]]:
    for report in sorted((module.target / "surefire-reports").glob("TEST-*.xml")):
        with suppress(ElementTree.ParseError):
            suite = ElementTree.parse(report).getroot()
            for case in suite.iter("testcase"):
                owner = case.get("classname", "")
                owner = owner if re.fullmatch(r"[\w.$]+", owner) else report.stem.removeprefix("TEST-")
                marks = {child.tag for child in case}
                if "skipped" not in marks:
                    yield f"{owner}#{case.get('name', '')}", not marks & {"failure", "error"}


def _module(pom: ElementTree.Element) -> Module:
    target, sources, test_sources, classes, test_classes = (
        Path(_text(pom, f"build/{name}"))
        for name in ("directory", "sourceDirectory", "testSourceDirectory", "outputDirectory", "testOutputDirectory")
    )
    folder = next((around for around in sources.parents if (around / "pom.xml").exists()), target.parent)
    listing = folder / "target" / LISTING
    encoding = _setting(pom, "maven-compiler-plugin", "encoding", "project.build.sourceEncoding") or "utf-8"
    dependencies = tuple(read_class_path(listing)) if listing.exists() else ()
    options = _compiler_options(pom, classes), _test_options(pom, folder)
    return Module(folder, target, sources, test_sources, classes, test_classes, dependencies, encoding, *options)


def _compiler_options(pom: ElementTree.Element, classes: Path) -> tuple[str, ...]:
    """The level is read from the classes, since a POM has many ways to set it."""
    compiled = (path for path in classes.rglob("*.class") if "-" not in path.stem and "META-INF" not in path.parts)
    level = next((str(int.from_bytes(path.read_bytes()[6:8]) - JAVA_0) for path in compiled), None)
    is_strict = _setting(pom, "maven-compiler-plugin", "release", "maven.compiler.release")
    leveled = () if not level else ("--release", level) if is_strict else ("-source", level, "-target", level)
    return ("-g", "-parameters", *leveled)


def _test_options(pom: ElementTree.Element, folder: Path) -> tuple[str, ...]:
    line = re.sub(r"[@$]\{[^}]*\}", "", _setting(pom, "maven-surefire-plugin", "argLine", "argLine"))
    configuration = _configuration(pom, "maven-surefire-plugin")
    variables = [] if configuration is None else configuration.findall("{*}systemPropertyVariables/*")
    properties = (f"-D{variable.tag.rpartition('}')[2]}={variable.text or ''}" for variable in variables)
    return ("-ea", f"-Dbasedir={folder}", *(word for word in shlex.split(line) if "jacoco" not in word), *properties)


def _setting(pom: ElementTree.Element, plugin: str, name: str, fallback: str) -> str:
    configuration = _configuration(pom, plugin)
    value = "" if configuration is None else _text(configuration, name)
    return value if value and not value.startswith("${") else _text(pom, f"properties/{fallback}")


def _configuration(pom: ElementTree.Element, plugin: str) -> ElementTree.Element | None:
    plugins = (found for found in pom.findall("{*}build/{*}plugins/{*}plugin") if _text(found, "artifactId") == plugin)
    return next((found.find("{*}configuration") for found in plugins), None)


def _text(element: ElementTree.Element, path: str) -> str:
    return element.findtext("/".join("{*}" + step for step in path.split("/")), "").strip()
