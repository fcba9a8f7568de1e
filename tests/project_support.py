"""Projects as git repositories of a user's, among them the small Maven one in cases/project."""

import json
import shutil
import subprocess
import venv
from types import SimpleNamespace

from refactorgpt.languages.java.compiler import Surroundings
from refactorgpt.projects.java.module import Module
from refactorgpt.projects.java.workspace import JavaWorkspace
from tests.scripted_model import says
from tests.support import CASES, command, need

SHIPPING = "core/src/main/java/shop/Shipping.java"
PARCEL = "core/src/main/java/shop/Parcel.java"
QUOTE = "core/src/main/java/shop/Quote.java"
CUSTOMER = "core/src/main/java/shop/Customer.java"
CHECKOUT = "app/src/main/java/shop/app/Checkout.java"
POM = (
    "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>"
    "<version>1</version><dependencies>{}</dependencies></project>"
)
DEPENDENCY = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><scope>test</scope>"
LOMBOK = "org.projectlombok:lombok:1.18.42"
JUNITS = {
    "org.junit.Test": "junit:junit:4.13.2",
    "org.junit.jupiter.api.Test": "org.junit.jupiter:junit-jupiter:5.14.4",
}


def pom(*artifacts):
    return POM.format("".join(f"<dependency>{DEPENDENCY.format(*each.split(':'))}</dependency>" for each in artifacts))


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@localhost")
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True).stdout.decode()


def make_shop(folder, change=lambda folder: None):
    need(shutil.which("mvn") and shutil.which("git"), "Maven and git")
    shutil.copytree(CASES / "project", folder)
    change(folder)
    return committed(folder)


def shop_workspace(product, folder, *replacements, **classes):
    """The shop's core, with some of its text replaced, compiled without Maven."""
    texts = {path: source(path) for path in (SHIPPING, PARCEL, QUOTE, CUSTOMER)}
    texts |= {beside(name): f"package shop;\n\n{text}" for name, text in classes.items()}
    for path, old, new in replacements:
        assert old in texts[path]
        texts[path] = texts[path].replace(old, new)
    written(folder, texts)
    first, *others = texts.values()
    product.java.within(Surroundings(beside=tuple(others))).compile(first).write_classes(folder / "built")
    folders = (folder / name for name in ("core", "core/src/main/java", "core/src/test/java", "built", "tests"))
    tree = SimpleNamespace(folder=folder, files=lambda: list(texts))
    return JavaWorkspace(tree, [Module(*folders)], product.java, folder)


def beside(name):
    return PARCEL.replace("Parcel", name)


def written(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def committed(folder):
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Open the shop"]):
        git(folder, *arguments)
    return folder


def with_bare_environment(folder):
    """It has no pytest."""
    venv.create(folder / ".venv", symlinks=True)
    return written(folder, {".gitignore": ".venv\n_version.py\n"})


def plans(*techniques, questions=()):
    found = [{"technique": name, "first_line": 9, "last_line": 12, "why": "It is plainer."} for name in techniques]
    return says(json.dumps({"findings": found, "questions": list(questions)}))


def source(path):
    return (CASES / "project" / path).read_text(encoding="utf-8")


def project(folder, *options, status=0, **environment):
    done = command("project", folder, "--json", *options, REFACTORGPT_DATA_DIR=str(folder.parent), **environment)
    assert done.returncode == status, (done.stdout, done.stderr)
    return json.loads(done.stdout)


def classes(report):
    return {record["path"]: record for record in report["project"]["classes"]}
