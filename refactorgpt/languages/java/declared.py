"""Finds what each name in a Java file means, from javac's symbols."""

import re

from refactorgpt.code.declared import Declared, Sort
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import CLASSES, LOCALS, JavacNode, Symbol

REFLECTION = re.compile(r"\b(forName|get(Simple|Canonical)Name|get(Declared)?(Method|Field)s?|ObjectOutputStream)\b")
SILENT_ANNOTATIONS = {"Override", "SuppressWarnings", "Deprecated", "FunctionalInterface"}


def declared_in(code: str, tree: JavacNode) -> list[Declared]:
    mentions = {
        node.end - len(node.name): node.symbol
        for node in tree.walk()
        if node.kind in ("IDENTIFIER", "MEMBER_SELECT", "MEMBER_REFERENCE") and node.name
    }
    words = [token for token in lexer.lex(code) if token["word"] and token.start() not in mentions]
    reflects = bool(REFLECTION.search(code))
    classes = {node.symbol.name for node in tree.walk() if node.kind in CLASSES and node.symbol}
    methods = [node for node in tree.walk() if node.kind == "METHOD"]
    found: dict[Symbol, Declared] = {}
    for node in tree.walk():
        symbol = node.symbol
        if not symbol or not symbol.name or node.kind not in (*CLASSES, "METHOD", "VARIABLE"):
            continue
        owner = next((found[each.symbol] for each in node.ancestors() if each.symbol in found and _holds(each)), None)
        declared = found[symbol] = _declared(node, symbol, owner, classes, methods)
        declared.is_shown |= reflects
        named = owner if owner and symbol.kind == "CONSTRUCTOR" else declared
        named.places += [word.start() for word in words if word[0] == named.name and word.start() >= node.start][:1]
    components = {(each.owner, each.name): each for each in found if _is_a_component(each)}
    for place, symbol in mentions.items():
        if symbol and symbol not in found:
            # javac writes the accessors of a record.
            symbol = components.get((symbol.owner, symbol.name))
        if symbol and code.startswith(symbol.name, place):
            found[symbol].places.append(place)
    return list(found.values())


def _is_a_component(symbol: Symbol) -> bool:
    is_in_a_record = symbol.owner is not None and symbol.owner.kind == "RECORD"
    return is_in_a_record and symbol.kind in ("FIELD", "RECORD_COMPONENT") and not symbol.static


def _holds(node: JavacNode) -> bool:
    return node.kind in (*CLASSES, "METHOD")


def _declared(
    node: JavacNode, symbol: Symbol, owner: Declared | None, classes: set[str], methods: list[JavacNode]
) -> Declared:
    declared = Declared(_sort_of(node, symbol), symbol.name, owner, (node.start, node.end))
    declared.is_public = symbol.kind not in LOCALS and (symbol.visible or _is_a_component(symbol))
    holder = symbol.owner
    is_printed = symbol.kind in ("ENUM_CONSTANT", "RECORD") or bool(holder and holder.kind == "RECORD")
    declared.is_shown = is_printed or _is_annotated(node) or bool(node.parent and _is_annotated(node.parent))
    if node.kind == "METHOD" and holder:
        roots = [each for each in _methods_like(symbol, methods) if not each.value]
        declared.shape = ", ".join("" if _is_own(each, classes) else each.type for each in symbol.members)
        declared.family = roots[0].symbol.key if roots and roots[0].symbol else ""
        declared.is_fixed = not roots or symbol.name in ("main", "<init>")
        # A supertype that is missing here may call it.
        declared.is_shown |= "" in holder.lineage
    return declared


def _sort_of(node: JavacNode, symbol: Symbol) -> Sort:
    if node.kind != "VARIABLE":
        return Sort.FUNCTION if node.kind == "METHOD" else Sort.CLASS
    if node.parent and node.parent.kind == "METHOD":
        return Sort.PARAMETER
    return Sort.LOCAL if symbol.kind in LOCALS else Sort.FIELD


def _methods_like(method: Symbol, methods: list[JavacNode]) -> list[JavacNode]:
    """Itself, and those of the file that it may override."""
    lineage = method.owner.lineage if method.owner else []
    return [
        node
        for node in methods
        if (other := node.symbol)
        and (other.name, len(other.members)) == (method.name, len(method.members))
        and (other is method or (other.owner and other.owner is not method.owner and other.owner.qualified in lineage))
    ]


def _is_own(parameter: Symbol, classes: set[str]) -> bool:
    """Whether its type names one of the file's classes, which may be renamed too."""
    return not classes.isdisjoint(re.findall(r"\w+", parameter.type))


def _is_annotated(node: JavacNode) -> bool:
    modifiers = node.get("modifiers")
    marks = (each for each in modifiers.children if each.kind == "ANNOTATION") if modifiers else ()
    return any(each.children[0].name not in SILENT_ANNOTATIONS for each in marks)
