"""Counts by the minute, by the day or for ever. Callers hold `Database.alone` while they add."""

from datetime import timedelta
from enum import Enum

from sqlalchemy import Connection, delete, insert, select, update

from refactorgpt.store.database import now
from refactorgpt.store.models import CounterRecord


class Period(Enum):
    MINUTE = "%Y-%m-%d %H:%M"
    DAY = "%Y-%m-%d"
    EVER = ""

    @property
    def current(self) -> str:
        return now().strftime(self.value)

    @property
    def seconds_left(self) -> int:
        time = now()
        return 60 - time.second if self is Period.MINUTE else 86_400 - (time.hour * 60 + time.minute) * 60 - time.second


def count(connection: Connection, name: str, period: Period) -> int:
    found = select(CounterRecord.value).where(CounterRecord.name == name, CounterRecord.period == period.current)
    return connection.scalar(found) or 0


def add(connection: Connection, name: str, period: Period = Period.EVER, amount: int = 1) -> None:
    current = period.current
    known = update(CounterRecord).where(CounterRecord.name == name, CounterRecord.period == current)
    if amount and not connection.execute(known.values(value=CounterRecord.value + amount)).rowcount:
        connection.execute(insert(CounterRecord).values(name=name, period=current, value=amount))


def totals(connection: Connection) -> dict[str, int]:
    lasting = select(CounterRecord.name, CounterRecord.value).where(CounterRecord.period == Period.EVER.current)
    return {name: value for name, value in connection.execute(lasting)}  # noqa: C416


def forget_the_past(connection: Connection) -> None:
    yesterday = (now() - timedelta(days=1)).strftime(Period.DAY.value)
    connection.execute(delete(CounterRecord).where(CounterRecord.period != "", CounterRecord.period < yesterday))
