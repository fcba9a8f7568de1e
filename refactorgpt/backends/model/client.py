"""One request to a model. Whatever goes wrong becomes a message that names the cause and the remedy."""

import re
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import openai

from refactorgpt.config import OPENAI_URL, ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.run import Exchange

MOST_TRIES = 3
LONGEST_WAIT_SECONDS = 30
OVERFLOW = re.compile(r"(?i)context[ _](size|length|window)|maximum context")
TOO_LONG = "The code is too long for the model's context. Paste less, or raise the server's context size."
# No tokenizer needs anything near this many characters for a token of code.
MOST_CHARACTERS_PER_TOKEN = 8


class _Retry(Exception):
    def __init__(self, failure: BackendFailed, seconds: float = 0) -> None:
        self.failure = failure
        self.seconds = seconds


class Client:
    def __init__(self, settings: ModelSettings, exchanges: list[Exchange]) -> None:
        self._settings = settings
        self._exchanges = exchanges
        self._name = settings.name
        self._takes_schemas = True

    def model_name(self) -> str:
        """Where none is set, the first that the server lists."""
        if not self._name:
            self._name = next(iter(self.models()), None)
        if not self._name:
            raise BackendFailed("model_unknown", f"{self._settings.destination} lists no model. Set REFACTORGPT_MODEL.")
        return self._name

    def models(self) -> list[str]:
        try:
            with self._connect() as api:
                return [model.id for model in api.models.list().data or ()]
        except openai.OpenAIError as error:
            raise self._failure(error) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise self._not_an_api() from error

    def ask(self, purpose: str, system: str, prompt: str, schema: dict[str, Any] | None = None) -> str:
        model = self.model_name()
        for attempt in range(MOST_TRIES):
            self._exchanges.append(Exchange(purpose, model, f"{system}\n\n{prompt}"))
            try:
                return self._read(self._send(model, system, prompt, schema))
            except _Retry as retry:
                failure = retry.failure
                self._exchanges[-1] = replace(self._exchanges[-1], error=failure.message)
                time.sleep(retry.seconds * 2**attempt if attempt + 1 < MOST_TRIES else 0)
            except BackendFailed as error:
                self._exchanges[-1] = replace(self._exchanges[-1], error=error.message)
                raise
        raise failure

    def _connect(self) -> openai.OpenAI:
        # The client's own retries would also wait on a spent quota. It refuses an empty key, which a local server
        # allows.
        settings = self._settings
        return openai.OpenAI(
            api_key=settings.api_key or "none",
            base_url=settings.base_url,
            timeout=settings.timeout_seconds,
            max_retries=0,
        )

    def _send(self, model: str, system: str, prompt: str, schema: dict[str, Any] | None) -> object:
        is_openai = self._settings.base_url.rstrip("/") == OPENAI_URL
        options: dict[str, Any] = {"store": False} if is_openai else {}
        if self._settings.max_tokens:
            options["max_completion_tokens" if is_openai else "max_tokens"] = self._settings.max_tokens
        if schema and self._takes_schemas:
            options["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            }
        try:
            with self._connect() as api:
                messages: Any = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
                return api.chat.completions.create(model=model, messages=messages, **options)
        except openai.OpenAIError as error:
            failure, status = self._failure(error), getattr(error, "status_code", 0)
            if "response_format" in options and status in (400, 422, 500, 501) and failure.code == "model_error":
                self._takes_schemas = False
                raise _Retry(failure) from error
            if (
                failure.code == "rate_limited"
                or (failure.code == "model_error" and status in (408, 409, *range(500, 600)))
            ) and (seconds := _retry_after(error)) <= LONGEST_WAIT_SECONDS:
                raise _Retry(failure, seconds) from error
            raise failure from error
        except ValueError as error:
            raise self._not_an_api() from error

    def _read(self, completion: Any) -> str:
        try:
            choice = completion.choices[0]
            text, refusal = choice.message.content or "", getattr(choice.message, "refusal", None)
            text = re.sub("[\0\ud800-\udfff]", "", self._hide_key(text))
        except (AttributeError, TypeError, IndexError) as error:
            raise self._not_an_api(getattr(completion, "error", "")) from error
        counts = [getattr(completion.usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
        asked, given = (count if isinstance(count, int) else None for count in counts)
        exchange = self._exchanges[-1] = replace(
            self._exchanges[-1], reply=text, prompt_tokens=asked, reply_tokens=given
        )
        if refusal or choice.finish_reason == "content_filter":
            raise BackendFailed(
                "model_refused",
                f"The model refused to answer: {self._hide_key(str(refusal or 'its content filter stopped it'))}",
            )
        if choice.finish_reason == "length":
            remedy = "Raise REFACTORGPT_MODEL_MAX_TOKENS or the server's context size, or paste less."
            raise BackendFailed("reply_cut_off", f"The model's reply was cut off. {remedy}")
        # Ollama cuts a long prompt without a word, and only its count of tokens shows it.
        if asked and asked > 1000 and asked * MOST_CHARACTERS_PER_TOKEN < len(" ".join(exchange.prompt.split())):
            raise BackendFailed("context_too_small", TOO_LONG)
        answer = re.sub(r"(?s)\A\s*<think>.*?(</think>|\Z)", "", text)
        if not answer.strip():
            raise _Retry(
                BackendFailed("empty_reply", "The model's reply was empty. Its context may be too small for this code.")
            )
        return answer

    def _failure(self, error: openai.OpenAIError) -> BackendFailed:
        settings, status, body = self._settings, getattr(error, "status_code", 0), getattr(error, "body", None)
        said = self._hide_key(str(body.get("message", body) if isinstance(body, dict) else body or error))[:300]
        where = settings.destination
        if isinstance(error, openai.APITimeoutError):
            remedy = "Raise REFACTORGPT_MODEL_TIMEOUT, or paste less."
            return BackendFailed(
                "model_timeout", f"{where} did not answer within {settings.timeout_seconds:g} s. {remedy}"
            )
        if isinstance(error, openai.APIConnectionError):
            return BackendFailed(
                "model_unreachable", f"{where} cannot be reached. Check OPENAI_BASE_URL, or use the `rules` backend."
            )
        if "insufficient_quota" in (getattr(error, "type", None), getattr(error, "code", None)):
            return BackendFailed(
                "quota_spent", f"The account's quota at {where} is spent, and waiting will not help: {said}"
            )
        if status == 429:
            return BackendFailed("rate_limited", f"{where} is limiting the rate of requests. Try again in a while.")
        if status in (401, 403):
            return BackendFailed("bad_key", f"{where} did not accept the key. Check OPENAI_API_KEY.")
        if status == 404:
            return BackendFailed(
                "model_unknown",
                f"{where} has no such model or path. Check REFACTORGPT_MODEL and OPENAI_BASE_URL: {said}",
            )
        if OVERFLOW.search(str(body)):
            return BackendFailed("context_too_small", TOO_LONG)
        return BackendFailed("model_error", f"{where} answered with an error ({status}): {said}")

    def _not_an_api(self, said: object = "") -> BackendFailed:
        detail = f" It said: {self._hide_key(str(said))[:200]}" if said else ""
        message = (
            f"{self._settings.destination} did not answer as OpenAI's API does. "
            f"Does OPENAI_BASE_URL end with /v1?{detail}"
        )
        return BackendFailed("bad_reply", message)

    def _hide_key(self, text: str) -> str:
        # A placeholder such as `none` is also a word that code uses.
        return text.replace(self._settings.api_key, "[key]") if len(self._settings.api_key) >= 12 else text


def _retry_after(error: openai.OpenAIError) -> float:
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else {}
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) / per_second)
    return 0.5
