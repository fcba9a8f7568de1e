"""The page on which the user of a local server chooses a model, and tries it."""

from collections.abc import Mapping

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from refactorgpt import chosen_model
from refactorgpt.config import OPENAI_URL, ModelSettings
from refactorgpt.domain.errors import ProductError
from refactorgpt.web.services import services

bp = Blueprint("model", __name__, url_prefix="/model")
PRESETS = {
    "OpenAI": OPENAI_URL,
    "Anthropic": "https://api.anthropic.com/v1",
    "Google Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "Mistral": "https://api.mistral.ai/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "Ollama": "http://127.0.0.1:11434/v1",
    "LM Studio": "http://127.0.0.1:1234/v1",
    "llama.cpp": "http://127.0.0.1:8080/v1",
}


@bp.before_request
def _only_at_home() -> None:
    if services().settings.server.is_shared:
        abort(403, "On a shared server, only whoever runs it can choose the model.")


@bp.get("")
def show() -> ResponseReturnValue:
    saved = chosen_model.load(services().settings)
    return _page({"address": saved.base_url, "name": saved.name or ""} if saved else {})


@bp.post("")
def choose() -> ResponseReturnValue:
    """Only a model that answers is kept."""
    settings = services().settings
    fields = {name: request.form.get(name, "").strip() for name in ("address", "name")}
    try:
        model = chosen_model.entered(settings, fields["address"], fields["name"], request.form.get("key", "").strip())
        name = _try(model)
        chosen_model.save(settings, model)
    except ProductError as error:
        return _page(fields, error=error.message), 400
    return _page(fields, answered=f"{name} answers at {model.destination}.")


@bp.post("/forget")
def forget() -> ResponseReturnValue:
    chosen_model.forget(services().settings)
    return redirect(url_for(".show"), 303)


def _try(model: ModelSettings) -> str:
    """The name of the model that answered. A list of models would not show that the key may use this one."""
    # Importing the openai client takes longer than a whole run of the engine.
    from refactorgpt.backends.model.client import Client

    client = Client(model, [])
    client.ask("try", "Answer in one word.", "Say OK.")
    return client.model_name()


def _page(fields: Mapping[str, str], error: str = "", answered: str = "") -> str:
    saved = chosen_model.load(services().settings)
    return render_template("model.html", fields=fields, presets=PRESETS, saved=saved, error=error, answered=answered)
