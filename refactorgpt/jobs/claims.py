"""Names a worker's claim so that its own machine can tell at once whether the worker still lives."""

import hashlib
import os
import secrets
import socket

from refactorgpt.sandbox.scratch import is_alive

MACHINE = hashlib.sha256(socket.gethostname().encode()).hexdigest()[:12]


def new_name() -> str:
    return f"{MACHINE} {os.getpid()} {secrets.token_hex(8)}"


def local_pid(name: str) -> int | None:
    machine, pid, *_ = (*name.split(), "", "")
    return int(pid) if machine == MACHINE else None


def is_known_dead(name: str) -> bool:
    pid = local_pid(name)
    return pid is not None and not is_alive(pid)
