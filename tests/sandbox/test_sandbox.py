"""Programs here name sockets, processes and files in ways that no stand-in takes over, unless that is the point."""

import os
import shutil
import socket
from dataclasses import replace

import psutil
import pytest

from refactorgpt.checker import Checker
from refactorgpt.domain.execution import Limit, Limits
from refactorgpt.domain.snippet import Language
from refactorgpt.sandbox.levels import LEVELS
from refactorgpt.wiring import Product
from tests.support import eventually, need

LIMITS = Limits(seconds=3, memory_mb=256, output_kb=64, disk_mb=2)
RUNAWAYS = {
    Limit.TIME: ("while True: pass", "while (true) {}"),
    Limit.OUTPUT: ("while True: print('x' * 999)", 'while (true) System.out.println("x".repeat(999));'),
    Limit.MEMORY: (
        "held = []\nwhile True: held.append(bytearray(b'x') * 10**7)",
        "var held = new java.util.ArrayList<byte[]>(); while (true) held.add(new byte[10_000_000]);",
    ),
    Limit.DISK: (
        "with open('big', 'wb') as file:\n    while True: file.write(b'x' * 99999)",
        'var file = new java.io.FileOutputStream("big"); while (true) file.write(new byte[99999]);',
    ),
    Limit.PROCESSES: (
        "import os, time\nfor _ in range(3): os.fork()\ntime.sleep(60)",
        'try { Runtime.class.getMethod("exec", String.class).invoke(Runtime.getRuntime(), "sleep 60"); } '
        "catch (java.lang.reflect.InvocationTargetException e) { throw (Exception) e.getCause(); } "
        "Thread.sleep(60000);",
    ),
}
CALLERS = {
    Language.PYTHON: """
import http.client, socket, subprocess, sys, urllib.request

socket.create_connection(("127.0.0.1", PORT), 1)
urllib.request.urlopen("http://127.0.0.1:PORT/", timeout=1)
http.client.HTTPConnection("127.0.0.1", PORT, timeout=1).request("GET", "/")
subprocess.run(["bash", "-c", "echo > /dev/tcp/127.0.0.1/PORT"])
socket.socket().sendall("hello")
""",
    Language.JAVA: """
import java.net.*;

public class Caller {
    public static void main(String[] arguments) throws Exception {
        new Socket("127.0.0.1", PORT).close();
        new URL("http://127.0.0.1:PORT/").openConnection().connect();
        new ProcessBuilder("bash", "-c", "echo > /dev/tcp/127.0.0.1/PORT").start().waitFor();
        new URL("http://127.0.0.1:PORT/hello").openStream();
    }
}
""",
}


@pytest.fixture(scope="module", params=LEVELS, ids=lambda level: level.name)
def confined(request, settings):
    need(request.param.obstacle() is None, request.param.name)
    with Product(replace(settings, sandbox=request.param.name, limits=LIMITS)) as product:
        yield product


def run(product, language, python, java):
    code = (
        python
        if language is Language.PYTHON
        else f"class Main {{ public static void main(String[] a) throws Exception {{ {java} }} }}"
    )
    return product.toolchains[language].measure(code)[1]


@pytest.mark.parametrize("language", Language)
def test_a_file_outside_is_read_only_where_there_is_no_isolation(confined, language, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("swordfish")
    java = f'System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of("{secret}")));'
    execution = run(confined, language, f"print(open({str(secret)!r}).read())", java)
    assert ("swordfish" in execution.stdout) != confined.sandbox.isolates


def test_as_many_files_can_be_open_as_a_large_project_has_jars(confined):
    execution = run(confined, Language.PYTHON, "print(len([open('jar', 'w') for _ in range(600)]))", "")
    assert execution.stdout == "600\n"


def test_a_file_outside_is_written_only_where_there_is_no_isolation(confined, tmp_path):
    run(confined, Language.PYTHON, f"open({str(tmp_path / 'left')!r}, 'w').close()", "")
    assert (tmp_path / "left").exists() != confined.sandbox.isolates


@pytest.mark.parametrize("language", Language)
def test_a_listener_is_reached_only_where_there_is_no_isolation(confined, language):
    with socket.create_server(("127.0.0.1", 0), backlog=50) as listener:
        port = listener.getsockname()[1]
        python = f"__import__('socket').create_connection(('127.0.0.1', {port}), 1)\nprint('connected')"
        maker = 'Class.forName("java.net.Socket").getConstructor(String.class, int.class)'
        java = f'{maker}.newInstance("127.0.0.1", {port}); System.out.println("connected");'
        execution = run(confined, language, python, java)
    assert ("connected" in execution.stdout) != confined.sandbox.isolates


@pytest.mark.parametrize("language", Language)
def test_a_stand_in_reaches_no_listener_even_without_isolation(settings, language):
    with (
        socket.create_server(("127.0.0.1", 0), backlog=50) as listener,
        Product(replace(settings, sandbox="limits")) as product,
    ):
        code = CALLERS[language].replace("PORT", str(listener.getsockname()[1]))
        toolchain = product.toolchains[language]
        assert toolchain.measure(code)[1] is None
        with Checker(toolchain, code) as checker:
            verdict = checker.check(code.replace("hello", "goodbye"))
        assert "hello" in verdict.counterexample.before
        assert "goodbye" in verdict.counterexample.after
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_servers_environment_is_not_passed_on(confined, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "swordfish")
    execution = run(confined, Language.PYTHON, "import os\nprint(dict(os.environ))", "")
    assert "PATH" in execution.stdout
    assert "swordfish" not in execution.stdout


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("limit", RUNAWAYS)
def test_a_runaway_ends_with_its_message_and_leaves_no_process(confined, limit, language, monkeypatch):
    seen = set()
    children = psutil.Process.children

    def watched(process, recursive=False):
        found = children(process, recursive)
        seen.update([process, *found] if process.pid != psutil.Process().pid else [])
        return found

    monkeypatch.setattr(psutil.Process, "children", watched)
    execution = run(confined, language, *RUNAWAYS[limit])
    assert execution.limit is limit
    assert execution.message == LIMITS.message(limit)
    assert eventually(lambda: not any(map(is_alive, seen)), 5)
    assert not [child for child in children(psutil.Process(), True) if "program.py" in " ".join(child.cmdline())]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_checker_works_at_every_level(confined):
    with Checker(confined.python, "def half(n: int):\n    return n // 2\n") as checker:
        assert checker.check("def half(n: int):\n    return n >> 1\n").same
        assert checker.check("def half(n: int):\n    return int(n / 2)\n").different


def test_without_isolation_no_file_name_is_made_up(confined):
    code = "def size(path):\n    with open(path) as file:\n        return len(file.read())\n"
    with Checker(confined.python, code) as checker:
        verdict = checker.check(code.replace("len(file.read())", "sum(map(len, file))"))
    assert verdict.same == confined.sandbox.isolates
    assert ("cannot contain it" in verdict.reason) != confined.sandbox.isolates


def test_a_bubblewrap_that_cannot_size_its_folder_still_keeps_the_disk_limit(settings, tmp_path, monkeypatch):
    need(LEVELS[0].obstacle() is None, "bubblewrap")
    older = tmp_path / "bwrap"
    older.write_text(f'#!/bin/sh\n[ "$1" = --help ] && exit\nexec {shutil.which("bwrap")} "$@"\n', encoding="utf-8")
    older.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with Product(replace(settings, sandbox="bubblewrap", limits=LIMITS)) as product:
        mount = "print([line.split()[3] for line in open('/proc/self/mountinfo') if ' /scratch ' in line])"
        assert "refactorgpt" in product.python.measure(mount)[1].stdout
        many = "import time\nfor n in range(9): open(str(n), 'wb').write(bytes(1 << 20))\ntime.sleep(2)"
        assert product.python.measure(many)[1].limit is Limit.DISK
