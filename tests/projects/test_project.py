"""Project mode from the command line, with the real Maven, JUnit, JaCoCo and PMD."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from refactorgpt.domain.project import Options
from refactorgpt.projects.experiments import Experiments, line_ups
from tests.project_support import (
    CHECKOUT,
    CUSTOMER,
    PARCEL,
    QUOTE,
    SHIPPING,
    classes,
    git,
    make_shop,
    plans,
    project,
    source,
)
from tests.scripted_model import KEY, writes
from tests.support import ROOT, command, eventually

pytestmark = pytest.mark.usefixtures("short_lived_jvms")


@pytest.mark.slow
def test_a_killed_run_goes_on_and_loses_and_repeats_nothing(tmp_path, make_app):
    def with_windows_line_ends(folder):
        (folder / QUOTE).write_bytes(source(QUOTE).replace("\n", "\r\n").encode())

    shop = make_shop(tmp_path / "shop", with_windows_line_ends)
    (shop / PARCEL).write_text("work in progress", encoding="utf-8")
    checkout = git(shop, "status", "--porcelain", "--branch"), git(shop, "rev-parse", "HEAD")
    environment = {**os.environ, "REFACTORGPT_DATA_DIR": str(tmp_path)}
    argv = [sys.executable, "-m", "refactorgpt", "project", shop, "--branch", "tidy"]
    with subprocess.Popen(argv, cwd=ROOT, env=environment, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: git(shop, "branch", "--list", "tidy"), 300)
        assert project(shop, "--branch=tidy", status=2)["error"]["code"] == "already_running"
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    first = git(shop, "rev-list", "HEAD..tidy").split()
    eventually(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family))

    report = project(shop, "--branch=tidy")
    done = classes(report)
    assert len(done) == len(report["project"]["classes"]) == 5
    subjects = git(shop, "log", "--format=%s", "HEAD..tidy").splitlines()
    assert sorted(subjects) == ["Refactor Checkout", "Refactor Customer", "Refactor Shipping"]
    assert git(shop, "rev-list", "HEAD..tidy").split()[-len(first) :] == first
    assert (git(shop, "status", "--porcelain", "--branch"), git(shop, "rev-parse", "HEAD")) == checkout

    made = {step["technique"] for record in done.values() for step in record["steps"]}
    assert made >= {"rename", "move_method", "parameter_object", "extract_class"}
    assert "Shipping.surchargeFor(grams);\r\n" in git(shop, "show", f"tidy:{QUOTE}")
    assert "> 500" in git(shop, "show", f"tidy:{CHECKOUT}")
    assert "No test and no generated input reaches" in done[CHECKOUT]["rounds"][0]["summary"]
    assert done[CUSTOMER]["rounds"][-1]["inputs"] > 100
    aside = report["project"]["set_aside"]
    assert "before any change" in aside["shop.ShippingTest#alwaysFails"]
    assert "both passed and failed" in aside["shop.ShippingTest#passesEveryOtherTime"]
    assert report["project"]["last_suite"]["passed"] == report["project"]["first_suite"]["passed"]
    assert report["project"]["graph"][CHECKOUT] == [CUSTOMER, PARCEL, SHIPPING]
    assert report["project"]["before"]["pmd"][SHIPPING] == {"AvoidLiteralsInIfCondition": 1}

    page = make_app().test_client().get(f"/reports/{report['id']}").text
    assert all(
        part in page for part in ("QMOOD", "Wilcoxon", "Checkout uses Shipping", "+final class CustomerVouchers")
    )
    assert project(shop, "--branch=tidy")["project"]["classes"] == report["project"]["classes"]
    git(shop, "branch", "--force", "tidy", "HEAD")
    assert project(shop, "--branch=tidy", status=2)["error"]["code"] == "branch_exists"


@pytest.mark.slow
def test_a_model_that_breaks_things_gets_only_its_sound_work_committed(tmp_path, model):
    shop = make_shop(tmp_path / "shop")
    checkout = source(CHECKOUT).replace("cents += 1;", "cents++;")
    shipping = (
        source(SHIPPING).replace("String heading", "String addressee").replace("return heading", "return addressee")
    )
    hopeless = [source(CUSTOMER).replace("MOST_VOUCHERS = 3", f"MOST_VOUCHERS = {most}") for most in (2, 4, 5, 6)]
    parcel = source(PARCEL).replace(
        "    private final int grams;", "    private static final int UNUSED = 0;\n    private final int grams;"
    )
    quote = source(QUOTE).replace(
        "return Shipping.baseCents + Shipping.surcharge_for(grams);",
        "int extra = Shipping.surcharge_for(grams);\n        return Shipping.baseCents + extra;",
    )
    model.replies += [plans(questions=[{"tool": "search", "argument": "spendVoucher"}]), plans("inline_temp")]
    model.replies += [
        writes(checkout.replace("cents++;", "cents++")),
        writes(checkout.replace("public int arch", "int arch")),
        writes(checkout),
    ]
    model.replies += [plans("rename_variable"), writes(shipping.replace("= 450", "= 451")), writes(shipping)]
    model.replies += [plans("name_constant"), *map(writes, hopeless)]
    model.replies += [plans("extract_variable"), writes(quote), plans("name_constant"), writes(parcel)]
    settings = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": KEY, "COPY_OF_THE_KEY": KEY}

    report = project(shop, "--backend=model", **settings)
    done = classes(report)
    assert not model.replies
    prompts = [request["messages"][-1]["content"] for request in model.requests]
    assert "The neighbour Shipping" in prompts[0]
    assert "CheckoutTest.java" not in prompts[0] and "Customer.java:" in prompts[1]
    assert "';' expected" in prompts[3] and "The public API must keep" in prompts[4]
    assert "expected: <450> but was: <451>" in prompts[7]
    gates = {path: [each["stopped_by"] for each in record["rounds"]] for path, record in done.items()}
    assert gates[CHECKOUT] == ["compiler", "compiler", None]
    assert gates[SHIPPING] == ["tester", None]
    assert gates[CUSTOMER] == ["tester"] * 4
    assert "addVoucher" in done[CUSTOMER]["rounds"][0]["summary"]
    assert [done[path]["result"] for path in (CUSTOMER, PARCEL)] == ["rolled back", "dropped"]
    assert "ReflectionTest" in done[PARCEL]["notes"][-1]
    assert git(shop, "diff", "--name-only", "HEAD", "refactorgpt").split() == [CHECKOUT, SHIPPING]
    assert done[QUOTE]["notes"] == ["A version that passed was not used, since it is harder to read than the original."]
    assert "shop.ShippingTest#theKeyIsNotHere" in report["project"]["last_suite"]["passed"]
    assert "shop.ShippingTest#theKeyIsNotHere" not in report["project"]["set_aside"]
    assert KEY not in json.dumps(report)


def test_a_project_that_does_not_build_is_refused_with_the_cause(tmp_path):
    shop = make_shop(tmp_path / "shop", lambda folder: (folder / QUOTE).write_text("package shop; class Quote { int }"))
    error = project(shop, status=2)["error"]
    assert error["code"] == "does_not_build"
    assert "Quote.java" in error["message"]
    assert git(shop, "branch").count("\n") == 1


@pytest.mark.parametrize(
    ("name", "said"),
    [("notes.txt", "has no pom.xml and no Python"), ("build.gradle", "Gradle"), ("pom.xml", "not committed to git")],
)
def test_a_folder_that_is_no_project_is_refused(tmp_path, name, said):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / name).touch()
    assert said in project(tmp_path / "folder", status=2)["error"]["message"]


@pytest.mark.slow
def test_experiments_run_on_a_clone(tmp_path):
    shop = make_shop(tmp_path / "shop")
    theirs = shutil.copytree(shop, tmp_path / "theirs") / CHECKOUT
    test = "wrapping.equals(GIFT_BAG) || wrapping.equals(GIFT_BOX) || wrapping.equals(GIFT_PAPER)"
    helper = f"    private boolean wraps(String wrapping) {{\n        return {test};\n    }}\n}}\n"
    theirs.write_text(source(CHECKOUT).replace(test, "wraps(wrapping)").removesuffix("}\n") + helper, encoding="utf-8")
    options = (
        "--project",
        shop,
        "--max-classes=1",
        "--baseline",
        tmp_path / "theirs",
        "--out",
        tmp_path / "out",
        "--json",
    )
    done = command("evaluate", *options, REFACTORGPT_DATA_DIR=str(tmp_path))
    tables = {table["name"]: table["rows"] for table in json.loads(done.stdout)["tables"]}
    assert [row[-3:] for row in tables["agreement"]] == [[1, 1, 1]] * 2
    assert [row[:3] for row in tables["line_ups"]] == [["all four agents", 1, 1]]
    assert git(shop, "branch").count("\n") == 1


def test_each_option_of_the_experiments_adds_a_line_up(settings, tmp_path):
    wanted = Experiments(tmp_path, Options(), tmp_path, pass_at=3, without_context=True, fewer_rounds=[1])
    found = {name: (o.samples, o.has_context, o.rounds) for name, (_, o) in line_ups(settings, wanted).items()}
    usual = Options()
    assert found == {
        "all four agents": (usual.samples, True, usual.rounds),
        "one agent, 3 tries": (3, False, usual.rounds),
        "no context": (usual.samples, False, usual.rounds),
        "1 round": (usual.samples, True, 1),
    }
