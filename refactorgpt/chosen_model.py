"""The model that the user chose in the page. It takes the place of the environment's, on a server that is not shared.

It is kept in the user's configuration folder, so that no copy of the data folder holds the key.
"""

import hashlib
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import platformdirs

from refactorgpt.config import ModelSettings, Settings
from refactorgpt.domain.errors import Refused


def applied(settings: Settings) -> Settings:
    """Read it for each request, since another process may have changed it."""
    return replace(settings, model=load(settings) or settings.model)


def load(settings: Settings) -> ModelSettings | None:
    if settings.server.is_shared:
        return None
    try:
        saved = json.loads(_path(settings).read_bytes())
        return _at(settings, saved["address"], saved["model"], saved["key"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def entered(settings: Settings, address: str, name: str, key: str) -> ModelSettings:
    """Without a key, the saved one is kept, but only for the address that it was entered for. Raises Refused."""
    model, saved = _at(settings, address, name, key), load(settings)
    is_same_address = saved is not None and saved.base_url == model.base_url
    return replace(model, api_key=saved.api_key) if saved and is_same_address and not key else model


def save(settings: Settings, model: ModelSettings) -> None:
    path = _path(settings)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only its owner can read a temporary file.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            json.dump({"address": model.base_url, "model": model.name, "key": model.api_key}, file)
        Path(file.name).replace(path)
    except OSError as error:
        raise Refused("cannot_write", f"The choice cannot be kept in {path.parent}: {error.strerror}.") from error


def forget(settings: Settings) -> None:
    _path(settings).unlink(missing_ok=True)


def _at(settings: Settings, address: str, name: str | None, key: str) -> ModelSettings:
    model = ModelSettings.at(address, name, key)
    return replace(model, timeout_seconds=settings.model_timeout, max_tokens=settings.model_max_tokens)


def _path(settings: Settings) -> Path:
    """One for each data folder, as each has its own server."""
    server = hashlib.sha256(bytes(settings.data_dir)).hexdigest()[:16]
    return platformdirs.user_config_path("refactorgpt") / f"model-{server}.json"
