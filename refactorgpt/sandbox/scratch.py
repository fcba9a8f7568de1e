"""Folders that last as long as one job. Each is named for its process, so what a killed one left can be found."""

import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PREFIX = "refactorgpt-job"
_making = threading.Lock()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with _making:
        made = tempfile.TemporaryDirectory(prefix=f"{PREFIX}{os.getpid()}-", ignore_cleanup_errors=True)
    with made as folder:
        yield Path(folder).resolve()


def clear_scratch(own_too: bool = False) -> None:
    """Removes those of dead processes. `own_too` is for one that is about to end without unwinding.

    Its other threads are still at work, so from then on they wait for ever for a new folder.
    """
    if own_too:
        _making.acquire()
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*-*"):
            pid = folder.name.removeprefix(PREFIX).partition("-")[0]
            if pid.isdecimal() and (not is_alive(int(pid)) or (own_too and int(pid) == os.getpid())):
                shutil.rmtree(folder, ignore_errors=True)


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)
