"""Opens the database, and brings it up to this version's format."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from flask import Flask
from sqlalchemy import URL, Executable, Row
from sqlalchemy.exc import DatabaseError

from refactorgpt import resources
from refactorgpt.config import Settings
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.store.models import db

BUSY_SECONDS = 30
Rows = Sequence[Row[*tuple[Any, ...]]]


class Database:
    """Any thread may use it, inside a request or not."""

    def __init__(self, settings: Settings, app: Flask | None = None) -> None:
        app = app or Flask(__name__)
        _open(app, settings.data_dir)
        with app.app_context():
            self._engine = db.engine

    def read(self, statement: Executable) -> Rows:
        with self._engine.connect() as connection:
            return connection.execute(statement).all()

    def write(self, statement: Executable) -> int:
        """The number of rows that it changed."""
        with self._engine.begin() as connection:
            return connection.execute(statement).rowcount

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _open(app: Flask, folder: Path) -> None:
    path = folder / "runs.sqlite"
    app.config["SQLALCHEMY_DATABASE_URI"] = URL.create("sqlite", database=str(path))
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = {"connect_args": {"timeout": BUSY_SECONDS}, "max_overflow": -1}
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _use_a_write_ahead_log(path)
        db.init_app(app)
        with app.app_context(), db.engine.begin() as connection:
            # Several workers start at once, and only one may migrate.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(resources.MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
    except CommandError as error:
        raise ToolFailed(
            "newer_data", f"{path} was written by a newer RefactorGPT, and was left as it is. Upgrade."
        ) from error
    except (OSError, sqlite3.Error, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise ToolFailed(
            "no_store", f"{path} cannot be opened: {cause}. REFACTORGPT_DATA_DIR names another folder."
        ) from error


def _use_a_write_ahead_log(path: Path) -> None:
    """Then a page can read while a run writes. SQLite does not wait for the lock that this switch needs."""
    deadline = time.monotonic() + BUSY_SECONDS
    with closing(sqlite3.connect(path)) as connection:
        while True:
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
