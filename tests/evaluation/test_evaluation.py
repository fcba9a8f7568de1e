import csv
import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from refactorgpt import gallery
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.report import Report, Table
from refactorgpt.evaluation import dataset
from refactorgpt.evaluation.trials import FULL, Task, Trial
from refactorgpt.reporting.html import as_html
from refactorgpt.reporting.text import as_csv, as_markdown
from tests.scripted_model import fails, finds, writes
from tests.support import BROKEN, ROOT, SMELLY, TIDY, command, eventually

HEADER = ["id", "language", "technique", "difficulty", "original", "reference"]
ROW = ["area", "python", "inline_temp", "easy", SMELLY, TIDY]
DRIVER = '\n\nif __name__ == "__main__":\n    print(area(2, 2))\n'


def sheet(*rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def tables(done):
    assert done.returncode == 0, done.stderr
    return {
        table["name"]: [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
        for table in json.loads(done.stdout)["tables"]
    }


@pytest.fixture
def evaluate(tmp_path):
    def run(text, *options, **environment):
        (tmp_path / "mine.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        arguments = (tmp_path / "mine.csv", "--out", tmp_path / "out", "--json", *options)
        return command("evaluate", *arguments, REFACTORGPT_DATA_DIR=str(tmp_path), **environment)

    return run


@pytest.mark.parametrize(
    "text",
    [
        sheet(HEADER, ROW, delimiter=";"),
        "sep=;\n" + sheet(HEADER, ROW, delimiter=";", quoting=csv.QUOTE_ALL),
        sheet(HEADER, ROW, delimiter="\t", lineterminator="\n"),
        sheet(["Code"], ["Term 2, week 3"], [], HEADER, [], [""] * 6, ROW, []),
        sheet([" ID", "Language", "Refactoring Technique", "COMPLEXITY", "Original Code ", "Refactored"], ROW),
        sheet(HEADER, ["area", "Python ", "Inline Temp", "EASY", SMELLY.replace("\n", "\r\n"), TIDY]),
        sheet([*HEADER[::-1], "remark"], [*ROW[::-1], "seen; fine"], [*HEADER[::-1], "remark"]),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    found = dataset.read(text)
    assert list(found.samples.values()) == [gallery.Sample("area", "python", "inline_temp", "easy", "", SMELLY, TIDY)]
    assert not found.skipped


def test_bad_rows_are_named_by_their_number_in_the_spreadsheet():
    found = dataset.read(sheet(HEADER, ["a", "rust", *ROW[2:]], [], ROW, ["b", "python"], [*ROW, "stray"], ROW))
    assert {row: sample.id for row, sample in found.samples.items()} == {4: "area", 7: "area (row 7)"}
    assert "'rust'" in found.skipped[2]
    assert "no original" in found.skipped[5]
    assert "7 cells" in found.skipped[6]


def test_a_sheet_without_code_is_refused():
    with pytest.raises(Refused, match="no column `original`"):
        dataset.read("name,age\nAda,36\n")


def test_text_stays_text_in_every_format():
    cells = ["=1+1", " +SUM(A1)", "@x", "-2+3", "a;=cmd()", "<script>x</script> | [a](b)"]
    table = Table("t", "T", "", ("Name", "Change"), tuple((cell, -1.5) for cell in cells), plotted=("Change",))
    report = Report("0", "evaluation", "<b>", (), (table,))
    read = list(csv.reader(io.StringIO(as_csv(table))))[1:]
    assert [row[0] for row in read[:5]] == ["'=1+1", "' +SUM(A1)", "'@x", "'-2+3", "a;'=cmd()"]
    assert {row[1] for row in read} == {"-1.5"}
    assert "<script>" not in as_html(report)
    assert r"\<script\>x\</script\> \| \[a\](b)" in as_markdown(report)


def test_a_users_sheet_is_run_written_and_shown(evaluate, tmp_path, make_app):
    java = next(sample for sample in gallery.samples() if sample.id == "circle-sizes")
    rows = [
        ["=area", *ROW[1:]],
        ["circle", "", java.technique, "", java.original, java.reference],
        ["torn", "python", "", "", "def f(:\n", ""],
    ]
    done = evaluate(sheet(["Week 3"], HEADER, *rows, delimiter=";").encode("utf-8-sig"))
    found = tables(done)
    assert b"Row 5 was skipped" in done.stderr
    everything = found["summary"][-1]
    assert (everything["Samples"], everything["Refactored"], everything["Final differs"]) == (2, 2, 0)
    assert [row["Non-empty lines"] for row in found["stages"] if row["Language"] == "Python"] == [3, 2, 2]
    assert [row["Verdict same"] for row in found["references"] if row["Version"] == "reference"] == [1, 1]
    assert found["confusion"] == [{"Labelled technique": "Inline Temp", "Inline Temp": 2}]
    assert [row["Samples"] for row in found["ablations"]] == [2] * 4
    assert all(row["Source"] == "published, other samples" for row in found["published_stages"])
    out = tmp_path / "out"
    assert "\n'=area," in (out / "tables" / "samples.csv").read_text(encoding="utf-8-sig")
    assert "| Python" in (out / "report.md").read_text(encoding="utf-8")
    assert "<rect" in (out / "report.html").read_text(encoding="utf-8")
    assert not (out / "unfinished.jsonl").exists()
    client, address = make_app().test_client(), f"/reports/{json.loads(done.stdout)['id']}"
    assert address in client.get("/reports").text
    assert "confusion matrix" in client.get(address).text
    assert client.get(f"{address}/samples.csv").data == (out / "tables" / "samples.csv").read_bytes()


def test_the_tables_count_what_a_model_broke_and_what_the_fixer_mended(evaluate, model):
    # The two print the same for 2 and 2, so one plain run cannot tell them apart.
    broken, tidy, found = writes(BROKEN + DRIVER), writes(TIDY + DRIVER), finds("inline_temp")
    model.replies += [found, broken, tidy, tidy, tidy, tidy, found, tidy, found, broken]
    done = evaluate(
        sheet(HEADER, [*ROW[:4], SMELLY + DRIVER, ""]), "--backend=model", "--jobs=1", OPENAI_BASE_URL=model.url
    )
    found = tables(done)
    assert not model.replies
    assert list(found["fixer"][0].values()) == ["Python", 1, 1, 1, 1]
    first = found["equivalence"][0]
    assert (first["Different"], first["A plain run differs"], first["A plain run misses"]) == (1, 0, 1)
    assert found["tokens"][-1]["Prompt tokens"] == 4 * 900
    assert [row["Refactored"] for row in found["ablations"]] == [1, 1, 1, 0]
    assert [row["Tokens spent"] // 907 for row in found["ablations"]] == [4, 2, 2, 2]


def test_a_bad_key_stops_it_at_once(evaluate, model):
    model.replies += [fails(401)] * 4
    done = evaluate(sheet(HEADER, ROW), "--backend=model", "--jobs=1", OPENAI_BASE_URL=model.url)
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (1, "bad_key")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_it_goes_on_after_an_interruption(evaluate, tmp_path, stop):
    text = sheet(HEADER, *([f"area{n}", *ROW[1:4], SMELLY.replace("area", f"area{n}"), ""] for n in range(4)))
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    (scratch := tmp_path / "scratch").mkdir()
    journal = tmp_path / "out" / "unfinished.jsonl"
    argv = [sys.executable, "-m", "refactorgpt", "evaluate", tmp_path / "mine.csv", "--out", journal.parent]
    argv.append("--jobs=4")
    environment = {**os.environ, "REFACTORGPT_DATA_DIR": str(tmp_path), "TMPDIR": str(scratch)}
    with subprocess.Popen(argv, cwd=ROOT, env=environment, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 2)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
    eventually(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family))
    assert not list(scratch.iterdir())
    kept = {json.loads(line)["trial"]["run"]["id"] for line in journal.read_bytes().split(b"\n")[1:3]}
    journal.write_bytes(journal.read_bytes() + b'\n{"setting": "cut o')
    done = evaluate(text)
    assert tables(done)["summary"][-1]["Refactored"] == 4
    ids = [json.loads(line)["run"]["id"] for line in (tmp_path / "out" / "runs.jsonl").read_bytes().splitlines()]
    assert len(ids) == 16
    assert kept < set(ids)


def test_a_proposal_that_was_not_checked_is_not_applied_and_small_times_are_in_microseconds(refactor):
    run = refactor(SMELLY)
    task = Task(gallery.samples()[0], "rules", FULL)
    assert [len(Trial(task, each, 0).applied) for each in (run, replace(run, proposal=run.final))] == [1, 0]
    table = Table("times", "Times", "", ("Sample", "Time (ms)", "Share"), (("a", 0.004, 0.5), ("b", 12.5, 0.25)))
    report = Report("1" * 32, "evaluation", "t", (), (table,))
    for text in (as_markdown(report), as_html(report)):
        assert "4 µs" in text and "12.50" in text and "0.50" in text
