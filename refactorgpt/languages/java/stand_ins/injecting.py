"""Which fields of a paste get a stand-in, since a framework or code that is not here would fill them."""

import re
from collections.abc import Callable

from refactorgpt.languages.java.tree import PRIMITIVES, JavacNode

WRITES_A_CONSTRUCTOR = re.compile(r"\w+ArgsConstructor|Data|Value|Builder")


class Injection:
    def __init__(
        self, unit: JavacNode, is_foreign: Callable[[JavacNode], bool], is_cut: bool, original: "Injection | None"
    ) -> None:
        self._is_foreign = is_foreign
        self._is_cut = is_cut
        makings = (node for node in unit.walk() if node.kind == "NEW_CLASS" and not _is_in_main(node))
        self._made = {node.symbol.owner for node in makings if node.symbol}
        fields = [node for node in unit.walk() if node.kind == "VARIABLE" and node.role == "members" and node.symbol]
        self._declared = set(map(_name, fields))
        self.fields = [each for each in fields if self._is_unset(each) and self._agrees_with(original, each)]

    def _is_unset(self, field: JavacNode) -> bool:
        owner, symbol = field.parent, field.symbol
        assert owner and symbol
        if field.get("initializer") or owner.kind != "CLASS" or not symbol.owner or not symbol.owner.qualified:
            return False
        setters = [member for member in owner.all("members") if _assigns(member, field)]
        if any(each.kind == "BLOCK" or (each.symbol and each.symbol.kind == "CONSTRUCTOR") for each in setters):
            return False
        if _marks(field) or _marks(owner) or "final" in symbol.flags:
            return True
        if setters and symbol.owner in self._made and not symbol.static:
            # Nobody else fills an object that the paste makes and sets up itself, such as a builder.
            return False
        is_left_null = symbol.type not in PRIMITIVES and all(
            each.symbol and each.symbol.name.startswith("set") for each in setters
        )
        return is_left_null or any(map(self._is_foreign, field["type"].walk())) or self._is_cut

    def _agrees_with(self, original: "Injection | None", field: JavacNode) -> bool:
        """A stand-in must not make up for an assignment that was lost, nor fill a field that a new version adds."""
        assert field.parent
        if not original or any(map(WRITES_A_CONSTRUCTOR.fullmatch, _marks(field.parent))):
            return True
        injected = set(map(_name, original.fields))
        if _name(field) in original._declared:
            return _name(field) in injected
        may_be_renamed = bool(injected - self._declared)
        return may_be_renamed or self._is_cut or bool(_marks(field))


def _name(field: JavacNode) -> str:
    assert field.symbol
    return field.symbol.path


def _marks(node: JavacNode) -> list[str]:
    return [each.children[0].name for part in node.all("modifiers") for each in part.all("annotations")]


def _assigns(member: JavacNode, field: JavacNode) -> bool:
    return any(each.kind == "ASSIGNMENT" and each["variable"].symbol is field.symbol for each in member.walk())


def _is_in_main(node: JavacNode) -> bool:
    return any(each.kind == "METHOD" and each.symbol and each.symbol.name == "main" for each in node.ancestors())
