"""A backup is a SQLite file in the store's own format, whichever database it came from."""

import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, false, func, insert, select

from refactorgpt.config import ServerSettings, Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.store.database import FILE, Database
from refactorgpt.store.models import RunRecord, db
from refactorgpt.store.runs import is_past_retention

BATCH = 200


def back_up(settings: Settings, file: Path) -> Counter[str]:
    """One moment of the store, taken while the server runs. Gives the number of rows of each table."""
    if file.exists():
        raise Refused("cannot_write", f"{file} exists, and was left as it is. Name a new file.")
    if not settings.server.database_url and not (settings.data_dir / FILE).exists():
        raise Refused(
            "no_store", f"{settings.data_dir} holds no store. Set REFACTORGPT_DATA_DIR to the server's folder."
        )
    try:
        with Database(settings) as store, tempfile.TemporaryDirectory(dir=file.absolute().parent) as folder:
            with Database(_in(settings, folder)) as copy, store.connection() as source, copy.alone() as target:
                source.exec_driver_sql(
                    "BEGIN" if store.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                )
                copied = _copy(source, target)
            with closing(sqlite3.connect(Path(folder, FILE))) as written:
                written.execute("PRAGMA journal_mode=DELETE")
            Path(folder, FILE).chmod(0o600)
            os.replace(Path(folder, FILE), file)
    except OSError as error:
        raise Refused("cannot_write", f"{file} cannot be written: {error.strerror}.") from error
    return copied


def restore(settings: Settings, file: Path) -> tuple[Counter[str], int]:
    """Adds what the store lacks, and overwrites nothing. A backup from an earlier version is migrated on the way.

    Gives the number of rows of each table, and that of the runs among them that are past their retention.
    """
    with tempfile.TemporaryDirectory() as folder:
        try:
            shutil.copyfile(file, Path(folder, FILE))
            with closing(sqlite3.connect(Path(folder, FILE))) as read:
                read.execute("SELECT * FROM alembic_version, runs LIMIT 1")
                is_whole = read.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except OSError as error:
            raise Refused("cannot_read", f"{file} cannot be read: {error.strerror}.") from error
        except sqlite3.Error:
            is_whole = False
        if not is_whole:
            raise Refused(
                "not_a_backup", f"{file} is not a backup of RefactorGPT's, or is damaged. Nothing was changed."
            )
        with (
            Database(_in(settings, folder)) as copy,
            Database(settings) as store,
            copy.connection() as source,
            store.alone() as target,
        ):
            days = settings.server.retention_days
            old = (
                select(func.count())
                .where(is_past_retention(days) if days is not None else false())
                .select_from(RunRecord)
            )
            before = target.scalar(old) or 0
            return _copy(source, target), (target.scalar(old) or 0) - before


def _in(settings: Settings, folder: str) -> Settings:
    return replace(settings, data_dir=Path(folder), server=ServerSettings())


def _copy(source: Connection, target: Connection) -> Counter[str]:
    copied: Counter[str] = Counter()
    for table in db.metadata.sorted_tables:
        keys = [column.name for column in table.primary_key]
        known = set(map(tuple, target.execute(select(*table.primary_key))))
        for rows in source.execute(select(table).execution_options(yield_per=BATCH)).mappings().partitions():
            if new := [dict(row) for row in rows if tuple(row[key] for key in keys) not in known]:
                target.execute(insert(table), new)
                copied[table.name] += len(new)
    return copied
