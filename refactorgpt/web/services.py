"""What the views work with."""

import re

from flask import Flask, abort, current_app, g

from refactorgpt.config import Settings
from refactorgpt.domain.run import Run
from refactorgpt.jobs import Queue
from refactorgpt.store import Database, ReportStore, RunStore, Stored
from refactorgpt.wiring import Order, Product


class Services:
    def __init__(self, app: Flask, settings: Settings) -> None:
        self.product = Product(settings)
        self._database = Database(settings, app)
        self.store = RunStore(self._database)
        self.reports = ReportStore(self._database)
        self.queue = Queue(self.store, self.product)
        self.product.warm_up()

    def close(self) -> None:
        self.queue.close()
        self.product.close()
        self._database.close()


def services() -> Services:
    found: Services = current_app.extensions["refactorgpt"]
    return found


def start(order: Order) -> Run:
    return services().queue.submit(services().product.request(order), g.owner)


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))


def stored_run(run_id: str) -> Stored:
    stored = services().store.get(run_id) if is_id(run_id) else None
    return stored or abort(404, "There is no such run. It may have been deleted.")


def own_run(run_id: str) -> Stored:
    """A link lets anyone read a run, but only its maker cancel or delete it."""
    stored = stored_run(run_id)
    return stored if stored.owner == g.owner else abort(403, "This run was made by someone else.")
