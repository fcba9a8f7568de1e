"""Copies of both versions of a repository, so that the sandbox sees no history, hidden file or target of a link."""

import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST

FILE_TIME = 1_600_000_000
"""Code may keep a file's time, which would then tell the sides apart."""
LARGEST_COPY = 4 << 20
OF_THE_TESTS = re.compile(r"(^|/)(tests?|testing|test_?data|test_?files|fixtures)/")


def copy_sides(
    tops: tuple[Path, Path], trees: tuple[Path, Path], files: Collection[str], changed: Collection[str]
) -> None:
    """Each side gets its own sources and data. Both get the tests as they are now, and the other new `files`."""
    old_files = {each.relative_to(tops[0]).as_posix() for each in tops[0].rglob("*")}
    paths = [path for path in {*files, *changed, *old_files} if "/." not in f"/{path}"]
    for tree, top in zip(trees, tops, strict=True):
        for path in paths:
            is_of_the_tests = OF_THE_TESTS.search(path) or LOOKS_LIKE_A_TEST.search(path)
            is_of_its_side = path in changed or (path in old_files and not is_of_the_tests)
            source = (top if is_of_its_side else tops[1]) / path
            if source.is_file() and source.resolve() == source and source.stat().st_size <= LARGEST_COPY:
                (tree / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, tree / path)
                os.utime(tree / path, (FILE_TIME, FILE_TIME))
