"""One request to a model. The SDK waits and tries again where that can help."""

import re
from dataclasses import replace
from typing import Any

import httpx2
import openai

from refactorgpt.backends.model import failures, replies
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.run import Exchange

MOST_CHARACTERS_PER_TOKEN = 8
"""No tokenizer needs anything near this many for a token of code."""
NOT_FOR_CHAT = re.compile(r"(?i)embed|rerank|whisper|moderation|minilm|dall-e|\btts\b|\bbge\b")
NEWER_LIMIT = "max_completion_tokens"


class _Http(openai.DefaultHttpxClient):
    """Keeps the SDK from trying again where that would only make the user wait."""

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            response = super().send(request, **options)
        except httpx2.ReadTimeout as error:
            raise openai.APITimeoutError(request) from error
        if response.is_error and failures.is_lasting(response.text):
            response.headers["x-should-retry"] = "false"
        return response


class Client:
    def __init__(self, settings: ModelSettings, exchanges: list[Exchange]) -> None:
        self._settings = settings
        self._exchanges = exchanges
        self._name = settings.name
        self._takes_schemas = True
        self._limit = NEWER_LIMIT if settings.is_openai else "max_tokens"

    def model_name(self) -> str:
        """Where none is set, the first that the server lists and that can chat."""
        if not self._name:
            self._name = next((name for name in self.models() if not NOT_FOR_CHAT.search(name)), None)
        if not self._name:
            where = self._settings.destination
            raise BackendFailed("model_unknown", f"{where} lists no model for chat. Name one (REFACTORGPT_MODEL).")
        return self._name

    def models(self) -> list[str]:
        try:
            with self._connect() as api:
                return [model.id for model in api.models.list().data or ()]
        except openai.OpenAIError as error:
            raise failures.explained(error, self._settings) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise failures.not_an_api(self._settings) from error

    def ask(self, purpose: str, system: str, prompt: str, schema: dict[str, Any] | None = None) -> str:
        model = self.model_name()
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        self._exchanges.append(Exchange(purpose, model, f"{system}\n\n{prompt}"))
        try:
            return self._read(self._send(model, messages, schema if self._takes_schemas else None))
        except BackendFailed as error:
            self._exchanges[-1] = replace(self._exchanges[-1], error=error.message)
            raise

    def _connect(self) -> openai.OpenAI:
        # The SDK refuses an empty key, which a local server allows.
        settings = self._settings
        return openai.OpenAI(
            api_key=settings.api_key or "none",
            base_url=settings.base_url,
            timeout=settings.timeout_seconds,
            http_client=_Http(),
        )

    def _send(self, model: str, messages: Any, schema: dict[str, Any] | None) -> object:
        """A server that refuses a parameter is asked without it."""
        options: dict[str, Any] = {"store": False} if self._settings.is_openai else {}
        if self._settings.max_tokens:
            options[self._limit] = self._settings.max_tokens
        if schema:
            wanted = {"name": "answer", "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": wanted}
        try:
            with self._connect() as api:
                return api.chat.completions.create(model=model, messages=messages, **options)
        except openai.OpenAIError as error:
            failure, status = failures.explained(error, self._settings), getattr(error, "status_code", 0)
            if status == 400 and "max_tokens" in options and NEWER_LIMIT in str(error):
                self._limit = NEWER_LIMIT
                return self._send(model, messages, schema)
            if schema and status in (400, 422, 500, 501) and failure.code == "model_error":
                # Some servers answer 500 to a schema, but a 500 may also pass.
                self._takes_schemas = status == 500
                return self._send(model, messages, None)
            raise failure from error
        except ValueError as error:
            raise failures.not_an_api(self._settings) from error

    def _read(self, completion: Any) -> str:
        settings = self._settings
        try:
            choice = completion.choices[0]
            text, refusal = choice.message.content or "", getattr(choice.message, "refusal", None)
            text = re.sub("[\0\ud800-\udfff]", "", failures.without_key(text, settings))
        except (AttributeError, TypeError, IndexError) as error:
            raise failures.not_an_api(settings, getattr(completion, "error", "")) from error
        counts = [getattr(completion.usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
        asked, given = (count if isinstance(count, int) else None for count in counts)
        exchange = replace(self._exchanges[-1], reply=text, prompt_tokens=asked, reply_tokens=given)
        self._exchanges[-1] = exchange
        if refusal or choice.finish_reason == "content_filter":
            reason = failures.without_key(str(refusal or "its content filter stopped it"), settings)
            raise BackendFailed("model_refused", f"The model refused to answer: {reason}")
        if choice.finish_reason == "length":
            remedy = "Raise REFACTORGPT_MODEL_MAX_TOKENS or the server's context size, or paste less."
            raise BackendFailed("reply_cut_off", f"The model's reply was cut off. {remedy}")
        # Ollama cuts a long prompt without a word, and only its count of tokens shows it.
        if asked and asked > 1000 and asked * MOST_CHARACTERS_PER_TOKEN < len(" ".join(exchange.prompt.split())):
            raise BackendFailed("context_too_small", failures.TOO_LONG)
        answer = replies.without_reasoning(text)
        if not answer.strip():
            raise BackendFailed(
                "empty_reply", "The model's reply was empty. Its context may be too small for this code."
            )
        return answer
