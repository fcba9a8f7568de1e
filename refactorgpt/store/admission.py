"""Who may start work now. A user is a browser or a token, never an address, since a whole class may share one."""

import secrets

from sqlalchemy import Connection, func, insert, select

from refactorgpt.config import Quotas
from refactorgpt.domain.errors import Busy, OverQuota
from refactorgpt.store import counters
from refactorgpt.store.counters import Period
from refactorgpt.store.database import Database
from refactorgpt.store.models import RunRecord, SecretRecord
from refactorgpt.store.runs import OPEN

WRONG_PER_BROWSER = 10
WRONG_PER_ADDRESS = 60
"""Both in one minute."""
QUEUE_SECONDS = 15


class Admission:
    def __init__(self, database: Database, quotas: Quotas) -> None:
        self._database = database
        self._quotas = quotas

    def ask(self, owner: str) -> None:
        """Raises Busy if work would be refused now. Counts nothing."""
        with self._database.connection() as connection:
            self._check(connection, owner)

    def take(self, owner: str) -> None:
        """Counts one piece of work that does not go through the queue."""
        with self._database.alone() as connection:
            self.take_within(connection, owner)

    def take_within(self, connection: Connection, owner: str) -> None:
        self._check(connection, owner)
        for period in (Period.MINUTE, Period.DAY):
            counters.add(connection, f"runs {owner}", period)

    def ask_for_tokens(self, owner: str) -> None:
        day, remedy = Period.DAY, "Choose the `rules` backend, which needs none, or come back tomorrow."
        with self._database.connection() as connection:
            if _is_reached(counters.count(connection, f"tokens {owner}", day), self._quotas.tokens_per_day):
                raise OverQuota("token_limit", f"You have used today's model tokens. {remedy}", day.seconds_left)
            if _is_reached(counters.count(connection, "tokens", day), self._quotas.server_tokens_per_day):
                raise Busy("token_limit", f"This server has used today's model tokens. {remedy}", day.seconds_left)

    def spend(self, owner: str, tokens: int) -> None:
        with self._database.alone() as connection:
            for name, period in ((f"tokens {owner}", Period.DAY), ("tokens", Period.DAY), ("tokens", Period.EVER)):
                counters.add(connection, name, period, tokens)

    def count_guess(self, browser: str, address: str, is_right: bool) -> bool:
        """Whether so many wrong passcodes have come from this address that its tries must be slowed.

        A browser that is past its own limit is refused, with a right one too, or that would stand out.
        """
        minute, names = Period.MINUTE, (f"wrong {browser}", f"wrong {address[:64]}")
        with self._database.alone() as connection:
            own, everyones = (counters.count(connection, name, minute) for name in names)
            if own >= WRONG_PER_BROWSER:
                raise OverQuota(
                    "too_many_tries", "Too many wrong passcodes. Try again in a minute.", minute.seconds_left
                )
            for name in () if is_right else names:
                counters.add(connection, name, minute)
        return everyones >= WRONG_PER_ADDRESS

    def secret_key(self) -> bytes:
        """Made once, and kept in the database so that every machine has the same."""
        with self._database.alone() as connection:
            key = connection.scalar(select(SecretRecord.value).where(SecretRecord.name == "key"))
            if not key:
                connection.execute(insert(SecretRecord).values(name="key", value=(key := secrets.token_hex(32))))
        return bytes.fromhex(key)

    def _check(self, connection: Connection, owner: str) -> None:
        quotas = self._quotas
        for period, most, name in (
            (Period.DAY, quotas.runs_per_day, "day"),
            (Period.MINUTE, quotas.runs_per_minute, "minute"),
        ):
            if most and counters.count(connection, f"runs {owner}", period) >= most:
                message = f"You have started {most} runs, which is the limit for one {name}."
                raise OverQuota("rate_limit", message, period.seconds_left)
        sizes = select(func.count(), func.count().filter(RunRecord.owner == owner)).where(RunRecord.status.in_(OPEN))
        everyones, own = connection.execute(sizes).one()
        if _is_reached(own, quotas.user_queue):
            raise OverQuota("user_queue_full", f"{own} of your runs are waiting. Let one end first.", QUEUE_SECONDS)
        if everyones >= quotas.queue:
            raise Busy(
                "busy", f"{everyones} runs are waiting, which is all that fit. Try again shortly.", QUEUE_SECONDS
            )


def _is_reached(used: int, most: int | None) -> bool:
    return most is not None and used >= most
