"""Watches a process tree for the limits that the kernel does not keep, and ends it."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from refactorgpt.domain.execution import Limit, Limits

# An empty file still takes an inode and a directory entry.
LEAST_FILE_BYTES = 4096


class Watchdog:
    def __init__(self, pid: int, limits: Limits, folder: Path | None, wrappers: int, can_fork: bool) -> None:
        """`wrappers` counts the processes in the tree that are the sandbox's own."""
        self._root = psutil.Process(pid)
        self._limits = limits
        self._folder = folder
        self._wrappers = wrappers
        self._can_fork = can_fork
        self._seen: set[psutil.Process] = set()
        self.peak_memory_kb = 0

    def breach(self) -> Limit | None:
        tree = self._tree()
        memory = threads = 0
        for process in tree:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                threads += process.num_threads()
        self.peak_memory_kb = max(self.peak_memory_kb, memory >> 10)
        if len(tree) > self._wrappers + 1 or threads > self._limits.threads + self._wrappers:
            return Limit.PROCESSES
        if memory > self._limits.memory_mb << 20:
            return Limit.MEMORY
        if self._folder and _bytes_under(self._folder) > self._limits.disk_mb << 20:
            return Limit.DISK
        return None

    def kill_all(self) -> None:
        """Also those that have left the process group or lost their parent since they were seen."""
        tree = self._tree()
        # Parents go first: one that saw its child end would report a normal exit.
        for process in (*tree, *self._seen.difference(tree)):
            with suppress(psutil.Error):
                process.kill()

    def _tree(self) -> list[psutil.Process]:
        # Finding children means reading every process of the machine.
        if not self._can_fork and len(self._seen) > self._wrappers:
            return list(self._seen)
        try:
            tree = [self._root, *self._root.children(recursive=True)]
        except psutil.Error:
            return []
        self._seen.update(tree)
        return tree


def _bytes_under(folder: Path) -> int:
    total = 0
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                total += max(os.lstat(os.path.join(parent, name)).st_size, LEAST_FILE_BYTES)
    return total
