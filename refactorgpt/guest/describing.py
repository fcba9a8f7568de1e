"""Writes down what a caller can see of a Python value. Two values behave the same if their texts are equal."""

import builtins
import itertools
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from types import CoroutineType, FunctionType, MethodType
from typing import Any

import tracing

SCALARS = {int, float, str, bool, bytes, complex, type(None), range}
BUILT_INS = vars(builtins)
PREFIX = 40
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
MOST_DEPTH = 60
LONGEST = 20_000
MOST_ITEMS = 200_000
# A function that was returned is known by what it answers to the first of these groups that it accepts.
TRIALS: tuple[tuple[tuple[Any, ...], ...], ...] = (
    ((), (), ()),
    ((7,), (250,), (0,), (7,)),
    (("Ab c",), ("",)),
    (((3, 1, 2),),),
    ((3, 4), (9, 2)),
    ((3, 4, 5),),
)


def shorten(text: str) -> str:
    if len(text) <= LONGEST:
        return text
    return f"{text[:LONGEST]}... ({len(text)} characters, checksum {zlib.crc32(text.encode(errors='replace'))})"


def name_of(kind: type) -> str:
    """A private class is known by the nearest public one that it extends."""
    return next(base.__name__ for base in kind.__mro__ if not base.__name__.startswith("_")).rpartition(".")[2]


class Describer:
    """Serves one input, and remembers its objects, since a caller can tell a shared object from a copy."""

    def __init__(self, module: str, fields: dict[str, list[str]], names_functions: bool = False) -> None:
        """`fields` has what the original's classes show: attributes, and accessors with `()` after them."""
        self.met_a_wrong_kind = False
        self._module = module
        self._names_functions = names_functions
        self._fields = fields
        self._known: dict[int, tuple[str, object]] = {}
        self._visited: set[int] = set()
        self._label = ""
        self._uses = False
        self._most = PREFIX
        self._room = MOST_ITEMS

    def describe(self, value: object, label: str, use: bool = False, most: int = PREFIX) -> str:
        """With `use`, iterators are drawn from and functions are called, which can be done only once."""
        if type(value) in SCALARS:
            return shorten(repr(value))
        self._label, self._uses, self._most, self._visited = label, use, most, set()
        return shorten(self._text(value, 0))

    def _text(self, value: Any, depth: int) -> str:
        kind = type(value)
        if kind in SCALARS:
            return repr(value)
        if is_a_stand_in(value):
            return str(value)
        if value is BUILT_INS:
            # `eval` puts them into any dictionary that it is given, and the probe keeps its counts there.
            return "<the built-ins>"
        if depth > MOST_DEPTH:
            return "..."
        if not self._is_mutable(value):
            return self._contents(value, depth + 1)
        place = f"part {len(self._visited)} of {self._label}" if depth else self._label
        first_place = self._known.setdefault(id(value), (place, value))[0]
        if id(value) in self._visited:
            return f"<{first_place}>"
        self._visited.add(id(value))
        text = self._contents(value, depth + 1)
        return text if first_place == place else f"{text} <the same object as {first_place}>"

    def _is_mutable(self, value: Any) -> bool:
        if isinstance(value, list | dict | set | deque | bytearray):
            return True
        frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
        return (
            self._is_own(value) and not frozen and not isinstance(value, tuple | BaseException) and not _is_enum(value)
        )

    def _is_own(self, value: object) -> bool:
        return type(value).__module__ == self._module or type(value).__name__ in ("SimpleNamespace", "Thing")

    def _contents(self, value: Any, depth: int) -> str:
        kind = type(value)
        if isinstance(value, dict | set | frozenset | list | tuple | deque):
            self._room -= len(value)
            if self._room < 0:
                raise MemoryError
        if isinstance(value, dict):
            inside = "{" + ", ".join(f"{self._text(k, depth)}: {self._text(v, depth)}" for k, v in value.items()) + "}"
        elif isinstance(value, set | frozenset):
            inside = "{" + ", ".join(sorted(self._text(item, depth) for item in value)) + "}" if value else "set()"
        elif isinstance(value, list | tuple | deque):
            items = ", ".join([self._text(item, depth) for item in value])
            inside = f"({items}{',' if len(value) == 1 else ''})" if isinstance(value, tuple) else f"[{items}]"
        else:
            return self._other(value, depth)
        return inside if kind in (dict, set, list, tuple) else f"{name_of(kind)}({inside})"

    def _other(self, value: Any, depth: int) -> str:
        kind = type(value)
        if isinstance(value, type):
            return f"<class {name_of(value)}>"
        if _is_enum(value):
            return f"{name_of(kind)}.{value.name} = {self._text(value.value, depth)}"
        if isinstance(value, BaseException):
            return f"{name_of(kind)}({value})" if tracing.is_own(value) or not value.__traceback__ else name_of(kind)
        if self._is_own(value):
            return self._instance(value, depth)
        if is_an_iterator(value):
            return f"an iterator of [{', '.join(self._draw(value, depth))}]" if self._uses else "an iterator"
        if isinstance(value, FunctionType | MethodType) and self._names_functions and not is_nameless(value):
            return f"the function {value.__name__}"
        if callable(value):
            if not self._uses or depth >= 4:
                return "a function"
            return f"a function{self._attributes(value, depth)}{self._try_out(value, depth)}"
        if hasattr(kind, "tolist"):
            return f"{kind.__name__}({self._text(value.tolist(), depth)}, {getattr(value, 'dtype', '')})"
        if hasattr(kind, "getvalue"):
            return f"{kind.__name__}({self._attempt(value.getvalue, depth)})"
        return ADDRESS.sub("", repr(value))

    def _instance(self, value: Any, depth: int) -> str:
        kind = type(value)
        names = self._fields.get(kind.__name__)
        if names is None:
            names = sorted(name for name in getattr(value, "__dict__", ()) if not name.startswith("_"))
        uses, self._uses = self._uses, False
        parts = [f"{name}={self._attempt(_reader(value, name), depth)}" for name in names]
        self._uses = uses
        if uses and depth == 1 and hasattr(kind, "__next__") and kind.__name__ not in self._fields:
            return f"an iterator of [{', '.join(self._draw(value, depth))}]"
        return f"{name_of(kind)}({', '.join(parts)})"

    def _attempt(self, read: Callable[[], object], depth: int) -> str:
        try:
            return self._text(read(), depth)
        except (RecursionError, MemoryError):
            raise
        except Exception as error:
            return f"<raises {name_of(type(error))}>"

    def _draw(self, iterator: Iterator[object], depth: int) -> Iterator[str]:
        functions: list[Any] = []
        try:
            for item in itertools.islice(iterator, self._most):
                if callable(item):
                    functions.append(item)
                yield self._text(item, depth)
            yield from (f"and the first is now {self._text(first, depth)}" for first in functions[:1])
        except (RecursionError, MemoryError):
            raise
        except Exception as error:
            self.met_a_wrong_kind |= is_wrong_kind(error)
            yield f"<raises {self._other(error, depth)}>"

    def _attributes(self, function: Any, depth: int) -> str:
        """Those that a decorator hangs on the function which it returns."""
        names = sorted(name for name in vars(function) if name[0] != "_") if isinstance(function, FunctionType) else []
        self._uses = False
        parts = [f" .{name} = {self._attempt(_reader(function, name), depth)}" for name in names]
        self._uses = True
        return ",".join(parts)

    def _try_out(self, function: Any, depth: int) -> str:
        for group in TRIALS:
            answers = [self._attempt(lambda given=given: function(*given), depth) for given in group]  # type: ignore[misc]
            if answers[0] not in ("<raises TypeError>", "<raises AttributeError>"):
                pairs = zip(group, answers, strict=True)
                return " with " + ", ".join(f"f({', '.join(map(repr, given))}) = {answer}" for given, answer in pairs)
        return ""


def is_an_iterator(value: object) -> bool:
    return hasattr(type(value), "__next__") and not hasattr(type(value), "read") and not is_a_stand_in(value)


def is_a_stand_in(value: object) -> bool:
    return type(value).__name__ == "StandIn"


def is_nameless(function: Any) -> bool:
    """Whether a new version is free to call it something else."""
    return "<" in function.__qualname__ or function.__name__.startswith("_")


def finished(value: object) -> object:
    if isinstance(value, CoroutineType):
        import asyncio

        return asyncio.run(value)
    return value


def is_wrong_kind(error: BaseException) -> bool:
    return isinstance(error, TypeError | AttributeError) and not tracing.is_own(error)


def _reader(value: object, name: str) -> Callable[[], object]:
    return lambda: getattr(value, name[:-2])() if name.endswith("()") else getattr(value, name)


def _is_enum(value: object) -> bool:
    return "enum" in sys.modules and isinstance(value, sys.modules["enum"].Enum)
