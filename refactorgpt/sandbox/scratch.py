"""Folders that last as long as one job."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_in_use: set[str] = set()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="refactorgpt-", ignore_cleanup_errors=True) as folder:
        _in_use.add(folder)
        try:
            yield Path(folder).resolve()
        finally:
            _in_use.discard(folder)


def clear_scratch() -> None:
    """For a process that is about to end without unwinding."""
    for folder in list(_in_use):
        shutil.rmtree(folder, ignore_errors=True)
