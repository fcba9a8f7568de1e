"""The Kind of value to make for a Java type."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from refactorgpt.checker.inputs import EntryPoint, Kind, Parameter, Tag, Way
from refactorgpt.checker.program import DATA_FILE
from refactorgpt.languages.java.stand_ins.model import arguments_of
from refactorgpt.languages.java.stand_ins.writing import RUNTIME
from refactorgpt.languages.java.tree import Symbol

STRING, INTEGER = "java.lang.String", "java.lang.Integer"
BOXES = {f"java.lang.{name.capitalize()}": name for name in ("long", "short", "byte", "double", "float", "boolean")}
BOXES |= {INTEGER: "int", "java.lang.Character": "char"}
STAND_IN = "standIn"
BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
TAGS = {"double": Tag.FLOAT, "float": Tag.FLOAT, "boolean": Tag.BOOL, "char": Tag.CHAR}
IMPLEMENTATIONS = {
    **dict.fromkeys(("List", "Collection", "Iterable", "SequencedCollection"), "ArrayList"),
    "Set": "LinkedHashSet",
    "Map": "LinkedHashMap",
    "Queue": "ArrayDeque",
    "Deque": "ArrayDeque",
    "SortedSet": "TreeSet",
    "NavigableSet": "TreeSet",
    "SortedMap": "TreeMap",
    "NavigableMap": "TreeMap",
}
IMPLEMENTATIONS |= {
    name: name for name in (*IMPLEMENTATIONS.values(), "LinkedList", "Stack", "Vector", "PriorityQueue")
}
IMPLEMENTATIONS |= {"HashSet": "HashSet", "HashMap": "HashMap"}
TEXTS = {
    "java.math.BigDecimal": ("0", "1", "2.50", "19.99", "-3.125", "0.005", "100", "1250.75"),
    "java.math.BigInteger": ("0", "1", "2", "7", "-12", "360", "98765432109876543210"),
    "java.io.File": (DATA_FILE, "new.txt"),
}
DAYS = ("2024-02-29", "2023-12-31", "2024-01-01", "2024-03-02", "2024-03-01", "1999-07-06", "2024-07-31")
"""One of each day of the week."""
MOMENTS = (*(f"{day}T12:30Z" for day in DAYS), "2023-12-31T23:59:59-05:00", "2024-03-03T00:00+09:00")
PARSED = {
    "java.time.LocalDate": (*DAYS, "2024-03-03"),
    "java.time.OffsetDateTime": MOMENTS,
    "java.time.ZonedDateTime": (*MOMENTS, "2024-03-31T01:30+01:00[Europe/Paris]"),
    "java.time.LocalTime": ("00:00", "08:59", "09:00", "12:30", "17:00", "23:59:59"),
    "java.time.LocalDateTime": ("2024-02-29T12:30", "2023-12-31T23:59:59", "2024-03-02T00:00", "2024-03-04T08:15"),
    "java.time.Instant": ("1970-01-01T00:00:00Z", "2024-02-29T12:30:00Z", "2024-03-01T12:30:01Z"),
    "java.time.Duration": ("PT0S", "PT59S", "PT90M", "PT26H", "PT-5M"),
}
CONSTANTS = {
    "java.time.DayOfWeek": ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"),
    "java.time.Month": ("JANUARY", "FEBRUARY", "APRIL", "JULY", "DECEMBER"),
    "java.util.Locale": ("ROOT", "US", "GERMANY"),
    "java.math.RoundingMode": ("HALF_UP", "HALF_EVEN", "DOWN"),
}


@dataclass(frozen=True)
class Member:
    """What the probe needs to find a Routine by reflection, and a test to name it."""

    owner: str
    types: tuple[str, ...] = ()
    result: str = ""
    symbol: Symbol | None = None


class Kinds:
    def __init__(
        self, classes: dict[str, Symbol], likely: Callable[[Symbol], list[Any]], stood_in: Collection[str] | None
    ) -> None:
        """`likely` gives the constants that the code compares a variable with. `stood_in` has the written types."""
        self.stood_in = stood_in
        self._classes = classes
        self.likely = likely
        self.objects = {name: Kind(Tag.OBJECT, name) for name in classes}

    def named(self, name: str, type_name: str, likely: Sequence[Any]) -> Kind:
        """A stand-in goes by the name of its parameter."""
        kind = self.of(type_name, likely)
        return self.stand_in(type_name, 1, name) if kind.makers and kind.makers[0].name == STAND_IN else kind

    def stand_in(self, type_name: str, count: int, name: str = "") -> Kind:
        simple = split(type_name)[0].rpartition(".")[2]
        names = [f"{name or simple[0].lower() + simple[1:]}{n or ''}" for n in (0, *range(2, count + 1))]
        parameters = [Parameter("", Kind(Tag.CHOICE, STRING, likely=texts)) for texts in ([type_name], names)]
        maker = EntryPoint(Way.CALL, STAND_IN, "StandIns", parameters, origin=Member(RUNTIME, (STRING, STRING)))
        return Kind(Tag.OBJECT, type_name, makers=[maker])

    def of(self, type_name: str, likely: Sequence[Any] = ()) -> Kind:
        type_name = re.sub(r"^(@\S+ |\? (extends|super) )+", "", type_name)
        if type_name.endswith(("[]", "...")):
            item = type_name.removesuffix("...") if type_name.endswith("...") else type_name[:-2]
            return Kind(Tag.SEQUENCE, self._writable(item) + "[]", [self.of(item, likely)])
        name, arguments = split(type_name)
        plain, simple = BOXES.get(name, name), name.rpartition(".")[2]
        numbers = [value for value in likely if isinstance(value, int | float)]
        if plain in BITS:
            return Kind(Tag.INT, plain, likely=numbers, bounds=(-(2 ** (BITS[plain] - 1)), 2 ** (BITS[plain] - 1) - 1))
        if plain in TAGS or name in (STRING, "java.lang.CharSequence"):
            tag = TAGS.get(plain, Tag.TEXT)
            kind = Kind(tag, plain, likely=numbers if tag is Tag.FLOAT else [v for v in likely if isinstance(v, str)])
            return _literal_or_built(kind) if tag is Tag.TEXT else kind
        if name in self._classes:
            return self.objects[name]
        if name in (self.stood_in or ()):
            return self.stand_in(type_name, 3)
        if "." not in name or name == "java.lang.Comparable":
            return self.of(INTEGER, likely)
        if name == "java.lang.Number":
            return Kind(Tag.UNION, name, [self.of(t, likely) for t in (INTEGER, "java.lang.Double")])
        if name == "java.lang.Object":
            others = [kind for kind in self.objects.values() if self._classes[kind.name].kind != "INTERFACE"]
            others += [self.stand_in(name, 3)] * (0 if self.stood_in is None else 4)
            return Kind(
                Tag.UNION, name, [*others, *(self.of(t, likely) for t in (INTEGER, STRING, "java.lang.Double"))]
            )
        parts = [self.of(argument, likely) for argument in (*arguments, INTEGER, INTEGER)[:2]]
        if simple in IMPLEMENTATIONS:
            made = f"java.util.{IMPLEMENTATIONS[simple]}"
            if "Map" in made:
                return Kind(Tag.MAPPING, made, [Kind(Tag.TUPLE, "", parts)])
            a_set = Kind(Tag.SEQUENCE, "java.util.LinkedHashSet", parts[:1], flavour="sets")
            variants = {"sets": a_set} if simple in ("Collection", "Iterable") else {}
            return Kind(Tag.SEQUENCE, made, parts[:1], variants=variants)
        if name.startswith("java.util.function.") or simple in ("Runnable", "Comparator", "Callable"):
            return self._function(name, arguments)
        makers = self._makers(name, parts[0])
        return Kind(Tag.OBJECT, name, makers=makers) if makers or self.stood_in is None else self.stand_in(type_name, 3)

    def stub(self, name: str, result: str, count: int) -> Kind:
        """A lambda of this interface. Its data is what it does, the answers that it picks from, and its arity."""
        answers = [] if result == "void" else [self.of(result)] * 3
        manners = ("table", "table", "table", "tells", "fails") if answers else ("prints",) * 4 + ("fails",)
        made = {
            does: Kind(Tag.RECORD, name, answers, [""] * len(answers), [does, count], is_callback=True)
            for does in manners
        }
        return Kind(Tag.UNION, name, [made[does] for does in manners])

    def erased(self, variable: Symbol) -> str:
        name = variable.lineage[0].replace("...", "[]")
        element = name.replace("[]", "")
        return self.binary(element) + name[len(element) :]

    def binary(self, name: str) -> str:
        return self._classes[name].binary if name in self._classes else re.sub(r"(?<=[a-z]\.Map)\.", "$", name)

    def _writable(self, item: str) -> str:
        erased = re.sub("<.*>", "", item)
        element = erased.replace("[]", "")
        return (
            erased
            if "." in element or element in (*BITS, *TAGS, *self._classes, *(self.stood_in or ()))
            else erased.replace(element, INTEGER, 1)
        )

    def _function(self, name: str, arguments: list[str]) -> Kind:
        simple = name.rpartition(".")[2]
        count = 0 if re.search("Supplier|Runnable|Callable", simple) else 2 if re.search("Bi|Comparator", simple) else 1
        if simple == "Comparator":
            return Kind(Tag.RECORD, name, likely=["compares", count])
        primitive = re.search(r"(?:To|^(?=\w+(?:Operator|Supplier)))(Int|Long|Double|Boolean)", simple)
        result = primitive[1].lower() if primitive else (arguments or [INTEGER])[-1]
        result = "boolean" if "Predicate" in simple else "void" if re.search("Consumer|Runnable", simple) else result
        table = self.stub(name, result, count)
        return (
            Kind(Tag.UNION, name, [table, Kind(Tag.RECORD, name, likely=["first", count])])
            if "Operator" in simple
            else table
        )

    def _makers(self, name: str, item: Kind) -> list[EntryPoint]:
        def maker(way: Way, member: str, *given: tuple[str, Kind]) -> EntryPoint:
            parameters = [Parameter("", kind) for _, kind in given]
            return EntryPoint(
                way, member, name, parameters, origin=Member(name, tuple(type_name for type_name, _ in given))
            )

        def choice(texts: Sequence[str]) -> Kind:
            return Kind(Tag.CHOICE, STRING, likely=list(texts))

        if name in TEXTS:
            return [maker(Way.NEW, "", (STRING, choice(TEXTS[name])))]
        if name in PARSED:
            return [maker(Way.CALL, "parse", ("java.lang.CharSequence", choice(PARSED[name])))]
        if name == "java.util.Optional":
            return [maker(Way.CALL, "ofNullable", ("java.lang.Object", item)), maker(Way.CALL, "empty")]
        if name == "java.nio.file.Path":
            rest = Kind(Tag.TUPLE, STRING + "[]")
            return [maker(Way.CALL, "of", (STRING, choice(TEXTS["java.io.File"])), (STRING + "[]", rest))]
        if name in ("java.lang.StringBuilder", "java.lang.StringBuffer", "java.util.Scanner") or name.endswith(
            "Exception"
        ):
            return [maker(Way.NEW, "", (STRING, self.of(STRING)))]
        if name in ("java.util.Random", "java.util.Date"):
            return [maker(Way.NEW, "", ("long", self.of("long")))]
        if name == "java.util.UUID":
            return [maker(Way.NEW, "", ("long", self.of("long")), ("long", self.of("long")))]
        if name == "java.io.PrintStream":
            return [EntryPoint(Way.GET, "out", "java.lang.System", origin=Member("java.lang.System"))]
        return [maker(Way.GET, constant) for constant in CONSTANTS.get(name, ())]


def _literal_or_built(text: Kind) -> Kind:
    """`==` tells a string that was built from a literal with the same letters."""
    copy = EntryPoint(Way.NEW, "", STRING, [Parameter("", text)], origin=Member(STRING, (STRING,)))
    return Kind(Tag.UNION, text.name, [*[text] * 7, Kind(Tag.OBJECT, text.name, makers=[copy])])


def split(type_name: str) -> tuple[str, list[str]]:
    """`Map<A,List<B>>` as its name and its arguments."""
    return type_name.partition("<")[0], arguments_of(type_name)
