"""What the place of an expression says of its type."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from refactorgpt.languages.java.stand_ins.model import (
    FAILURE,
    NUMBERS,
    OBJECT,
    STRING,
    UNBOXED,
    UNKNOWN,
    Model,
    arguments_of,
)
from refactorgpt.languages.java.tree import COMPARISONS, STEPPINGS, JavacNode

LOGIC = {"CONDITIONAL_AND", "CONDITIONAL_OR", "LOGICAL_COMPLEMENT"}
ARITHMETIC = {"MINUS", "MULTIPLY", "DIVIDE", "REMAINDER", "UNARY_MINUS", "UNARY_PLUS", "BITWISE_COMPLEMENT", *STEPPINGS}
ARITHMETIC |= {"LEFT_SHIFT", "RIGHT_SHIFT", "UNSIGNED_RIGHT_SHIFT"}
BITWISE = {"AND", "OR", "XOR"}
LABELS = {"STRING_LITERAL": STRING, "CHAR_LITERAL": "char"}
SIZES = re.compile("(?i)size|length|count|capacity")
SEEK = {"get", "contains", "containsKey", "remove", "indexOf", "getOrDefault"}
COLLECTION = "size isEmpty contains add addAll remove clear get set indexOf equals containsAll removeAll toString"
LIKELY = (
    (
        STRING,
        "trim strip toLowerCase toUpperCase startsWith endsWith substring charAt equalsIgnoreCase split replaceAll "
        "replaceFirst isBlank toCharArray concat compareToIgnoreCase codePointAt intern regionMatches length",
        "equals isEmpty contains indexOf lastIndexOf replace matches getBytes toString hashCode compareTo chars",
    ),
    (
        "java.io.File",
        "getCanonicalPath getAbsolutePath getAbsoluteFile getParentFile listFiles mkdir mkdirs createNewFile",
        "getName getPath getParent exists isFile isDirectory length delete list toPath toURI lastModified toString",
    ),
    ("java.util.Optional<{}>", "orElse orElseThrow orElseGet isPresent ifPresent ifPresentOrElse", "get isEmpty map"),
    (
        "java.util.Map<{},{}>",
        "entrySet keySet getOrDefault computeIfAbsent putIfAbsent",
        "get put containsKey remove size isEmpty values clear putAll forEach merge",
    ),
    ("java.util.List<{}>", "stream iterator subList toArray removeIf listIterator", f"{COLLECTION} forEach sort"),
    ("java.lang.Integer", "intValue longValue doubleValue", "equals toString compareTo"),
    ("java.lang.Boolean", "booleanValue", "equals toString"),
    ("java.util.Map.Entry<{},{}>", "getKey", "getValue setValue"),
)
"""A type of the JDK, the methods that speak for it, and those that it also has."""


class Want(NamedTuple):
    type: str
    is_firm: bool = True


class Wants:
    def __init__(self, model: Model, type_of: Callable[[JavacNode], str]) -> None:
        self._model = model
        self._type_of = type_of

    def of(self, node: JavacNode) -> Want | None:
        around, role = node.parent, node.role
        if not around:
            return None
        kind = around.kind.removesuffix("_ASSIGNMENT")
        other = next((self._type_of(each) for each in around.children[-2:] if each is not node), "")
        if kind == "PARENTHESIZED":
            return self.of(around)
        if role == "condition" or kind in LOGIC:
            return Want("boolean")
        if role in ("index", "dimensions"):
            return Want("int")
        if kind in ("PLUS", *ARITHMETIC, *BITWISE, *COMPARISONS):
            return self._operand(node, around, kind, other)
        if kind == "VARIABLE":
            declared = around.get("type")
            return Want(declared.type) if declared and declared.type and declared.start >= 0 else None
        if kind == "ASSIGNMENT":
            return Want(self._opened(other, around), role == "expression") if other else None
        if kind == "RETURN":
            owner = next(each for each in around.ancestors() if each.kind in ("METHOD", "LAMBDA_EXPRESSION"))
            return Want(owner.symbol.type) if owner.kind == "METHOD" and owner.symbol and owner.symbol.type else None
        if kind == "CONDITIONAL_EXPRESSION":
            return self.of(around) or (Want(other, False) if other and other != "<nulltype>" else None)
        if kind == "ENHANCED_FOR_LOOP":
            item = around["variable"].get("type")
            held = self._model.slot()
            self._model.bind(held, item.type if item and item.start >= 0 else "")
            return Want(f"java.util.List<{held.name}>", False)
        if kind == "ARRAY_ACCESS" or (kind == "MEMBER_SELECT" and around.name == "length" and not is_called(around)):
            return Want(f"{self._model.slot().name}[]")
        if kind in ("SWITCH", "SWITCH_EXPRESSION"):
            return self._selector(around)
        if kind == "CASE" and role.startswith(("expression", "label")) and around.parent:
            return Want(self._type_of(around.parent["expression"].bare))
        return Want(FAILURE, False) if kind == "THROW" else self._argument(node, around)

    def by_methods(self, uses: Sequence[JavacNode]) -> str | None:
        """A type of the JDK that has all the methods which are called on these."""
        selections = [each for node in uses if (each := outermost(node).parent) and each.kind == "MEMBER_SELECT"]
        names = {each.name for each in selections}
        for form, telling, others in LIKELY if all(map(is_called, selections)) else ():
            if names & set(telling.split()) and names <= {*telling.split(), *others.split()}:
                return form.format(*(self._model.slot().name for _ in range(form.count("{}"))))
        calls = [each.parent for each in selections if each.parent and each.name in ("equals", "contains")]
        is_text = any(self._type_of(given) == STRING for call in calls for given in call.all("arguments"))
        return STRING if is_text and "equals" in names and names <= set(LIKELY[0][2].split()) else None

    def _opened(self, type_: str, assignment: JavacNode) -> str:
        """`new HashMap<>()` says nothing of what it will hold."""
        made = assignment["expression"].get("identifier")
        is_a_diamond = made and made.kind == "PARAMETERIZED_TYPE" and not made.all("typeArguments")
        return re.sub(re.escape(OBJECT), lambda _: self._model.slot().name, type_) if is_a_diamond else type_

    def _operand(self, node: JavacNode, around: JavacNode, kind: str, other: str) -> Want | None:
        number = UNBOXED.get(other, other)
        is_open = bool(UNKNOWN.fullmatch(other))
        is_written = around.kind.endswith("_ASSIGNMENT") and node.role == "variable"
        if kind in ("EQUAL_TO", "NOT_EQUAL_TO"):
            return Want(other, False) if other and other not in ("<nulltype>", OBJECT) else None
        if kind == "PLUS" and other == STRING:
            return Want(STRING) if is_written else None
        if kind in BITWISE and (other == "boolean" or (is_open and self.of(around) == Want("boolean"))):
            return Want("boolean")
        if number in NUMBERS:
            return Want(number if number in ("long", "float", "double") or kind in COMPARISONS else "int", False)
        if kind == "PLUS" and is_open:
            whole = self.of(around)
            beside = around.parent.children if around.parent and around.parent.kind == "PLUS" else ()
            is_text = (whole and whole.type == STRING) or any(self._type_of(each) == STRING for each in beside)
            return Want(STRING if is_text else "int", False)
        return Want("int", False) if kind != "PLUS" and (is_open or len(around.children) == 1) else None

    def _selector(self, switch: JavacNode) -> Want | None:
        for label in labels_of(switch):
            if label.kind != "IDENTIFIER" or self._type_of(label) in (STRING, *NUMBERS):
                return Want(LABELS.get(label.kind) or (STRING if self._type_of(label) == STRING else "int"))
        return None

    def _copied(self, made: str, call: JavacNode) -> Want | None:
        """What a collection is made from."""
        whole = self.of(call)
        held = arguments_of(whole.type if whole else "") or [self._model.slot().name for _ in range(2)]
        if made.endswith("Map"):
            return Want(f"java.util.Map<{held[0]},{held[-1]}>", False)
        given = call["arguments"].symbol
        is_a_collection = made.endswith(("List", "Set", "Deque")) and not SIZES.search(given.name if given else "")
        return Want(f"java.util.List<{held[0]}>", False) if is_a_collection else None

    def _argument(self, node: JavacNode, call: JavacNode) -> Want | None:
        """Those that take any object would let a stand-in pass, and never find it."""
        made = call.get("identifier") if call.kind == "NEW_CLASS" and len(call.all("arguments")) == 1 else None
        if made and (named := (made.get("type") or made).type).startswith("java.util."):
            return self._copied(named, call)
        select = call.get("methodSelect")
        owner = select.get("expression") if select and node.role == "arguments" else None
        if not select or not owner:
            return None
        held = self._type_of(owner)
        if select.name in ("equals", "equalsIgnoreCase") and held.startswith("java.") and not call.all("arguments")[1:]:
            return Want(held, False)
        if select.name == "equals" and owner.name == "Objects":
            others = (self._type_of(each) for each in call.all("arguments") if each is not node)
            return next((Want(other, False) for other in others if other.startswith("java.")), None)
        if select.name == "toArray" and (whole := self.of(call)) and whole.type.endswith("[]"):
            return whole
        is_by_place = "List" in held and select.name in ("get", "remove")
        if select.name in SEEK and held.startswith("java.util.") and node is call["arguments"] and not is_by_place:
            return next((Want(item, False) for item in arguments_of(held)), None)
        return None


def outermost(node: JavacNode) -> JavacNode:
    """With its parentheses."""
    return outermost(node.parent) if node.parent and node.parent.kind == "PARENTHESIZED" else node


def is_called(node: JavacNode) -> bool:
    return node.role == "methodSelect"


def labels_of(switch: JavacNode) -> list[JavacNode]:
    parts = (part for case in switch.all("cases") for part in case.children if part.role not in ("statements", "body"))
    found = (part.children[0] if part.kind == "CONSTANT_CASE_LABEL" else part for part in parts)
    return [label for label in found if not label.kind.endswith(("_LABEL", "_PATTERN"))]
