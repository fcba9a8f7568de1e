"""The three levels of isolation, and the choice between them. docs/sandbox.md says what each promises."""

import functools
import json
import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import ExitStack
from typing import ClassVar

from refactorgpt import resources
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.execution import Limits
from refactorgpt.guest import confine, seccomp
from refactorgpt.sandbox.job import Job
from refactorgpt.sandbox.process import Confined, Finished
from refactorgpt.sandbox.scratch import scratch_folder

# Not all of /usr: applications and their data are often kept in /usr/src, /usr/local or /usr/share.
SYSTEM_PATHS = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache"),
)


class Sandbox(ABC):
    name: ClassVar[str]
    description: ClassVar[str]
    isolates: ClassVar[bool] = True
    """Whether the machine's files and network are out of the program's reach."""

    def start(self, job: Job) -> Confined:
        """Start the job. The calling thread must outlive it, since Linux ends it when that thread ends."""
        with ExitStack() as cleanup:
            process = self._start(job, cleanup)
            process.cleanup = cleanup.pop_all()
            return process

    def run(self, job: Job, stdin: bytes = b"") -> Finished:
        with self.start(job) as process:
            process.send(stdin, last=True)
            return process.finish()

    def obstacle(self) -> str | None:
        """Why this level does not work here, found by trying it."""
        try:
            trial = self.run(Job((shutil.which("true", path="/usr/bin:/bin") or "true",), Limits()))
        except OSError as error:
            return str(error)
        complaint = trial.stderr.decode(errors="replace").strip().splitlines()
        return None if trial.exit_code == 0 else complaint[-1] if complaint else f"exit status {trial.exit_code}"

    @abstractmethod
    def _start(self, job: Job, cleanup: ExitStack) -> Confined: ...


class Bubblewrap(Sandbox):
    name = "bubblewrap"
    description = "its own namespaces: no network, and no files but the runtime's"

    def obstacle(self) -> str | None:
        return super().obstacle() if shutil.which("bwrap") else "bwrap is not installed"

    def _start(self, job: Job, cleanup: ExitStack) -> Confined:
        import resource

        bwrap = shutil.which("bwrap") or "bwrap"
        options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"]
        for path in (*SYSTEM_PATHS, *map(str, job.readable)):
            options += ["--ro-bind-try", path, path]
        options += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
        # Where the kernel cannot be asked to keep the disk limit, the watchdog does, and must see the folder.
        folder = None if _can_limit_tmpfs(bwrap) else cleanup.enter_context(scratch_folder())
        scratch = ["--bind", str(folder)] if folder else ["--size", str(job.limits.disk_mb << 20), "--tmpfs"]
        options += [*scratch, "/scratch", "--chdir", "/scratch", "--remount-ro", "/"]
        with ExitStack() as pipes:
            inherited = []
            if seccomp.supported():
                rules, rules_in = _pipe(pipes)
                with open(rules_in, "wb") as stream:
                    stream.write(seccomp.program(own_pid=None))
                options += ["--seccomp", str(rules)]
                inherited.append(rules)
            arguments, arguments_in = _pipe(pipes)
            # bwrap waits for its options, which leaves time to set the limits that its children inherit.
            with open(arguments_in, "wb") as stream:
                argv = [bwrap, "--args", str(arguments), *job.argv]
                process = Confined(
                    argv,
                    _environment(job, "/scratch"),
                    job.limits,
                    folder=folder,
                    pass_fds=(arguments, *inherited),
                    wrappers=2,
                    can_fork=not inherited,
                )
                for name, value in confine.rlimits(job.limits.memory_mb, job.limits.disk_mb).items():
                    which = getattr(resource, name)
                    resource.prlimit(process.pid, which, confine.capped(value, resource.getrlimit(which)[1]))
                stream.write(b"".join(os.fsencode(option) + b"\0" for option in options))
        return process


class Landlock(Sandbox):
    name = "landlock"
    description = "Landlock and seccomp: no network, and no files but the runtime's"

    def obstacle(self) -> str | None:
        return super().obstacle() if seccomp.supported() else "it needs Linux on x86-64 or AArch64"

    def _start(self, job: Job, cleanup: ExitStack) -> Confined:
        folder = cleanup.enter_context(scratch_folder())
        argv = _launcher(job, readable=[*SYSTEM_PATHS, *map(str, job.readable)])
        return Confined(argv, _environment(job, str(folder)), job.limits, folder=folder, can_fork=False)


class LimitsOnly(Sandbox):
    name = "limits"
    description = "limits only: a program can read this machine's files and reach its network"
    isolates = False

    def obstacle(self) -> str | None:
        return None

    def _start(self, job: Job, cleanup: ExitStack) -> Confined:
        folder = cleanup.enter_context(scratch_folder())
        argv = _launcher(job, readable=None) if os.name == "posix" else list(job.argv)
        return Confined(argv, _environment(job, str(folder)), job.limits, folder=folder)


LEVELS: tuple[Sandbox, ...] = (Bubblewrap(), Landlock(), LimitsOnly())


def best_sandbox(wanted: str | None = None) -> Sandbox:
    """The strongest level that works here, or the one that the user named."""
    obstacle = None
    for level in LEVELS:
        if wanted in (None, level.name) and not (obstacle := level.obstacle()):
            return level
    raise ToolFailed(
        "sandbox_unavailable",
        f"The {wanted} sandbox does not work here: {obstacle}. Unset REFACTORGPT_SANDBOX to use the best that does.",
    )


@functools.cache
def _can_limit_tmpfs(bwrap: str) -> bool:
    """From version 0.7 on."""
    return b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout


def _pipe(pipes: ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    pipes.callback(os.close, reading)
    return reading, writing


def _launcher(job: Job, readable: list[str] | None) -> list[str]:
    # A launcher of its own, because code run between fork and exec can deadlock in a threaded server.
    plan = {"memory_mb": job.limits.memory_mb, "disk_mb": job.limits.disk_mb, "readable": readable}
    return [sys.executable, "-E", "-S", "-B", str(resources.GUEST / "confine.py"), json.dumps(plan), *job.argv]


def _environment(job: Job, folder: str) -> dict[str, str]:
    """Built from nothing, so that no secret of the server's can be in it."""
    environment = {"PATH": "/usr/bin:/bin", "HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8", "TZ": "UTC"}
    if os.name == "nt":
        environment["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", "")
    return {**environment, "MALLOC_ARENA_MAX": "2", **job.environment}
