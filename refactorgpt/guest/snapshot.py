"""A loaded module that can be put back as it was, so that a long script is not run again before each call."""

import pickle
import sys
from collections.abc import Collection
from types import MethodType, ModuleType

import hosting
import tracing

MOST_BYTES = 4 << 20
BYTES_PER_STEP = 50


class Snapshot:
    def __init__(self, module: ModuleType, variables: bytes) -> None:
        self._module = module
        self._names = dict(vars(module))
        self._variables = variables
        self._depth = sys.getrecursionlimit()
        self.work = len(variables) // BYTES_PER_STEP
        """What it costs to put it back, in steps."""

    def restore(self) -> hosting.Namespace:
        sys.modules[self._module.__name__] = self._module
        sys.setrecursionlimit(self._depth)
        scope = vars(self._module)
        scope.clear()
        scope.update(self._names)
        scope.update(pickle.loads(self._variables))
        return scope


def take(module: ModuleType, variables: Collection[str]) -> Snapshot | None:
    """None if a value may hide a cache, or has no exact copy: a generator, or a set that comes out in another order."""
    values = {name: value for name, value in vars(module).items() if name in variables and not _is_a_hook(value)}
    try:
        data = pickle.dumps(values)
        if len(data) > MOST_BYTES or any(hasattr(value, "__wrapped__") for value in values.values()):
            return None
        return Snapshot(module, data) if pickle.dumps(pickle.loads(data)) == data else None
    except Exception:
        return None


def _is_a_hook(value: object) -> bool:
    return isinstance(value, MethodType) and isinstance(value.__self__, tracing.Trace)
