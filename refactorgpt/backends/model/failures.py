"""Turns what a model's server answered into a message that names the cause and the remedy."""

import re

import openai

from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed

OVERFLOW = re.compile(r"(?i)context[ _](size|length|window)|maximum context")
TOO_LARGE = re.compile(r"(?i)request too large")
QUOTA = "insufficient_quota"
TOO_LONG = "The code is too long for the model's context. Paste less, or raise the server's context size."
SHORTEST_KEY = 12
"""A placeholder such as `none` is also a word that code uses."""


def is_lasting(answer: str) -> bool:
    """Whether asking again would only bring the same error."""
    return QUOTA in answer or bool(OVERFLOW.search(answer) or TOO_LARGE.search(answer))


def explained(error: openai.OpenAIError, settings: ModelSettings) -> BackendFailed:
    status, body = getattr(error, "status_code", 0), getattr(error, "body", None)
    said = without_key(str(body.get("message", body) if isinstance(body, dict) else body or error), settings)[:300]
    where = settings.destination
    if isinstance(error, openai.APITimeoutError):
        remedy = "Raise REFACTORGPT_MODEL_TIMEOUT, or paste less."
        return BackendFailed("model_timeout", f"{where} did not answer within {settings.timeout_seconds:g} s. {remedy}")
    if isinstance(error, openai.APIConnectionError):
        remedy = "Check the address (OPENAI_BASE_URL), or use the `rules` backend."
        return BackendFailed("model_unreachable", f"{where} cannot be reached. {remedy}")
    if QUOTA in (getattr(error, "type", None), getattr(error, "code", None)):
        return BackendFailed(
            "quota_spent", f"The account's quota at {where} is spent, and waiting will not help: {said}"
        )
    if status == 413 or TOO_LARGE.search(said):
        remedy = "Waiting will not help: paste less, lower REFACTORGPT_MODEL_MAX_TOKENS, or raise the account's limit."
        return BackendFailed("request_too_large", f"{where} finds the request too large. {remedy} It said: {said}")
    if status == 429:
        return BackendFailed("rate_limited", f"{where} is limiting the rate of requests. Try again in a while: {said}")
    if status == 401:
        return BackendFailed("bad_key", f"{where} did not accept the key (OPENAI_API_KEY).")
    if status == 403:
        remedy = "Choose another model (REFACTORGPT_MODEL), or give the key access to this one."
        return BackendFailed("model_forbidden", f"{where} does not allow this request. {remedy} It said: {said}")
    if status == 404:
        remedy = "Check the model (REFACTORGPT_MODEL) and the address (OPENAI_BASE_URL)."
        return BackendFailed("model_unknown", f"{where} has no such model or path. {remedy} It said: {said}")
    if OVERFLOW.search(str(body)):
        return BackendFailed("context_too_small", TOO_LONG)
    return BackendFailed("model_error", f"{where} answered with an error ({status}): {said}")


def not_an_api(settings: ModelSettings, said: object = "") -> BackendFailed:
    detail = f" It said: {without_key(str(said), settings)[:200]}" if said else ""
    question = "Does the address (OPENAI_BASE_URL) end with /v1?"
    return BackendFailed("bad_reply", f"{settings.destination} did not answer as OpenAI's API does. {question}{detail}")


def without_key(text: str, settings: ModelSettings) -> str:
    return text.replace(settings.api_key, "[key]") if len(settings.api_key) >= SHORTEST_KEY else text
