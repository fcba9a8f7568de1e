"""Writes, cuts out and moves the text of a class's members."""

import re
from collections.abc import Iterable, Sequence

from refactorgpt.code.source import KEEP, Edit, Source, splice
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.languages.java.tree import JavacNode


def braced(header: str, body: str, dialect: JavaDialect) -> str:
    inner = [dialect.printer.nest(body)] if body else []
    return "\n".join([f"{header}{dialect.style.opening}{{", *inner, "}"])


def excerpt(member: JavacNode, start: int, edits: Iterable[Edit], source: Source) -> str:
    """Its lines from `start` on, edited and moved to the left edge."""
    text = splice(source.code[: source.line_end(member.end)], edits)[start:].replace(KEEP, "")
    margin = source.margin(member.start)
    return "\n".join(line.removeprefix(margin) if line.strip() else "" for line in text.split("\n")).strip("\n")


def owns_its_lines(member: JavacNode, source: Source) -> bool:
    rest = source.code[member.end : source.line_end(member.end)].strip()
    return source.starts_line(member.start) and (not rest or rest.startswith("//"))


def removal(member: JavacNode, source: Source) -> Edit:
    """With the empty line above a method, or above a field that stands apart."""
    top, end = source.top(member.start), source.line_end(member.end)
    stands_apart = source.code[end : source.line_end(end)].strip() in ("", "}")
    has_gap = not source.code[source.line_start(top - 1) : top].strip()
    if member.parent and member is member.parent.all("members")[0] and not has_gap and stands_apart:
        return Edit(top, source.line_end(end), "")
    is_first_field = member.kind == "VARIABLE" and member.symbol is not None and not member.symbol.static
    return Edit(source.line_start(top - 1) if has_gap and stands_apart and not is_first_field else top, end, "")


def importing(names: Iterable[str], dialect: JavaDialect) -> list[Edit]:
    """Each in its alphabetical place among the imports that the file has."""
    code = dialect.source.code
    present = list(re.finditer(r"(?m)^import (?!static )([\w.*]+);.*\n", code))
    known = {each[1] for each in present}
    missing = [name for name in names if not {name, name.rpartition(".")[0] + ".*"} & known]
    if missing and not present:
        package = re.search(r"(?m)^package .*\n\n?", code)
        at = package.end() if package else 0
        return [Edit(at, at, "".join(f"import {name};\n" for name in missing) + "\n")]
    places = (next((each.start() for each in present if each[1] > name), present[-1].end()) for name in missing)
    return [Edit(at, at, f"import {name};\n") for at, name in zip(places, missing, strict=True)]


def imports_for(nodes: Iterable[JavacNode], package: str) -> list[str]:
    """The classes that this code names, and that another file of its package would have to import."""
    named = (
        n.symbol for node in nodes for n in node.walk() if n.kind == "IDENTIFIER" and n.symbol and n.symbol.qualified
    )
    return sorted({s.qualified for s in named if s.qualified.rpartition(".")[0] not in (package, "java.lang", "")})


def without_parameter_docs(comment: str, names: Sequence[str], replacement: str = "") -> str:
    """`replacement` takes the place of the first."""
    for name in names:
        entry = re.compile(rf"(?m)^([ \t]*\* )@param {re.escape(name)}\b.*\n(?:[ \t]*\* +[^@\s].*\n)*")
        comment = entry.sub(rf"\g<1>@param {replacement}\n" if replacement and name == names[0] else "", comment)
    return re.sub(r"(?m)^[ \t]*\*\n(?=[ \t]*\*/)", "", comment)
