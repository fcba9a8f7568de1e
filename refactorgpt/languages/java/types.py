"""Java's types under the names that the shared tree gives them, and as one file can write them."""

import re

from refactorgpt.code.nodes import Names
from refactorgpt.languages.java import tree

SHARED_NAMES = {"boolean": "bool", "java.lang.String": "str", "String": "str", "<nulltype>": "None"}
UNWRITABLE = re.compile(r"^$|^None$|capture#|<anonymous|<any>|&")
BOXES = {"int": "Integer", "char": "Character", "bool": "Boolean"}
BOXES |= {name: name.capitalize() for name in ("long", "short", "byte", "double", "float")}
UNBOXED = {f"java.lang.{box}": name for name, box in BOXES.items()}
ABOVE_BOXES = ("java.lang.Object", "java.lang.Number", "java.io.Serializable")
QUALIFIED = re.compile(r"\b(?:[a-z][\w$]*\.)+[A-Z][\w$]*(?:\.[A-Z][\w$]*)*")


def is_known(type: str) -> bool:
    """Of one that javac gives. Where it lacks a class, it gives none or one of its own."""
    return type not in ("", "recovery") and "<any>" not in type


def shared(type: str) -> str:
    return SHARED_NAMES.get(type, type.replace("...", "[]"))


def arguments_of(type: str) -> list[str]:
    """`K` and `V`, of `Map<K,V>`."""
    found, depth = [""], 0
    for letter in type.partition("<")[2].rpartition(">")[0]:
        depth += {"<": 1, ">": -1}.get(letter, 0)
        if letter == "," and not depth:
            found.append("")
        else:
            found[-1] += letter
    return [shared(each.strip()) for each in found if each]


def is_a(type: str, *kinds: str) -> bool:
    """Whether it is one of the JDK's lists, sets or maps, by the end of its name."""
    raw = type.partition("<")[0]
    return raw.startswith("java.util.") and raw.endswith(kinds) and not type.endswith("]")


def are_apart(first: str, second: str) -> bool:
    """Whether no container is of both types."""
    if not first or not second or first.partition("[")[0] == second.partition("[")[0]:
        return False
    if any(each.endswith("]") or is_a(each, "Map") for each in (first, second)):
        are_maps = is_a(first, "Map") and is_a(second, "Map")
        return not are_maps or _hold_other_things(first, second)
    is_one_a_set = is_a(first, "Set") != is_a(second, "Set") and (is_a(first, "List") or is_a(second, "List"))
    return is_one_a_set or _hold_other_things(first, second)


def _hold_other_things(first: str, second: str) -> bool:
    ours, theirs = arguments_of(first), arguments_of(second)
    return bool(ours and theirs) and ours != theirs and "?" not in first + second


def item_of(type: str) -> str:
    if type.endswith("[]"):
        return shared(type[:-2])
    given = arguments_of(type)
    is_walked = is_a(type, "List", "Set", "Collection", "Queue", "Deque", "Vector") or type.startswith(
        "java.lang.Iterable"
    )
    return given[0].removeprefix("? extends ") if is_walked and len(given) == 1 and given[0] != "?" else ""


def taken_from(container: str, method: str) -> str:
    """What a method gives that looks an item up."""
    given = arguments_of(container)
    looks_up = is_a(container, "List", "Map", "Iterator") and method in ("get", "next")
    return given[-1] if given and looks_up and not given[-1].startswith("?") else ""


class TypeNames:
    def __init__(self, code: str, unit: tree.JavacNode, identifiers: Names) -> None:
        self._identifiers = identifiers
        self._imported = set(re.findall(r"^\s*import\s+([\w.*]+)\s*;", code, re.MULTILINE))
        self._package = "".join(re.findall(r"^\s*package\s+([\w.]+)\s*;", code, re.MULTILINE)[:1])
        self._top_level = {node.symbol.qualified for node in unit.children if node.kind in tree.CLASSES and node.symbol}
        self.wanted: dict[str, str] = {}
        """The classes that new code has named, and that would have to be imported, by their simple names."""

    def written(self, type: str) -> str:
        full = {"bool": "boolean", "str": "String"}.get(type, type)
        for outer in self._top_level if len(self._top_level) == 1 else ():
            full = re.sub(rf"(?<![\w$.]){re.escape(outer)}(<[\w, ]*>)?\.(?=[A-Z])", "", full)
        return re.sub(r",\s*", ", ", QUALIFIED.sub(lambda found: self._shortened(found[0]), full))

    def _shortened(self, qualified: str) -> str:
        parts = qualified.split(".")
        first = next(at for at, part in enumerate(parts) if part[0].isupper())
        package, outermost, simple = ".".join(parts[:first]), ".".join(parts[: first + 1]), parts[first]
        if qualified in self._imported:
            # The import may have gone since, as unused.
            self.wanted.setdefault(parts[-1], qualified)
            return parts[-1]
        is_taken = any(name.endswith(f".{simple}") and name != outermost for name in self._imported)
        is_taken = is_taken or any(name.rpartition(".")[2] == simple and name != outermost for name in self._top_level)
        is_known = package in ("java.lang", self._package) or bool({outermost, f"{package}.*"} & self._imported)
        if not is_known and not is_taken and simple not in self._identifiers:
            is_known = self.wanted.setdefault(simple, outermost) == outermost
        return ".".join(parts[first:]) if is_known and not is_taken else qualified
