"""What Python's built-in functions and methods do, judged by their names."""

from refactorgpt.code.effects import MUTATORS
from refactorgpt.code.expressions import Expression, Literal
from refactorgpt.code.nodes import Effect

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
    "input": Effect.FAILS | Effect.PRINTS | Effect.ASKS,
}
METHODS = {
    **dict.fromkeys(MUTATORS, LOOKS | Effect.WRITES),
    **_table(
        Effect.FAILS,
        "lower upper strip lstrip rstrip title capitalize casefold swapcase startswith endswith center ljust "
        "rjust zfill isdigit isalpha isalnum isspace islower isupper isdecimal isnumeric rfind partition "
        "rpartition removeprefix removesuffix is_integer bit_length",
    ),
    **_table(LOOKS, "index keys values items issubset issuperset isdisjoint"),
    **_table(COPIES, "split rsplit splitlines copy union intersection difference most_common"),
}
OF_BUILT_IN_TYPES = {**_table(Effect.FAILS, "replace find"), **_table(LOOKS, "get count join format")}
"""Other objects have these too, and send a request, move a file or wait for a thread with them."""
NEVER_FAIL_ON_TEXT = frozenset(
    "lower upper strip lstrip rstrip title capitalize casefold swapcase isdigit isalpha isalnum isspace islower "
    "isupper isdecimal isnumeric startswith endswith".split()
)
PURE_MODULES = {"math", "cmath", "statistics", "string"}
INTROSPECTION = {"locals", "vars", "eval", "exec", "globals", "dir", "_getframe", "currentframe"}
ARRAY_PACKAGES = {"numpy", "pandas", "torch", "tensorflow", "scipy", "cv2", "np", "pd", "tf"}
"""Their values are changed in place by `+=`, and compare item by item."""


def may_divide_by_zero(operator: str, right: Expression) -> bool:
    return operator in ("/", "//", "%", "**") and not (isinstance(right, Literal) and right.value)
