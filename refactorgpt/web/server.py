"""`refactorgpt serve`, on Waitress, which needs nothing that Windows lacks."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from typing import NoReturn

from waitress.server import create_server

from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.web import MOST_REQUEST_BYTES, create_app
from refactorgpt.web.guards import is_loopback
from refactorgpt.web.services import THREADS
from refactorgpt.web.threads import ThreadsOnDemand

USUAL_PORT = 8000
OPTIONS = {
    "connection_limit": 500 if sys.platform == "win32" else 900,
    "asyncore_use_poll": True,
    "max_request_body_size": 4 * MOST_REQUEST_BYTES,
    # They are never trusted, but show that a request was relayed.
    "clear_untrusted_proxy_headers": False,
    "ident": None,
}
SWITCH_SECONDS = 0.001
"""A page then gets its turn sooner while pastes are being read."""


def serve(settings: Settings, host: str, port: int | None, announce: Callable[[str], None]) -> None:
    require_a_guard(settings, host)
    with _listen(host, port) as listener:
        app = create_app(settings)
        services = app.extensions["refactorgpt"]

        def stop(*_: object) -> NoReturn:
            services.is_closing = True
            raise SystemExit(0)

        with closing(services):
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, stop)
            sys.setswitchinterval(SWITCH_SECONDS)
            logging.getLogger("waitress").setLevel(logging.ERROR)
            threads = ThreadsOnDemand(THREADS)
            server = create_server(app, sockets=[listener], _dispatcher=threads, **OPTIONS)  # type: ignore[arg-type]
            announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
            server.run()


def require_a_guard(settings: Settings, host: str) -> None:
    if not is_loopback(host) and not settings.server.is_shared:
        raise Refused(
            "not_loopback",
            f"{host} is not a loopback address, and this server runs code. "
            "To serve other machines, set REFACTORGPT_PASSCODE or REFACTORGPT_API_TOKEN.",
        )


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0)
        raise Refused(
            "port_in_use",
            f"Port {port} of {host} cannot be used: {getattr(error, 'strerror', error)}. Choose another with --port.",
        ) from error
