"""`python -m benchmarks.mutation [FOLDER]`: how many planted faults does the checker catch?

It takes the Python and Java files under FOLDER, or else the samples in datasets/, and lists every survivor.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.mutants import mutants
from refactorgpt import gallery
from refactorgpt.checker import Checker
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.wiring import Product


def programs(folder: Path | None) -> Iterator[tuple[str, str]]:
    if folder is None:
        yield from ((sample.id, sample.original) for sample in gallery.samples())
        return
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".java")):
        yield str(path.relative_to(folder)), path.read_text(encoding="utf-8", errors="replace")


def try_out(product: Product, name: str, text: str, most: int, seed: int) -> Iterator[tuple[str, str]]:
    """The language and the verdict of each mutant that compiles."""
    try:
        snippet = product.snippet(text, file_name=name)
    except Refused:
        return
    toolchain = product.toolchains[snippet.language]
    found = [] if toolchain.obstacle(snippet.code) else list(mutants(toolchain.program(snippet.code)))
    Random(f"{seed} {name}").shuffle(found)
    valid = (mutant for mutant in found if not toolchain.problem(mutant.code) and not toolchain.obstacle(mutant.code))
    for _, mutant in zip(range(most), valid, strict=False):
        # A checker of its own, so that no mutant gains from the inputs that caught another.
        with Checker(toolchain, snippet.code) as checker:
            verdict = checker.check(mutant.code)
        if not verdict.different:
            line = snippet.code.split("\n")[mutant.line - 1].strip()
            print(f"{verdict.verdict}: {name}, line {mutant.line}: {mutant.change} in: {line}", flush=True)
        yield snippet.language, verdict.verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--per-program", type=int, default=4)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chosen = list(programs(options.folder))
    Random(options.seed).shuffle(chosen)
    counts: Counter[tuple[str, str]] = Counter()
    with Product(Settings.from_environment()) as product:
        for name, text in chosen[: options.programs]:
            counts.update(try_out(product, name, text, options.per_program, options.seed))
    for language in sorted({language for language, _ in counts}):
        caught, total = counts[language, "different"], sum(n for (each, _), n in counts.items() if each == language)
        print(
            f"{language}: caught {caught} of {total} ({caught / total:.1%}), "
            f"{counts[language, 'inconclusive']} inconclusive"
        )


if __name__ == "__main__":
    main()
