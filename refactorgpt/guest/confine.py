"""Launcher: `confine.py PLAN COMMAND...` sets limits, then Landlock and seccomp if the plan asks, and runs COMMAND."""

import json
import os
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
# The rights that each ABI version knows. A right that the ruleset does not name would stay open.
RIGHTS_BY_ABI = {1: (1 << 13) - 1, 2: (1 << 14) - 1, 3: (1 << 15) - 1}
SET_DEATH_SIGNAL, SET_SECCOMP, SET_NO_NEW_PRIVILEGES = 1, 22, 38
SIGKILL, FILTER_MODE, CAPABILITY_VERSION_3 = 9, 2, 0x20080522
RUNTIME_READS = ("/proc/self", "/proc/stat", "/proc/meminfo", "/sys/devices/system/cpu", "/dev/urandom", "/dev/random")


def rlimits(memory_mb: int, disk_mb: int) -> dict[str, int]:
    # The watchdog keeps the memory limit; this stops what grows faster than it looks. RLIMIT_DATA, since RLIMIT_AS
    # would count the gigabytes that a JVM reserves and never touches.
    # The compiler and the tests each hold every jar of a project open.
    return {"RLIMIT_DATA": 3 * memory_mb << 20, "RLIMIT_FSIZE": disk_mb << 20, "RLIMIT_CORE": 0, "RLIMIT_NOFILE": 2048}


def capped(value: int, hard_limit: int) -> tuple[int, int]:
    limit = value if hard_limit < 0 else min(value, hard_limit)
    return limit, limit


def set_limits(memory_mb: int, disk_mb: int) -> None:
    try:
        import resource
    except ImportError:
        return
    for name, value in rlimits(memory_mb, disk_mb).items():
        which = getattr(resource, name)
        try:
            resource.setrlimit(which, capped(value, resource.getrlimit(which)[1]))
        except (ValueError, OSError):
            # macOS refuses some of them. The watchdog still keeps the limit.
            continue


def isolate(readable: list[str]) -> None:
    import ctypes

    import seccomp

    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: str, *arguments: object) -> int:
        widened = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
        answer: int = getattr(libc, function)(*widened)
        if answer < 0:
            sys.exit(f"the kernel refused {function} {arguments[0]!r}: {os.strerror(ctypes.get_errno())}")
        return answer

    every_right = RIGHTS_BY_ABI[min(call("syscall", CREATE_RULESET, None, 0, 1), max(RIGHTS_BY_ABI))]
    ruleset = call("syscall", CREATE_RULESET, struct.pack("Q", every_right), 8, 0)
    rules = dict.fromkeys((*readable, *RUNTIME_READS), EXECUTE | READ_FILE | READ_DIR)
    for path, rights in {**rules, os.devnull: FILE_RIGHTS, ".": ~EXECUTE}.items():
        if os.path.exists(path):
            allowed = rights & every_right & (every_right if os.path.isdir(path) else FILE_RIGHTS)
            call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, os.open(path, os.O_PATH)), 0)
    call("prctl", SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    call("capset", ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0)), bytes(24))
    call("prctl", SET_DEATH_SIGNAL, SIGKILL, 0, 0, 0)
    call("syscall", RESTRICT_SELF, ruleset, 0)
    code = seccomp.program(os.getpid())
    buffer = ctypes.create_string_buffer(code)
    call("prctl", SET_SECCOMP, FILTER_MODE, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)), 0, 0)


def main() -> None:
    plan, command = json.loads(sys.argv[1]), sys.argv[2:]
    set_limits(plan["memory_mb"], plan["disk_mb"])
    if plan["readable"] is not None:
        isolate(plan["readable"])
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
