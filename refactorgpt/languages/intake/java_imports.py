"""Imports the JDK's types that a paste uses. A project's own `Element` or `Path` must not be taken for one of them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.intake.imports import imports_of
from refactorgpt.languages.intake.paste import Paste
from refactorgpt.languages.java.compiler import Compilation, CompilerError
from refactorgpt.languages.java.jdk_types import packages_by_name
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.java.tree import CLASSES, JavacNode

USUAL_PACKAGES = (
    *("java.util", "java.util.function", "java.util.stream", "java.util.regex", "java.util.concurrent"),
    *("java.util.concurrent.atomic", "java.io", "java.math", "java.time", "java.time.format", "java.time.temporal"),
    *("java.text", "java.nio.file", "java.nio.charset"),
)
FAMILIAR_PACKAGES = (
    *("java.sql", "java.net", "java.nio", "java.util.logging", "java.util.concurrent.locks", "java.util.zip"),
    *("java.lang.reflect", "java.security", "javax.swing", "java.awt", "java.awt.event", "org.w3c.dom"),
)
"""Of the rarer ones, those that are tried first."""
# That a class has one of these says little about which class it is.
COMMON_MEMBER = re.compile(
    r"(get|set|is|has)?(Name|Value|Type|Id|Key|Text|Label|Data|Parent|Child|Children|Source|Target|Description|Message"
    r"|Attribute|Attributes|Length|Size|Count|Index|Kind|Status|State|Empty|X|Y|Width|Height|Instance|Owner|Title|Body)?"
    r"|x|y|width|height|name|value|type|id|length|size|add|put|remove|clear|contains|of|valueOf|values|parse|create"
    r"|close|open|start|stop|reset|run|read|write|send|next|accept|build|builder|info|log|toString|equals|hashCode"
)
# These follow from how the statements were wrapped, whichever type is meant.
UNTELLING = ("unreported.exception", "except.never.thrown", "non-static.cant.be.ref")
MISSING = re.compile(r"(?:symbol: (?:class|variable)|package) ([A-Z]\w*)\b")
MEMBER_USES = ("MEMBER_SELECT", "MEMBER_REFERENCE")
# To pass one of these wrongly is a mistake, and no sign of a namesake.
UNMISTAKABLE = re.compile(r"java\.util\.((Array)?List|HashMap|HashSet|Scanner|Arrays|Collections)")
MOST_TRIALS = 6


def add_imports(paste: Paste, at: int, toolchain: JavaToolchain) -> Paste:
    """They go before the line of index `at`, which follows the paste's own package and imports."""
    errors = toolchain.compile(paste.code, toolchain.foresees_trees).errors if toolchain.available else ()
    own = [each.statements[0].removesuffix(";").split()[-1] for each in imports_of(paste.code, Language.JAVA)]
    missing = {name for error in errors for name in MISSING.findall(error.problem.message)}
    missing -= {name.rpartition(".")[2] for name in own}
    if not missing:
        return paste
    jdk = packages_by_name(toolchain.compiler.jdk, toolchain.compiler.jar)
    choices = _choices({name: jdk[name] for name in missing if name in jdk}, bool(at and not paste.shaping.wrapper))
    has_a_wildcard = any(name.endswith("*") and not re.match(r"java\.|javax\.swing", name) for name in own)
    chosen: list[str] = []
    for _ in range(MOST_TRIALS):
        chosen = sorted(options[0] for options in choices.values() if options)
        if not chosen:
            break
        trial = _importing(paste, at, chosen)
        compilation, added = toolchain.compile(trial.code), len(trial.lines) - len(paste.lines)
        known = {((error.problem.line or 0) + added, error.problem.message) for error in errors}
        misfits = set(_misfits(compilation, known, chosen))
        if not misfits:
            chosen = _borne_out(compilation, chosen, own, has_a_wildcard)
            break
        chosen = [name for name in chosen if name not in misfits and _is_usual(name)]
        for name in misfits:
            del choices[name.rpartition(".")[2]][0]
    return _importing(paste, at, chosen) if chosen else paste


def _choices(packages: Mapping[str, list[str]], is_whole: bool) -> dict[str, list[str]]:
    """For each name, the types that it may mean, the likeliest first. A whole file would import a rare one itself."""
    ranked = (*USUAL_PACKAGES, *FAMILIAR_PACKAGES)

    def unlikeliness(package: str) -> tuple[bool, int, int, str]:
        company = sum(package in others for others in packages.values())
        rank = ranked.index(package) if package in ranked else len(ranked)
        return package not in USUAL_PACKAGES, -company, rank, package

    return {
        name: [f"{each}.{name}" for each in sorted(found, key=unlikeliness) if each in USUAL_PACKAGES or not is_whole]
        for name, found in packages.items()
    }


def _importing(paste: Paste, at: int, names: list[str]) -> Paste:
    statements = tuple(f"import {name};" for name in names)
    gap = [(0, "")] if paste.lines[at][1].strip() else []
    lines = [*paste.lines[:at], *((0, statement) for statement in statements), *gap, *paste.lines[at:]]
    importer = paste.with_lines(lines, f"Added the missing imports: {', '.join(names)}.")
    return replace(importer, shaping=replace(paste.shaping, imports=statements))


def _misfits(trial: Compilation, known: set[tuple[int, str]], chosen: list[str]) -> Iterator[str]:
    """For each error that the imports brought, the one that is likeliest to be wrong."""
    nodes = list(trial.tree.walk()) if trial.tree else []
    for error in trial.errors:
        is_new = (error.problem.line, error.problem.message) not in known
        if is_new and not any(word in error.code for word in UNTELLING):
            around = [node for node in reversed(nodes) if node.start <= error.span[0] and error.span[1] <= node.end]
            yield from [name for name in _suspects(error, around) if name in chosen][:1]


def _suspects(error: CompilerError, around: list[JavacNode]) -> list[str]:
    """`around` has the nodes that hold the error, the innermost first."""
    if "cant.resolve" in error.code:
        return [_type_used(node) for node in around[:1]]
    used = [_type_used(node) for node in around]
    if re.search(r"type\.args|take\.params", error.code):
        return used
    # A type argument is seldom what an error is about.
    said = re.findall(r"[\w.$]+", re.sub(r"<\S*>", "", error.problem.message))
    return [name for name in sorted([*said, *used[:2]], key=_is_usual) if not UNMISTAKABLE.fullmatch(name)]


def _type_used(node: JavacNode) -> str:
    """The one that the node makes, names or asks for a member."""
    if node.kind == "METHOD_INVOCATION":
        return _type_used(node["methodSelect"])
    holder = {"NEW_CLASS": "identifier", "PARAMETERIZED_TYPE": "type"}.get(node.kind, "")
    if named := node.get(holder):
        return _type_used(named)
    if node.kind in MEMBER_USES:
        return node.children[0].type.partition("<")[0]
    return node.symbol.qualified if node.kind == "IDENTIFIER" and node.symbol else ""


def _borne_out(trial: Compilation, chosen: list[str], own: Collection[str], has_a_wildcard: bool) -> list[str]:
    """A usual type need only fit, unless a library's wildcard may hold its name. A rare one needs evidence."""
    nodes = [
        node for part in (trial.tree.children if trial.tree else ()) if part.kind in CLASSES for node in part.walk()
    ]
    named = {node.symbol.qualified for node in nodes if node.kind == "IDENTIFIER" and node.symbol}
    shown = {name for node in nodes if (name := _shown_by(node)) in chosen}
    used = {_type_used(node) for node in nodes if node.kind in (*MEMBER_USES, "NEW_CLASS")}
    families = {_family(name) for name in (*shown, *own)}
    return [
        name
        for name in chosen
        if name in named
        if _family(name) in families or (_is_usual(name) and (name in used or not has_a_wildcard))
    ]


def _shown_by(node: JavacNode) -> str:
    """The type that this use could hardly be a namesake of."""
    symbol = node.symbol
    if not symbol or not symbol.type:
        return ""
    if node.kind in MEMBER_USES and symbol.owner:
        is_telling = symbol.owner.qualified not in ("java.lang.Object", "java.lang.Throwable", "java.lang.Enum")
        is_telling = is_telling and not COMMON_MEMBER.fullmatch(node.name) and node.name != "class"
        return _type_used(node) if is_telling else ""
    package, _, name = symbol.qualified.rpartition(".")
    is_made = node.parent is not None and node.parent.kind == "NEW_CLASS"
    is_distinct = package in FAMILIAR_PACKAGES and len(re.findall("[A-Z]", name)) > 1
    return symbol.qualified if is_distinct and (is_made or name.endswith("Exception")) else ""


def _family(name: str) -> str:
    """Types of one family are evidence for each other."""
    return "screen" if name.startswith(("java.awt.", "javax.swing.")) else name.rpartition(".")[0]


def _is_usual(name: str) -> bool:
    return name.rpartition(".")[0] in USUAL_PACKAGES
