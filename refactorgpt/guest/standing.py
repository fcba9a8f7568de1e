"""What takes the place of one missing object: what it answers when it is read, written or called."""

import contextlib
import functools
import re
from collections.abc import Callable, Sequence
from types import FunctionType, MethodType
from typing import Any

import describing
import scene

TEXT_METHODS = frozenset(
    "lower upper strip lstrip rstrip startswith endswith split rsplit splitlines partition rpartition capitalize "
    "casefold isdigit isalpha isalnum isspace islower isupper zfill ljust rjust removeprefix removesuffix".split()
)
MAYBE_TEXT_METHODS = {"replace", "format", "encode", "title", "find", "rfind", "count", "index", "join"}
FIELDS = {"format", "title", "count", "index"}
"""Read and not called, these are no sign of a text."""
PREDICATE = re.compile(r"_*(is|has|can|should)(_|[A-Z])")
KEEPS_HANDLERS = re.compile(
    r"command|callback|handler|listener|target|bind|connect|register|subscribe|schedule|trace|protocol|\b(on|after)"
)
TAKES_BACK = re.compile(
    r"(?i)(remove|delete)(_?\w*(listener|handler|callback|observer|hook))?|(un|de)(register|subscribe|bind|tach)\w*"
    r"|disconnect|discard|cancel|off"
)
SERVER = re.compile(r"(requests|httpx|client|http|api|[sS]ession(\(\))?)$")
LOG = re.compile(r"(?i)(\b|_|get)log(ger|ging)?(\(.*\))?$")
AGE = re.compile(r"@\d+")
MOST_CALLBACK_DEPTH = 2


class Standing:
    """Its `path` says how the program came by it. Its `pattern` is shared by all that the program uses alike."""

    wrap: "Callable[[Standing], Any]"
    """Gives the object that the program sees."""
    _callbacks = 0

    def __init__(self, at: scene.Scene, path: str, pattern: str) -> None:
        self.scene = at
        self.path = path
        self.pattern = pattern
        self.owner: Standing | None = None
        self.name = path.rpartition(".")[2]
        self.sources: Sequence[Standing] = ()
        """The operands that it was worked out from."""
        self.truth: bool | None = None
        self.holder: object = None
        """The program's own object, if this is what that inherits."""
        self._acts = 0
        self._written: dict[str, object] = {}

    @property
    def now(self) -> str:
        """Its path, with its age if the calls that it took part in have changed it."""
        has_changed = self._acts and self.scene.answers.truth("changes", self.path, 0.2)
        return f"{self.path}@{self._acts}" if has_changed else self.path

    @property
    def is_a_file(self) -> bool:
        """No run can see when a real file is closed, so that is not compared."""
        return self.pattern.endswith("open()")

    def note(self, use: str, constant: object = None) -> None:
        if self.scene.is_rehearsal:
            self.scene.uses.add((self.pattern, use, constant))
            for source in self.sources if use not in ("tested", "none") else ():
                source.note("array" if use == "object" else use)

    def is_true(self) -> bool:
        if self.truth is not None or self.path in ("self", "cls"):
            return self.truth is not False
        # A tree of stand-ins must end.
        return self.scene.answers.truth("holds", self.now, 0.65 if self.pattern[-4:] != "[][]" else 0.35)

    def size(self) -> int:
        self.note("sized")
        return self.scene.answers.size(self.now) if self.is_true() else 0

    def attribute(self, name: str) -> Any:
        self.note("text" if name in TEXT_METHODS else "sized" if name in MAYBE_TEXT_METHODS - FIELDS else "object")
        if f".{name}" in self._written:
            return self._written[f".{name}"]
        if self.path in ("self", "cls") and (manner := self.scene.setup["methods"].get(name)):
            return self._pasted(name, manner)
        start = AGE.sub("", self.path) if name[:1].isupper() else self.now
        return answer(self.scene, f"{start}.{name}", self._pattern(f".{name}"), self, name)

    def item(self, key: object, is_of_a_loop: bool = False) -> Any:
        if type(key) is int and key < 0 <= self.size() + key:
            key += self.size()
        place = f"[{describe(self.scene, key)}]"
        self.note("object" if type(key) is str else "sized")
        if place in self._written:
            return self._written[place]
        is_a_field = type(key) is str and key in self.scene.setup["texts"]
        is_fixed = is_a_field or (type(key) is int and not is_of_a_loop and key in self.scene.setup["positions"])
        return answer(self.scene, self.now + place, self._pattern(place if is_fixed else "[]"), self)

    def items(self) -> list[Any]:
        return [self.item(index, is_of_a_loop=True) for index in range(self.size())]

    def holds(self, key: object) -> bool:
        self.note("sized")
        text = describe(self.scene, key)
        is_there = self.is_true() and self.scene.answers.truth("is", f"{text} in {self.now}", 0.6)
        return f"[{text}]" in self._written or is_there

    def write(self, place: str, value: object) -> None:
        self.note("object")
        self.scene.act(f"sets `{self.path}{place} = {describe(self.scene, value)}`")
        self._written[place] = value
        give(self.scene, value, is_kept=True)

    def delete(self, place: str) -> None:
        self.note("object")
        self.scene.act(f"deletes `{self.path}{place}`")
        self._written.pop(place, None)

    def method(self, name: str) -> Any:
        if f".{name}" in self._written or (self.path in ("self", "cls") and name in self.scene.setup["methods"]):
            return self.attribute(name)
        return lambda *given, **named: self.call(name, given, named)

    def call(self, name: str, given: Sequence[object], named: dict[str, object], is_pure: bool = False) -> Any:
        """Of its method with this name, or of itself if the name is empty."""
        at, word = self.scene, name or self.name
        if name in ("startswith", "endswith") and len(given) == 1 and isinstance(given[0], tuple):
            return any(self.call(name, [each], named) for each in given[0])
        is_textual = name in TEXT_METHODS or name in MAYBE_TEXT_METHODS
        first = given[0] if given and type(given[0]) is str else None
        self.note(
            "text" if name in TEXT_METHODS else "sized" if is_textual else "object", first if is_textual else None
        )
        if self.is_a_file and name == "close":
            return None
        texts = [describe(at, value) for value in given]
        texts += sorted(f"{key}={describe(at, value)}" for key, value in named.items())
        suffix = f"{'.' if name else ''}{name}({', '.join(texts)})"
        is_pure = is_pure or name in TEXT_METHODS or self.path.startswith(("os.environ", "os.getenv"))
        is_a_getter = at.is_a_getter(word) and not (word == "get" and SERVER.search(self.pattern))
        if is_pure or is_a_getter:
            at.charge(1) if is_pure else at.look(word, self.path + suffix)
            path = scene.shortened(self.now + suffix)
        else:
            at.act(f"calls `{self.path}{suffix}`" + (f" on {describe(at, self.holder)}" if self.holder else ""))
            path = at.turn(scene.shortened(self.path + suffix))
            for each in filter(None, (self if name and not word[0].isupper() else None, *map(behind, given))):
                each._acts += 1
        if name not in TEXT_METHODS and not LOG.search(self.pattern) and (failure := at.failure(path)):
            raise _made_error(at, failure)
        for key, value in (*(("", each) for each in given), *named.items()):
            if isinstance(value, FunctionType | MethodType | functools.partial):
                if not TAKES_BACK.fullmatch(word):
                    at.functions.append(value)
                elif value in at.functions:
                    at.act("takes back a function that it gave")
                give(at, value, bool(KEEPS_HANDLERS.search(f"{key} {word}")))
        if is_a_getter and not named and (found := self._as_a_mapping(name, given)):
            return found[0]
        field = repr(first) if first in at.setup["texts"] and (is_a_getter or is_pure) else ""
        result = answer(at, path, self._pattern(f"{'.' if name else ''}{name}({field})"), name=word)
        if made := behind(result):
            made.owner = made.owner or self
        return result

    def _as_a_mapping(self, name: str, given: Sequence[object]) -> tuple[object] | None:
        if name == "get" and len(given) in (1, 2):
            return (self.item(given[0]) if len(given) == 1 or self.holds(given[0]) else given[1],)
        if name in ("keys", "values", "items") and not given:
            pairs = [(key, self.item(key, is_of_a_loop=True)) for key in self.items()]
            return (pairs if name == "items" else [pair[name == "values"] for pair in pairs],)
        return None

    def _pattern(self, last: str) -> str:
        return _ending(self.pattern) + last

    def _pasted(self, name: str, manner: str) -> Any:
        function: Any = self.scene.scope[name]
        if manner == "static":
            return function
        receiver = answer(self.scene, "cls", "cls") if manner == "class" else Standing.wrap(self)
        return function(receiver) if manner == "property" else MethodType(function, receiver)


def give(at: scene.Scene, value: object, is_kept: bool) -> None:
    """A function that has no public name is known by what it does when it is called, now or later."""
    if isinstance(value, FunctionType | MethodType) and describing.is_nameless(value):
        call = functools.partial(_call_back, at, value)
        at.later.append(call) if is_kept else call()


@functools.lru_cache(maxsize=2048)
def _ending(pattern: str) -> str:
    return "".join(re.findall(r"\.?\w+(?:\(.*?\))?|\[.*?\]|\(.*?\)", pattern)[-2:]).lstrip(".")


def behind(value: object) -> Standing | None:
    return object.__getattribute__(value, "standing") if describing.is_a_stand_in(value) else None


def answer(at: scene.Scene, path: str, pattern: str, owner: Standing | None = None, name: str = "") -> Any:
    """A number, a text or nothing where the original takes it for that, and otherwise a stand-in."""
    path = scene.shortened(path)
    if path not in at.made:
        at.made[path] = _plain(at, path, pattern, name)
        if at.made[path] is ...:
            standing = Standing(at, path, pattern)
            standing.owner, standing.name = owner, name or standing.name
            at.made[path] = Standing.wrap(standing)
    return at.made[path]


def _plain(at: scene.Scene, path: str, pattern: str, name: str) -> object:
    known = at.sorts.get(pattern, {})
    sort, likely = known.get("sort"), known.get("likely", ())
    if known.get("none") and path not in ("self", "cls") and at.answers.truth("lacks", path, 0.2):
        return None
    if sort == "bool" or (known.get("tested") and PREDICATE.match(name)):
        return at.answers.truth("is", path, 0.5)
    if sort in ("int", "float"):
        return at.answers.number(path, likely, sort == "int")
    if sort in ("text", "numeral"):
        return at.answers.text(path, likely) if sort == "text" else at.answers.numeral(path)
    if sort == "constant" and (chosen := at.answers.choice(path, ["", *likely])):
        return at.made.get(chosen) or answer(at, chosen, chosen)
    return ...


def describe(at: scene.Scene, value: object) -> str:
    if type(value) in describing.SCALARS:
        return repr(value)
    if describing.is_a_stand_in(value):
        return str(value)
    return describing.Describer(str(at.scope["__name__"]), {}, names_functions=True).describe(value, "it")


def error_class(at: scene.Scene, missing: Standing) -> type[Exception]:
    def attribute(error: Exception, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return answer(at, f"error.{name}", f"error.{name}")

    path = AGE.sub("", missing.path)
    if path not in at.errors:
        members = {"__getattr__": attribute, "__init__": lambda self, *given, **named: None}
        at.errors[path] = type(missing.name, (Exception,), members)
    return at.errors[path]


def _made_error(at: scene.Scene, name: str) -> BaseException:
    kind: Any = RuntimeError
    with contextlib.suppress(NameError, AttributeError):
        kind = eval(name, at.scope)
    kind = error_class(at, missing) if (missing := behind(kind)) else kind
    error: BaseException = kind.__new__(kind, "failed")
    return error


def _call_back(at: scene.Scene, function: Any) -> None:
    import inspect

    if Standing._callbacks >= MOST_CALLBACK_DEPTH:
        return
    parameters = inspect.signature(function).parameters.values()
    plain = (each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD)
    needed = [each.name for each in plain if each.default is each.empty]
    names = [name if name in ("self", "cls") else f"given{place}" for place, name in enumerate(needed, 1)]
    Standing._callbacks += 1
    try:
        result = function(*(answer(at, name, name) for name in names))
        at.act(f"gives a function that returns {describe(at, describing.finished(result))}")
    except Exception as error:
        at.act(f"gives a function that raises {describing.name_of(type(error))}")
    finally:
        Standing._callbacks -= 1
