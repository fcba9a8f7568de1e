"""Real servers in processes of their own."""

import logging
import os
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
import redis

from benchmarks import faults
from benchmarks.server import SET_UPS
from benchmarks.services import can_start_both, free_port, is_alive
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.jobs.broker import Broker
from refactorgpt.jobs.logs import Formatter
from refactorgpt.web.threads import ThreadsOnDemand
from tests.support import ROOT, SMELLY, TIDY, eventually, fetch, need, serving

JAVA = "class A { static int f(int n) {\n int result = n + 1;\n return result;\n } }"
# As on Windows, in every process that the server starts for itself.
TAKE_AWAY = """
import os, sys
import psutil  # Its Linux half needs `resource`, and its Windows half does not.
sys.modules.update(dict.fromkeys(["gunicorn", "resource", "fcntl"]))
for name in ("fork", "forkpty", "killpg", "nice", "register_at_fork", "sched_getaffinity"):
    delattr(os, name)
"""


def result(address, code):
    path = f"{address}/api/v1/runs/{fetch(f'{address}/api/v1/runs', {'code': code})['id']}"
    return eventually(lambda: (run := fetch(path))["status"] not in ("queued", "running") and run)


def may_mount(folder):
    commands = (["mount", "-t", "tmpfs", "small", folder], ["umount", folder])
    return all(shutil.which(each[0]) and not subprocess.run(each, capture_output=True).returncode for each in commands)


@pytest.mark.slow
@pytest.mark.parametrize("set_up", SET_UPS)
def test_no_fault_loses_a_run_or_ends_it_twice_and_stopping_leaves_nothing(set_up, tmp_path):
    need(set_up == "embedded" or can_start_both(), "PostgreSQL and Redis")
    can_mount = may_mount(tmp_path)
    with faults.breakable(set_up, can_mount) as server:
        # These two happen inside a worker, whichever queue feeds it.
        alike = (faults.kill_the_compilers, faults.let_the_model_hang) if set_up == "cluster" else ()
        for fault in (each for each in faults.faults_of(set_up, can_mount) if each not in alike):
            tally = faults.suffer(server, fault, 1)
            assert (tally.lost, tally.twice, tally.endings.total()) == (0, 0, 3), fault.__name__
            assert "internal_error" not in tally.endings
        assert faults.leftovers(server) == []
        assert "run=" in (log := server.log.read_text()) and server.users[0].token not in log


def test_it_serves_without_what_windows_lacks(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(TAKE_AWAY)
    with serving(tmp_path, PYTHONPATH=str(tmp_path), REFACTORGPT_SANDBOX="limits") as (address, _):
        assert result(address, SMELLY)["final"]["code"] == TIDY
        assert result(address, JAVA)["outcome"] == "refactored"


def test_gunicorns_workers_share_one_pool_and_another_takes_it_over(tmp_path):
    port, environment = free_port(), {**os.environ, "REFACTORGPT_DATA_DIR": str(tmp_path)}
    argv = [sys.executable, "-m", "gunicorn", "app:app", "--workers", "3", "--no-control-socket", "--bind"]
    refused = subprocess.run([*argv, f"192.0.2.7:{port}"], cwd=ROOT, env=environment, capture_output=True, timeout=60)
    assert b"REFACTORGPT_PASSCODE" in refused.stderr

    def on_duty():
        family = psutil.Process(process.pid).children(recursive=True)
        return {each.parent() for each in family if is_alive(each) and "refactorgpt.jobs.worker" in each.cmdline()}

    with subprocess.Popen([*argv, f"127.0.0.1:{port}"], cwd=ROOT, env=environment) as process:
        try:
            (first,) = eventually(on_duty)
            first.kill()
            assert result(f"http://127.0.0.1:{port}", SMELLY)["final"]["code"] == TIDY
            assert len(on_duty() - {first}) == 1
        finally:
            process.terminate()


def test_a_request_thread_is_started_only_when_none_is_free():
    threads, served, gate = ThreadsOnDemand(5), [], threading.Event()
    for number in range(20):
        threads.add_task(SimpleNamespace(service=lambda: served.append("quick")))
        eventually(lambda number=number: len(served) > number and not threads.active_count)
    assert len(threads.threads) == 1
    for _ in range(8):
        threads.add_task(SimpleNamespace(service=lambda: (served.append("slow"), gate.wait(30))))
    eventually(lambda: served.count("slow") == 5)
    assert len(threads.threads) == 5
    gate.set()
    eventually(lambda: served.count("slow") == 8)
    threads.shutdown()


def test_a_message_wakes_a_worker_on_another_machine(cluster_services):
    calls, broker = [], Broker(cluster_services[1].url.replace("/0", "/1"))
    broker.announce()
    broker.listen(lambda: calls.append(1), 1)
    eventually(lambda: calls, 20)
    broker.close()


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_broker_over_tls_must_show_a_trusted_certificate(tmp_path, monkeypatch, caplog, is_trusted):
    need(shutil.which("redis-server") and shutil.which("openssl"), "Redis and OpenSSL")
    port, key, certificate = free_port(), tmp_path / "key", tmp_path / "certificate"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*making, *subject], check=True, capture_output=True)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ["--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    argv = ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"Ready to accept" in line)
            broker = Broker(f"rediss://127.0.0.1:{port}/0")
            monkeypatch.setattr("refactorgpt.jobs.broker.log", logging.getLogger(__name__))
            broker.announce()
            queue = redis.Redis("127.0.0.1", port, ssl=True, ssl_ca_certs=str(certificate))
            eventually(lambda: queue.llen("refactorgpt") or caplog.text, 60)
            assert (queue.llen("refactorgpt"), "verify failed" in caplog.text) == (
                (1, False) if is_trusted else (0, True)
            )
            broker.close()
        finally:
            server.kill()


def test_no_secret_reaches_the_log_or_an_error():
    secrets = {"OPENAI_API_KEY": "sk-0123456789abc", "REFACTORGPT_DATABASE_URL": "postgres://me:hunter2hunter2@db/runs"}
    record = logging.makeLogRecord({"msg": " ".join(secrets.values())})
    assert (
        Formatter(Settings.from_environment(secrets).secrets)
        .format(record)
        .endswith("[secret] postgres://me:[secret]@db/runs")
    )
    with pytest.raises(Refused) as refusal:
        Settings.from_environment({"REFACTORGPT_DATABASE_URL": "mysql://me:hunter2hunter2@db/runs"})
    assert "hunter2" not in refusal.value.message
