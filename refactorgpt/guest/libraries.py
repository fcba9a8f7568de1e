"""Stands in for a call of a real library that is given a stand-in, or that needs a file which does not exist."""

import functools
from collections.abc import Callable
from typing import Any

import scene
import standing
import tracing

TAKE_TEXTS = {"re", "posixpath", "textwrap", "urllib", "string", "html", "shlex", "fnmatch", "unicodedata"}
TAKE_ANYTHING = frozenset(
    "collections itertools functools operator copy typing dataclasses math random heapq bisect asyncio contextlib "
    "statistics enum threading concurrent queue pprint".split()
)
ACT = {"os", "posix", "shutil", "io", "pathlib", "tempfile", "zipfile", "tarfile", "gzip", "codecs", "warnings"}
TESTS = {"exists", "isfile", "isdir", "is_file", "is_dir"}
LISTINGS = {"glob", "iglob", "rglob", "walk"}


def guarded(at: scene.Scene, callee: Any) -> Any:
    if standing.behind(callee):
        return callee
    home = getattr(callee, "__module__", None) or getattr(getattr(callee, "__self__", None), "__module__", None)
    package = str(home).partition(".")[0].lstrip("_")
    is_own = package in ("None", "builtins", "standing", "hooks") or home == at.scope["__name__"]
    return callee if is_own or not callable(callee) else functools.partial(_call, at, package, callee)


def _call(at: scene.Scene, package: str, callee: Callable[..., Any], /, *given: Any, **named: Any) -> Any:
    missing = list(filter(None, map(standing.behind, (*given, *named.values()))))
    name = getattr(callee, "__name__", "")
    for each in missing if package in TAKE_TEXTS else ():
        each.note("text")
    is_tried = not missing or package in TAKE_TEXTS or package in TAKE_ANYTHING
    if is_tried and name not in LISTINGS:
        try:
            result = callee(*given, **named)
        except Exception as error:
            is_absent = isinstance(error, OSError) and not isinstance(error, FileExistsError)
            # A made-up text is seldom a date or a document, as the real one would be.
            is_picky = isinstance(error, ValueError) and package not in TAKE_ANYTHING and package not in TAKE_TEXTS
            is_excused = missing or is_absent or (is_picky and at.answers.truth("is", f"{name}(...) succeeds", 0.7))
            if tracing.is_own(error) or not is_excused or package in ("asyncio", "concurrent"):
                raise
        else:
            if result is not False or name not in TESTS:
                return result
    owner = getattr(callee, "__self__", None)
    path = f"{owner!r}.{name}" if package == "pathlib" and owner else f"{package}.{name}".removeprefix("io.")
    if name in TESTS:
        return at.answers.truth("is", f"{path}({', '.join(standing.describe(at, each) for each in given)})", 0.6)
    acts = package in ACT or name == "dump"
    return standing.Standing(at, path, name).call("", given, named, is_pure=not acts)
