import os
import subprocess
import sys
from pathlib import Path

import pytest

from refactorgpt.checker import Checker
from refactorgpt.languages.java.lexer import public_class
from tests.support import CASES, need, text_of

pytestmark = pytest.mark.usefixtures("short_lived_jvms")
LIBRARIES = (
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-*[a-z]",
    "opentest4j",
    "apiguardian-api",
    "picocli",
    "open-test-*[a-z]",
)
JUNIT = [str(jar) for name in LIBRARIES for jar in Path("/usr/share/java").glob(f"{name}.jar")]


def exported(toolchain, folder, file_name):
    before, after = text_of(folder, "before.*"), text_of(folder, "after.*")
    with Checker(toolchain, before, text_of(folder, "stdin.txt")) as checker:
        is_different = checker.check(after).different
        return before, after, is_different, *checker.tests(file_name)


@pytest.mark.parametrize(
    "name",
    [
        "parcel-postage",
        "print-queue",
        "lift-panel",
        "recipe-ingredients",
        "invoice-numbers",
    ],
)
def test_pytest_passes_on_the_original_and_catches_the_fault(product, tmp_path, name):
    before, after, is_different, file_name, text = exported(product.python, CASES / "pairs/python" / name, "program.py")
    (tmp_path / file_name).write_text(text, encoding="utf-8")
    for code, status in ((before, 0), (after, int(is_different))):
        (tmp_path / "program.py").write_text(code, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-x"], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout


@pytest.mark.parametrize("name", ["wire-transfer", "gym-lockers"])
def test_junit_passes_on_the_original_and_catches_the_fault(product, tmp_path, name):
    need(any("console" in jar for jar in JUNIT), "Debian's junit5")
    before, after, is_different, file_name, text = exported(product.java, CASES / "pairs/java" / name, "")
    (tmp_path / file_name).write_text(text, encoding="utf-8")
    jdk, path = product.java.compiler.jdk, os.pathsep.join([".", *JUNIT])
    for code, status in ((before, 0), (after, int(is_different))):
        (tmp_path / f"{public_class(code)}.java").write_text(code, encoding="utf-8")
        built = subprocess.run(
            [jdk.tool("javac"), "-encoding", "utf-8", "-cp", path, *tmp_path.glob("*.java")],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert built.returncode == 0, built.stderr
        launch = [
            "org.junit.platform.console.ConsoleLauncher",
            "--fail-if-no-tests",
            "-c",
            file_name.removesuffix(".java"),
        ]
        done = subprocess.run([jdk.tool("java"), "-cp", path, *launch], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
