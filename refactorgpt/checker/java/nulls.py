"""Where a Java program expects null."""

from refactorgpt.languages.java import symbols
from refactorgpt.languages.java.tree import JavacNode, Symbol

TAKE_AN_ITEM = ("java.util.List.get", "java.util.ArrayList.get", "java.util.LinkedList.get")
TEST_FOR_NULL = ("java.util.Objects.isNull", "java.util.Objects.nonNull", "java.util.Objects.requireNonNullElse")


def nullable_names(unit: JavacNode) -> set[str]:
    """By name, so that a field or a helper's parameter speaks for the parameter that fills it.

    `a[]` is an item of `a`, and `a[][]` an item of that.
    """
    nullable, nodes = symbols.nullable_symbols(unit), list(unit.walk())
    sources: dict[Symbol, list[str]] = {}

    def places(node: JavacNode) -> list[str]:
        """Where its value may have come from."""
        node = node.bare
        if node.kind == "ARRAY_ACCESS":
            return [f"{place}[]" for place in places(node["expression"])]
        if node.kind == "METHOD_INVOCATION" and node.symbol and not node.symbol.own:
            owners = node["methodSelect"].all("expression")
            inside = [place for owner in owners for place in places(owner)]
            is_a_view = node.symbol.name in ("values", "stream", "getValue")
            return inside if is_a_view else [f"{place}[]" for place in inside if node.symbol.path in TAKE_AN_ITEM]
        if node.kind == "METHOD_INVOCATION" and node.symbol:
            return [node.symbol.name]
        return [node.symbol.name, *sources.get(node.symbol, ())] if node.symbol and node.name else []

    for node in nodes * 2:
        if node.kind == "ENHANCED_FOR_LOOP" and (item := node["variable"].symbol):
            source = node["expression"]
            is_entry = source.kind == "METHOD_INVOCATION" and source["methodSelect"].name == "entrySet"
            whole = source["methodSelect"].get("expression") if is_entry else source
            sources[item] = [f"{place}[]" for place in places(whole)] if whole else []
        elif node.kind == "VARIABLE" and node.symbol and node.is_local and (value := node.get("initializer")):
            sources[node.symbol] = [place for place in places(value) if place.endswith("]")]
        elif node.kind == "METHOD_INVOCATION" and node.symbol and node.symbol.own:
            for given, taken in zip(node.all("arguments"), node.symbol.members, strict=False):
                sources[taken] = list(dict.fromkeys([*sources.get(taken, ()), *places(given)]))[:8]
    names = {place for symbol in nullable for place in (symbol.name, *sources.get(symbol, ()))}
    for node in nodes:
        if node.kind in ("EQUAL_TO", "NOT_EQUAL_TO") and any(side.kind == "NULL_LITERAL" for side in node.children):
            names.update(place for side in node.children for place in places(side))
        elif node.kind == "METHOD_INVOCATION" and node.symbol and node.symbol.path in TEST_FOR_NULL:
            names.update(places(node["arguments"]))
        elif node.kind == "MEMBER_REFERENCE" and node.symbol and node.symbol.path in TEST_FOR_NULL and node.parent:
            owners = (owner for select in node.parent.all("methodSelect") for owner in select.all("expression"))
            names.update(f"{place}[]" for owner in owners for place in places(owner))
    return names
