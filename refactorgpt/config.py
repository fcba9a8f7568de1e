"""Settings, read from the environment. docs/settings.md describes each."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.execution import Limits

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_DEFAULT_MODEL = "gpt-6.2-sol"
OPENAI_CONTEXT = 128_000
SHORTEST_PASSCODE = 8
SHORTEST_TOKEN = 20
MOST_WORKERS = 8
SANDBOX_LEVELS = ("bubblewrap", "landlock", "limits")


@dataclass(frozen=True)
class ModelSettings:
    base_url: str
    name: str | None
    """None asks the server which model it holds."""
    api_key: str = field(default="", repr=False)
    timeout_seconds: float = 120
    max_tokens: int | None = None
    context_tokens: int = 8192

    @property
    def destination(self) -> str:
        """The host that receives the code, without any credentials that the URL holds."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_openai(self) -> bool:
        """Also at a regional address, such as eu.api.openai.com."""
        return f".{urlsplit(self.base_url).hostname}".endswith(".api.openai.com")

    @classmethod
    def at(cls, url: str, name: str | None, api_key: str) -> "ModelSettings":
        """With what is usual at that address. Raises Refused."""
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or not re.fullmatch(r"\S+", url):
            raise Refused(
                "bad_setting",
                "The model's address (OPENAI_BASE_URL) must start with http:// or https://, and name a host.",
            )
        if not re.fullmatch("[!-~]*", api_key):
            raise Refused("bad_setting", "The key (OPENAI_API_KEY) holds a space, or a character that no key has.")
        model = cls(url.rstrip("/"), name or None, api_key)
        if model.is_openai:
            return replace(model, name=name or OPENAI_DEFAULT_MODEL, context_tokens=OPENAI_CONTEXT)
        return model


@dataclass(frozen=True)
class Quotas:
    """None is no limit. Days are UTC's."""

    queue: int = 500
    user_queue: int | None = None
    runs_per_minute: int | None = None
    runs_per_day: int | None = None
    tokens_per_day: int | None = None
    server_tokens_per_day: int | None = None


SHARED_QUOTAS = Quotas(500, 100, 120, 2000, 200_000, 5_000_000)


@dataclass(frozen=True)
class ServerSettings:
    database_url: str | None = field(default=None, repr=False)
    broker_url: str | None = field(default=None, repr=False)
    passcodes: tuple[str, ...] = field(default=(), repr=False)
    api_tokens: tuple[str, ...] = field(default=(), repr=False)
    workers: int = 2
    run_seconds: float = 900
    retention_days: int | None = None
    quotas: Quotas = field(default_factory=Quotas)

    @property
    def is_shared(self) -> bool:
        """Whether it asks who is there, and so may serve other machines."""
        return bool(self.passcodes or self.api_tokens)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    cache_dir: Path
    model: ModelSettings | None = None
    model_timeout: float = ModelSettings.timeout_seconds
    model_max_tokens: int | None = None
    """These two also hold for a model that is chosen in the page."""
    python: str | None = None
    java_home: Path | None = None
    classpath: tuple[Path, ...] = ()
    sandbox: str | None = None
    limits: Limits = field(default_factory=Limits)
    refine_passes: int = 3
    fixer_rounds: int = 3
    checker_seed: int = 0
    analyzes: bool = True
    """Only an evaluation turns the Analyzer off, to show what it adds."""
    server: ServerSettings = field(default_factory=ServerSettings)

    @property
    def secrets(self) -> list[str]:
        """What must never be written to a log."""
        urls = (self.server.database_url, self.server.broker_url, self.model and self.model.base_url)
        passwords = [urlsplit(url).password for url in urls if url]
        found = (self.model and self.model.api_key, *self.server.passcodes, *self.server.api_tokens, *passwords)
        return [secret for secret in found if secret and len(secret) >= SHORTEST_PASSCODE]

    @property
    def decisive(self) -> str:
        """All that a run's result depends on, besides its request."""
        model = self.model and (self.model.base_url, self.model.name, self.model.max_tokens)
        counts = self.refine_passes, self.fixer_rounds, self.checker_seed
        return repr((self.python, self.java_home, self.classpath, self.sandbox, self.limits, *counts, model))

    @classmethod
    def from_environment(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        env = {name: value.strip() for name, value in environ.items() if value.strip()}
        sandbox = env.get("REFACTORGPT_SANDBOX")
        if sandbox not in (None, *SANDBOX_LEVELS):
            raise _bad("REFACTORGPT_SANDBOX", sandbox, "one of " + ", ".join(SANDBOX_LEVELS))
        timeout = _seconds(env, "REFACTORGPT_MODEL_TIMEOUT", ModelSettings.timeout_seconds)
        max_tokens = _count(env, "REFACTORGPT_MODEL_MAX_TOKENS", 0) or None
        return cls(
            data_dir=_folder(env, "REFACTORGPT_DATA_DIR") or platformdirs.user_data_path("refactorgpt"),
            cache_dir=_folder(env, "REFACTORGPT_CACHE_DIR") or platformdirs.user_cache_path("refactorgpt"),
            model=_model(env, timeout, max_tokens),
            model_timeout=timeout,
            model_max_tokens=max_tokens,
            python=env.get("REFACTORGPT_PYTHON"),
            java_home=_folder(env, "REFACTORGPT_JAVA_HOME"),
            classpath=_classpath(env.get("REFACTORGPT_CLASSPATH", "")),
            sandbox=sandbox,
            limits=Limits(
                seconds=_seconds(env, "REFACTORGPT_TIME_LIMIT", Limits.seconds),
                memory_mb=_count(env, "REFACTORGPT_MEMORY_MB", Limits.memory_mb, least=128),
            ),
            refine_passes=_count(env, "REFACTORGPT_REFINE_PASSES", cls.refine_passes),
            fixer_rounds=_count(env, "REFACTORGPT_FIXER_ROUNDS", cls.fixer_rounds),
            checker_seed=_count(env, "REFACTORGPT_CHECKER_SEED", cls.checker_seed),
            server=_server(env),
        )


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _server(env: Mapping[str, str]) -> ServerSettings:
    passcodes = _secrets(env, "REFACTORGPT_PASSCODE", SHORTEST_PASSCODE)
    tokens = _secrets(env, "REFACTORGPT_API_TOKEN", SHORTEST_TOKEN)
    usual = asdict(SHARED_QUOTAS if passcodes or tokens else Quotas())
    limits = {
        name: _count(env, f"REFACTORGPT_{name.upper()}", most or 0, 1 if name == "queue" else 0)
        for name, most in usual.items()
    }
    return ServerSettings(
        database_url=_url(env, "REFACTORGPT_DATABASE_URL", "postgresql", "postgres", "postgresql+psycopg"),
        broker_url=_url(env, "REFACTORGPT_BROKER_URL", "redis", "rediss"),
        passcodes=passcodes,
        api_tokens=tokens,
        workers=_count(env, "REFACTORGPT_WORKERS", min(max(2, cores()), MOST_WORKERS)),
        run_seconds=_seconds(env, "REFACTORGPT_RUN_LIMIT", ServerSettings.run_seconds),
        retention_days=_count(env, "REFACTORGPT_RETENTION_DAYS", 0) or None,
        quotas=Quotas(limits.pop("queue"), **{name: most or None for name, most in limits.items()}),
    )


def _secrets(env: Mapping[str, str], name: str, shortest: int) -> tuple[str, ...]:
    found = tuple(part.strip() for part in env[name].split(",")) if name in env else ()
    if any(len(secret) < shortest for secret in found):
        raise Refused("bad_setting", f"{name} must have {shortest} characters or more. Commas part several.")
    return found


def _url(env: Mapping[str, str], name: str, *schemes: str) -> str | None:
    """The message leaves out the value, which may hold a password."""
    try:
        parts = urlsplit(env.get(name, f"{schemes[0]}://"))
        is_sound = parts.scheme in schemes and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise Refused("bad_setting", f"{name} must look like {schemes[0]}://user:password@host:port/name.")
    return env.get(name)


def _model(env: Mapping[str, str], timeout: float, max_tokens: int | None) -> ModelSettings | None:
    key, url = env.get("OPENAI_API_KEY", ""), env.get("OPENAI_BASE_URL")
    if not key and not url:
        return None
    usual = ModelSettings.at(url or OPENAI_URL, env.get("REFACTORGPT_MODEL"), key)
    context = _count(env, "REFACTORGPT_MODEL_CONTEXT", usual.context_tokens, least=1024)
    return replace(usual, timeout_seconds=timeout, max_tokens=max_tokens, context_tokens=context)


def _classpath(text: str) -> tuple[Path, ...]:
    found: list[Path] = []
    for entry in filter(None, map(str.strip, text.split(os.pathsep))):
        path = Path(entry).expanduser().absolute()
        is_wildcard = path.name == "*"
        if not (path.parent.is_dir() if is_wildcard else path.exists()):
            raise Refused("bad_setting", f"REFACTORGPT_CLASSPATH names {entry}, which does not exist.")
        found += sorted(path.parent.glob("*.[jJ][aA][rR]")) if is_wildcard else [path]
    return tuple(dict.fromkeys(path.resolve() for path in found))


def _folder(env: Mapping[str, str], name: str) -> Path | None:
    return Path(env[name]).expanduser().absolute() if name in env else None


def _count(env: Mapping[str, str], name: str, default: int, least: int = 0) -> int:
    text = env.get(name, str(default))
    if not text.isdecimal() or int(text) < least:
        raise _bad(name, text, f"a whole number, {least} or more")
    return int(text)


def _seconds(env: Mapping[str, str], name: str, default: float) -> float:
    try:
        seconds = float(env.get(name, default))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise _bad(name, env[name], "a number of seconds above 0")
    return seconds


def _bad(name: str, value: str | None, expected: str) -> Refused:
    return Refused("bad_setting", f"{name} is {value!r}, but must be {expected}.")
