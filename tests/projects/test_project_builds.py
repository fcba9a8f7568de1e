"""Never a red branch: builds as people really set them up, with the real Maven and git."""

import os
import shutil
from pathlib import Path

import pytest

from refactorgpt import techniques
from refactorgpt.domain.project import ClassRecord, Options, Project, Result
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.builds.maven import NONE_RAN, MavenBuild, effective_pom
from refactorgpt.projects.git import Repository
from refactorgpt.projects.java import checkstyle
from refactorgpt.projects.java.mvn import complaint
from refactorgpt.projects.last_suite import LastSuite
from tests.project_support import PARCEL, classes, committed, git, make_shop, plans, project, shop_workspace, written
from tests.scripted_model import writes
from tests.support import CASES, need

pytestmark = pytest.mark.usefixtures("short_lived_jvms")

FEE, TAX = (f"src/main/java/shop/{name}.java" for name in ("Fee", "Tax"))
SOURCES = {
    FEE: "package shop;\n\n// \u6599\u91d1 \u2460\npublic class Fee {\n    public int of(int grams) {\n"
    "        int fee = grams * 3;\n        return fee;\n    }\n}\n",
    TAX: "package shop;\n\npublic class Tax {\n    public int of(int cents) {\n        return cents;\n    }\n}\n",
    "src/test/java/shop/FeeTest.java": (CASES / "builds" / "FeeTest.java").read_text(encoding="utf-8"),
}
WITH_A_FIELD = SOURCES[TAX].replace("Tax {", "Tax {\n    private static final int UNUSED = 0;")
COMMIT_ID = """<plugin><groupId>pl.project13.maven</groupId><artifactId>git-commit-id-plugin</artifactId>
<version>4.9.10</version><executions><execution><goals><goal>revision</goal></goals></execution></executions></plugin>"""


def one_module(folder, surefire, plugins="", encoding="UTF-8"):
    need(shutil.which("mvn") and shutil.which("git"), "Maven and git")
    pom = (CASES / "builds" / "pom.xml").read_text(encoding="utf-8").replace("UTF-8", encoding)
    pom = pom.replace("<!-- surefire -->", surefire).replace("<!-- plugins -->", plugins)
    sources = {path: text.encode("utf-8" if encoding == "UTF-8" else "cp932") for path, text in SOURCES.items()}
    return written(folder, {"pom.xml": pom, ".gitignore": "target\nsettings.xml\n", **sources})


@pytest.mark.slow
def test_an_awkward_project_is_built_as_its_user_builds_it(tmp_path, model, product):
    """Its tests have a display name, and pass only with its wrapper, its options, its JDK and its submodule."""
    shop = one_module(
        tmp_path / "shop", "<reportsDirectory>target/elsewhere</reportsDirectory>", COMMIT_ID, "Windows-31J"
    )
    (tmp_path / "jdk").symlink_to(product.java.compiler.jdk.home)
    usual = Path.home() / ".m2" / "settings.xml"
    files = {
        "mvnw": '#!/bin/sh\nexec mvn -Dwrapped=yes "$@"\n',
        ".mvn/maven.config": "-Dconfigured=yes\n-s\nsettings.xml\n",
        "settings.xml": usual.read_bytes() if usual.exists() else "<settings/>",
        "src/test/java/shop/SetUpTest.java": (CASES / "builds" / "SetUpTest.java").read_bytes(),
    }
    rates = committed(written(tmp_path / "rates", {"rates.txt": "3"}))
    git(written(shop, files), "init", "--quiet")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(rates), "rates")
    committed(shop)
    tidy = SOURCES[FEE].replace("int fee = grams * 3;\n        return fee;", "return grams * 3;")
    model.replies += [plans("inline_temp"), writes(tidy.replace("* 3", "* 4")), writes(tidy)]
    model.replies += [plans("name_constant"), writes(WITH_A_FIELD)]

    report = project(shop, "--backend=model", OPENAI_BASE_URL=model.url, JAVA_HOME=str(tmp_path / "jdk"))
    done = classes(report)
    assert "shop.FeeTest#aGramCostsThree" in done[FEE]["rounds"][0]["summary"]
    assert [done[path]["result"] for path in (FEE, TAX)] == ["committed", "dropped"]
    assert done[TAX]["steps"] == done[TAX]["plan"] == []
    assert report["project"]["first_suite"]["failed"] == []
    assert len(report["project"]["last_suite"]["passed"]) == 3
    git(shop, "checkout", "--quiet", "refactorgpt")
    assert (shop / FEE).read_bytes() == tidy.encode("cp932")


@pytest.mark.slow
def test_without_xml_reports_a_commit_that_breaks_a_test_is_still_dropped(tmp_path, product):
    repository = Repository(committed(one_module(tmp_path / "shop", "<disableXmlReport>true</disableXmlReport>")))
    tree = repository.clone(tmp_path / "clone", repository.head)
    build = MavenBuild(tree, tmp_path, Options(), product)
    first = build.first(repository.head)
    assert len(first.passed) == 2
    assert [runner.groups for runner in build.runners(build.workspace())] == [["shop.FeeTest"]]
    written(tree.folder, {TAX: WITH_A_FIELD})
    record = ClassRecord(TAX, Result.COMMITTED, commit=tree.commit([TAX], "Add a field"))
    before = Project("", "tidy", repository.head, "rules", classes=(record,), first_suite=first)
    after = LastSuite(before, build, print).secure(print)
    assert (after.tip, after.classes[0].result, after.set_aside) == (repository.head, Result.DROPPED, {})


@pytest.mark.parametrize(("theirs", "ours"), [("refactorgpt/old", "refactorgpt"), ("tidy", "tidy/again")])
def test_a_branch_that_git_could_not_make_is_refused_before_any_work(tmp_path, theirs, ours):
    shop = make_shop(tmp_path / "shop")
    git(shop, "branch", theirs)
    error = project(shop, f"--branch={ours}", status=2)["error"]
    assert error["code"] == "bad_branch" and theirs in error["message"]


def test_a_repository_of_another_user_is_refused_until_git_trusts_it(tmp_path):
    shop = committed(written(tmp_path / "shop", {"prices.py": "def double(price):\n    return price + price\n"}))
    settings = {"GIT_CONFIG_GLOBAL": str(tmp_path / "config"), "GIT_CONFIG_NOSYSTEM": "1"}
    if os.geteuid():
        pytest.skip("only root can give files away")
    for path in (shop, *shop.rglob("*")):
        os.chown(path, 12345, 12345)
    error = project(shop, status=2, **settings)["error"]
    assert error["code"] == "not_trusted" and f"safe.directory {shop}" in error["message"]
    (tmp_path / "config").write_text(f"[safe]\ndirectory = {shop}\n", encoding="utf-8")
    assert project(shop, **settings)["project"]["status"] == "done"


def test_a_build_that_runs_none_of_its_tests_is_pointed_out(tmp_path, product):
    repository = Repository(committed(one_module(tmp_path / "shop", "<skipTests>true</skipTests>")))
    build = MavenBuild(repository.clone(tmp_path / "clone", repository.head), tmp_path, Options(), product)
    assert not build.first(repository.head).passed and build.notes == [NONE_RAN]


def test_what_stopped_the_build_is_named_after_many_failing_tests():
    log = "".join(f"[ERROR] FeeTest.case{n} <<< ERROR!\n" for n in range(20))
    said = complaint(f"{log}[ERROR] Failed to execute goal wget on project docs: IO Error\n").split("\n")
    assert len(said) == 7 and said[-1].endswith("IO Error")


def test_what_checkstyle_forbids_is_unwanted(tmp_path):
    rules = {"config/checkstyle.xml": '<module name="AvoidInlineConditionals"/><!-- <module name="ReturnCount"/> -->'}
    assert checkstyle.unwanted(written(tmp_path, rules), rules) == {"conditional_expression"}


@pytest.mark.parametrize(("source", "has_diamonds"), [("1.6", False), ("1.7", True)])
def test_the_oldest_java_that_a_pom_declares_holds_whatever_it_is_built_for(product, tmp_path, source, has_diamonds):
    older = f"<maven.compiler.source>{source}</maven.compiler.source><!-- <source>1.5</source> -->"
    written(tmp_path, {"pom.xml": f"<project>{older}<profile><release>17</release></profile></project>"})
    workspace = shop_workspace(product, tmp_path)
    code = "import java.util.*;\n\nclass Log {\n    List<String> lines = new ArrayList<String>();\n}\n"
    made = Engine(product.java, Restrictions(code, unwanted=workspace.unwanted), pytest.fail).plan(code).result.text
    assert ("<>" in made) == has_diamonds
    assert "use_lambda" in workspace.unwanted and workspace.unwanted <= techniques.discovered().keys()
    assert workspace.level_of(PARCEL) == f"Java {source[-1]}"


@pytest.mark.parametrize("name", ["src/test/samples", "1st", "a b", "a:b", "x[0]"])
def test_a_property_may_have_any_name(name):
    odd = f"<{name}>two\n&lt;lines></{name}><{name} />"
    root = effective_pom(
        f'<?xml version="1.0"?><project a="b/c"><properties>{odd}<kept>1</kept><b/></properties></project>'
    )
    assert [each.tag for each in root.find("properties")] == ["kept", "b"]
