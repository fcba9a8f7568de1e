"""The real thing is used where it is there, and the sandbox sees no more of a project than it needs."""

import json
import sys
import zipfile

import pytest

from refactorgpt.cli import main
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused

SITE = f".venv/lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
RATES = "package shop;\nclass Rates { static int tax() { return 19; } }\n"
TILL = "package shop;\nclass Till { public static void main(String[] a) { System.out.println(Rates.tax()); } }\n"


@pytest.fixture
def measured(tmp_path, capsys):
    def measure(files, *flags):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        assert main(["metrics", str(tmp_path / next(iter(files))), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    return measure


def test_python_imports_its_package_and_its_environment_and_sees_nothing_else(measured, tmp_path, product):
    program = f"""import random, vat
from . import rates
from shop.money import CENTS
print(rates.tax(), CENTS, vat.NAME, random.Random(1).randint(1, 1))
for path in ({str(tmp_path / ".env")!r}, {str(tmp_path / "shop/keys.py")!r}):
    try:
        open(path)
    except OSError:
        print("hidden")
"""
    files = {"shop/till.py": program, "shop/__init__.py": "", "shop/money.py": "CENTS = 100", "shop/keys.py": ""}
    files |= {"shop/rates.py": "from .money import CENTS\ndef tax(): return CENTS - 81", "shop/random.py": "1 / 0"}
    files |= {".env": "", ".venv/pyvenv.cfg": "", f"{SITE}/vat.py": "NAME = 'VAT'"}
    stage = measured(files)
    assert stage["execution"]["stdout"] == "19 100 VAT 1\n" + "hidden\n" * 2 * product.sandbox.isolates
    assert stage["notes"] == [f"Used the packages in {tmp_path / '.venv'}.", "Used the project's own shop."]
    assert measured(files, "--alone")["execution"] is None


def test_a_neighbour_that_cannot_load_stays_missing(measured):
    files = {"app.py": "import good, bad, app\nprint(good.A)", "good.py": "A = 1", "bad.py": "import not_installed"}
    used, missing = measured(files)["notes"]
    assert used == "Used the project's own good."
    assert "bad and app" in missing


def test_java_uses_the_sources_around_it(measured):
    stage = measured({"src/shop/Till.java": TILL, "src/shop/Rates.java": RATES, "src/shop/Draft.java": "class {"})
    assert (stage["execution"]["stdout"], stage["notes"]) == ("19\n", ["Used the source files around it."])


def test_java_uses_the_built_classes_and_the_class_path(measured, product, tmp_path, monkeypatch):
    product.java.compile(RATES).write_classes(tmp_path / "target/classes")
    product.java.compile("package lib; public class Vat { public static int cut = 7; }").write_classes(tmp_path)
    with zipfile.ZipFile(tmp_path / "vat.jar", "w") as jar:
        jar.write(tmp_path / "lib/Vat.class", "lib/Vat.class")
    monkeypatch.setenv("REFACTORGPT_CLASSPATH", str(tmp_path / "*"))
    stage = measured({"src/main/java/shop/Till.java": TILL.replace("tax()", "tax() + lib.Vat.cut")})
    assert stage["execution"]["stdout"] == "26\n"


def test_a_class_path_entry_must_exist(tmp_path):
    with pytest.raises(Refused, match=r"names .*gone\.jar, which does not exist"):
        Settings.from_environment({"REFACTORGPT_CLASSPATH": str(tmp_path / "gone.jar")})


@pytest.mark.parametrize("audit", ["SEEN = []\ndef note(x):\n    SEEN.append(x)\n", "class note(list):\n    pass\n"])
def test_a_neighbour_whose_state_the_checker_cannot_see_is_stood_in_for(tmp_path, capsys, audit):
    (tmp_path / "audit.py").write_text(audit)
    (tmp_path / "a.py").write_text("import audit\ndef f(a):\n    audit.note(a)\n    return a\n")
    (tmp_path / "b.py").write_text("import audit\ndef f(a):\n    return a\n")
    assert main(["verify", str(tmp_path / "a.py"), str(tmp_path / "b.py")]) == 1
    assert "audit.note(" in capsys.readouterr().out
