"""This server runs code, so only its own pages and programs on this machine may talk to it."""

import hashlib
import hmac
import ipaddress
import re
import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request

COOKIE = "refactorgpt_browser"
COOKIE_SECONDS = 400 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def install(app: Flask) -> None:
    app.before_request(_admit)
    app.after_request(_finish)


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def csrf_token() -> str:
    return _digest("form", g.secret)


def _admit() -> None:
    cookie = request.cookies.get(COOKIE, "")
    g.has_cookie = bool(re.fullmatch("[0-9a-f]{64}", cookie))
    g.secret = cookie if g.has_cookie else secrets.token_hex(32)
    g.owner = _digest("owner", cookie) if g.has_cookie else ""
    # A name that an attacker's DNS points at this machine would make their page same-origin.
    if not is_loopback(request.remote_addr) or not is_loopback(_host_name()):
        abort(403, "This server answers only on this machine, as localhost or 127.0.0.1.")
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    if origin not in (None, f"{request.scheme}://{request.host}") or site not in (None, "same-origin", "none"):
        abort(403, "This request came from another site.")
    # The API takes only JSON, which no other site can send without asking first.
    if not request.path.startswith("/api/") and not hmac.compare_digest(
        request.form.get("csrf", "").encode(), csrf_token().encode()
    ):
        abort(403, "This form is out of date, or cookies are off. Go back, copy your code, and reload the page.")


def _finish(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    if response.mimetype == "text/html" and "secret" in g and not g.has_cookie:
        response.set_cookie(COOKIE, g.secret, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def _host_name() -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None


def _digest(purpose: str, secret: str) -> str:
    return hashlib.sha256(f"{purpose} {secret}".encode()).hexdigest()
