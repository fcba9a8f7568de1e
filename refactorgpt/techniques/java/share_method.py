import re
from collections.abc import Iterator

from refactorgpt.code.source import Edit, indent
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import CLASSES, LOCALS, JavacNode, Symbol
from refactorgpt.naming import words
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support import member_text
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique, Mention, members

LEAST_TOKENS = 30
Copy = tuple[str, JavacNode, list[Mention]]
"""A method, with its file and its uses."""


class ShareMethod(ClassTechnique):
    name = "share_method"
    title = "Share Method"
    smell = "classes of one package each have their own copy of a helper"
    lesson = Lesson(
        (
            "Check that the copies use nothing of their own classes.",
            "Put one in their superclass, or in a class of its own.",
            "Call it from each class, and delete the copies.",
        ),
        "When the copies are alike by chance, and will change for different reasons.",
    )
    order = 0

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        for method, symbol in members(declaration, "METHOD"):
            shape = _shape(method, self.source.code)
            copies = list(self._copies(shape, symbol.name)) if len(shape) >= LEAST_TOKENS else []
            if len(copies) < 2 or self.path not in (path for path, _, _ in copies):
                continue
            owners = [copy.symbol.owner for _, copy, _ in copies if copy.symbol and copy.symbol.owner]
            text, added = self._shared_text(method), {}
            if parent := self._parent_of(owners, symbol.name):
                home, qualifier = parent.rpartition("/")[2].removesuffix(".java"), ""
                self._add_to(parent, method, text, owner)
            elif home := self._new_home(owners, symbol):
                qualifier, added = f"{home}.", {self._beside(home): self._new_class(home, method, text, owner)}
            else:
                continue
            for path, copy, mentions in copies:
                self.edits[path].append(member_text.removal(copy, self.dialect_of(path).source))
                self.edits[path] += [Edit(m.node.start, m.node.end, qualifier + symbol.name) for m in mentions]
            listed = ", ".join(f"`{each.name}`" for each in owners)
            why = f"{listed} each had a copy of `{symbol.name}`. They now share the one in `{home}`."
            yield self.move(method, why, [home] if added else [], added)

    def _copies(self, shape: list[str], name: str) -> Iterator[Copy]:
        workspace = self.codebase.workspace
        for path in self.files_with(name):
            is_beside = path.rpartition("/")[0] == self.path.rpartition("/")[0]
            if not is_beside or path in workspace.unreadable or path not in workspace.paths.values():
                continue
            other = ShareMethod(self.codebase, path, self.may_change_api, self.wishes)
            classes = (node for node in other.dialect.tree.children if node.kind == "CLASS")
            for method, symbol in (pair for node in classes for pair in members(node, "METHOD")):
                if symbol.name == name and _shape(method, other.source.code) == shape:
                    mentions = other.mentions(method)
                    is_plain = mentions and all(each.call and not each.node.children for each in mentions)
                    if mentions and is_plain and member_text.owns_its_lines(method, other.source):
                        yield path, method, mentions

    def _parent_of(self, owners: list[Symbol], name: str) -> str | None:
        """The file of the one superclass that they all have, if the name is free there."""
        workspace = self.codebase.workspace
        parents = {each.lineage[1] for each in owners}
        path = workspace.paths.get(min(parents)) if len(parents) == 1 else None
        if not path or path in (*workspace.unreadable, *self.files_with(name)):
            return None
        is_beside = path.rpartition("/")[0] == self.path.rpartition("/")[0]
        has_more_users = len(self.files_with(name)) > len(owners)
        is_a_class = workspace.model.types[min(parents)].kind == "CLASS"
        return path if is_beside and is_a_class and not has_more_users and not _is_serializable(owners) else None

    def _new_home(self, owners: list[Symbol], method: Symbol) -> str:
        """`ReportSupport`, for what `SalesReport` and `StockReport` share, or for what works on a `Report`."""
        ends = {words.split(each.name)[-1] for each in owners}
        taken = [each.type for each in method.members if each.type in self.codebase.workspace.paths]
        topic = min(ends).capitalize() if len(ends) == 1 else taken[0].rpartition(".")[2] if taken else ""
        name = self.preferred(f"{topic}Support")
        return name if topic and not self.files_with(name) else ""

    def _shared_text(self, method: JavacNode) -> str:
        edits = [Edit(method.start, method["returnType"].start, "static ")]
        return member_text.excerpt(method, self.source.top(method.start), edits, self.source)

    def _add_to(self, path: str, method: JavacNode, text: str, owner: Symbol) -> None:
        there = self.dialect_of(path)
        end = there.source.line_start(next(node for node in there.tree.children if node.kind == "CLASS").end - 1)
        self.edits[path] += member_text.importing(member_text.imports_for([method], _package(owner)), there)
        self.edits[path].append(Edit(end, end, f"\n{indent(text, self.source.margin(method.start))}\n"))

    def _new_class(self, name: str, method: JavacNode, text: str, owner: Symbol) -> str:
        head = re.match(r"(?s).*?^package .*?;\n", self.source.code, re.MULTILINE)
        imports = "".join(f"import {each};\n" for each in member_text.imports_for([method], _package(owner)))
        body = f"{member_text.braced(f'private {name}()', '', self.dialect)}\n\n{text}"
        parts = head[0] if head else "", imports, member_text.braced(f"final class {name}", body, self.dialect) + "\n"
        return "\n".join(filter(None, parts))

    def _beside(self, name: str) -> str:
        return re.sub(r"[^/]+$", f"{name}.java", self.path)


def _shape(method: JavacNode, code: str) -> list[str]:
    """Its tokens, with variables numbered and what each other name means. Empty unless it can live in any class."""
    symbol = method.symbol
    assert symbol
    if "private" not in symbol.flags or "synchronized" in symbol.flags or symbol.generic:
        return []
    numbers: dict[str, str] = {}
    meant = []
    for node in method.walk():
        if node.kind in CLASSES or (node.kind == "IDENTIFIER" and node.name in ("this", "super")):
            return []
        if node.symbol and node.symbol.kind in LOCALS:
            numbers.setdefault(node.symbol.name, f"#{len(numbers)}")
        elif node.symbol and node.kind in ("IDENTIFIER", "MEMBER_SELECT"):
            if node.symbol.own or (node.kind == "IDENTIFIER" and node.symbol.kind not in (*CLASSES, "PACKAGE")):
                return []
            meant.append(node.symbol.key)
    tokens = lexer.tokens(code[method["returnType"].start : method.end])
    return [*(numbers.get(token, token) for token in tokens), " ".join(meant)]


def _package(owner: Symbol) -> str:
    return owner.qualified.rpartition(".")[0]


def _is_serializable(owners: list[Symbol]) -> bool:
    """A serial version is worked out from the members that are not private."""
    return any("java.io.Serializable" in each.lineage for each in owners)
