"""The commands of whoever runs a server."""

import signal
import threading
from argparse import Namespace
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from refactorgpt.cli import output
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.jobs.dispatcher import Dispatcher, require_isolation
from refactorgpt.jobs.logs import start_logging
from refactorgpt.sandbox import best_sandbox
from refactorgpt.store import Database
from refactorgpt.store import backup as backups
from refactorgpt.web import server


def serve(settings: Settings, options: Namespace) -> int:
    server.serve(
        settings, options.host, options.port, lambda address: print(f"RefactorGPT is at {address}", flush=True)
    )
    return 0


def worker(settings: Settings, _: Namespace) -> int:
    if not settings.server.workers:
        raise Refused("bad_setting", "REFACTORGPT_WORKERS is 0, so this worker would do nothing.")
    require_isolation(best_sandbox(settings.sandbox))
    start_logging(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        Database(settings) as database,
        closing(Dispatcher(settings, database, is_server=False)),
        suppress(KeyboardInterrupt),
    ):
        print(f"Taking up to {settings.server.workers} runs at a time. {database.name} holds them.", flush=True)
        threading.Event().wait()
    return 0


def backup(settings: Settings, options: Namespace) -> int:
    output.say(f"Wrote {_counted(backups.back_up(settings, Path(options.file)))} to {options.file}.")
    return 0


def restore(settings: Settings, options: Namespace) -> int:
    added, old = backups.restore(settings, Path(options.file))
    output.say(f"Added {_counted(added)}.")
    if old:
        output.say(
            f"Of those runs, {old} began more than {settings.server.retention_days} days ago, and a running server "
            "will delete them within the hour. To keep them, raise REFACTORGPT_RETENTION_DAYS, or unset it."
        )
    return 0


def _counted(rows: Counter[str]) -> str:
    return " and ".join(
        f"{rows[name]} {name.removesuffix('s' if rows[name] == 1 else '')}" for name in ("runs", "reports")
    )
