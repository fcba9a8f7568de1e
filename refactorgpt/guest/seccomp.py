"""Builds the seccomp filter: a classic BPF program that refuses the system calls which lead out of the sandbox."""

import errno
import os
import struct
import sys

# Per machine: the audit architecture, and the column of the tables below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
Numbers = tuple[int | None, int | None]

CLONE, SOCKETPAIR, PRLIMIT, FCNTL, IOCTL = (56, 220), (53, 199), (302, 261), (72, 25), (16, 29)
FORKS: dict[str, Numbers] = {"fork": (57, None), "vfork": (58, None)}
ALWAYS_REFUSED: dict[str, Numbers] = {
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "mount": (165, 40),
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    # Memory that no limit would count.
    "memfd_create": (319, 279),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
}
# Namespaces make these harmless. Landlock does not cover them, or not on every kernel.
REFUSED_WITHOUT_NAMESPACES: dict[str, Numbers] = {
    "socket": (41, 198),
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "inotify_add_watch": (254, 27),
    "truncate": (76, 45),
    "fallocate": (285, 47),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
}
SIGNALS: dict[str, Numbers] = {"kill": (62, 129), "tgkill": (234, 131)}
# From here on (pidfd, io_uring, clone3, and whatever is added later) the C library has an older call to fall back on.
FIRST_MODERN_CALL = 424

LOAD, AND, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT = 0, 4, 16, 24
ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
CLONE_THREAD, SOCK_STREAM, SOCKET_TYPE_MASK = 0x10000, 1, 0xF
F_SETOWN, F_SETOWN_EX, FIOSETOWN, SIOCSPGRP = 8, 15, 0x8901, 0x8902


def supported() -> bool:
    return sys.platform == "linux" and os.uname().machine in MACHINES


def program(own_pid: int | None) -> bytes:
    """`own_pid` is None where the process has namespaces of its own."""
    architecture, column = MACHINES[os.uname().machine]
    allow, refuse, no_more = _op(RETURN, ALLOW), _fail(errno.EPERM), _fail(errno.EAGAIN)

    def when(numbers: Numbers, *then: bytes) -> bytes:
        number = numbers[column]
        return b"" if number is None else _op(IF_EQUAL, number, 0, len(then)) + b"".join(then)

    code = [
        *(_op(LOAD, ARCHITECTURE), _op(IF_EQUAL, architecture, 1), refuse),
        *(_op(LOAD, NUMBER), _op(IF_AT_LEAST, FIRST_MODERN_CALL, 0, 1), _fail(errno.ENOSYS)),
        when(CLONE, _op(LOAD, FIRST_ARGUMENT), _op(IF_ANY_BIT, CLONE_THREAD, 0, 1), allow, no_more),
        *(when(numbers, no_more) for numbers in FORKS.values()),
        *(when(numbers, refuse) for numbers in ALWAYS_REFUSED.values()),
    ]
    if own_pid is not None:
        first, second = _op(LOAD, FIRST_ARGUMENT), _op(LOAD, SECOND_ARGUMENT)
        code += [when(numbers, refuse) for numbers in REFUSED_WITHOUT_NAMESPACES.values()]
        code += [when(numbers, first, _op(IF_EQUAL, own_pid, 0, 1), allow, refuse) for numbers in SIGNALS.values()]
        code += [
            when(PRLIMIT, first, _op(IF_EQUAL, 0, 0, 1), allow, refuse),
            # asyncio needs a pair of stream sockets. A pair of datagram sockets could send to any named socket.
            when(SOCKETPAIR, second, _op(AND, SOCKET_TYPE_MASK), _op(IF_EQUAL, SOCK_STREAM, 0, 1), allow, refuse),
            # Naming another process as a file's owner would send it SIGIO.
            when(FCNTL, second, _op(IF_EQUAL, F_SETOWN, 2), _op(IF_EQUAL, F_SETOWN_EX, 1), allow, refuse),
            when(IOCTL, second, _op(IF_EQUAL, FIOSETOWN, 2), _op(IF_EQUAL, SIOCSPGRP, 1), allow, refuse),
        ]
    return b"".join([*code, allow])


def _op(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, operand)


def _fail(number: int) -> bytes:
    return _op(RETURN, FAIL_WITH | number)
