"""Opens the database, SQLite or PostgreSQL, and brings it up to this version's format."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from flask import Flask
from sqlalchemy import URL, Connection, Executable, Row, exc, make_url

from refactorgpt import resources
from refactorgpt.config import Settings
from refactorgpt.domain.errors import StoreUnavailable, ToolFailed
from refactorgpt.store.models import db

BUSY_SECONDS = 30
FILE = "runs.sqlite"
WRITERS_LOCK = 7_042_001
"""Any number, as long as no other program locks it in the same PostgreSQL database."""
Rows = Sequence[Row[*tuple[Any, ...]]]


class Database:
    """Any thread may use it, inside a request or not."""

    def __init__(self, settings: Settings, app: Flask | None = None, migrate: bool = True) -> None:
        app, address = app or Flask(__name__), settings.server.database_url
        self.is_sqlite = not address
        options: dict[str, Any] = {"hide_parameters": True, "pool_size": 3, "max_overflow": 7}
        if address:
            url = make_url(address).set(drivername="postgresql+psycopg")
            options |= {"pool_pre_ping": True, "connect_args": {"connect_timeout": 3}}
        else:
            url = URL.create("sqlite", database=str(settings.data_dir / FILE))
            options |= {"connect_args": {"timeout": BUSY_SECONDS}}
        self.name = f"The database {url.database} at {url.host or 'localhost'}" if address else str(url.database)
        app.config.update(SQLALCHEMY_DATABASE_URI=url, SQLALCHEMY_ENGINE_OPTIONS=options)
        try:
            if not address:
                settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                _use_a_write_ahead_log(settings.data_dir / FILE)
            db.init_app(app)
            with app.app_context():
                self._engine = db.engine
            if migrate:
                self._migrate()
        except (OSError, sqlite3.Error, StoreUnavailable) as error:
            remedy = "Check REFACTORGPT_DATABASE_URL" if address else "REFACTORGPT_DATA_DIR names another folder"
            raise ToolFailed("no_store", f"{self.name} cannot be opened: {_cause(error)}. {remedy}.") from error

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Commits at its end."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            is_full = "full" in _cause(error) or "No space left" in _cause(error)
            what = "The server's disk is full." if is_full else "The server's database does not answer."
            raise StoreUnavailable("store_unavailable", f"{what} Try again in a moment.") from error

    @contextmanager
    def alone(self) -> Iterator[Connection]:
        """For writes that depend on what was read. Only one such transaction runs at a time, on any machine."""
        with self.connection() as connection:
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
            )
            yield connection

    def read(self, statement: Executable) -> Rows:
        with self.connection() as connection:
            return connection.execute(statement).all()

    def write(self, statement: Executable) -> int:
        """The number of rows that it changed."""
        with self.connection() as connection:
            return connection.execute(statement).rowcount

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        try:
            with self.alone() as connection:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(resources.MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, "head")
        except CommandError as error:
            message = f"{self.name} was written by a newer RefactorGPT, and was left as it is. Upgrade."
            raise ToolFailed("newer_data", message) from error


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return str(error).partition("\n")[0]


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
