"""Type arguments after `new` that the compiler would work out to be the same."""

import re
from collections.abc import Iterator

from refactorgpt.code.printer import widest
from refactorgpt.code.source import Edit, Source
from refactorgpt.languages.java import types
from refactorgpt.languages.java.tree import JavacNode


def diamonds(source: Source, unit: JavacNode, width: int) -> Iterator[Edit]:
    for made in unit.walk():
        written = made.get("identifier") if made.kind == "NEW_CLASS" and not made.get("classBody") else None
        if not written or source.comments(written.start, written.end):
            continue
        name, _, given = source.code[written.start : written.end].partition("<")
        if (arguments := _names_in(f"<{given}")) and arguments == _names_in(_wanted_of(made, source)):
            yield Edit(written.start, written.end, f"{name}<>")
            yield from _pulled_up(made, len(given) - 1, source, width)


def _wanted_of(made: JavacNode, source: Source) -> str:
    """The type that its place asks for. Empty where that is not plain."""
    around = made.parent
    assert around
    if around.kind == "RETURN":
        around = next(each for each in made.ancestors() if each.kind in ("METHOD", "LAMBDA_EXPRESSION"))
    if around.kind in ("VARIABLE", "METHOD"):
        # A `var` has a type that is not written.
        declared = (each for each in around.all("type", "returnType") if 0 <= each.start < each.end)
        return next((source.code[each.start : each.end] for each in declared), "")
    if around.kind == "ASSIGNMENT":
        return around["variable"].type
    return _parameter(around, made) if around.kind == "METHOD_INVOCATION" and made.role == "arguments" else ""


def _parameter(call: JavacNode, argument: JavacNode) -> str:
    """Of a collection's `add` or `put`, or of an own method that no other could be taken for."""
    method, given, owner = call.symbol, call.all("arguments"), call["methodSelect"].get("expression")
    if owner and types.is_a(owner.type, "Map", "List", "Set"):
        is_an_item = call["methodSelect"].name in ("put", "add") and argument is given[-1]
        return "".join(types.arguments_of(owner.type)[-1:]) if is_an_item else ""
    if not method or not method.owner or method.generic or method.varargs or "private" not in method.flags:
        return ""
    alike = [each for each in method.owner.members if each.name == method.name and len(each.members) == len(given)]
    return method.members[given.index(argument)].type if alike == [method] else ""


def _pulled_up(made: JavacNode, saved: int, source: Source, width: int) -> Iterator[Edit]:
    """It goes up behind its `=`, if only its type arguments kept it from there."""
    line = source.line_start(made.start)
    above = source.line_start(max(0, line - 1))
    head, rest = source.code[above:line].rstrip(), source.code[made.start : source.line_end(made.start)].rstrip()
    is_alone = source.starts_line(made.start) and head.endswith("=") and rest.endswith(";") and "//" not in head
    if is_alone and width < widest(f"{head} {rest}") <= width + saved:
        yield Edit(above + len(head), made.start, " ")


def _names_in(type: str) -> list[str]:
    """The simple names within its angle brackets, at any depth."""
    return [part.rpartition(".")[2] for part in re.findall(r"[^<>,\s]+", type.partition("<")[2])]
