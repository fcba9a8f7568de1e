from collections.abc import Iterator

from refactorgpt.code.source import Edit, indent
from refactorgpt.languages.java.tree import STEPPINGS, JavacNode, Symbol
from refactorgpt.smells.class_smells import MANY_METHODS
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support import member_text
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique, Mention, members

OPERATORS = {"PLUS_ASSIGNMENT": "+", "MINUS_ASSIGNMENT": "-", "MULTIPLY_ASSIGNMENT": "*", "DIVIDE_ASSIGNMENT": "/"}
SINGLE = ("IDENTIFIER", "MEMBER_SELECT", "METHOD_INVOCATION", "PARENTHESIZED", "ARRAY_ACCESS")


class EncapsulateField(ClassTechnique):
    name = "encapsulate_field"
    title = "Encapsulate Field"
    smell = "other classes read and set a public field"
    lesson = Lesson(
        (
            "Give the field a getter, and a setter if another class sets it.",
            "Let the other classes call those.",
            "Make the field private.",
        ),
        "When the class only carries data, or a framework finds the field by its name.",
    )
    order = 5

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        """All of its public fields or none, since one that stays would leave the class as open as it was."""
        fields = [pair for pair in members(declaration, "FIELD") if "public" in pair[1].flags and not pair[1].static]
        if not fields or not members(declaration, "METHOD") or len(owner.members) + 2 * len(fields) >= MANY_METHODS:
            return
        if all("final" in symbol.flags for _, symbol in fields):
            # No other class can set them, and a getter would hide nothing.
            return
        added: list[str] = []
        for field, symbol in fields:
            accessors = self._encapsulate(field, symbol, owner)
            if accessors is None:
                self.edits.clear()
                return
            added += accessors
        if not added:
            self.edits.clear()
            return
        last = declaration.all("members")[-1]
        end, margin = self.source.line_end(last.end), self.source.margin(last.start)
        self.edits[self.path].append(Edit(end, end, "".join(f"\n{indent(text, margin)}\n" for text in added)))
        listed = ", ".join(f"`{symbol.name}`" for _, symbol in fields)
        yield self.move(fields[0][0], f"Any class could reach into {listed}. Other classes now go through methods.")

    def _encapsulate(self, field: JavacNode, symbol: Symbol, owner: Symbol) -> list[str] | None:
        """The methods that it needs. A field that no other class uses still gets a getter, for callers elsewhere."""
        mentions, suffix = self.mentions(field), symbol.name[0].upper() + symbol.name[1:]
        getter, setter = f"{'is' if symbol.type == 'boolean' else 'get'}{suffix}", f"set{suffix}"
        is_taken = {*self.files_with(getter), *self.files_with(setter)} & set(self.files_with(owner.name))
        is_alone = self.text(field).startswith("public ") and member_text.owns_its_lines(field, self.source)
        if mentions is None or is_taken or not is_alone or len(owner.lineage) > 2 or symbol.name.startswith("is"):
            return None
        outside = [mention for mention in mentions if mention.path != self.path]
        if not all(self._redirect(mention, symbol, getter, setter) for mention in outside):
            return None
        self.edits[self.path].append(Edit(field.start, field.start + len("public"), "private"))
        written, name = self.text(field["type"]), symbol.name
        found = [member_text.braced(f"public {written} {getter}()", f"return {name};", self.dialect)]
        if any(_setting(mention.node) for mention in outside):
            header = f"public void {setter}({written} {name})"
            found.append(member_text.braced(header, f"this.{name} = {name};", self.dialect))
        return found

    def _redirect(self, mention: Mention, symbol: Symbol, getter: str, setter: str) -> bool:
        node, edits = mention.node, self.edits[mention.path]
        start, setting = node.end - len(symbol.name), _setting(node)
        if not setting:
            edits.append(Edit(start, node.end, f"{getter}()"))
            return True
        if not setting.parent or setting.parent.kind != "EXPRESSION_STATEMENT":
            return False
        value, receiver = setting.get("expression"), self.codebase.text(mention.path)[node.start : start]
        # The receiver is now worked out twice, and nothing narrows the result.
        is_plain = all(each.kind == "IDENTIFIER" for each in node.children) and symbol.type in ("int", "long", "double")
        if setting.kind in STEPPINGS and is_plain:
            sign = "+" if "INCREMENT" in setting.kind else "-"
            edits.append(Edit(setting.start, setting.end, f"{receiver}{setter}({receiver}{getter}() {sign} 1)"))
        elif setting.kind == "ASSIGNMENT" and value:
            edits += [Edit(start, value.start, f"{setter}("), Edit(value.end, value.end, ")")]
        elif setting.kind in OPERATORS and is_plain and value and value.type in (symbol.type, "int"):
            opening, closing = ("", "") if value.kind in SINGLE or value.kind.endswith("LITERAL") else ("(", ")")
            edits.append(Edit(start, value.start, f"{setter}({receiver}{getter}() {OPERATORS[setting.kind]} {opening}"))
            edits.append(Edit(value.end, value.end, f"{closing})"))
        else:
            return False
        return True


def _setting(use: JavacNode) -> JavacNode | None:
    """The expression that sets the field here."""
    around = use.parent
    is_set = around and (around.kind in STEPPINGS or (around.kind.endswith("ASSIGNMENT") and use.role == "variable"))
    return around if is_set else None
