"""Brings stand-ins into a Python program: as its imports, missing names, base classes, decorators and errors."""

import builtins
import functools
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import describing
import hosting
import libraries
import scene
import stand_in
import standing
from standing import behind

real_import = builtins.__import__
SPELT_OUT = {"__str__", "__repr__", "__len__", "__contains__", "__getitem__"}
"""To call one of these by its name is to use its built-in function or operator."""


class Hooks:
    """Serves one input. `rerouting.Rerouter` writes the calls of it."""

    def __init__(self, at: scene.Scene) -> None:
        self._scene = at
        self._builtins: dict[int, Callable[..., Any]] = {
            id(isinstance): functools.partial(self._is_of, isinstance),
            id(issubclass): functools.partial(self._is_of, issubclass),
            id(hasattr): self._has,
            id(getattr): self._get,
            id(type): self.type,
            id(str): _text,
            id(int): functools.partial(_converted, int),
            id(float): functools.partial(_converted, float),
        }
        vars(builtins).update(_rg_hooks=self, __import__=self._import)

    def furnish(self, scope: hosting.Namespace) -> None:
        self._scene.scope = scope
        scope["stand_in"] = self.missing
        for statement in self._scene.setup["imports"]:
            exec(statement, scope)
        scope.update({name: self.missing(name) for name in self._scene.setup["names"]})

    def missing(self, name: str) -> Any:
        return standing.answer(self._scene, name, name.rstrip("0123456789"))

    def function(self, callee: Any) -> Any:
        return self._builtins.get(id(callee)) or libraries.guarded(self._scene, callee)

    def method(self, owner: Any, name: str) -> Any:
        if missing := behind(owner):
            return getattr(owner, name) if name in SPELT_OUT else missing.method(name)
        if type(owner) is super and not hasattr(owner, name):
            return _inherited(self._scene, owner.__self__, "super()").method(name)  # type: ignore[attr-defined]
        return self.function(getattr(owner, name))

    def same(self, left: object, right: object) -> bool:
        missing, other = (behind(left), right) if behind(left) else (behind(right), left)
        if missing and other is None:
            return stand_in.is_nothing(missing)
        return bool(left == right) if missing and (behind(other) or type(other) is bool) else left is right

    def type(self, value: Any, *rest: Any) -> Any:
        missing = None if rest else behind(value)
        return self.missing(f"type({missing.path})") if missing else builtins.type(value, *rest)

    def handled(self, kind: Any) -> Any:
        if builtins.type(kind) is tuple:
            return tuple(map(self.handled, kind))
        return standing.error_class(self._scene, missing) if (missing := behind(kind)) else kind

    def raised(self, error: Any) -> Any:
        missing = behind(error)
        if not missing:
            return error
        missing.note("object")
        kind = missing
        if missing.owner and missing.path.endswith(")"):
            is_a_member = missing.owner.name != missing.name
            kind = behind(missing.owner.attribute(missing.name)) or missing if is_a_member else missing.owner
        return standing.error_class(self._scene, kind)(missing.path)

    def decorator(self, decorator: Any) -> Any:
        """A text is the name of one that was taken off."""
        if not isinstance(decorator, str):
            return decorator

        def mark(marked: Any) -> Any:
            is_a_helper = not behind(decorator) and getattr(marked, "__name__", "") not in self._scene.setup["public"]
            if not is_a_helper:
                self._scene.act(f"marks `{self._outline(marked)}` with `@{decorator}`")
            if behind(decorator):
                standing.give(self._scene, marked, is_kept=True)
            return marked

        return mark

    def keyword(self, value: Any) -> Any:
        missing = behind(value)
        return _Missing if missing and "meta" in missing.name.lower() else value

    def base(self, base: Any) -> Any:
        missing, at = behind(base), self._scene
        if not missing:
            return base
        if missing.name.endswith(("Error", "Exception", "Warning")):
            return standing.error_class(at, missing)

        def made(instance: object, /, *given: object, **named: object) -> None:
            missing.call("", given, named)
            vars(instance).update(named)

        def extended(subclass: Any, /, **named: object) -> None:
            at.act(f"defines `{self._outline(subclass)}` on `{missing.path}`" + (f" with {named}" if named else ""))

        def attribute(instance: object, name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            return _inherited(at, instance, "self").attribute(name)

        members = {"__init__": made, "__init_subclass__": extended, "__getattr__": attribute}
        return _Missing(missing.name, (), {**members, "_rg_scene": at})

    def _outline(self, value: Any) -> str:
        """What a framework may read of a function or a class."""
        import inspect

        if inspect.isfunction(value):
            return f"{value.__name__}{inspect.signature(value)}"
        if not inspect.isclass(value):
            return standing.describe(self._scene, value)
        members = [
            f"{name} = {self._outline(held)}"
            for name, held in vars(value).items()
            if not name.startswith("_") or name in ("__annotations__", "__tablename__")
            if not inspect.isroutine(held) and not inspect.isdatadescriptor(held)
        ]
        return f"{value.__name__}({', '.join(members)})"

    def _import(
        self, name: str, scope: Any = None, inner: Any = None, wanted: Sequence[str] = (), level: int = 0
    ) -> Any:
        if not scope or scope.get("__file__") != hosting.FILENAME:
            return real_import(name, scope, inner, wanted, level)
        path, absent = "." * level + name, self._scene.setup["modules"]
        top = path if wanted or level else name.partition(".")[0]
        if any(f"{top}.".startswith(f"{each}.") for each in absent):
            module = standing.answer(self._scene, top.strip(".") or "package", top.rpartition(".")[2])
            return ModuleType(top) if "*" in (wanted or ()) else module
        real = real_import(name, scope, inner, wanted, level)
        parts = [each for each in absent if each.rpartition(".")[0] == top]
        if not parts:
            return real
        module = ModuleType(top)
        vars(module).update(vars(real), **{part.rpartition(".")[2]: self.missing(part) for part in parts})
        return module

    def _is_of(self, test: Callable[[Any, Any], bool], value: object, kind: Any) -> bool:
        if builtins.type(kind) is tuple:
            return any(self._is_of(test, value, each) for each in kind)
        if isinstance(value, BaseException):
            return test(value, self.handled(kind))
        if not behind(value) and not behind(kind):
            return test(value, kind)
        name = str(kind) if behind(kind) else getattr(kind, "__name__", str(kind))
        question = f"{test.__name__}({standing.describe(self._scene, value)}, {name})"
        return value is not None and self._scene.answers.truth("is", question, 0.45)

    def _has(self, value: object, name: str) -> bool:
        if not (missing := behind(value)):
            return hasattr(value, name)
        missing.note("object")
        return self._scene.answers.truth("is", f"hasattr({missing.now}, {name!r})", 0.6)

    def _get(self, value: object, name: str, *default: object) -> Any:
        is_absent = default and behind(value) and not self._has(value, name)
        return default[0] if is_absent else getattr(value, name, *default)


class _Missing(type):
    """Of a base class that is not here."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return standing.answer(cls._rg_scene, f"{cls.__name__}.{name}", name)


def _inherited(at: scene.Scene, instance: object, path: str) -> standing.Standing:
    inherited = behind(standing.answer(at, path, path))
    assert inherited
    inherited.holder = None if describing.is_a_stand_in(instance) else instance
    return inherited


def _converted(kind: Callable[..., Any], *given: Any, **named: Any) -> Any:
    if given and (missing := behind(given[0])):
        missing.note("numeral")
        return missing.scene.answers.number(missing.path, is_whole=kind is int)
    return kind(*given, **named)


def _text(*given: Any, **named: Any) -> Any:
    """With an encoding, it decodes."""
    missing = behind(given[0]) if given[1:] or (given and named) else None
    return missing.call("decode", given[1:], named, is_pure=True) if missing else str(*given, **named)
