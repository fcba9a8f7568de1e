"""What evaluating code can do besides giving a value, and so where it may move."""

import functools

from refactorgpt.analysis.flow import variables_read, variables_written
from refactorgpt.analysis.skeleton import Effect, Form, Function, Node, Scope, walk

ACTS = Effect.WRITES | Effect.PRINTS
PLAIN_TYPES = {"int", "long", "float", "double", "char", "bool", "boolean", "str", "java.lang.String"}


def effect_of(*nodes: Node) -> Effect:
    """A closure counts as if it ran at once, since the call that takes it usually runs it."""
    total = Effect.NONE
    for node in walk(nodes):
        total |= node.effect | (_summary(node.callee) if node.callee else Effect.NONE)
    return total


def is_pure(*nodes: Node) -> bool:
    """Changes nothing, though it may fail."""
    return not effect_of(*nodes) & ACTS and not any(node.writes and not _is_inner(node) for node in walk(nodes))


def is_harmless(*nodes: Node) -> bool:
    """Evaluating it once more, or once less, cannot be noticed."""
    return is_pure(*nodes) and not effect_of(*nodes) & Effect.FAILS


def makes_an_object(node: Node) -> bool:
    """Whether its value may be new each time, so that one object and two equal ones could be told apart."""
    is_plain = node.type in PLAIN_TYPES or node.name in ("sum", "min", "max")
    return not is_plain and bool(effect_of(node) & Effect.CREATES)


def disturbs(code: list[Node], expression: Node) -> bool:
    """Whether running `code` can change what `expression` gives."""
    if set(variables_written(code)) & set(variables_read([expression])):
        return True
    if not effect_of(expression) & Effect.READS and all(map(_holds_a_fixed_value, expression.walk())):
        return False
    # A plain store to a field changes that field alone.
    seen = {node.name for node in expression.walk()}
    only_fields = all(node.form not in (Form.CALL, Form.INDEX) or _looks_at_text(node) for node in expression.walk())
    for node in walk(code):
        if (node.effect | (_summary(node.callee) if node.callee else Effect.NONE)) & Effect.WRITES:
            stored = _fields_stored(node, frozenset())
            if stored is None or not only_fields or stored & seen:
                return True
    return False


def is_conditional(node: Node, within: Node) -> bool:
    """Whether evaluating `within` may evaluate `node` not at all, or more than once."""
    for inner in (node, *node.ancestors()):
        around = inner.parent
        if inner is within or around is None:
            return False
        first = inner is around.children[0]
        if around.form in (Form.AND, Form.OR, Form.CHOICE, Form.COMPREHENSION) and not first:
            return True
        if around.form in (Form.CLOSURE, Form.LOOP) or inner.form in (Form.BLOCK, Form.CASE) or around.name == "lazy":
            return True
    return False


def evaluated_before(node: Node, within: Node) -> list[Node]:
    """The parts of `within` that are evaluated before `node`."""
    earlier: list[Node] = []
    for inner in (node, *node.ancestors()):
        if inner is within or inner.parent is None:
            break
        siblings = inner.parent.children
        earlier += siblings[: siblings.index(inner)]
        if inner.parent.form is Form.ASSIGN and inner.role == "value":
            # `total += f()` reads the target first, and Java evaluates the parts of any target first.
            target = inner.parent["target"]
            earlier += [target] if inner.parent.operator and not target.variable else target.children
    return earlier


def can_move_before(expression: Node, statement: Node) -> bool:
    """Whether evaluating `expression` just before `statement`, and not where it stands, makes no difference."""
    is_bound = any(_is_bound_in(node, statement, expression) for node in expression.walk())
    return not is_bound and _commutes(expression, expression, statement)


def can_move_to(expression: Node, place: Node) -> bool:
    """Whether evaluating `expression` at `place`, and not just before the statement there, makes no difference."""
    repeats = any(
        around.form in (Form.LOOP, Form.COMPREHENSION)
        for around in place.ancestors()
        if place.statement.contains(around)
    )
    return not (repeats and is_conditional(place, place.statement)) and _commutes(expression, place, place.statement)


def _commutes(expression: Node, place: Node, statement: Node) -> bool:
    earlier = evaluated_before(place, statement)
    if disturbs(earlier, expression):
        return False
    if is_conditional(place, statement):
        return is_harmless(expression)
    if is_harmless(expression):
        return True
    return is_harmless(*earlier) and (is_pure(expression) or not effect_of(*earlier) & Effect.READS)


def _is_bound_in(node: Node, statement: Node, expression: Node) -> bool:
    """It names a variable that a comprehension, lambda or pattern around the expression introduces."""
    if not node.variable:
        return False
    bindings = [mention for mention in node.variable.writes if mention.role != "target" or _is_inner(node)]
    return any(statement.contains(mention) and not expression.contains(mention) for mention in bindings)


def _is_inner(node: Node) -> bool:
    return node.variable is not None and node.variable.scope is Scope.INNER


def _holds_a_fixed_value(node: Node) -> bool:
    """Without types, a name may hold a list, whose truth, sum or comparison changes with its contents."""
    return node.form is not Form.NAME or node.parent is None or bool(node.type) or node.parent.form is Form.COMPARE


def _looks_at_text(node: Node) -> bool:
    return node.form is Form.CALL and not node.effect & Effect.READS and not node.callee


def _fields_stored(node: Node, visiting: frozenset[Function]) -> set[str] | None:
    """None if it may change more than named fields."""
    if not node.callee:
        return {node.name} if node.form in (Form.MEMBER, Form.NAME) else None
    if node.callee.replaceable:
        return None
    stored: set[str] = set()
    for inner in () if node.callee in visiting else walk([node.callee.body]):
        if inner.callee or inner.effect & Effect.WRITES:
            more = _fields_stored(inner, visiting | {node.callee})
            if more is None:
                return None
            stored |= more
    return stored


@functools.lru_cache(maxsize=512)
def _summary(function: Function) -> Effect:
    total = Effect.NONE
    seen, pending = {function}, [function]
    while pending:
        current = pending.pop()
        if current.replaceable or current.off_limits:
            return Effect.UNKNOWN
        for node in current.nodes:
            # A loop or a recursion may not end, which is as noticeable as failing.
            total |= node.effect | (Effect.FAILS if node.form is Form.LOOP or node.callee in seen else Effect.NONE)
            if node.callee and node.callee not in seen:
                seen.add(node.callee)
                pending.append(node.callee)
    return total
