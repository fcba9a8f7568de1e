from datetime import datetime

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import BigInteger, String, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


db = SQLAlchemy(model_class=Base)


class RunRecord(Base):
    __tablename__ = "runs"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    owner: Mapped[str] = mapped_column(String(64), index=True)
    created_at: Mapped[datetime]
    status: Mapped[str] = mapped_column(String(16), index=True)
    worker: Mapped[str | None] = mapped_column(String(64))
    """The claim under which it is being worked on."""
    beat: Mapped[int] = mapped_column(server_default="0")
    """Goes up for as long as that worker lives."""
    deaths: Mapped[int] = mapped_column(server_default="0")
    """How many workers have died on it."""
    turn: Mapped[int] = mapped_column(server_default="0")
    """The round of the queue that it waits in. Each user has one run in a round."""
    fingerprint: Mapped[str] = mapped_column(String(64), index=True, server_default="")
    """Equal for runs that would do the same work."""
    revision: Mapped[int]
    """Goes up with every change, so that a watcher need not read the document."""
    language: Mapped[str] = mapped_column(String(16))
    outcome: Mapped[str | None] = mapped_column(String(16))
    code: Mapped[str] = mapped_column(Text)
    request: Mapped[str] = mapped_column(Text)
    document: Mapped[str] = mapped_column(Text)
    deleted_at: Mapped[datetime | None]
    """Until it is erased, its owner can bring it back."""
    searched: Mapped[str] = mapped_column(Text, server_default="")
    """The code as a search sees it. A database's own case folding may know only ASCII."""
    verdict: Mapped[str | None] = mapped_column(String(16))
    """On the user's own attempt, if the run checks one; or `uncompiled`."""


class ReportRecord(Base):
    __tablename__ = "reports"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    created_at: Mapped[datetime]
    kind: Mapped[str] = mapped_column(String(16))
    title: Mapped[str] = mapped_column(Text)
    document: Mapped[str] = mapped_column(Text)


class CounterRecord(Base):
    """Use is counted apart from the runs, so that deleting a run gives nothing back."""

    __tablename__ = "counters"

    name: Mapped[str] = mapped_column(String(128), primary_key=True)
    period: Mapped[str] = mapped_column(String(16), primary_key=True)
    value: Mapped[int] = mapped_column(BigInteger)


class SecretRecord(Base):
    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(String(32), primary_key=True)
    value: Mapped[str] = mapped_column(Text)
