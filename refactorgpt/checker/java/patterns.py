"""The regular expressions of a Java file that are known without running it."""

from collections.abc import Mapping

from refactorgpt.languages.java.tree import JavacNode, Symbol

TAKE_ONE = {
    *(f"java.util.regex.Pattern.{name}" for name in ("compile", "matches")),
    *(f"java.lang.String.{name}" for name in ("matches", "replaceAll", "replaceFirst", "split")),
}


def patterns_of(unit: JavacNode) -> set[str]:
    nodes = list(unit.walk())
    values = {node.symbol: value for node in nodes if node.symbol and (value := node.get("initializer"))}
    calls = (
        node for node in nodes if node.kind == "METHOD_INVOCATION" and node.symbol and node.symbol.path in TAKE_ONE
    )
    return {text for call in calls if (text := _text(call["arguments"], values)) is not None}


def _text(node: JavacNode, values: Mapping[Symbol, JavacNode]) -> str | None:
    node = node.bare
    if node.kind == "PLUS":
        left, right = (_text(each, values) for each in node.all("leftOperand", "rightOperand"))
        return None if left is None or right is None else left + right
    if node.symbol in values and node.symbol:
        return _text(values[node.symbol], {name: each for name, each in values.items() if name is not node.symbol})
    value = node.symbol.constant if node.symbol else node.value
    return value if isinstance(value, str) else None
