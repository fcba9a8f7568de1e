"""gunicorn reads this by itself."""

from typing import Any

from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.web.server import require_a_guard
from refactorgpt.web.services import THREADS

bind = "127.0.0.1:8000"
threads = THREADS
graceful_timeout = 5


def on_starting(server: Any) -> None:
    try:
        for address in server.cfg.address:
            # A Unix socket has only a proxy behind it, and the app turns relayed requests away.
            if isinstance(address, tuple):
                require_a_guard(Settings.from_environment(), address[0])
    except Refused as error:
        raise SystemExit(f"refactorgpt: {error.message}") from error
