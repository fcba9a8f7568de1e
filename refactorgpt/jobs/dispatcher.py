"""One machine's share of the work: the store, its workers, and the broker if there is one."""

import hashlib
import json

from filelock import FileLock

from refactorgpt import __version__, chosen_model
from refactorgpt.config import Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.run import Run
from refactorgpt.domain.snippet import Request
from refactorgpt.jobs.logs import log
from refactorgpt.jobs.pool import WorkerPool
from refactorgpt.jobs.supervisor import Supervisor
from refactorgpt.sandbox import Sandbox
from refactorgpt.store import Admission, Database, RunQueue, RunStore


class Dispatcher:
    def __init__(self, settings: Settings, database: Database, is_server: bool, is_warm: bool = True) -> None:
        """The processes of one server share one pool. Each `refactorgpt worker` brings its own."""
        self.runs = RunStore(database)
        self.admission = Admission(database, settings.server.quotas)
        self.queue = RunQueue(database, self.admission)
        self._settings = settings
        self._pool = WorkerPool(settings, is_warm)
        self._broker = None
        if settings.server.broker_url:
            from refactorgpt.jobs.broker import Broker

            self._broker = Broker(settings.server.broker_url)
            if not is_server:
                self._broker.listen(self._pool.work, settings.server.workers)
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(settings.data_dir / "workers.lock", thread_local=False) if is_server else None
        self._supervisor = Supervisor(settings, self.queue, self.runs, self._pool, lock)

    def submit(self, request: Request, owner: str, may_be_repeated: bool = False) -> Run:
        if request.backend != "rules":
            self.admission.ask_for_tokens(owner)
        run = self.queue.add(request, owner, self.fingerprint(request), may_be_repeated)
        log.info("run=%s accepted%s", run.id, ", and an identical run has done the work" if run.reused else "")
        if not run.finished:
            self._find_a_worker()
        return run

    def fingerprint(self, request: Request) -> str:
        """Of all that decides its result."""
        work = json.dumps([__version__, chosen_model.applied(self._settings).decisive, to_document(request)])
        return hashlib.sha256(work.encode()).hexdigest()

    def _find_a_worker(self) -> None:
        is_taken_here = self._supervisor.is_leader and self._pool.wake()
        if not is_taken_here and self._broker:
            self._broker.announce()

    def close(self) -> None:
        self._supervisor.close()
        if self._broker:
            self._broker.close()


def require_isolation(sandbox: Sandbox) -> None:
    if not sandbox.isolates:
        raise Refused(
            "no_isolation",
            "Other people's code needs a real sandbox, and this machine has limits only. "
            "`refactorgpt doctor` says what is missing.",
        )
