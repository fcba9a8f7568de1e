"""The body of a Java method as skeleton nodes."""

import re

from refactorgpt.analysis.skeleton import Effect, Form, Node, Scope, Variable
from refactorgpt.analysis.source import Source
from refactorgpt.languages.dialect import AND, CHOICE, OR
from refactorgpt.languages.java import hazards, tree
from refactorgpt.languages.java.tree import CLASSES, PRIMITIVES, STEPPINGS, Symbol

EQUALITY, RELATION, SUM, UNARY = 10, 11, 13, 15
OPERATORS = {
    "OR": ("|", 7),
    "XOR": ("^", 8),
    "AND": ("&", 9),
    "EQUAL_TO": ("==", EQUALITY),
    "NOT_EQUAL_TO": ("!=", EQUALITY),
    "LESS_THAN": ("<", RELATION),
    "LESS_THAN_EQUAL": ("<=", RELATION),
    "GREATER_THAN": (">", RELATION),
    "GREATER_THAN_EQUAL": (">=", RELATION),
    "LEFT_SHIFT": ("<<", 12),
    "RIGHT_SHIFT": (">>", 12),
    "UNSIGNED_RIGHT_SHIFT": (">>>", 12),
    "PLUS": ("+", SUM),
    "MINUS": ("-", SUM),
    "MULTIPLY": ("*", 14),
    "DIVIDE": ("/", 14),
    "REMAINDER": ("%", 14),
}
OTHER_PRECEDENCES = {
    **dict.fromkeys(("TYPE_CAST", "UNARY_MINUS", "UNARY_PLUS", "BITWISE_COMPLEMENT", *STEPPINGS), UNARY),
    "INSTANCE_OF": RELATION,
    "SWITCH_EXPRESSION": CHOICE,
    "MEMBER_REFERENCE": 1,
    "NEW_ARRAY": 19,
}
JUMPS = {"RETURN": Form.RETURN, "THROW": Form.THROW, "BREAK": Form.BREAK, "CONTINUE": Form.CONTINUE}
TYPE_ROLES = ("type", "typeArguments", "modifiers", "annotations", "deconstructor")


class Conversion:
    def __init__(
        self, source: Source, fields: dict[Symbol, Variable], method: tree.Node, may_be_null: set[Symbol]
    ) -> None:
        self._source = source
        self._fields = fields
        self._may_be_null = may_be_null
        self._closures = 0
        assert method.symbol
        self.variables = {
            symbol: Variable(symbol.name, Scope.PARAMETER, symbol.type) for symbol in method.symbol.members
        }
        self.receiver = Variable("this", Scope.OUTER, constant=True)

    def block(self, origin: tree.Node | None) -> Node | None:
        if origin is None:
            return None
        braced = origin.kind == "BLOCK"
        block = self._sequence(origin.children if braced else [origin], origin)
        block.operator = "{" * braced
        block.is_open = braced and bool(block.children) and self._source.starts_line(block.children[0].start)
        block.name = "chain" * (origin.kind == "IF" and origin.role == "elseStatement")
        return block

    def _sequence(self, statements: list[tree.Node], origin: tree.Node) -> Node:
        block = _node(Form.BLOCK, origin)
        for statement in map(self._statement, statements):
            if block.children and statement.start < block.children[-1].end:
                # `int a = 1, b = 2;` is two declarations in javac's tree, and one statement in the text.
                both = Node(Form.STATEMENT, statement.start, statement.end, name="declarations")
                statement = both.adopt("item", block.children.pop(), statement)
            block.adopt("statement", statement)
        return block

    def _statement(self, origin: tree.Node) -> Node:
        kind = origin.kind
        if kind == "VARIABLE":
            return self._declaration(origin)
        if kind == "EXPRESSION_STATEMENT":
            return self._action(origin)
        if kind in JUMPS:
            node = _node(JUMPS[kind], origin, origin.name).adopt("value", self._part(origin, "expression"))
            node.effect = Effect.FAILS if kind == "THROW" else Effect.NONE
            return node
        if kind == "IF":
            node = _node(Form.IF, origin).adopt("test", self._header(origin["condition"]))
            node.adopt("then", self.block(origin["thenStatement"]))
            return node.adopt("otherwise", self.block(origin.get("elseStatement")))
        if kind == "ENHANCED_FOR_LOOP":
            node = _node(Form.FOR_EACH, origin).adopt("source", self._part(origin, "expression"))
            node.effect = hazards.LOOKS
            return node.adopt("target", self._binding(origin["variable"])).adopt(
                "body", self.block(origin["statement"])
            )
        if kind in tree.LOOPS:
            node = _node(Form.LOOP, origin, kind).adopt("start", *map(self._statement, origin.all("initializer")))
            node.adopt("test", *map(self._header, origin.all("condition"))).adopt(
                "body", self.block(origin["statement"])
            )
            return node.adopt("update", *map(self._statement, origin.all("update")))
        if kind == "TRY":
            return self._attempt(origin)
        if kind == "SWITCH":
            return self._switch(origin)
        node = _node(Form.STATEMENT, origin, "lazy" if kind == "ASSERT" else kind)
        if kind in CLASSES:
            node.adopt("value", self._closure(origin)).anchor = "it declares a class"
        elif kind == "BLOCK":
            node.adopt("body", self.block(origin))
        else:
            node.adopt("value", *map(self.expression, origin.all("expression", "condition", "detail", "value")))
            node.adopt("body", self.block(origin.get("block") or origin.get("statement")))
            node.effect = Effect.UNKNOWN if kind == "SYNCHRONIZED" else Effect.NONE
        return node

    def _declaration(self, origin: tree.Node) -> Node:
        node = _node(Form.ASSIGN, origin).adopt("value", self._part(origin, "initializer"))
        target = self._binding(origin)
        target.writes, node.declares, node.type = bool(node.children), True, target.type
        return node.adopt("target", target)

    def _action(self, origin: tree.Node) -> Node:
        value = self.expression(origin["expression"])
        if value.form is Form.OTHER and value.get("target"):
            node = _node(Form.ASSIGN, origin)
            node.operator, node.effect = value.operator, value.effect
            # `count++` adds a 1 that is not written.
            one = Node(Form.LITERAL, value.end, value.end, value=1, type="int")
            return node.adopt("value", value.get("value") or one).adopt("target", value["target"])
        node = _node(Form.EVALUATE, origin).adopt("value", value)
        node.anchor = "it calls another constructor" * (value.name in ("this", "super") and value.form is Form.CALL)
        return node

    def _attempt(self, origin: tree.Node) -> Node:
        node = _node(Form.TRY, origin)
        for resource in origin.all("resources"):
            node.adopt(
                "resource", self._declaration(resource) if resource.kind == "VARIABLE" else self.expression(resource)
            )
            node.effect = Effect.UNKNOWN
        node.adopt("body", self.block(origin["block"]))
        for handler in origin.all("catches"):
            case = _node(Form.CASE, handler, "catch").adopt("label", self._binding(handler["parameter"]))
            case.operator = case["label"].type
            node.adopt("case", case.adopt("body", self.block(handler["block"])))
        return node.adopt("final", self.block(origin.get("finallyBlock")))

    def _switch(self, origin: tree.Node) -> Node:
        node = _node(Form.SWITCH, origin).adopt("test", self._header(origin["expression"]))
        node.effect = Effect.NONE if node["test"].type in PRIMITIVES else Effect.FAILS
        for arm in origin.all("cases"):
            result = arm.get("body")
            statements = arm.all("statements")
            labels = [child for child in arm.children if child is not result and child not in statements]
            header = self._source.code[arm.start : labels[-1].end] if labels else "default"
            case = _node(Form.CASE, arm, "default" if header.endswith("default") else header)
            case.operator = "->" if result else ":"
            case.adopt("label", *(self._other(label) for label in labels if any(n.is_local for n in label.walk())))
            if result and not result.type:
                case.adopt("body", self.block(result))
            elif result:
                case.adopt("body", _node(Form.BLOCK, result).adopt("value", self.expression(result)))
            else:
                body = case.adopt("body", self._sequence(statements, arm))["body"]
                body.is_open = bool(statements) and self._source.starts_line(statements[0].start)
            node.adopt("case", case)
        return node

    def _header(self, origin: tree.Node) -> Node:
        """The parentheses after `if`, `while` or `switch` are the statement's, not the expression's."""
        is_syntax = origin.kind == "PARENTHESIZED" and origin.parent and origin.parent.kind != "FOR_LOOP"
        return self.expression(origin.children[0] if is_syntax else origin)

    def _part(self, origin: tree.Node, role: str) -> Node | None:
        part = origin.get(role)
        return self.expression(part) if part else None

    def _binding(self, origin: tree.Node) -> Node:
        """The name in a declaration, which javac gives no position of its own."""
        code, written_type, value = self._source.code, origin.get("type"), origin.get("initializer")
        names = re.compile(rf"(?<![\w$.]){re.escape(origin.name)}(?![\w$])")
        found = list(names.finditer(code, origin.start, value.start if value else origin.end))
        node = Node(Form.NAME, *(found[-1].span() if found else (origin.start, origin.start)), origin=origin)
        node.declares = node.writes = True
        if symbol := origin.symbol:
            self.variables[symbol] = Variable(symbol.name, Scope.INNER if self._closures else Scope.LOCAL, symbol.type)
            # In `int row[]`, the type stands on both sides of the name.
            self.variables[symbol].pinned = not found or bool(written_type and written_type.end > node.end)
            self._mention(node, symbol)
        return node

    def _mention(self, node: Node, symbol: Symbol) -> None:
        if symbol not in self.variables and symbol not in self._fields:
            constant = "final" in symbol.flags
            self._fields[symbol] = Variable(symbol.name, Scope.OUTER, symbol.type, constant=constant)
        variable = self.variables.get(symbol) or self._fields[symbol]
        node.name, node.variable, node.type = symbol.name, variable, node.type or symbol.type
        variable.mentions.append(node)
        if variable.scope is Scope.OUTER and not variable.constant:
            node.effect = Effect.READS

    def expression(self, origin: tree.Node) -> Node:
        node = self._expression(origin.bare)
        node.type = node.type or origin.bare.type
        if origin.kind == "PARENTHESIZED":
            node.wrapped = (origin.start, origin.end)
        return node

    def _expression(self, origin: tree.Node) -> Node:
        kind = origin.kind
        if kind in ("IDENTIFIER", "MEMBER_SELECT"):
            return self._name(origin)
        if kind.endswith("_LITERAL"):
            node = _node(Form.LITERAL, origin)
            node.value = origin.value
            node.precedence = UNARY if self._source.code[origin.start] == "-" else node.precedence
        elif kind in ("METHOD_INVOCATION", "NEW_CLASS"):
            return self._call(origin)
        elif kind in OPERATORS:
            return self._binary(origin)
        elif kind in ("CONDITIONAL_AND", "CONDITIONAL_OR"):
            node = _node(Form.AND if kind == "CONDITIONAL_AND" else Form.OR, origin)
            node.precedence = AND if node.form is Form.AND else OR
            for side in map(self.expression, origin.children):
                node.adopt("operand", *(side.children if side.form is node.form and not side.wrapped else [side]))
        elif kind == "LOGICAL_COMPLEMENT":
            node = _node(Form.NOT, origin).adopt("operand", self._part(origin, "expression"))
            node.precedence = UNARY
        elif kind == "CONDITIONAL_EXPRESSION":
            node = _node(Form.CHOICE, origin)
            for role, part in zip(("test", "then", "otherwise"), origin.children, strict=True):
                node.adopt(role, self.expression(part)).precedence = CHOICE
        elif kind == "ARRAY_ACCESS":
            node = _node(Form.INDEX, origin).adopt("owner", self._part(origin, "expression"))
            node.adopt("key", self._part(origin, "index")).effect = hazards.LOOKS
        elif kind.endswith("ASSIGNMENT") or kind in STEPPINGS:
            return self._store(origin)
        elif kind == "LAMBDA_EXPRESSION":
            return self._closure(origin)
        elif kind == "SWITCH_EXPRESSION":
            node = self._switch(origin)
            node.precedence = CHOICE
        else:
            return self._other(origin)
        return node

    def _name(self, origin: tree.Node) -> Node:
        symbol = origin.symbol
        if origin.kind == "IDENTIFIER" and origin.name in ("this", "super"):
            node = _node(Form.NAME, origin, origin.name)
            node.variable, node.reads = self.receiver, True
            return node
        if symbol is None or symbol.kind in (*CLASSES, "PACKAGE") or origin.name in ("class", "this"):
            node = _node(Form.OTHER, origin, self._source.code[origin.start : origin.end])
            node.effect = Effect.NONE if symbol and origin.type else Effect.UNKNOWN
            return node
        if origin.kind == "IDENTIFIER":
            node = _node(Form.NAME, origin)
            node.reads, node.type = True, origin.type
            self._mention(node, symbol)
            return node
        node = _node(Form.MEMBER, origin, origin.name).adopt("owner", self._part(origin, "expression"))
        node.effect = self._dereference(node["owner"]) | (Effect.NONE if "final" in symbol.flags else Effect.READS)
        return node

    def _dereference(self, owner: Node) -> Effect:
        """A reference is taken to be null only where the snippet suggests that it can be."""
        if owner.form in (Form.LITERAL, Form.OTHER) or (
            owner.variable and owner.origin.symbol not in self._may_be_null
        ):
            return Effect.NONE
        return (
            Effect.NONE if owner.form is Form.MEMBER and owner.origin.symbol not in self._may_be_null else Effect.FAILS
        )

    def _call(self, origin: tree.Node) -> Node:
        node = _node(Form.CALL, origin)
        if selected := origin.get("methodSelect"):
            node.adopt("owner", self._part(selected, "expression")).name = selected.name
            node.effect = hazards.effect_of_call(origin.symbol)
        else:
            node.adopt("owner", self._part(origin, "enclosingExpression"))
            node.name = re.sub("<.*", "", self._source.code[origin["identifier"].start : origin["identifier"].end])
            node.operator, node.effect = "new", hazards.effect_of_construction(origin.symbol)
        if owner := node.get("owner"):
            node.effect |= self._dereference(owner)
        node.adopt("argument", *map(self.expression, origin.all("arguments")))
        return node.adopt("item", *map(self._closure, origin.all("classBody")))

    def _binary(self, origin: tree.Node) -> Node:
        left, right = map(self.expression, origin.children)
        node = _node(Form.COMPARE if origin.kind in tree.COMPARISONS else Form.BINARY, origin)
        node.operator, node.precedence = OPERATORS[origin.kind]
        if node.operator in ("==", "!=") and not {left.type, right.type} & PRIMITIVES:
            node.name = "identity"
        divides = node.operator in "/%" and origin.type in ("int", "long") and not right.value
        by_identity = node.precedence == EQUALITY and not {left.type, right.type} & PRIMITIVES
        joins = origin.type == "java.lang.String"
        if divides or not (by_identity or joins or {left.type, right.type} <= PRIMITIVES):
            node.effect = Effect.FAILS
        elif joins and not {left.type, right.type} <= {*PRIMITIVES, origin.type}:
            node.effect = Effect.READS
        return node.adopt("left", left).adopt("right", right)

    def _store(self, origin: tree.Node) -> Node:
        node = _node(Form.OTHER, origin, origin.kind)
        stepping = origin.kind in STEPPINGS
        node.adopt("value", None if stepping else self._part(origin, "expression"))
        target = self.expression(origin["expression" if stepping else "variable"])
        if stepping:
            node.operator, node.precedence = "+" if "INCREMENT" in origin.kind else "-", UNARY
        else:
            node.operator, node.precedence = OPERATORS.get(origin.kind.removesuffix("_ASSIGNMENT"), ("", 0))[0], 0
        target.reads, target.writes = bool(node.operator), target.variable is not None
        if not target.variable or target.variable.scope is Scope.OUTER:
            target.effect |= Effect.WRITES
        if (symbol := target.origin.symbol) and "final" in symbol.flags:
            target.anchor = f"it assigns `{symbol.name}`, which is final"
        return node.adopt("target", target)

    def _closure(self, origin: tree.Node) -> Node:
        node = _node(Form.CLOSURE, origin)
        node.precedence = 1
        self._closures += 1
        for part in origin.all("members") if origin.kind in CLASSES else [origin]:
            node.adopt("target", *map(self._binding, part.all("parameters")))
            for body in [part] if part.kind == "BLOCK" else part.all("body", "initializer"):
                node.adopt("body", self.block(body) if body.kind == "BLOCK" else self.expression(body))
        self._closures -= 1
        return node

    def _other(self, origin: tree.Node) -> Node:
        if origin.kind == "VARIABLE":
            return self._binding(origin)
        is_array = origin.kind == "NEW_ARRAY"
        types = " ".join(self._source.code[part.start : part.end] for part in origin.all("type"))
        node = _node(Form.COLLECTION if is_array else Form.OTHER, origin, f"{origin.kind} {origin.name}{types}")
        node.precedence = OTHER_PRECEDENCES.get(origin.kind, node.precedence)
        node.adopt("item", *(self.expression(part) for part in origin.children if part.role not in TYPE_ROLES))
        if is_array:
            node.effect = Effect.CREATES | (Effect.FAILS if origin.get("dimensions") else Effect.NONE)
        elif origin.kind == "MEMBER_REFERENCE":
            node.effect = (
                hazards.effect_of_call(origin.symbol) if _is_foreign_or_accessor(origin.symbol) else Effect.UNKNOWN
            )
        elif origin.kind == "TYPE_CAST" and node.children[0].type not in PRIMITIVES:
            node.effect = Effect.FAILS
        return node


def _is_foreign_or_accessor(method: Symbol | None) -> bool:
    if method and method.own and method.owner:
        is_getter = method.name.startswith(("get", "is")) and not method.members
        return any(
            field.kind != "METHOD" and method.name.lower().endswith(field.name.lower())
            for field in method.owner.members
        ) and (is_getter or method.owner.kind == "RECORD")
    return method is not None


def _node(form: Form, origin: tree.Node, name: str = "") -> Node:
    return Node(form, origin.start, origin.end, name=name, origin=origin)
