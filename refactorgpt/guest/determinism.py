"""Holds the clock and all random numbers equal for both versions of a Python program."""

import os
import sys
import time
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader
from types import ModuleType
from typing import Any

START = 1_700_000_000.25
# More than a minute, so that code which expires or counts minutes has something to do.
BETWEEN_CALLS = 61.5


class FixedWorld:
    """The clock stands still within a call, so it does not matter how often a version reads it."""

    def __init__(self, source: str, on_sleep: Callable[[float], object]) -> None:
        self._on_sleep = on_sleep
        self.now = START
        self._draws = 0
        self._hold_time()
        if "date" in source:
            self._hold_dates()
        if any(word in source for word in ("random", "secrets", "uuid", "tempfile")):
            self._hold_random()
        if "asyncio" in source:
            self._hold_event_loop()

    def restart(self, seed: int) -> None:
        self.now = START + seed * 7_777_777 % 31_536_000
        self._draws = seed << 20
        if random := sys.modules.get("random"):
            random.seed(seed)
        if tempfile := sys.modules.get("tempfile"):
            vars(tempfile)["_name_sequence"] = None
        if numbers := sys.modules.get("numpy.random"):
            numbers.seed(seed)

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._on_sleep(float(seconds))
        self.now += seconds

    def _hold_time(self) -> None:
        patches: dict[str, Any] = {"sleep": lambda seconds: self.sleep(seconds)}
        for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
            patches[name] = lambda: self.now
            patches[f"{name}_ns"] = lambda: int(self.now * 1e9)
        for name in ("localtime", "gmtime", "ctime"):
            patches[name] = lambda at=None, real=getattr(time, name): real(self.now if at is None else at)  # noqa: B008
        patches["asctime"] = lambda at=None, real=time.asctime: real(at or time.localtime())
        patches["strftime"] = lambda form, at=None, real=time.strftime: real(form, at or time.localtime())
        for name, patch in patches.items():
            # Some packages find a clock again by these.
            patch.__module__, patch.__name__, patch.__qualname__ = "time", name, name
        # `logging` keeps `localtime` in a class, where a plain function would be given `self`.
        vars(time).update({name: staticmethod(patch) for name, patch in patches.items()})

    def _hold_dates(self) -> None:
        import datetime

        real = datetime.datetime

        class AnyDatetime(type):
            def __instancecheck__(cls, instance: object) -> bool:
                return isinstance(instance, real)

        members = {
            "now": classmethod(lambda cls, tz=None: cls.fromtimestamp(self.now, tz)),
            "utcnow": classmethod(lambda cls: cls.fromtimestamp(self.now)),
            "__module__": "datetime",
            "__qualname__": "datetime",
            "__slots__": (),
        }
        # The C code of `repr` prints this name. `date.today` asks `time.time`, which is held already.
        held = vars(datetime)["datetime"] = AnyDatetime("datetime.datetime", (real,), members)
        real_exec = ExtensionFileLoader.exec_module

        def exec_module(loader: ExtensionFileLoader, module: ModuleType) -> None:
            """Compiled code, such as that of pandas, crashes if it extends the class that is held."""
            was_held = datetime.datetime is held
            vars(datetime)["datetime"] = real
            try:
                real_exec(loader, module)
            finally:
                if was_held:
                    vars(datetime)["datetime"] = held

        ExtensionFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]

    def _hold_random(self) -> None:
        import random

        real_seed = random.Random.seed

        def draw() -> int:
            self._draws += 1
            return self._draws

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, draw() if a is None else a, version)

        def urandom(count: int) -> bytes:
            return random.Random(draw()).randbytes(count)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        vars(random).update(seed=vars(random)["_inst"].seed, _urandom=urandom)
        vars(os)["urandom"] = urandom

    def _hold_event_loop(self) -> None:
        import selectors

        real = selectors.DefaultSelector.select

        def select(selector: Any, timeout: float | None = None) -> Any:
            ready = real(selector, None if timeout is None else 0)
            self.now += 0 if ready else (timeout or 0) + 1e-6
            return ready

        selectors.DefaultSelector.select = select  # type: ignore[method-assign,assignment]
