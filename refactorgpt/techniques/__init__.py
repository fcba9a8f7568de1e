"""The techniques. Each is one file in this folder, or in that of its language, and is found by being there."""

import functools
import importlib
import inspect
import pkgutil

from refactorgpt.techniques.base import Technique

SMALL_WORDS = ("with", "to", "by")


@functools.cache
def discovered() -> dict[str, type[Technique]]:
    """By name, in the order in which the engine tries them."""
    found: list[type[Technique]] = []
    for each in pkgutil.walk_packages(__path__, f"{__name__}."):
        module = importlib.import_module(each.name)
        classes = (kind for _, kind in inspect.getmembers(module, inspect.isclass) if kind.__module__ == each.name)
        found += [kind for kind in classes if issubclass(kind, Technique) and "name" in vars(kind)]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: (kind.phase, kind.order, kind.name))}


def for_snippets() -> dict[str, type[Technique]]:
    """Those that need no project around the code."""
    return {name: kind for name, kind in discovered().items() if not kind.needs_a_project}


def called(name: str) -> list[type[Technique]]:
    """The technique of this name, and those that are special cases of it, for a snippet."""
    return [kind for kind in for_snippets().values() if name in (kind.name, kind.case_of)]


def general_name(name: str) -> str:
    kind = discovered().get(name)
    return kind.case_of or name if kind else name


def title(name: str) -> str:
    """Also of a step that no technique made, or that an earlier release did."""
    if kind := discovered().get(name):
        return kind.title
    return " ".join(word if word in SMALL_WORDS else word.capitalize() for word in name.split("_"))
