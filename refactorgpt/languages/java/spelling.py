"""Spellings that Java allows, and that its conventions have replaced."""

import re

from refactorgpt.code.source import Edit, Source
from refactorgpt.languages.java import lexer, tree

MODIFIERS = "public protected private abstract default static final transient volatile synchronized native".split()
ARRAY_AFTER_NAME = re.compile(
    r"(?<![\w$.])(?!new\b|return\b|instanceof\b)(?P<type>[\w$]+(?:<[\w$<>,? ]*>)?(?:\[\])*) +"
    r"(?P<name>[\w$]+) *(?P<brackets>(?:\[\])+)(?= *[=;,)])"
)
IMPLIED = {
    ("METHOD", "INTERFACE"): re.compile(r"\b((public|abstract) +)+"),
    ("VARIABLE", "INTERFACE"): re.compile(r"\b((public|static|final) +)+"),
    ("CLASS", "INTERFACE"): re.compile(r"\b((public|static) +)+"),
    ("CONSTRUCTOR", "ENUM"): re.compile(r"\bprivate +"),
    ("INTERFACE", "CLASS"): re.compile(r"\bstatic +"),
    ("ENUM", "CLASS"): re.compile(r"\bstatic +"),
}
"""By the kind of a member, and that of its owner."""
MODIFIER_RUN = re.compile(rf"\b(?:(?:{'|'.join(MODIFIERS)}) +){{2,}}")


def outdated(code: str) -> list[Edit]:
    """With what should stand there."""
    masked = lexer.TOKEN.sub(
        lambda token: "\0" * len(token[0]) if token["comment"] or token["string"] else token[0], code
    )
    arrays = [
        Edit(*found.span(), f"{found['type']}{found['brackets']} {found['name']}")
        for found in ARRAY_AFTER_NAME.finditer(masked)
        if _stands_alone(found)
    ]
    runs = ((found, sorted(found[0].split(), key=MODIFIERS.index)) for found in MODIFIER_RUN.finditer(masked))
    return arrays + [Edit(*found.span(), " ".join(run) + " ") for found, run in runs if run != found[0].split()]


def _stands_alone(array: re.Match[str]) -> bool:
    """In `int a[], b;` the brackets are only those of `a`."""
    before, after = array.string[: array.start()].rstrip().removesuffix("final").rstrip(), array.string[array.end() :]
    is_parameter = before.endswith(("(", ",")) and not re.search(r"\bfor\s*\($", before) and after.lstrip()[0] != "="
    depth = 0
    for letter in "" if is_parameter else after.partition(";")[0]:
        depth += lexer.NESTING.get(letter, 0)
        if letter == "," and not depth:
            return False
    return True


def implied_modifiers(source: Source, unit: tree.JavacNode) -> list[Edit]:
    """Those that the members of an interface, the constructors of an enum, and inner ones of both have anyway."""
    found = []
    for member in (each for each in unit.walk() if each.parent and each.get("modifiers")):
        is_constructor = member.kind == "METHOD" and not member.get("returnType")
        kind = "CONSTRUCTOR" if is_constructor else member.kind
        implied = IMPLIED.get((kind, member.parent.kind if member.parent else ""))
        if implied and (written := implied.search(source.code, member["modifiers"].start, member["modifiers"].end + 1)):
            found.append(Edit(*written.span(), ""))
    return found


def missing_overrides(source: Source, unit: tree.JavacNode) -> list[Edit]:
    """Not for the only method of an anonymous class, which may yet become a lambda."""
    found = []
    gaps = re.findall(r"(?m)^\s*@Override\b *(\w?)", source.code)
    is_inline = 2 * gaps.count("") < len(gaps)
    for method in unit.walk():
        owner = method.parent
        stays = owner and owner.kind == "CLASS" and (owner.role != "classBody" or owner.all("members")[1:])
        if method.kind == "METHOD" and method.value and stays and source.starts_line(method.start):
            header = source.code[method.start : method["body"].start if method.get("body") else method.end]
            if "Override" not in header:
                gap = " " if is_inline else f"\n{source.margin(method.start)}"
                found.append(Edit(method.start, method.start, f"@Override{gap}"))
    return found
