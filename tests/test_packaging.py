import json
import subprocess
import sys
import zipfile

import pytest

import refactorgpt
from tests.support import BROKEN, ROOT, SMELLY, TIDY

USE = """
import json, refactorgpt
from refactorgpt.web import create_app
client = create_app().test_client()
java = "class A { static int f(int n) {\\n int result = n + 1;\\n return result;\\n } }"
pages = [client.get(path).status_code for path in ("/", "/techniques/inline_temp", "/static/js/form.js")]
print(json.dumps([refactorgpt.__file__, pages, refactorgpt.refactor(java)["outcome"]]))
"""


def test_a_notebook_can_refactor_and_verify():
    assert refactorgpt.refactor(SMELLY)["final"]["code"] == TIDY
    assert [refactorgpt.verify(SMELLY, after)["verdict"] for after in (TIDY, BROKEN)] == ["same", "different"]
    with pytest.raises(ValueError, match="line 1"):
        refactorgpt.refactor("def f(:\n    pass")


def test_the_wheel_works_outside_the_checkout(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    # The editor is bundled already, and other tests are reading it.
    monkeypatch.setenv("HATCH_BUILD_NO_HOOKS", "1")
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    monkeypatch.setenv("REFACTORGPT_DATA_DIR", str(tmp_path / "data"))
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout or "0") == [str(tmp_path / "refactorgpt/__init__.py"), [200] * 3, "refactored"], (
        done.stderr
    )
