"""PostgreSQL and Redis of our own, on loopback, which can be killed and started again."""

import getpass
import os
import pwd
import shutil
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import redis


def postgres_tools() -> Path | None:
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *map(Path, filter(None, [shutil.which("initdb")]))]
    return found[-1].parent if found else None


def can_start_both() -> bool:
    """Root must hand PostgreSQL to the user `postgres`, whom only some of its packages add."""
    has_a_user = os.geteuid() != 0 or any(user.pw_name == "postgres" for user in pwd.getpwall())
    return bool(postgres_tools() and shutil.which("redis-server")) and has_a_user


def kill_all(process: psutil.Process) -> None:
    """kill -9, of a process that we started and all that it started."""
    with suppress(psutil.Error):
        family = [process, *process.children(recursive=True)]
        for each in family:
            with suppress(psutil.Error):
                each.kill()
        until(lambda: not any(map(is_alive, family)))


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def until(holds: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"it did not happen within {seconds:g} s")
        time.sleep(0.05)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class _Service(ABC):
    def __init__(self, argv: list[str], user: str | None = None) -> None:
        self._argv = argv
        self._user = user
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Does nothing to one that is up."""

        def is_up() -> bool:
            if not self._process or self._process.poll() is not None:
                quiet = subprocess.DEVNULL
                self._process = subprocess.Popen(self._argv, cwd="/", stdout=quiet, stderr=quiet, user=self._user)
            return self._answers()

        until(is_up)

    def kill(self) -> None:
        if self._process and self._process.poll() is None:
            kill_all(psutil.Process(self._process.pid))
            self._process.wait()

    @abstractmethod
    def _answers(self) -> bool: ...


class Postgres(_Service):
    def __init__(self, folder: Path) -> None:
        """Anyone must be able to pass through `folder`'s parents, since PostgreSQL does not run as root."""
        tools, self._port = postgres_tools() or Path(), free_port()
        user = "postgres" if os.geteuid() == 0 else None
        folder.mkdir()
        shutil.chown(folder, user or getpass.getuser())
        setup = [str(tools / "initdb"), "-D", str(folder), "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(
            [*setup, "--locale=C.UTF-8", "--wal-segsize=1"], cwd="/", user=user, check=True, capture_output=True
        )
        listening = ["-p", str(self._port), "-h", "127.0.0.1", "-k", ""]
        super().__init__(
            [str(tools / "postgres"), "-D", str(folder), *listening, "-c", "dynamic_shared_memory_type=mmap"], user
        )

    def new_database(self, name: str) -> str:
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(psycopg.sql.SQL("CREATE DATABASE {}").format(psycopg.sql.Identifier(name)))
        return self._url(name)

    def _url(self, name: str) -> str:
        return f"postgresql://owner@127.0.0.1:{self._port}/{name}"

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True
        return False


class Redis(_Service):
    def __init__(self) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""])

    def _answers(self) -> bool:
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False
