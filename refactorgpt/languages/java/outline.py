"""A Java compilation unit as functions: the methods and constructors of its classes."""

from collections import Counter

from refactorgpt.analysis.skeleton import Effect, Form, Function, Owner, Variable
from refactorgpt.analysis.source import Source
from refactorgpt.languages.java import lexer, tree
from refactorgpt.languages.java.conversion import Conversion
from refactorgpt.languages.java.tree import CLASSES, Symbol


def read_source(code: str) -> Source:
    blocks = [match.span() for match in lexer.lex(code) if match[0].startswith('"""')]
    return Source(code, [match.span() for match in lexer.comments(code)], blocks)


def read_functions(source: Source, unit: tree.Node) -> list[Function]:
    everything = list(unit.walk())
    owners = {
        node: Owner(node.symbol.name, node.start, node.end, node)
        for node in everything
        if node.kind in CLASSES and node.symbol
    }
    declared = [node for node in everything if node.kind == "METHOD" and node.symbol]
    versions = Counter(signature(node.symbol) for node in declared if node.symbol)
    fields: dict[Symbol, Variable] = {}
    may_be_null = nullable_symbols(unit)
    functions: dict[Symbol, Function] = {}
    for method in declared:
        symbol, body = method.symbol, method.get("body")
        if not symbol or not body or not method.parent or any(around.kind == "METHOD" for around in method.ancestors()):
            continue
        conversion = Conversion(source, fields, method, may_be_null)
        block = conversion.block(body)
        assert block
        function = functions[symbol] = Function(symbol.name, method.start, method.end, block, origin=method)
        function.parameters = [conversion.variables[parameter] for parameter in symbol.members]
        function.variables = [variable for variable in conversion.variables.values() if variable.is_local]
        function.owner, function.returns = owners.get(method.parent), symbol.type
        function.receiver = None if symbol.static else conversion.receiver
        function.private, function.is_constructor = "private" in symbol.flags, symbol.kind == "CONSTRUCTOR"
        function.replaceable = not symbol.static and not function.private and versions[signature(symbol)] > 1
        if function.is_constructor and function.owner:
            function.name = function.owner.name
            function.off_limits = "it is a record's constructor" * (method.parent.kind == "RECORD")
        if not function.owner or not function.owner.name:
            function.off_limits = "it belongs to an anonymous class"
    for function in functions.values():
        for node in function.nodes:
            if node.form is Form.CALL and not node.operator and node.origin.symbol in functions:
                node.callee = functions[node.origin.symbol]
                owner = node.get("owner")
                is_safe = owner is None or (owner.variable and owner.origin.symbol not in may_be_null)
                node.effect = Effect.NONE if is_safe else Effect.FAILS
    return list(functions.values())


def signature(method: Symbol) -> tuple[str, ...]:
    return (method.name, *(parameter.lineage[0] for parameter in method.members))


def nullable_symbols(unit: tree.Node) -> set[Symbol]:
    """The variables that the code tests for null, sets to null, or is seen to pass null to."""
    found: list[Symbol | None] = []
    for node in unit.walk():
        around = node.parent
        if node.kind == "NULL_LITERAL" and around:
            if node.role == "arguments" and around.symbol and around.symbol.members and not around.symbol.varargs:
                found.append(around.symbol.members[around.all("arguments").index(node)])
            elif around.kind == "VARIABLE":
                found.append(around.symbol)
            elif around.kind in ("EQUAL_TO", "NOT_EQUAL_TO", "ASSIGNMENT"):
                found += [side.bare.symbol for side in around.children]
        elif node.kind == "METHOD_INVOCATION" and node.symbol and "Null" in node.symbol.name:
            found += [argument.bare.symbol for argument in node.all("arguments")[:1]]
        elif node.kind == "ANNOTATION" and node.children[0].name == "Nullable" and around and around.parent:
            found.append(around.parent.symbol)
    return set(filter(None, found))
