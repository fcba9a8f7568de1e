"""One place turns a failure into an answer: JSON for the API, a page for a person."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from refactorgpt.domain.errors import ProductError, Refused


def install(app: Flask) -> None:
    app.register_error_handler(ProductError, _product_error)
    app.register_error_handler(HTTPException, _http_error)


def status_of(error: ProductError) -> int:
    return (413 if error.code == "too_large" else 400) if isinstance(error, Refused) else 503


def _product_error(error: ProductError) -> ResponseReturnValue:
    return _answer(error.code, error.message, status_of(error), {"Retry-After": "60"} if error.code == "busy" else {})


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = {name: value for name, value in error.get_headers() if name == "Allow"}
    return _answer(error.name.lower().replace(" ", "_"), error.description or error.name, error.code or 500, headers)


def _answer(code: str, message: str, status: int, headers: dict[str, str]) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return {"error": {"code": code, "message": message}}, status, headers
    return render_template("error.html", message=message), status, headers
