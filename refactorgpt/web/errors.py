"""One place turns a failure into an answer: JSON for the API, a page for a person."""

import random

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from refactorgpt.domain.errors import Busy, OverQuota, ProductError, Refused

USUAL_WAIT_SECONDS = 5
SPREAD = 5


def install(app: Flask) -> None:
    app.register_error_handler(ProductError, _product_error)
    app.register_error_handler(HTTPException, _http_error)


def status_of(error: ProductError) -> tuple[int, dict[str, str]]:
    """With the headers that go with it."""
    if isinstance(error, Refused):
        return 413 if error.code == "too_large" else 400, {}
    seconds = error.seconds if isinstance(error, Busy) else USUAL_WAIT_SECONDS
    if error.code == "busy":
        # Those who are turned away together must not all come back together.
        seconds = random.randint(seconds, SPREAD * seconds)
    return 429 if isinstance(error, OverQuota) else 503, {"Retry-After": str(seconds)}


def _product_error(error: ProductError) -> ResponseReturnValue:
    return _answer(error.code, error.message, *status_of(error))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = {name: value for name, value in error.get_headers() if name == "Allow"}
    headers |= {"WWW-Authenticate": "Bearer"} if error.code == 401 else {}
    return _answer(error.name.lower().replace(" ", "_"), error.description or error.name, error.code or 500, headers)


def _answer(code: str, message: str, status: int, headers: dict[str, str]) -> ResponseReturnValue:
    if request.path.startswith("/api/") or request.blueprint == "operations":
        return {"error": {"code": code, "message": message}}, status, headers
    return render_template("error.html", message=message), status, headers
