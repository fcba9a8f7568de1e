"""Celery on Redis. A message only says that a run waits, so one that is lost or comes twice does no harm."""

import queue
import ssl
import threading
from collections.abc import Callable

from celery import Celery

from refactorgpt.jobs.logs import log

TASK = "refactorgpt.work"
EXPIRES_SECONDS = 60
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 2}


class Broker:
    def __init__(self, url: str) -> None:
        self._app = Celery("refactorgpt", broker=url, set_as_current=False)
        self._app.conf.update(
            task_default_queue="refactorgpt",
            task_ignore_result=True,
            # With these two, a machine takes a message only when it has a worker free.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            broker_transport_options=TIMEOUTS,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
        )
        if url.startswith("rediss:") and "ssl_" not in url:
            # Left to itself, kombu takes any certificate.
            self._app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
        self._unsent: queue.SimpleQueue[bool] = queue.SimpleQueue()
        threading.Thread(target=self._send, daemon=True).start()

    def announce(self) -> None:
        """Returns at once, whether or not Redis answers."""
        self._unsent.put(True)

    def listen(self, work: Callable[[], None], at_once: int) -> None:
        """Calls `work` for each message, for as long as the process lives."""

        def task() -> None:
            work()

        self._app.task(name=TASK, shared=False)(task)
        # The pool's threads look for their tasks in the default app.
        self._app.set_default()
        options = {"pool_cls": "threads", "concurrency": at_once, "without_gossip": True, "without_mingle": True}
        worker = self._app.WorkController(without_heartbeat=True, **options)
        threading.Thread(target=worker.start, daemon=True).start()

    def close(self) -> None:
        self._unsent.put(False)

    def _send(self) -> None:
        while self._unsent.get():
            try:
                self._app.send_task(TASK, expires=EXPIRES_SECONDS, retry=False)
            except Exception as error:  # Those of kombu and of redis share no base class.
                log.warning("Redis took no message, so workers will find the run by themselves: %s", error)
        self._app.close()
