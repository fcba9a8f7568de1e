"""The types and members that Java code uses and that are not here, as far as they have been worked out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OBJECT, STRING, FAILURE = "java.lang.Object", "java.lang.String", "java.lang.RuntimeException"
BOXES = {name: f"java.lang.{name.capitalize()}" for name in ("boolean", "byte", "short", "long", "float", "double")}
BOXES |= {"int": "java.lang.Integer", "char": "java.lang.Character"}
UNBOXED = {box: name for name, box in BOXES.items()}
NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")
UNKNOWN = re.compile(r"\bUnknown_\d+\b")
SMALL_INTERFACE = re.compile(r"(Listener|Handler|Factory|Filter|able|ator|CharSequence)$|^java\.util\.function\.")
NEW = "<init>"
ABOVE = "Above_"
"""Starts the name of a class that a class of the paste is made to extend."""
FIELD = None
Shape = tuple[int | None, ...] | None
"""For each argument, how many parameters it has if it is a lambda. A field has none, and ANY takes any arguments."""
ANY: Shape = (-1,)


@dataclass(eq=False)
class Slot:
    """A type that is not known. Until it is bound, it is a class of its own, so that javac's errors name it."""

    name: str
    bound: str | None = None
    is_firm: bool = False
    """It was bound by what the code must have, and not by what seems likely."""
    others: list[str] = field(default_factory=list)
    """Where the code takes it for types that do not go together."""
    is_opaque: bool = False
    """A guess at a type of the JDK has failed."""


@dataclass(eq=False)
class Member:
    name: str
    shape: Shape
    is_static: bool = False
    result: Slot | None = None
    """None while no value of it is used."""
    taken: list[str] = field(default_factory=list)
    is_void: bool = False
    is_public: bool = True
    is_a_label: bool = False
    """A `case` names it."""
    body: str = ""
    """Of an accessor that Lombok would write."""


@dataclass(eq=False)
class Function:
    """The one abstract method of an interface that lambdas stand for."""

    taken: list[Slot]
    is_void: bool


@dataclass(eq=False)
class Stub:
    name: str
    is_own: bool = False
    """A class of the paste, which lacks these members."""
    kind: str = "class"
    parameters: int = 0
    parent: str = ""
    interfaces: list[str] = field(default_factory=list)
    members: dict[tuple[str, Shape], Member] = field(default_factory=dict)
    function: Function | None = None
    subtypes: list[str] = field(default_factory=list)
    """Those that the code tests it for."""
    abstract: list[tuple[str, str, list[str]]] = field(default_factory=list)
    """The result, name and parameter types of each method that a written class of this type must have."""
    is_compared: bool = False
    is_shown: bool = False
    """The code asks it for its text."""

    @property
    def may_be_an_interface(self) -> bool:
        needs_a_class = (m.name == NEW or (m.shape is FIELD and not m.is_static) for m in self.members.values())
        is_free = not self.parent and not self.name.startswith(ABOVE) and not any(needs_a_class)
        return self.kind == "interface" or (self.kind == "class" and is_free)


@dataclass
class Model:
    """Its types are written as javac writes them, without the paste's package."""

    package: str
    stubs: dict[str, Stub] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=dict)
    own: dict[str, list[str]] = field(default_factory=dict)
    """The paste's classes, each with what it is declared to extend."""
    unwritable: set[str] = field(default_factory=set)
    """Type variables and private classes, which another file cannot name."""
    tested: list[str] = field(default_factory=list)
    """What the code takes an Object for."""

    def slot(self) -> Slot:
        name = f"Unknown_{len(self.slots)}"
        self.stubs[name] = Stub(name)
        return self.slots.setdefault(name, Slot(name))

    def plain(self, text: str) -> str:
        """A type of javac's, with what is known put in."""
        text = re.sub(r"capture#\d+ of |@[\w.]+ |&[\w.]+(<[^<>]*>)?", "", text)
        text = re.sub(r"^\? (extends|super) |<anonymous (.*)>$", r"\2", text)
        text = re.sub(rf"(?<![\w.]){re.escape(self.package)}\.(?=[A-Z])", "", text) if self.package else text
        return self._filled(text, 0)

    def stub(self, text: str) -> Stub | None:
        return self.stubs.get(erased(self.plain(text)))

    def foreign(self, text: str) -> Stub | None:
        stub = self.stub(text)
        return stub if stub and not stub.is_own else None

    def lineage(self, name: str) -> Iterator[str]:
        found = [name]
        for each in found:
            yield each
            stub = self.stubs.get(each)
            above = [*self.own.get(each, ()), *((stub.parent, *stub.interfaces) if stub else ())]
            found += [erased(other) for other in above if other and erased(other) not in found]

    def bind(self, slot: Slot, text: str, is_firm: bool = True) -> None:
        text = self.plain(text)
        if slot.name in re.findall(r"\w+", text) or text in ("", "void", "<nulltype>", "?"):
            return
        if erased(text).rstrip("[]") in self.unwritable:
            slot.others, text = [erased(text)], "T"
        elif self.unwritable & set(re.findall(r"[\w.]+", text)):
            text = erased(text)
        slot.bound, slot.is_firm = text, is_firm

    def extend(self, name: str, above: str) -> None:
        """Makes the one a subtype of the other, if that can be."""
        stub, parent = self.stubs.get(name), self.stubs.get(erased(above))
        is_below = name in self.lineage(erased(above)) or above.startswith(f"{name}.")
        if not stub or erased(above) in (OBJECT, *self.lineage(name)) or is_below:
            return
        declared = next((each for each in self.own.get(name, ()) if self._is_a_class(each)), "")
        if stub.is_own:
            if not declared and not stub.parent:
                stub.parent = f"{ABOVE}{len(self.stubs)}"
                self.stubs[stub.parent] = Stub(stub.parent)
            self.extend(erased(declared or stub.parent), above)
        elif not parent or parent.is_own:
            self._extend_a_known_type(stub, above)
        elif parent.kind == "interface" or ((stub.parent or stub.kind != "class") and parent.may_be_an_interface):
            parent.kind = "interface"
            stub.interfaces.append(parent.name)
        elif stub.kind == "class" and stub.parent.startswith("java.") and not parent.parent:
            stub.parent, parent.parent = parent.name, stub.parent
        elif stub.kind == "class" and stub.parent:
            self.extend(stub.parent, above)
        elif stub.kind == "class":
            stub.parent = parent.name

    def _extend_a_known_type(self, stub: Stub, above: str) -> None:
        if above.endswith(("Exception", "Error", "Throwable")):
            is_specific = above not in ("java.lang.Exception", "java.lang.Throwable", FAILURE)
            if stub.parent in self.stubs:
                self.extend(stub.parent, above)
            else:
                stub.parent = above if is_specific else stub.parent or FAILURE
        elif erased(above) in WRITTEN_METHODS:
            stub.interfaces.append(above)
        elif self._is_a_class(above) and not stub.parent and stub.kind == "class":
            stub.parent = above
        elif stub.may_be_an_interface:
            stub.kind = "interface"
            stub.interfaces.append(above)
        elif (self.stub(above) and not self._is_a_class(above)) or SMALL_INTERFACE.search(erased(above)):
            stub.interfaces.append(erased(above))

    def _is_a_class(self, text: str) -> bool:
        return (stub := self.stubs.get(erased(text))) is not None and stub.kind == "class"

    def _filled(self, text: str, depth: int) -> str:
        def known(match: re.Match[str]) -> str:
            slot = self.slots.get(match[0])
            if not slot or not slot.bound or depth > 12:
                return match[0]
            found = self._filled(slot.bound, depth + 1)
            is_an_argument = "<" in text[: match.start()] and not text.startswith("[", match.end())
            return OBJECT if found == "T" and text != match[0] else BOXES.get(found, found) if is_an_argument else found

        return UNKNOWN.sub(known, text)


WRITTEN_METHODS = {
    "java.lang.Iterable": "iterator",
    "java.lang.AutoCloseable": "close",
    "java.io.Closeable": "close",
    "java.lang.Comparable": "compareTo",
    "java.io.Serializable": "",
}
"""The JDK's interfaces that a class can be made to implement, each with its method."""


def erased(text: str) -> str:
    return re.sub("<.*>", "", text)


def arguments_of(text: str) -> list[str]:
    """Of `Map<A,List<B>>`, `A` and `List<B>`."""
    found, depth = [""], 0
    for letter in text.partition("<")[2][:-1]:
        depth += {"<": 1, ">": -1}.get(letter, 0)
        if letter == "," and not depth:
            found.append("")
        else:
            found[-1] += letter
    return [argument.strip() for argument in found if argument]
