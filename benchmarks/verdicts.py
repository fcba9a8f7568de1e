"""`python -m benchmarks.verdicts [--crosshair COMMAND]`: the time of a verdict, beside one cold javac plus java.

It runs the pairs in tests/cases/pairs in one warm process, as the server would. CrossHair has no sandbox, so it is
given these pairs only.
"""

import argparse
import ast
import json
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.yardstick import yardstick
from refactorgpt import gallery
from refactorgpt.config import Settings
from refactorgpt.languages.python import syntax
from refactorgpt.wiring import Order, Product

PAIRS = Path(__file__).parent.parent / "tests" / "cases" / "pairs"
CROSSHAIR_SECONDS = "3"


def ours(product: Product, pair: Path) -> tuple[str, float]:
    before, after, stdin = (
        next((path.read_text(encoding="utf-8") for path in pair.glob(name)), "")
        for name in ("before.*", "after.*", "stdin.txt")
    )
    started = time.perf_counter()
    with product.checker(product.request(Order(before, stdin=stdin))) as checker:
        return checker.check(after).verdict, time.perf_counter() - started


def crosshair(command: str, pair: Path) -> tuple[str, float]:
    """`diffbehavior` on each public function and method, until one differs."""
    tree = syntax.parse((pair / "before.py").read_text(encoding="utf-8"))
    members = [("", node) for node in tree.body] + [
        (f"{c.name}.", m) for c in tree.body if isinstance(c, ast.ClassDef) for m in c.body
    ]
    names = [
        owner + node.name for owner, node in members if isinstance(node, syntax.Definition) and node.name[0] != "_"
    ]
    started = time.perf_counter()
    for name in names:
        argv = [
            command,
            "diffbehavior",
            f"--per_condition_timeout={CROSSHAIR_SECONDS}",
            f"before.{name}",
            f"after.{name}",
        ]
        done = subprocess.run(
            argv, cwd=pair, capture_output=True, stdin=subprocess.DEVNULL, env={"PYTHONDONTWRITEBYTECODE": "1"}
        )
        if done.returncode == 1 and b"Given:" in done.stdout:
            return "different", time.perf_counter() - started
    return "same", time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crosshair", metavar="COMMAND", help="the path of CrossHair's command")
    options = parser.parse_args()
    rows: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
    yards = []
    sample = next(sample.original for sample in gallery.samples() if sample.language == "java")
    with Product(Settings.from_environment()) as product:
        product.java.warm_up()
        for number, label in enumerate(sorted(PAIRS.rglob("case.json"))):
            pair, expected = label.parent, json.loads(label.read_bytes())["verdict"]
            yards += [yardstick(product.java.compiler.jdk, sample)] if number % 6 == 0 else []
            rows[pair.parent.name].append((expected, *ours(product, pair)))
            if options.crosshair and pair.parent.name == "python":
                rows["python, CrossHair"].append((expected, *crosshair(options.crosshair, pair)))
    yard = statistics.median(yards)
    print(f"Y, one cold javac plus java: {yard:.2f} s")
    for name, results in rows.items():
        middle = statistics.median(seconds for _, _, seconds in results)
        found = [verdict == "different" for expected, verdict, _ in results if expected == "different"]
        alarms = [verdict == "different" for expected, verdict, _ in results if expected == "same"]
        print(
            f"{name}: median {middle:.2f} s = {middle / yard:.2f} Y, caught {sum(found)} of {len(found)}, "
            f"{sum(alarms)} false alarms in {len(alarms)}"
        )


if __name__ == "__main__":
    main()
