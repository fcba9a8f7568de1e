"""The server's log: one line for each event, on standard error, without any secret."""

import logging
from collections.abc import Sequence

from refactorgpt.config import Settings

log = logging.getLogger("refactorgpt")


class Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(process)d %(about)s%(message)s")
        self.secrets = secrets
        self.run_id: str | None = None
        """In a worker, the run that every line is about."""

    def format(self, record: logging.LogRecord) -> str:
        record.about = f"run={self.run_id} " if self.run_id else ""
        text = super().format(record)
        for secret in self.secrets:
            text = text.replace(secret, "[secret]")
        return text


def start_logging(settings: Settings) -> Formatter:
    handler, formatter = logging.StreamHandler(), Formatter(settings.secrets)
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler])
    log.setLevel(logging.INFO)
    return formatter
