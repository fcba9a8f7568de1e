"""`refactorgpt serve`: gunicorn where there is one, and Werkzeug's threads where there is not, as on Windows."""

import signal
import socket
from collections.abc import Callable
from typing import Any

from werkzeug.serving import make_server

from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.sandbox import best_sandbox
from refactorgpt.store import Database
from refactorgpt.web import create_app
from refactorgpt.web.guards import is_loopback

USUAL_PORT = 8000
OPTIONS = {"threads": 32, "graceful_timeout": 3, "loglevel": "warning", "control_socket_disable": True}


def serve(settings: Settings, host: str, port: int | None, announce: Callable[[str], None]) -> None:
    if not is_loopback(host):
        raise Refused(
            "not_loopback",
            f"{host} is not a loopback address. "
            "This server runs code and has no log-in, so it serves this machine only.",
        )
    # A fault in either is told plainly here, and not as a worker that fails to boot.
    best_sandbox(settings.sandbox)
    Database(settings).close()
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
    try:
        from gunicorn.app.base import BaseApplication
    except ImportError:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        make_server(host, port, create_app(settings), threaded=True, fd=listener.fileno()).serve_forever()
        return

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in {**OPTIONS, "bind": f"fd://{listener.detach()}"}.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return create_app(settings)

    Server().run()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0)
        raise Refused(
            "port_in_use",
            f"Port {port} cannot be used: {getattr(error, 'strerror', error)}. Choose another with --port.",
        ) from error
