"""On a shared server, a browser shows a passcode once, and a script shows its token with every request."""

import re

from flask import Blueprint, abort, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.web import guards
from refactorgpt.web.services import services

bp = Blueprint("access", __name__)
COOKIE = "refactorgpt_admitted"
OPEN = ("static", "access.ask", "access.enter", "operations.health")
FOR_SCRIPTS = ("operations.metrics",)


@bp.before_app_request
def _identify() -> ResponseReturnValue | None:
    server = services().settings.server
    if not server.is_shared or request.endpoint in OPEN:
        return None
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and any(guards.matches(given.strip(), token) for token in server.api_tokens):
        g.owner = guards.owner_of(f"token {given.strip()}")
        return None
    if request.endpoint in FOR_SCRIPTS or not _is_admitted():
        if request.method != "GET" or request.path.startswith("/api/") or request.endpoint in FOR_SCRIPTS:
            abort(401, "This server needs its passcode in the browser, or the header `Authorization: Bearer TOKEN`.")
        return redirect(url_for("access.ask", next=request.full_path.removesuffix("?")), 303)
    return None


@bp.get("/passcode")
def ask(error: str = "") -> ResponseReturnValue:
    if not services().settings.server.is_shared:
        return redirect(url_for("pages.index"), 303)
    return render_template("passcode.html", error=error, has_passcode=bool(services().settings.server.passcodes))


@bp.post("/passcode")
def enter() -> ResponseReturnValue:
    given = request.form.get("passcode", "").strip()
    is_right = any(guards.matches(given, passcode) for passcode in services().settings.server.passcodes)
    services().node.admission.guess(request.remote_addr or "", is_right)
    if not is_right:
        return make_response(ask("That is not the passcode. Ask your lecturer for it."), 401)
    wanted = request.args.get("next", "")
    response = make_response(
        redirect(wanted if re.fullmatch(r"/(?!/)[\w/?=&%.+-]*", wanted, re.ASCII) else url_for("pages.index"), 303)
    )
    guards.set_cookie(response, COOKIE, _proof(given))
    return response


def _is_admitted() -> bool:
    shown = request.cookies.get(COOKIE, "")
    return any(guards.matches(shown, _proof(passcode)) for passcode in services().settings.server.passcodes)


def _proof(passcode: str) -> str:
    """Holds for one browser, and only while that passcode stands."""
    return guards.signed("admitted", g.secret, passcode)
