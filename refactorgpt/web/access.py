"""On a shared server, a browser shows a passcode once, and a script shows its token with every request."""

import re
import time

from flask import Blueprint, abort, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt.domain.errors import Busy
from refactorgpt.web import guards
from refactorgpt.web.errors import status_of
from refactorgpt.web.services import services

bp = Blueprint("access", __name__)
COOKIE = "refactorgpt_admitted"
OPEN = ("static", "access.ask", "access.enter", "operations.health")
FOR_SCRIPTS = ("operations.metrics",)
SLOWED_SECONDS = 1
"""For each try from an address that sends many wrong ones. They take turns, so haste gains nothing."""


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
        is_a_script = request.path.startswith("/api/") or request.endpoint in FOR_SCRIPTS or "part" in request.args
        if is_a_script or request.method not in ("GET", "POST"):
            abort(401, "This server needs its passcode in the browser, or the header `Authorization: Bearer TOKEN`.")
        wanted = request.full_path.removesuffix("?")
        if request.method == "POST":
            return _form(wanted, "Give the passcode again, and what you sent will go through.", resends=True), 401
        return redirect(url_for("access.ask", next=wanted), 303)
    return None


@bp.get("/passcode")
def ask() -> ResponseReturnValue:
    if not services().settings.server.is_shared:
        return redirect(url_for("pages.index"), 303)
    return _form(request.args.get("next", ""))


@bp.post("/passcode")
def enter() -> ResponseReturnValue:
    given, wanted, resends = (
        request.form.get("passcode", "").strip(),
        request.args.get("next", ""),
        "resend" in request.args,
    )
    is_right = any(guards.matches(given, passcode) for passcode in services().settings.server.passcodes)
    try:
        if services().dispatcher.admission.count_guess(g.owner, request.remote_addr or "", is_right):
            with services().guesses.admitted():
                time.sleep(SLOWED_SECONDS)
    except Busy as error:
        return _form(wanted, error.message, resends), *status_of(error)
    if not is_right:
        return _form(wanted, "That is not the passcode. Ask your lecturer for it.", resends), 401
    if re.fullmatch(r"/(?!/)[\w/?=&%.+-]*", wanted, re.ASCII):
        # With 307, the browser sends this form on, and the user's own fields with it.
        response = make_response(redirect(wanted, 307 if resends else 303))
    else:
        response = make_response(redirect(url_for("pages.index"), 303))
    guards.set_cookie(response, COOKIE, _proof(given))
    return response


def _form(wanted: str, error: str = "", resends: bool = False) -> str:
    """One that `resends` holds the fields of the form that was stopped."""
    held = [pair for pair in request.form.items(multi=True) if resends and pair[0] not in ("csrf", "passcode")]
    action = url_for("access.enter", next=wanted or None, resend=1 if resends else None)
    has_passcode = bool(services().settings.server.passcodes)
    return render_template("passcode.html", action=action, held=held, error=error, has_passcode=has_passcode)


def _is_admitted() -> bool:
    shown = request.cookies.get(COOKIE, "")
    return any(guards.matches(shown, _proof(passcode)) for passcode in services().settings.server.passcodes)


def _proof(passcode: str) -> str:
    """Holds for one browser, and only while that passcode stands."""
    return guards.signed("admitted", g.secret, passcode)
