"""This server runs code, so it takes orders only from its own pages and from programs that the user started."""

import hashlib
import hmac
import ipaddress
import re
import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request

from refactorgpt.web.services import services

COOKIE = "refactorgpt_browser"
COOKIE_SECONDS = 400 * 24 * 3600
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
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
    return signed("form", g.secret)


def signed(*parts: str) -> str:
    return hmac.digest(services().secret_key, " ".join(parts).encode(errors="replace"), "sha256").hex()


def owner_of(secret: str) -> str:
    return hashlib.sha256(f"owner {secret}".encode()).hexdigest()


def matches(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


def set_cookie(response: Response, name: str, value: str) -> None:
    is_secure = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
    response.set_cookie(name, value, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=is_secure)


def _admit() -> None:
    cookie = request.cookies.get(COOKIE, "")
    g.has_cookie = bool(re.fullmatch("[0-9a-f]{64}", cookie))
    g.secret = cookie if g.has_cookie else secrets.token_hex(32)
    g.owner = owner_of(cookie) if g.has_cookie else ""
    if not services().settings.server.is_shared and not _is_local():
        abort(403, "Without a passcode, this server answers only on its own machine, as localhost or 127.0.0.1.")
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    # Behind a proxy that ends TLS, the scheme that we see is not the browser's.
    own = (None, f"{request.scheme}://{request.host}", f"https://{request.host}")
    if origin not in own or site not in (None, "same-origin", "none"):
        abort(403, "This request came from another site.")
    # The API takes only JSON, which no other site can send without asking first.
    if not request.path.startswith("/api/") and not matches(request.form.get("csrf", ""), csrf_token()):
        abort(403, "This form is out of date, or cookies are off. Go back, copy your code, and reload the page.")


def _is_local() -> bool:
    """The name counts too: one that an attacker's DNS points at this machine would make their page same-origin."""
    try:
        name = urlsplit(f"//{request.host}").hostname
    except ValueError:
        return False
    is_relayed = any(header in request.headers for header in PROXY_HEADERS)
    return is_loopback(request.remote_addr) and is_loopback(name) and not is_relayed


def _finish(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    if response.mimetype == "text/html" and "secret" in g and not g.has_cookie:
        set_cookie(response, COOKIE, g.secret)
    return response
