"""The product as `pip install .` gives it: a built wheel, in an environment that holds only what that asks for."""

import importlib.metadata
import os
import subprocess
import sys
import urllib.request
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import refactorgpt
from tests.support import BROKEN, ROOT, SMELLY, TIDY, eventually, fetch

JAVA = "class A { static int f(int n) {\n int result = n + 1;\n return result;\n } }"


def test_a_notebook_can_refactor_and_verify():
    assert refactorgpt.refactor(SMELLY)["final"]["code"] == TIDY
    assert [refactorgpt.verify(SMELLY, after)["verdict"] for after in (TIDY, BROKEN)] == ["same", "different"]
    with pytest.raises(ValueError, match="line 1"):
        refactorgpt.refactor("def f(:\n    pass")


def needed(requirements, extras=()):
    """The installed distributions that these ask for, in the end."""
    for requirement in map(Requirement, requirements or ()):
        if not requirement.marker or any(requirement.marker.evaluate({"extra": each}) for each in ("", *extras)):
            distribution = importlib.metadata.distribution(requirement.name)
            yield distribution
            yield from needed(distribution.requires, requirement.extras)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Its Python. The dependencies are linked from here, so that no network is needed."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    # The editor is bundled already, and other tests are reading it.
    monkeypatch.setenv("HATCH_BUILD_NO_HOOKS", "1")
    subprocess.run(build, check=True, capture_output=True)
    venv.create(tmp_path / "empty", symlinks=True)
    packages = next(tmp_path.glob("empty/lib/*/site-packages"))
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    own = importlib.metadata.Distribution.at(next(packages.glob("refactorgpt-*.dist-info")))
    for distribution in {canonicalize_name(each.name): each for each in needed(own.requires)}.values():
        tops = {Path(*file.parts[:5]) if file.parts[0] == ".." else Path(file.parts[0]) for file in distribution.files}
        for top in (each for each in tops if not (packages / each).exists() and each.name != "__pycache__"):
            (packages / top).parent.mkdir(parents=True, exist_ok=True)
            (packages / top).symlink_to(Path(distribution.locate_file(top)).resolve())
    return tmp_path / "empty" / "bin" / "python"


def test_a_server_and_a_worker_run_from_the_wheel(installed, cluster_services, tmp_path):
    postgres, redis = cluster_services
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "REFACTORGPT_DATA_DIR": str(tmp_path / "data"),
        "REFACTORGPT_DATABASE_URL": postgres.new_database("from_the_wheel"),
        "REFACTORGPT_BROKER_URL": redis.url.replace("/0", "/2"),
    }

    def start(*arguments, workers):
        argv, settings = [installed, "-m", "refactorgpt", *arguments], environment | {"REFACTORGPT_WORKERS": workers}
        return subprocess.Popen(argv, cwd=tmp_path, env=settings, stdout=subprocess.PIPE, text=True)

    with start("serve", "--port", "0", workers="0") as server, start("worker", workers="1") as worker:
        try:
            address = server.stdout.readline().split()[-1].rstrip("/")
            for path in ("/", "/techniques/inline_temp", "/static/js/form.js"):
                assert urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + path).status == 200
            run = f"{address}/api/v1/runs/{fetch(f'{address}/api/v1/runs', {'code': JAVA})['id']}"
            eventually(lambda: fetch(run)["outcome"] or worker.poll() is not None)
            assert (fetch(run)["outcome"], worker.poll()) == ("refactored", None)
        finally:
            server.terminate()
            worker.terminate()
