"""Finds runs of statements that stand more than once, and names the values in which they differ."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.skeleton import Form, Function, Node
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Dialect

LONGEST_RUN = 25
Copy = tuple[Function, list[Node]]


def repeated_runs(dialect: Dialect) -> Iterator[list[Copy]]:
    """Each group has one outline. A group is left out if all its copies go on alike, since the longer one is better."""
    outlines: dict[Hashable, int] = {}
    numbers: dict[Node, int] = {}
    groups: dict[Hashable, list[Copy]] = defaultdict(list)
    for function in dialect.functions:
        for statement in function.statements if not function.off_limits else ():
            numbers[statement] = outlines.setdefault(sameness.outline(statement), len(outlines))
            if statement.block.is_open:
                groups[numbers[statement]].append((function, [statement]))
    pending = [group for group in groups.values() if len(group) > 1]
    while pending:
        group = pending.pop()
        longer: dict[int, list[Copy]] = defaultdict(list)
        for function, run in group:
            if (following := run[-1].following) and len(run) < LONGEST_RUN:
                longer[numbers[following[0]]].append((function, [*run, following[0]]))
        pending += [more for more in longer.values() if len(_apart(more)) > 1]
        if len(apart := _apart(group)) > 1 and dialect.source.length(apart[0][1]) > 1:
            yield apart


def parameter_names(places: list[tuple[Node, ...]]) -> Iterator[Words]:
    """For a value that differs between the copies."""
    things = [naming.of_thing(node) for node in places[0]]
    yield words.shared(things)
    for node in (place[0] for place in places):
        around = node.parent
        assert around
        if (
            node.role == "source"
            and (item := naming.of_thing(around["target"]))
            and not item[-1].endswith(("ed", "ld"))
        ):
            yield words.plural(item)
        yield from naming.from_use(node) if not isinstance(node.value, str) else ()
        if around.form is Form.ASSIGN and (target := naming.of_thing(around["target"])):
            yield ("amount",) if around.operator and not isinstance(node.value, str) else ("initial", *target)
    node = places[0][0]
    assert node.parent
    if isinstance(node.value, str):
        is_alone = node.parent.form is Form.CALL and len(node.parent.all("argument")) == 1
        yield from [("key",)] * (node.role == "key") + [("prompt",)] * (node.parent.name == "input")
        yield from [("symbol",)] * (len(node.value) == 1)
        yield from (("title",), ("message",)) if is_alone else (("label",), ("suffix",))
    elif node.parent.form is Form.COMPARE and node.form is Form.LITERAL:
        yield from (("expected",) if node.parent.operator in ("==", "!=") else ("limit",), ("upper", "limit"))
    elif node.parent.form is Form.BINARY and node.form is Form.LITERAL:
        yield {"*": ("factor",), "/": ("divisor",)}.get(node.parent.operator, ("amount",))
    elif node.form is not Form.LITERAL:
        is_many = any(place[0].role == "source" for place in places) or all(map(words.singular, things))
        is_number = node.parent.form in (Form.BINARY, Form.COMPARE)
        yield from (
            (("values",), ("items",)) if is_many else (("amount",), ("number",)) if is_number else (("subject",),)
        )


def _apart(group: list[Copy]) -> list[Copy]:
    kept: list[Copy] = []
    for function, run in sorted(group, key=lambda copy: copy[1][0].start):
        if not kept or kept[-1][1][-1].end <= run[0].start:
            kept.append((function, run))
    return kept
