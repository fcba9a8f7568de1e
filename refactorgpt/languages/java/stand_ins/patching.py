"""Changes the text of a paste so that it compiles beside its stand-ins. Every line keeps its number."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from refactorgpt.languages.java.compiler import Compilation
from refactorgpt.languages.java.stand_ins import writing
from refactorgpt.languages.java.stand_ins.injecting import Injection
from refactorgpt.languages.java.stand_ins.model import Model
from refactorgpt.languages.java.tree import CLASSES, JavacNode, Symbol

OUTSIDE = re.compile(
    r"java\.(sql\.(?!Date|Time|Types)|net\.(?!URI$|URL(En|De)coder)|rmi\.|applet\.|util\.logging\.Logger"
    r"|awt\.(?!Color$|Dimension$|Point$|Rectangle$|Insets$|geom\.)|lang\.Process|nio\.channels\.\w*Socket|util\.prefs\.)"
    r"|javax\.(swing|sql|naming|net|sound|imageio|print)\.|com\.sun\.net\."
)
ROOTS = {"com", "org", "net", "io", "javax", "java", "jakarta", "android", "androidx", "edu"}
Edit = tuple[int, int, str]
Hides = Callable[[JavacNode], set[Symbol]]
"""Gives the classes of the JDK that count as missing in a tree."""


@dataclass(frozen=True)
class Patched:
    text: str
    added: tuple[tuple[int, int], ...]
    """The spans that are not the paste's."""


class Patcher:
    def __init__(
        self, code: str, bare: Compilation, hides: Hides, pasted: Collection[str], original: "Patcher | None"
    ) -> None:
        """`pasted` methods count as public. `original` is None for the original itself."""
        assert bare.tree
        self.code = code
        self.unit = bare.tree
        self.hidden = hides(self.unit)
        self.imported: dict[str, str] = {}
        """The full name of each missing thing that it imports."""
        self._failing = [error.span[0] for error in bare.errors]
        self._pasted = pasted
        self._injection: Injection = Injection(
            self.unit, self._is_foreign, bool(pasted), original._injection if original else None
        )
        self._edits = [edit for node in self.unit.walk() if node.start >= 0 for edit in self._changes(node)]

    def patched(self, model: Model) -> Patched:
        edits = [*self._edits, *(edit for node in self.unit.walk() for edit in self._additions(node, model))]
        pieces: list[str] = []
        added, at, length = [], 0, 0
        for start, end, text in sorted(edits, key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1])):
            if start >= at:
                length += start - at
                if start == end:
                    added.append((length, length + len(text)))
                pieces += [self.code[at:start], text]
                at, length = end, length + len(text)
        return Patched("".join([*pieces, self.code[at:]]), tuple(added))

    def _changes(self, node: JavacNode) -> Iterator[Edit]:
        if node.kind in ("ANNOTATION", "TYPE_ANNOTATION"):
            yield self._blank(node.start, node.end)
        elif node.kind == "IMPORT":
            is_missing = any(node.start <= at < node.end for at in self._failing)
            if is_missing or any(each.symbol in self.hidden for each in node.walk()):
                name = node.children[0]
                self.imported[name.name] = "".join(self.code[name.start : name.end].split())
                yield self._blank(node.start, node.end)
        elif node.kind == "MEMBER_SELECT" and not any(each.kind in ("IMPORT", "PACKAGE") for each in node.ancestors()):
            yield from self._selection(node, node["expression"])
        elif node.kind == "METHOD" and node.symbol and node.symbol.name in self._pasted:
            modifiers = self.code[node.start : max(node.start, *(each.end for each in node.all("modifiers")), 0)]
            for word in re.finditer(r"\bprivate\b", modifiers):
                yield self._blank(node.start + word.start(), node.start + word.end())
        elif node.kind == "CATCH" and node.parent:
            kind = node["parameter"]["type"]
            for each in kind.all("typeAlternatives") or [kind]:
                if each.symbol and each.type and not each.type.endswith((".Exception", ".Throwable")):
                    at = node.parent["block"].start + 1
                    yield at, at, f"{writing.RUNTIME}.<{each.type}>mayThrow();"
        elif node.kind == "VARIABLE" and node.symbol and node in self._injection.fields:
            yield (
                node.end - 1,
                node.end - 1,
                f" = {writing.field_value(node.symbol.owner, node.name, node.symbol.static)}",
            )

    def _selection(self, node: JavacNode, owner: JavacNode) -> Iterator[Edit]:
        qualifier = self.code[owner.start : owner.end]
        is_absent = node.symbol in self.hidden or (is_missing(node) and qualifier.partition(".")[0] in ROOTS)
        if qualifier == "super" and (is_missing(node) or (node.symbol and node.symbol.owner in self.hidden)):
            yield node.start, node.end, f"super${node.name}" + "\n" * self.code.count("\n", node.start, node.end)
        elif node.name == "this" and is_missing(owner):
            yield node.end - len("this"), node.end, "THIS"
        elif is_absent and re.fullmatch(r"[a-z]\w*(\.[a-z]\w*)+", qualifier) and node.name[0].isupper():
            self.imported[node.name] = f"{qualifier}.{node.name}"
            yield self._blank(node.start, node.end - len(node.name))

    def _additions(self, node: JavacNode, model: Model) -> Iterator[Edit]:
        stub = model.stubs.get(model.plain(node.symbol.qualified)) if node.kind in CLASSES and node.symbol else None
        if not stub or not stub.is_own or node.start < 0:
            return
        header = (child for child in node.children if child.role != "members" or child.start < 0)
        start = max([node.start, *(child.end for child in header)])
        opening = self.code.index("{", start) + 1
        if stub.parent and node.kind == "CLASS":
            first = node.get("implementsClause")
            at = self.code.rindex("implements", 0, first.start) if first else opening - 1
            yield at, at, f" extends {stub.parent} "
        has_a_constructor = any(each.symbol and each.symbol.kind == "CONSTRUCTOR" for each in node.all("members"))
        at = node.end - 1 if node.kind == "ENUM" else opening
        yield at, at, ";" + writing.own_members(stub, model, has_a_constructor, node.kind == "INTERFACE")

    def _is_foreign(self, node: JavacNode) -> bool:
        return is_missing(node) or node.symbol in self.hidden

    def _blank(self, start: int, end: int) -> Edit:
        return start, end, re.sub(r"[^\n]", " ", self.code[start:end])


def is_missing(node: JavacNode) -> bool:
    """javac takes the first name of `a.b.c` for a package, if it is nothing else."""
    symbol = node.symbol
    if not symbol or node.kind not in ("IDENTIFIER", "MEMBER_SELECT"):
        return False
    if symbol.kind == "PACKAGE":
        return symbol.type.partition(".")[0] not in ("java", "javax", "refactorgpt") and not _leads_to_a_class(node)
    return symbol.kind in ("CLASS", "OTHER") and not symbol.type


def outside_classes(unit: JavacNode) -> set[Symbol]:
    named = (node for node in unit.walk() if node.kind in ("IDENTIFIER", "MEMBER_SELECT"))
    symbols = {node.symbol for node in named if node.symbol and node.symbol.kind in CLASSES and node.symbol.type}
    runs = any(node.symbol and node.symbol.path == "java.lang.Runtime.exec" for node in unit.walk())
    return {
        symbol
        for symbol in symbols
        if OUTSIDE.match(symbol.qualified) or (runs and symbol.qualified == "java.lang.Runtime")
        if not symbol.own and "java.lang.Throwable" not in symbol.lineage
    }


def _leads_to_a_class(node: JavacNode) -> bool:
    whole = next((each for each in node.ancestors() if not each.symbol or each.symbol.kind != "PACKAGE"), node)
    return whole.kind != "MEMBER_SELECT" or bool(whole.symbol and whole.symbol.type)
