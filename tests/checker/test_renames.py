import json
import re
import tomllib

import pytest

from refactorgpt.wiring import Order
from tests.support import CASES, TIDY, command

pytestmark = pytest.mark.usefixtures("short_search")
TABLES = tomllib.loads((CASES / "renames.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("before", "case"),
    [
        pytest.param(table["before"], case, id=f"{name}-{case['name']}")
        for name, table in TABLES.items()
        for case in table["cases"]
    ],
)
def test_a_public_name_is_compared_with_its_successor(product, before, case):
    after = before
    for old, new in case.get("words", {}).items():
        after = re.sub(rf"\b{old}\b", new, after)
    for old, new in case.get("texts", {}).items():
        assert old in after
        after = after.replace(old, new)
    order = Order(before, attempt=after, may_rename=True, may_remove=case.get("may_remove", ()))
    verdict = product.verify(product.request(order))
    assert verdict.verdict == case["verdict"], verdict
    if "renamed" in case:
        assert [f"{each.old} {each.new}" for each in verdict.renamed] == case["renamed"]


def test_the_command_needs_the_flag_and_takes_examples_in_the_old_names(tmp_path):
    for name, text in (("a.py", TIDY), ("b.py", TIDY.replace("width", "w")), ("calls", "area(width=2, height=3)")):
        (tmp_path / name).write_text(text)
    files = (tmp_path / "a.py", tmp_path / "b.py", "--alone", "--examples", tmp_path / "calls", "--json")
    assert command("verify", *files).returncode == 1
    verdict = json.loads(command("verify", *files, "--allow-renaming").stdout)
    assert (verdict["verdict"], verdict["renamed"]) == ("same", [{"old": "area(width)", "new": "area(w)"}])
