"""What Python's built-in functions and methods do, judged by their names."""

from refactorgpt.analysis.skeleton import Effect

LOOKS = Effect.READS | Effect.FAILS
COPIES = LOOKS | Effect.CREATES


def _table(effect: Effect, names: str) -> dict[str, Effect]:
    return dict.fromkeys(names.split(), effect)


FUNCTIONS = {
    **_table(Effect.NONE, "isinstance callable type abs"),
    **_table(Effect.READS, "len bool str repr hasattr"),
    **_table(Effect.FAILS, "int float round divmod pow ord chr bin hex oct range complex"),
    **_table(LOOKS, "sum min max any all format tuple frozenset getattr hash"),
    **_table(COPIES, "list dict set sorted reversed enumerate zip map filter Counter deque defaultdict"),
    "print": Effect.READS | Effect.PRINTS,
}
METHODS = {
    **_table(
        Effect.FAILS,
        "lower upper strip lstrip rstrip title capitalize casefold swapcase startswith endswith replace center ljust "
        "rjust zfill isdigit isalpha isalnum isspace islower isupper isdecimal isnumeric find rfind partition "
        "rpartition removeprefix removesuffix is_integer bit_length",
    ),
    **_table(LOOKS, "get count index join format keys values items issubset issuperset isdisjoint"),
    **_table(COPIES, "split rsplit splitlines copy union intersection difference most_common"),
}
PURE_MODULES = {"math", "cmath", "statistics", "string"}
# These take in a generator at once, so that it cannot see a later value of a variable.
CONSUMERS = {"sum", "min", "max", "any", "all", "list", "tuple", "set", "frozenset", "dict", "sorted", "join", "next"}
INTROSPECTION = {"locals", "vars", "eval", "exec", "globals", "dir", "_getframe", "currentframe"}
RESULT_TYPES = {
    **dict.fromkeys(("len", "int", "ord", "count", "index", "find"), "int"),
    **dict.fromkeys(("str", "input", "join", "format", "lower", "upper", "strip", "replace", "chr"), "str"),
    **dict.fromkeys(("bool", "isinstance", "any", "all", "startswith", "endswith", "isdigit", "isalpha"), "bool"),
    "float": "float",
}
