"""A Maven build: what its modules are, and what `mvn test` says."""

import re
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.project import Options, Suite
from refactorgpt.languages.java.jdk import Jdk
from refactorgpt.projects.builds import surefire
from refactorgpt.projects.builds.base import Build
from refactorgpt.projects.git import Clone
from refactorgpt.projects.java import analyzers
from refactorgpt.projects.java.module import Module, codec_for, level_of
from refactorgpt.projects.java.mvn import CLASS_PATH, WRAPPER, Maven, complaint, read_class_path
from refactorgpt.projects.java.workspace import JavaWorkspace
from refactorgpt.projects.runners.base import group_of
from refactorgpt.projects.runners.junit import JUnit
from refactorgpt.wiring import Product

EFFECTIVE_POM = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
LISTING = "refactorgpt.classpath"
MAY_FAIL = "-Dmaven.test.failure.ignore=true"
NONE_RAN = (
    "`mvn test` ran none of the project's test classes. For JUnit 5 or later it needs Maven 3.9, or "
    "maven-surefire-plugin 2.22 or later in pom.xml."
)
# The help plugin may repeat the XML declaration, and writes any property as a tag, whatever its name.
MALFORMED = re.compile(r"<\?xml .*?\?>|<(?![A-Za-z_][\w.-]*( ?/?>|\s+[\w.:-]+=))([^<>!?/][^<>]*?)(>[^<]*</\2>| ?/>)")


class MavenBuild(Build):
    def __init__(self, tree: Clone, scratch: Path, options: Options, product: Product) -> None:
        super().__init__(tree, scratch, options, product)
        if "pom.xml" not in tree.files():
            raise Refused("not_committed", "pom.xml is not committed to git. Commit it first.")
        jdk, origin = product.java.compiler.jdk, tree.origin
        self.maven = Maven(jdk, product.settings.cache_dir, origin.folder, options.maven_arguments)
        self.notes = self.maven.notes
        tree.carry(origin.listed("ls-files", "--others", "-z", "--", ".mvn", WRAPPER))
        self.maven.use_wrapper_in(tree.folder)
        self._reports: dict[Module, set[Path]] = {}
        """Each module, with the folders that Surefire may write to."""
        self._ran: set[str] = set()

    @staticmethod
    def serves(folder: Path) -> bool:
        return (folder / "pom.xml").is_file()

    def first(self, commit: str) -> Suite:
        poms = self.scratch / "effective.xml"
        describing = (CLASS_PATH, f"-Dmdep.outputFile=target/{LISTING}", EFFECTIVE_POM, f"-Doutput={poms}")
        started = time.time()
        passed, log = self.maven.run(self.tree.folder, "test", MAY_FAIL, *describing)
        if not passed:
            raise Refused(
                "does_not_build",
                f"The project does not build, so nothing was changed. `mvn test` says:\n{complaint(log)}",
            )
        root = effective_pom(poms.read_text("utf-8", "replace"))
        described = (pom for pom in root.findall("{*}project") or [root] if _text(pom, "packaging") != "pom")
        modules = {_module(pom, self.maven.jdk): pom for pom in described}
        self._reports = {module: _report_folders(pom, module.folder) for module, pom in modules.items()}
        suite = self._suite(commit, started, passed, log)
        if not suite.builds:
            raise Refused(
                "does_not_build",
                f"Tests fail and Surefire does not say which, so nothing was changed. It says:\n{complaint(log)}",
            )
        self._ran = set(map(group_of, (*suite.passed, *suite.failed)))
        if not self._ran and any(surefire.usual_classes(module.test_classes) for module in self._reports):
            self.notes.append(NONE_RAN)
        return suite

    def test(self, commit: str, seconds: float, only: Sequence[str], may_fail: bool) -> Suite:
        chosen = [f"-Dtest={','.join(only)}", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
        started, goals = time.time(), ["test"]
        if may_fail:
            goals.append(MAY_FAIL)
        if only:
            goals += chosen
        passed, log = self.maven.run(self.tree.folder, *goals, seconds=seconds)
        return self._suite(commit, started, passed, log, is_strict=not may_fail)

    def workspace(self) -> JavaWorkspace:
        return JavaWorkspace(self.tree, list(self._reports), self.product.java, self.scratch)

    def runners(self, workspace: JavaWorkspace) -> list[JUnit]:
        found = ((module, self._test_classes(module)) for module in self._reports)
        return [JUnit(self.maven, workspace, module, classes, self.scratch) for module, classes in found if classes]

    def violations(self, paths: Sequence[str]) -> dict[str, dict[str, int]] | None:
        try:
            return analyzers.pmd(self.maven, self.tree.folder, paths)
        except ToolFailed as error:
            self.notes.append(f"PMD was left out. {error.message}")
            return None

    def _suite(self, commit: str, started: float, ended_well: bool, log: str, is_strict: bool = False) -> Suite:
        results = [
            result
            for module, folders in self._reports.items()
            for folder in folders
            for result in surefire.in_reports(folder, module.test_classes, started - 1)
        ]
        reported = {group_of(name) for name, _ in results}
        logged = (result for result in surefire.in_log(log) if group_of(result[0]) not in reported)
        results += [result for result in logged if not reported or self._is_a_test_class(group_of(result[0]))]
        passed, failed = (tuple(sorted({name for name, ok in results if ok is wanted})) for wanted in (True, False))
        # It is red for a cause other than the tests that are named.
        is_broken = not (ended_well or is_strict) if failed else not ended_well or bool(surefire.FAILURE.search(log))
        self.complaint = complaint(log)
        return Suite(commit, passed, failed, round(time.time() - started, 1), not is_broken)

    def _test_classes(self, module: Module) -> list[str]:
        """Those that the build ran, which is what its includes and excludes come to."""
        guessed = [] if all(map(self._is_a_test_class, self._ran)) else surefire.usual_classes(module.test_classes)
        return sorted({*guessed, *(name for name in self._ran if surefire.is_compiled(name, module.test_classes))})

    def _is_a_test_class(self, name: str) -> bool:
        return any(surefire.is_compiled(name, module.test_classes) for module in self._reports)


def effective_pom(text: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(MALFORMED.sub("", text))
    except ElementTree.ParseError as error:
        raise ToolFailed("no_tool", f"What `mvn help:effective-pom` wrote cannot be read: {error}.") from error


def _module(pom: ElementTree.Element, jdk: Jdk) -> Module:
    target, sources, test_sources, classes, test_classes = (
        Path(_text(pom, f"build/{name}"))
        for name in ("directory", "sourceDirectory", "testSourceDirectory", "outputDirectory", "testOutputDirectory")
    )
    folder = next((around for around in sources.parents if (around / "pom.xml").exists()), target.parent)
    listing = folder / "target" / LISTING
    encoding = _setting(pom, "maven-compiler-plugin", "encoding", "project.build.sourceEncoding") or "utf-8"
    dependencies = tuple(read_class_path(listing)) if listing.exists() else ()
    settings = codec_for(encoding, jdk), level_of(classes), _test_options(pom, folder)
    return Module(folder, sources, test_sources, classes, test_classes, dependencies, *settings)


def _report_folders(pom: ElementTree.Element, folder: Path) -> set[Path]:
    named = ((each.text or "").strip() for each in pom.findall("{*}build//{*}reportsDirectory"))
    return {Path(_text(pom, "build/directory"), "surefire-reports"), *(folder / name for name in named)}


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
