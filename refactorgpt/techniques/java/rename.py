import re
from collections.abc import Iterator
from functools import cached_property

from refactorgpt.code.source import Edit
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import JavacNode, Symbol
from refactorgpt.naming import words
from refactorgpt.smells.method_smells import LONG_IDENTIFIER
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique, members, name_span

PREFIXED = "_|k[A-Z]"
"""Such a name follows a convention of its own."""


class Rename(ClassTechnique):
    name = "rename"
    title = "Rename"
    smell = "a member's name breaks Java's conventions, or is long because it repeats its class's"
    lesson = Lesson(
        (
            "Give the method or the constant the name that the conventions give it.",
            "Change every use, and every link in Javadoc.",
        ),
        "When it is another field, whose name serializers write out, or when code may find it by its name.",
    )
    order = 1

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        for member, symbol in members(declaration, "METHOD", "FIELD"):
            better, reason = self._better(symbol, owner)
            mentions = self.mentions(member) if better and better != symbol.name else None
            name = self.preferred(better)
            if (
                mentions is None
                or name in self.dialect.reserved
                or set(self.files_with(name)) & set(self.files_with(owner.name))
            ):
                continue
            self.edits[self.path].append(Edit(*name_span(member, self.source.code), name))
            for mention in mentions:
                self.edits[mention.path].append(Edit(mention.node.end - len(symbol.name), mention.node.end, name))
            for path in self.files_with(symbol.name):
                self._relink(path, owner, symbol.name, name)
            yield self.move(member, f"`{symbol.name}` {reason}. It is now `{name}`, here and where it is used.", [name])

    def _better(self, symbol: Symbol, owner: Symbol) -> tuple[str, str]:
        parts = words.split(symbol.name)
        is_constant = symbol.static and symbol.constant is not None
        if (
            not parts
            or len(symbol.name) == 1
            or not symbol.name.isascii()
            or re.match(PREFIXED, symbol.name)
            or (symbol.kind == "FIELD" and (not is_constant or _has_a_twin_that_stays(symbol, owner)))
        ):
            return "", ""
        reason = "breaks Java's conventions"
        own = "_".join(words.split(owner.name))
        shorter = words.split(f"_{'_'.join(parts)}_".replace(f"_{own}_", "_"))
        if len(symbol.name) >= LONG_IDENTIFIER and 1 < len(shorter) < len(parts):
            parts, reason = shorter, "is long because it repeats its class's name"
        elif re.fullmatch(r"[A-Z][A-Z\d_]*" if is_constant else r"[a-z][A-Za-z\d]*(_?\d+)*", symbol.name) or (
            not is_constant and self._is_the_projects_habit
        ):
            return "", ""
        if is_constant:
            return re.sub(r"_(?=\d)", "", "_".join(parts)).upper(), reason
        return parts[0] + "".join(map(str.capitalize, parts[1:])), reason

    @cached_property
    def _is_the_projects_habit(self) -> bool:
        names = [method.name for each in self.codebase.workspace.model.types.values() for method in each.methods]
        return sum("_" in name or name[0].isupper() for name in names) > len(names) / 4

    def _relink(self, path: str, owner: Symbol, old: str, new: str) -> None:
        qualifier = rf"(?:\b{owner.name}|(?<![\w$]))" if path == self.path else rf"\b{owner.name}"
        for comment in lexer.comments(self.codebase.text(path)):
            for link in re.finditer(rf"{qualifier}#({re.escape(old)})\b", comment[0]):
                self.edits[path].append(Edit(comment.start() + link.start(1), comment.start() + link.end(1), new))


def _has_a_twin_that_stays(constant: Symbol, owner: Symbol) -> bool:
    """A static field that starts with the same word, and is no constant, would be left in the old style."""
    others = (each for each in owner.members if each.kind == "FIELD" and each.static and each.constant is None)
    return any(
        not each.name.isupper() and words.split(each.name)[:1] == words.split(constant.name)[:1] for each in others
    )
