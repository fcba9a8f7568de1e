"""What the views work with."""

import re
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from flask import Flask, abort, current_app, g, request

from refactorgpt import chosen_model
from refactorgpt.config import Settings
from refactorgpt.domain.run import Run
from refactorgpt.jobs.dispatcher import Dispatcher, require_isolation
from refactorgpt.store import Database, ReportStore, Stored
from refactorgpt.store.database import Rows
from refactorgpt.web.concurrency import Limiter, Slots
from refactorgpt.wiring import Order, Product

PAGE_SIZE = 50
THREADS = 128
"""Of one server process. The four limits below add up to less, so some are always free for pages."""
MOST_PASTES = 72
MOST_STREAMS = 16
MOST_CHECKS = 8
MOST_GUESSES = 16


class Services:
    def __init__(self, app: Flask, settings: Settings, is_warm: bool) -> None:
        self.settings = settings
        self.product = Product(settings, only_reads=True)
        if settings.server.is_shared:
            require_isolation(self.product.sandbox)
        self._database = Database(settings, app)
        self.dispatcher = Dispatcher(settings, self._database, is_server=True, is_warm=is_warm)
        self.store = self.dispatcher.runs
        self.reports = ReportStore(self._database)
        self.secret_key = self.dispatcher.admission.secret_key()
        self.pastes, self.checks = Limiter(2, MOST_PASTES), Limiter(1, MOST_CHECKS)
        self.guesses = Limiter(1, MOST_GUESSES)
        self.streams = Slots(MOST_STREAMS)
        self.is_closing = False
        if is_warm:
            threading.Thread(target=self.product.java.warm_up, daemon=True).start()

    def close(self) -> None:
        self.is_closing = True
        self.dispatcher.close()
        self.product.close()
        self._database.close()


def services() -> Services:
    found: Services = current_app.extensions["refactorgpt"]
    return found


def start(order: Order, may_be_repeated: bool = False) -> Run:
    settings = chosen_model.applied(services().settings)
    with services().pastes.admitted():
        # A refusal should not have to wait for the code to be read.
        services().dispatcher.admission.ask(g.owner)
        return services().dispatcher.submit(services().product.request(order, settings), g.owner, may_be_repeated)


def after(run_id: str, order: Order) -> Order:
    """What that run has shown is used again, unless it is gone, or another version or other settings made it."""
    stored = services().store.get(run_id) if is_id(run_id) else None
    is_current = stored and stored.fingerprint == services().dispatcher.fingerprint(stored.request)
    return replace(order, earlier=(stored.request, stored.run)) if stored and is_current else order


@contextmanager
def checking() -> Iterator[None]:
    """For a request that runs the checker itself, and counts as a run."""
    with services().checks.admitted():
        services().dispatcher.admission.take(g.owner)
        yield


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))


def stored_run(run_id: str) -> Stored:
    stored = services().store.get(run_id) if is_id(run_id) else None
    return stored or abort(404, "There is no such run. It may have been deleted.")


def own_run(run_id: str) -> Stored:
    """A link lets anyone read a run, but only its maker cancel or delete it."""
    stored = stored_run(run_id)
    return stored if stored.owner == g.owner else abort(403, "This run was made by someone else.")


def own_runs(search: str = "", deleted: Collection[str] = ()) -> tuple[int, Rows, bool]:
    """The number of the page that was asked for, its runs, and whether more follow."""
    page = min(max(request.args.get("page", 1, int), 1), 10**6)
    runs = services().store.history(g.owner, search, (page - 1) * PAGE_SIZE, PAGE_SIZE + 1, deleted)
    return page, runs[:PAGE_SIZE], len(runs) > PAGE_SIZE
