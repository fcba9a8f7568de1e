"""What the JDK's methods do, judged by their class and name."""

import re

from refactorgpt.code.effects import MUTATORS
from refactorgpt.code.nodes import Effect
from refactorgpt.languages.java.tree import Symbol

LOOKS = Effect.READS | Effect.FAILS
VALUE_CLASS = re.compile(
    r"java\.(lang\.(String|Math|Integer|Long|Double|Float|Short|Byte|Character|Boolean|Number|Enum)"
    r"|math\.\w+|time\.[\w.]+|util\.Objects)"
)
CONTAINER = re.compile(
    r"java\.(util\.(\w*(List|Set|Map|Collection|Deque|Queue|Stack|Optional\w*)|Map\.Entry)|lang\.\w+)"
)
QUERY = re.compile(
    r"size|length|isEmpty|isPresent|contains\w*|get(OrDefault|Key|Value|First|Last|Message)?|indexOf|lastIndexOf"
    r"|peek\w*|charAt|equals|toString|hashCode|orElse|keySet|values|entrySet|first|last"
)
PARSING = re.compile(r"java\.lang\.\w+\.(parse[A-Z]\w*|toString|is[A-Z]\w*)")
CALLBACK = re.compile(r"java\.(util\.function\.\w+|[\w.]+\.(Runnable|Callable|Comparator|Observer|\w+Listener))")
LISTS_FOR_THREADS = {"CopyOnWriteArrayList", "synchronizedList"}
LOOK_INTO_ARGUMENTS = {"format", "formatted", "join", "valueOf", "copyValueOf", "contentEquals"}
NEVER_FAILS = {"abs", "min", "max", "sqrt", "pow", "floor", "ceil", "round", "isDigit", "isLetter", "isUpperCase"}
NEVER_FAILS |= {"isLowerCase", "length", "isEmpty", "isBlank", "trim", "strip"}


def effect_of_call(method: Symbol | None) -> Effect:
    if method is None or method.owner is None:
        return Effect.UNKNOWN
    owner, name = method.owner.qualified, method.name
    makes = Effect.CREATES if method.type.endswith("]") or "Stream" in method.type else Effect.NONE
    if method.own:
        # Only a member that javac wrote gets here: a record's accessor, or an enum's `values`.
        return Effect.READS | makes if method.kind == "METHOD" and "abstract" not in method.flags else Effect.UNKNOWN
    if owner == "java.io.PrintStream":
        return Effect.READS | Effect.PRINTS
    if owner == "java.util.Scanner" or name == "readLine":
        return Effect.FAILS | Effect.ASKS
    if name == "printStackTrace":
        return Effect.READS | Effect.PRINTS
    if VALUE_CLASS.fullmatch(owner) and name not in ("random", "now", "getChars") and not owner.endswith("Clock"):
        if owner == "java.util.Objects" or (owner == "java.lang.String" and name in LOOK_INTO_ARGUMENTS):
            makes |= Effect.READS
        return makes | (
            Effect.NONE
            if name in NEVER_FAILS or name.startswith(("equals", "toLowerCase", "toUpperCase"))
            else Effect.FAILS
        )
    if owner.startswith("java.util.stream.") or name in ("stream", "of", "copyOf", "asList", "toArray"):
        is_new = name in ("collect", "toList", "of", "copyOf", "asList")
        acts = name.startswith("forEach")
        return Effect.UNKNOWN if acts else LOOKS | makes | (Effect.CREATES if is_new else Effect.NONE)
    if CONTAINER.fullmatch(owner) and QUERY.fullmatch(name):
        return Effect.READS if name in ("size", "isEmpty", "length", "equals") else LOOKS
    return LOOKS | Effect.WRITES if CONTAINER.fullmatch(owner) and name in MUTATORS else Effect.UNKNOWN


def has_one_result(method: Symbol) -> bool:
    """Whether all its overloads return the same type."""
    owner = method.owner.qualified if method.owner else ""
    return owner == "java.lang.String" or bool(PARSING.fullmatch(f"{owner}.{method.name}"))


def effect_of_reading(field: Symbol | None) -> Effect:
    """No other access may move past one to a volatile field, and none of those may be left out."""
    flags = field.flags if field else ()
    return Effect.NONE if "final" in flags else LOOKS | Effect.WRITES if "volatile" in flags else Effect.READS


def effect_of_construction(constructor: Symbol | None) -> Effect:
    made = constructor.owner if constructor else None
    if made and not made.own and (CONTAINER.fullmatch(made.qualified) or "java.lang.Throwable" in made.lineage):
        return Effect.CREATES | Effect.READS
    return Effect.UNKNOWN


def is_checked(exception: Symbol) -> bool:
    return not {"java.lang.RuntimeException", "java.lang.Error"} & set(exception.lineage)
