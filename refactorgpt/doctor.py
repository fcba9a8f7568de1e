"""Says what works on this machine, and fetches what is missing."""

import platform
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.config import Settings, cores
from refactorgpt.domain.errors import ProductError, ToolFailed
from refactorgpt.languages.java.jdk import find_jdk, install_jdk
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.sandbox.levels import LEVELS
from refactorgpt.wiring import Product

GREETINGS = {
    "python": "print(6 * 7)",
    "java": "class Main { public static void main(String[] a) { System.out.println(6 * 7); } }",
}


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def install(settings: Settings, tell: Callable[[str], None]) -> None:
    if not find_jdk(settings.cache_dir, settings.java_home):
        tell(f"Fetching a JDK into {settings.cache_dir} ...")
        install_jdk(settings.cache_dir)


def examine(settings: Settings) -> list[Check]:
    try:
        product = Product(settings)
    except ProductError as error:
        return [Check("sandbox", False, error.message)]
    with product:
        tests: dict[str, Callable[[], str]] = {
            "sandbox": lambda: _sandbox(product),
            "python": lambda: _runs(product.python),
            "java": lambda: _runs(product.java),
            "model": lambda: _model(settings),
        }
        return [_check(name, test) for name, test in tests.items()]


def _check(name: str, test: Callable[[], str]) -> Check:
    try:
        return Check(name, True, test())
    except ProductError as error:
        return Check(name, False, error.message)


def _sandbox(product: Product) -> str:
    stronger = LEVELS[: LEVELS.index(product.sandbox)]
    reasons = "".join(f" Not {level.name}: {level.obstacle() or 'REFACTORGPT_SANDBOX says so'}." for level in stronger)
    return f"{product.sandbox.name} ({product.sandbox.description}).{reasons}"


def _runs(toolchain: Toolchain) -> str:
    code = GREETINGS[toolchain.language]
    execution = None if (obstacle := toolchain.obstacle(code)) else toolchain.measure(code)[1]
    if not execution or execution.stdout.strip() != "42":
        raise ToolFailed(
            "cannot_run",
            obstacle or f"{toolchain.runtime} did not run in the sandbox: {execution and execution.stderr}",
        )
    return f"{toolchain.runtime} runs in the sandbox."


def _model(settings: Settings) -> str:
    if not settings.model:
        return "None is set, so the backend is `rules`, which needs none."
    from refactorgpt.backends.model.client import Client

    client = Client(settings.model, [])
    client.ask("doctor", "Answer in one word.", "Say ready.")
    return f"{client.model_name()} answers at {settings.model.destination}."


def hardware() -> str:
    """What a measured time should be read with."""
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))[0]
    return f"{cores()} cores of {processor}, {platform.system()}"
