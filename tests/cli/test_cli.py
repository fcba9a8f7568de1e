import json
import subprocess
import textwrap

import pytest

from tests.scripted_model import KEY, fails, says
from tests.support import BROKEN, SMELLY, TIDY, command


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


def test_refactor_prints_the_run_of_the_contract():
    done = command("refactor", "-", "--json", stdin=SMELLY.encode())
    run = json.loads(done.stdout)
    assert (done.returncode, run["status"], run["language"], run["backend"], run["outcome"]) == (
        0,
        "done",
        "python",
        "rules",
        "refactored",
    )
    assert run["final"] == {"stage": 1, "code": TIDY, "as_pasted": TIDY, "imports": []}
    assert run["findings"][0]["lines"] == [2, 3]
    original, refactored = run["stages"]
    assert original["verdict"] is None
    assert {"time_ms", "peak_memory_kb", "loc", "tokens", "functions", "cc_avg", "cc_max", "cognitive_max"} <= set(
        original["metrics"]
    )
    assert {"stdout": "", "stderr": "", "exit_code": 0}.items() <= original["execution"].items()
    assert refactored["verdict"]["coverage"] == {"before": 1.0, "after": 1.0}


def test_refactor_shows_the_steps_the_diff_and_the_metrics(write):
    text = command("refactor", write("area.py", SMELLY)).stdout.decode()
    assert all(part in text for part in ("Inline Temp", "+    return width * height", "Non-empty lines", "same: "))


def test_check_diff_and_write_act_as_a_formatters_do(write):
    path = write("area.py", b"\xef\xbb\xbf" + SMELLY.replace("\n", "\r\n").encode())
    assert command("refactor", path, "--check").returncode == 1
    assert command("refactor", path, "--diff").stdout.startswith(b"--- a/area.py\n+++ b/area.py\n")
    assert command("refactor", path, "--write").returncode == 0
    assert path.read_bytes() == b"\xef\xbb\xbf" + TIDY.replace("\n", "\r\n").encode()
    assert command("refactor", path, "--check").returncode == 0


def test_write_keeps_a_method_at_its_indentation(write):
    path = write("area.py", textwrap.indent(SMELLY, "\t"))
    assert command("refactor", path, "--write").returncode == 0
    assert path.read_text() == textwrap.indent(TIDY, "\t")


def test_write_leaves_a_file_that_holds_more_than_code(write):
    path = write("notes.md", f"My notes\n```python\n{SMELLY}```\n")
    assert command("refactor", path, "--write").returncode == 2
    assert path.read_text().startswith("My notes")


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [(SMELLY, TIDY, 0), (SMELLY, BROKEN, 1), (SMELLY, "def area(", 1), ("x = 1", "x = 2", 3)],
)
def test_verify_exits_with_its_verdict(write, before, after, status):
    done = command("verify", write("a.py", before), write("b.py", after), "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (
        status,
        {0: "same", 1: "different", 3: "inconclusive"}[status],
    )


def test_verify_exports_tests_and_overwrites_nothing(write, tmp_path):
    arguments = ("verify", write("area.py", SMELLY), write("b.py", TIDY), "--export-tests", tmp_path)
    assert command(*arguments).returncode == 0
    assert "assert area(" in (tmp_path / "test_area.py").read_text()
    assert command(*arguments).returncode == 2


def test_metrics_runs_a_file_with_its_input(write):
    done = command("metrics", write("a.txt", "print(input().upper())"), "--stdin", write("in", "é\n"), "--json")
    stage = json.loads(done.stdout)
    assert (stage["language"], stage["notes"], stage["execution"]["stdout"]) == ("python", [], "É\n")


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["refactor", "missing.py"], b"", "missing.py cannot be read"),
        (["refactor", "-"], b"", "empty"),
        (["refactor", "-"], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text"),
        (["refactor", "-", "--technique", "tidy"], b"x = 1", "extract_method"),
        (["refactor", "-", "--backend", "model"], b"x = 1", "OPENAI_API_KEY"),
        (["refactor", "-", "--language", "cobol"], b"x = 1", "java, python"),
        (["metrics", "-"], b"x = 1\ndef f(:\n", "line 2"),
        (["refactor"], b"", "FILE"),
    ],
)
def test_refused_input_exits_2_with_its_cause(arguments, stdin, cause):
    done = command(*arguments, "--json", stdin=stdin)
    assert done.returncode == 2
    assert cause in json.loads(done.stdout)["error"]["message"]


def test_a_failed_run_exits_1_and_the_destination_was_named(model):
    model.replies.append(fails(401))
    done = command("refactor", "-", "--backend", "model", "--json", stdin=SMELLY.encode(), OPENAI_BASE_URL=model.url)
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (1, "bad_key")
    assert b"Sending the code to 127.0.0.1" in done.stderr


def test_doctor_says_what_answers(model, product):
    model.replies += [says("ready"), fails(401)]
    healthy, sick = (command("doctor", OPENAI_BASE_URL=model.url, OPENAI_API_KEY=KEY) for _ in range(2))
    assert all(
        part in healthy.stdout.decode() for part in (product.sandbox.name, product.java.runtime, "listed-model answers")
    )
    assert (healthy.returncode, sick.returncode) == (0, 1)


def test_serving_beyond_loopback_is_refused():
    done = command("serve", "--host", "0.0.0.0")
    assert done.returncode == 2
    assert b"loopback" in done.stderr


@pytest.mark.parametrize(
    "saved",
    [
        lambda code: code.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda code: code.rstrip().encode(),
        lambda code: f"\n\n{code}\n\n".encode(),
        lambda code: f"# café\n{code}".encode("cp1252"),
        lambda code: f"My code:\n\n```python\n{code}```\n".encode(),
    ],
    ids=["CRLF and a BOM", "no last newline", "blank ends", "Windows-1252", "fenced"],
)
def test_the_diff_applies_to_the_users_own_file(tmp_path, saved):
    file = tmp_path / "src" / "a.py"
    file.parent.mkdir()
    file.write_bytes(saved(SMELLY))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "apply"], input=command("refactor", file, "--diff").stdout, cwd=tmp_path, check=True)
    assert file.read_bytes() == saved(TIDY)
