"""The folders above a file that may belong to its project."""

import stat
from collections.abc import Iterator
from pathlib import Path


def upward(file: Path) -> Iterator[Path]:
    """As far as the top of its repository. Never the home folder, nor one that all users share."""
    for folder in file.parents:
        if folder in (Path.home().resolve(), folder.parent) or folder.stat().st_mode & stat.S_ISVTX:
            return
        yield folder
        if (folder / ".git").exists():
            return


def is_inside(path: Path, folder: Path) -> bool:
    """A link may lead anywhere."""
    return path.resolve().is_relative_to(folder)
