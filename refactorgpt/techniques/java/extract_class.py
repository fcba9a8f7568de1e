import re
from collections import Counter
from collections.abc import Iterator

from refactorgpt.code.source import Edit, indent
from refactorgpt.languages.java.tree import CLASSES, JavacNode, Symbol
from refactorgpt.naming import words
from refactorgpt.smells import class_smells, facts, method_smells
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support.member_text import braced, excerpt, imports_for, owns_its_lines, removal
from refactorgpt.techniques.support.members import NAMING, ClassMove, ClassTechnique, members, name_span

LEAST_METHODS = 3
LEAST_DECISIONS = 3
"""A group of getters and setters is not worth a class."""
BLAND = words.VERBS | words.FILLERS | {"default", "max", "min", "total", "value", "new"}


class ExtractClass(ClassTechnique):
    name = "extract_class"
    title = "Extract Class"
    smell = "a large class holds a group of fields and methods that keep to themselves"
    lesson = Lesson(
        (
            "Find fields, and the methods that alone use them.",
            "Move them into a class that is named for what they share.",
            "Let a method that other classes call stay behind, and pass the call on.",
        ),
        "When the class is serialized, cloned or derived from another, or the group is only getters and setters.",
    )
    order = 4

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        described = next(
            t for t in facts.read(self.path, self.source.code, self.dialect.tree).types if t.name == owner.qualified
        )
        is_large = class_smells.is_too_large(described) or class_smells.is_multifaceted(described)
        # Fields are a part of a serialized or cloned object, and a superclass may call in before they are set.
        is_bound = declaration.get("extendsClause") or {"java.io.Serializable", "java.lang.Cloneable"} & set(
            owner.lineage
        )
        if not is_large or is_bound or owner.generic or declaration.kind != "CLASS" or _is_annotated(declaration):
            return
        self._nodes = {symbol: node for node, symbol in members(declaration, "FIELD", "METHOD")}
        self._uses = {node: _members_named(node, owner) for node in declaration.all("members")}
        groups = {frozenset(self._group(seed)) for seed in self._nodes if _is_state(seed) or _is_helper(seed)}
        for group in sorted(groups, key=lambda group: (-len(group), min(symbol.key for symbol in group))):
            nodes = sorted((self._nodes[symbol] for symbol in group), key=lambda node: node.start)
            noun = _noun(group, owner)
            if noun and self._is_worth_it(nodes) and all(self._can_leave(symbol, group) for symbol in group):
                yield from self._extract(declaration, owner, nodes, self.preferred(noun))

    def _group(self, seed: Symbol) -> set[Symbol]:
        """What it uses, with every method that touches its fields, and every helper that calls its helpers."""
        group = [seed]
        for symbol in group:
            more = set(self._uses[self._nodes[symbol]])
            for other, node in self._nodes.items():
                if symbol in self._uses[node] and (_is_state(symbol) or (_is_helper(seed) and _is_helper(other))):
                    more.add(other)
            group += [other for other in more if other not in group and other in self._nodes]
        return set(group)

    def _is_worth_it(self, nodes: list[JavacNode]) -> bool:
        methods = [node for node in nodes if node.kind == "METHOD"]
        decisions = sum(method_smells.cyclomatic(method, self.source.code) - 1 for method in methods)
        everything = sum(symbol.kind == "METHOD" for symbol in self._nodes)
        return LEAST_METHODS <= len(methods) <= everything - LEAST_METHODS and decisions >= LEAST_DECISIONS

    def _can_leave(self, symbol: Symbol, group: frozenset[Symbol]) -> bool:
        node = self._nodes[symbol]
        users = [other for other, used in self._uses.items() if symbol in used]
        if any(map(_is_tied, node.walk())) or "synchronized" in symbol.flags or not self._owns_lines(node):
            return False
        if "private" not in symbol.flags:
            # Its callers in the group would no longer reach an override.
            is_called = any(user.symbol in group for user in users)
            return (
                symbol.kind == "METHOD"
                and not is_called
                and symbol.name not in ("toString", "equals", "hashCode")
                and bool(node.get("body"))
            )
        mentions = self.mentions(node)
        if mentions is None or self.is_linked(symbol) or any(_is_on_another(m.node) for m in mentions):
            return False
        if symbol.kind == "METHOD":
            return all(user.kind == "METHOD" for user in users)
        is_plain = all(v.is_constant or _is_an_empty_container(v) for v in node.all("initializer"))
        return (
            is_plain
            and all(user.symbol in group for user in users)
            and (not symbol.static or symbol.constant is not None)
        )

    def _extract(self, declaration: JavacNode, owner: Symbol, nodes: list[JavacNode], noun: str) -> Iterator[ClassMove]:
        name = owner.name.removesuffix("Impl") + noun[0].upper() + noun[1:]
        is_static = all(node.symbol and node.symbol.static for node in nodes)
        if self.files_with(name) or (not is_static and self._is_a_variable(noun, nodes)):
            return
        parts = [self._move_out(node, nodes, name if node.symbol and node.symbol.static else noun) for node in nodes]
        if is_static:
            parts.insert(sum(node.kind != "METHOD" for node in nodes), braced(f"private {name}()", "", self.dialect))
        else:
            first = next(node for node, symbol in members(declaration, "FIELD") if not symbol.static)
            at = self.source.top(first.start)
            self.edits[self.path].append(
                Edit(at, at, f"{self.source.margin(first.start)}private final {name} {noun} = new {name}();\n")
            )
        body = "".join(
            part + ("\n" if "\n" not in part + later else "\n\n")
            for part, later in zip(parts, [*parts[1:], "\n"], strict=True)
        )
        header = (
            self.source.code[: self.source.line_end(self.dialect.tree.children[0].end)] + "\n"
            if "." in owner.qualified
            else ""
        )
        imports = "".join(f"import {each};\n" for each in imports_for(nodes, owner.qualified.rpartition(".")[0]))
        comment = f"/** The part of {{@link {owner.name}}} that deals with {' '.join(words.split(noun))}. */"
        declared = braced(f"final class {name}", body.rstrip(), self.dialect)
        text = header + imports + ("\n" if imports else "") + f"{comment}\n{declared}\n"
        counts = Counter(node.kind for node in nodes)
        fields = f" and {counts['VARIABLE']} of its fields" if counts["VARIABLE"] else ""
        why = (
            f"`{owner.name}` is too large, and {counts['METHOD']} of its methods{fields} keep to themselves. "
            f"`{name}` now holds them."
        )
        yield self.move(nodes[0], why, [noun], {f"{self.path.removesuffix(owner.name + '.java')}{name}.java": text})

    def _move_out(self, node: JavacNode, group: list[JavacNode], holder: str) -> str:
        """Its text in the new class."""
        symbol, source, edits = node.symbol, self.source, self.edits[self.path]
        assert symbol
        stays = "private" not in symbol.flags
        outside = [
            m.node
            for m in (None if stays else self.mentions(node)) or ()
            if not any(g.start <= m.node.start < g.end for g in group)
        ]
        for use in outside:
            joiner = "::" if use.kind == "MEMBER_REFERENCE" else "."
            edits.append(Edit(use.start, use.end, f"{holder}{joiner}{symbol.name}"))
        if stays:
            call = f"{holder}.{symbol.name}({', '.join(parameter.name for parameter in symbol.members)});"
            body = self.dialect.printer.nest(call if symbol.type == "void" else f"return {call}")
            edits.append(
                Edit(node["body"].start, node["body"].end, "{\n" + indent(body + "\n}", source.margin(node.start)))
            )
        else:
            edits.append(removal(node, source))
        opened = []
        if stays or outside:
            modifiers = node["modifiers"] if node.get("modifiers") else None
            after = re.compile(r"\s*").match(source.code, modifiers.end if modifiers else node.start)
            opened = [Edit(node.start, after.end() if after else node.start, "static " if symbol.static else "")]
        start = source.line_start(node.start) if stays else source.top(node.start)
        return excerpt(node, start, opened, source)

    def _owns_lines(self, node: JavacNode) -> bool:
        has_one_name = (
            self.source.code[node.end - 1] != ","
            and "," not in self.source.code[node.start : name_span(node, self.source.code)[0]].rpartition(">")[2]
        )
        return has_one_name and owns_its_lines(node, self.source)

    def _is_a_variable(self, name: str, leaving: list[JavacNode]) -> bool:
        declared = (node for node in self.dialect.tree.walk() if node.kind == "VARIABLE" and node not in leaving)
        return name in self.dialect.reserved or any(node.name == name for node in declared)


def _is_state(symbol: Symbol) -> bool:
    return symbol.kind == "FIELD" and not symbol.static


def _is_helper(symbol: Symbol) -> bool:
    return symbol.kind == "METHOD" and symbol.static and "private" in symbol.flags


def _is_annotated(node: JavacNode) -> bool:
    return any(modifiers.children for modifiers in node.all("modifiers"))


def _members_named(node: JavacNode, owner: Symbol) -> set[Symbol]:
    return {
        n.symbol for n in node.walk() if n.kind in NAMING and n.symbol and n.symbol.owner is owner and n.name != "this"
    }


def _is_tied(node: JavacNode) -> bool:
    """To the class that it stands in, by more than the members of its group."""
    symbol = node.symbol
    if node.kind != "IDENTIFIER" or not symbol:
        return node.kind in CLASSES
    if node.name in ("this", "super"):
        around = node.parent
        return node.name == "super" or not (around and around.kind in NAMING and around.symbol and around.symbol.own)
    return symbol.own if symbol.kind in CLASSES else symbol.kind in ("FIELD", "METHOD") and not symbol.own


def _is_on_another(mention: JavacNode) -> bool:
    return any(child.name != "this" for child in mention.children)


def _is_an_empty_container(value: JavacNode) -> bool:
    is_new = value.kind == "NEW_CLASS" and not value.all("arguments", "classBody")
    return (
        is_new
        and value.type.startswith(("java.util.", "java.lang.StringBuilder"))
        and "Random" not in value.type
        and "Date" not in value.type
    )


def _noun(group: frozenset[Symbol], owner: Symbol) -> str:
    """The word that most of its members have in their names."""
    stems = [{(words.singular((word,)) or (word,))[0] for word in words.split(symbol.name)} for symbol in group]
    counts = Counter(sorted(stem for found in stems for stem in found - BLAND - set(words.split(owner.name))))
    noun, count = next(iter(counts.most_common(1)), ("", 0))
    return words.plural((noun,))[0] if count > len(group) / 2 and len(noun) > 2 else ""
