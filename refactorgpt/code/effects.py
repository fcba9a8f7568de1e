"""What evaluating code can do besides giving a value, and so where it may move."""

from collections.abc import Iterable, Iterator, Sequence

from refactorgpt.code.expressions import (
    PLAIN,
    Call,
    Callee,
    Choice,
    Comprehension,
    Expression,
    Form,
    Global,
    Index,
    Keyword,
    Lambda,
    Local,
    Logical,
    Member,
    New,
    Store,
)
from refactorgpt.code.nodes import NO_NAMES, Effect, Names, Node, per_node, same
from refactorgpt.code.statements import Assign, Block, Definition, For, Function, If, Other, While, escapes
from refactorgpt.code.variables import reads, stored_by, writes, writes_of

MUTATORS = frozenset(
    "add addAll addFirst addLast append appendleft clear discard extend insert merge offer poll pop popleft push put "
    "putAll putIfAbsent remove removeFirst removeLast reverse set setdefault sort update".split()
)
"""Methods that change the container which they are called on, and nothing else."""

AT_ONCE = frozenset("sum min max any all list tuple set frozenset dict sorted join next extend".split())
"""These take in a generator at once, so that it cannot see a later value of a variable."""


@per_node
def effect_of(node: Node) -> Effect:
    """A lambda counts as if it ran at once, since the call that takes it usually runs it."""
    total = node.effect
    if isinstance(node, Call | New) and node.callee:
        total |= node.callee.effect
    for child in () if isinstance(node, Definition) else node.children:
        if (inner := effect_of(child)) is not total:
            total |= inner
    return total


def effects_of(nodes: Iterable[Node]) -> Effect:
    total = Effect.NONE
    for each in nodes:
        total |= effect_of(each)
    return total


def is_pure(*nodes: Node) -> bool:
    """Changes nothing, though it may fail."""
    return not any(writes(each) or effect_of(each) & Effect.ACTS for each in nodes)


def is_harmless(*nodes: Node) -> bool:
    """Evaluating it once more, or once less, cannot be noticed."""
    return not any(writes(each) or effect_of(each) & _NOTICED for each in nodes)


def is_fixed(expression: Expression) -> bool:
    """It is harmless, and has the same value wherever it stands."""
    return not reads(expression) and not writes(expression) and effect_of(expression) is Effect.NONE


def makes_an_object(expression: Expression) -> bool:
    """Whether its value may be new each time, so that one object and two equal ones could be told apart."""
    return expression.type not in PLAIN and bool(effect_of(expression) & Effect.CREATES)


def changed_container(node: Node) -> Expression | None:
    """The list, array or map that this stores into."""
    if isinstance(node, Call):
        return node.owner if node.name in MUTATORS and not (node.callee and node.callee.is_own) else None
    if isinstance(node, Assign) and node.operator and isinstance(node.target, Local) and node.effect & Effect.WRITES:
        return node.target
    return next((target.owner for target in node.targets if isinstance(target, Index)), None)


def changed_containers(node: Node) -> list[Expression]:
    """Each that it stores into. `changed_container` gives none for unpacking, which may set more than one thing."""
    if entered := [each.owner for each in stored_by(node) if isinstance(each, Index)]:
        return entered
    return [container] if (container := changed_container(node)) else []


def root_of(expression: Expression) -> Expression:
    while isinstance(expression, Index | Member) or (isinstance(expression, Call) and expression.owner):
        expression = expression.owner or expression
    return expression


def disturbs(code: Sequence[Node], expression: Node, private: Names = NO_NAMES) -> bool:
    """Whether running `code` can change what `expression` gives. Nothing else refers to what `private` names hold."""
    if not reads(expression).isdisjoint(writes_of(code)):
        return True
    if not effects_of(code) & Effect.WRITES or not _looks_into_objects(expression):
        return False
    return any(_changes(writer, expression, private) for each in code for writer in _writers(each))


def moves_target(code: Node, target: Expression, private: Names = NO_NAMES) -> bool:
    """Whether running `code` can change which place `target` stands for."""
    return any(disturbs([code], part, private) for part in target.children)


def path_to(part: Node, whole: Node) -> list[Node]:
    """From `whole` down to `part`."""
    path = [whole]
    while path[-1] is not part:
        path.append(next(child for child in path[-1].children if part in child.nodes))
    return path


def is_conditional(part: Node, whole: Node) -> bool:
    """Whether evaluating `whole` may evaluate `part` not at all, or more than once."""
    path = path_to(part, whole)
    for around, inner in zip(path, path[1:], strict=False):  # noqa: RUF007
        is_lazy = isinstance(around, Form | Other) and around.kind in ("chain", "assert", "switch")
        if (is_lazy or isinstance(around, Logical | Choice | If | For)) and inner is not around.children[0]:
            return True
        if isinstance(around, Comprehension) and part not in around.clauses[0].source.nodes:
            return True
        if isinstance(around, Lambda | While | Block) or (isinstance(around, For) and not around.starts):
            return True
    return False


def runs_later(part: Node, whole: Node) -> bool:
    """Whether `part` stands in a lambda, a generator or a class that may still be used once `whole` is over."""
    path = path_to(part, whole)
    for at, around in enumerate(path[:-1]):
        taker = path[at - 1] if at else None
        is_taken = isinstance(taker, Call) and taker.name in AT_ONCE
        is_lazy = isinstance(around, Comprehension) and around.kind == "generator" and not is_taken
        is_a_key = isinstance(taker, Keyword) and taker.name == "key"
        if isinstance(around, Comprehension) and part in around.clauses[0].source.nodes:
            continue
        if is_lazy or (isinstance(around, Lambda | Definition) and not is_a_key):
            return True
    return False


def evaluated_before(part: Node, whole: Node) -> list[Node]:
    earlier: list[Node] = []
    path = path_to(part, whole)
    for around, inner in zip(path, path[1:], strict=False):  # noqa: RUF007
        for sibling in around.children[: around.children.index(inner)]:
            # Looking a method up is no event, though working out its owner may be.
            is_method = isinstance(around, Call) and sibling is around.function and isinstance(sibling, Member)
            earlier += sibling.children if is_method else [sibling]
        if isinstance(around, Assign | Store) and inner is around.value:
            # `total += f()` reads the target first, and Java evaluates the parts of any target first.
            earlier += [around.target] if around.operator else around.target.children
    return earlier


def commutes(expression: Expression, place: Node, statement: Node, private: Names = NO_NAMES) -> bool:
    """Whether it makes no difference if `expression` is evaluated at `place` or just before the statement there."""
    earlier = evaluated_before(place, statement)
    if disturbs(earlier, expression, private) or (runs_later(place, statement) and not is_fixed(expression)):
        return False
    if is_conditional(place, statement):
        repeats = any(isinstance(each, While | For | Lambda | Comprehension) for each in path_to(place, statement))
        return is_harmless(expression) and not (repeats and disturbs([statement], expression, private))
    return all(can_swap(each, expression, private) for each in earlier)


def can_swap(first: Node, second: Node, private: Names = NO_NAMES) -> bool:
    """Whether two pieces of code can run in either order."""
    if disturbs([first], second, private) or disturbs([second], first, private) or writes(first) & writes(second):
        return False
    is_noticed = [bool(effect_of(each) & _NOTICED or escapes(each)) for each in (first, second)]
    return not all(is_noticed)


def summarise(functions: Sequence[Function]) -> None:
    """Gives each function's callee what a call of it does. Call it before any effect is asked for."""
    calls: dict[Callee, set[Callee]] = {}
    for function in functions:
        callee, parts = function.callee, function.body.nodes
        known = (each.callee for each in parts if isinstance(each, Call | New) and each.callee)
        calls[callee] = {other for other in known if other.is_own}
        callee.stores = NO_NAMES
        private = _always_new(function)
        for part in parts:
            container = changed_container(part)
            is_own_business = isinstance(container, Local) and container.name in private
            effect = part.effect & ~Effect.WRITES if is_own_business else part.effect
            # A loop may not end, which is as noticeable as failing.
            callee.effect |= effect | Effect.FAILS if isinstance(part, While) else effect
            if effect & Effect.WRITES and callee.stores is not None:
                stored = _stored_names(part)
                callee.stores = None if stored is None else callee.stores | stored
        if callee.is_replaceable or function.off_limits or "synchronized" in function.modifiers:
            callee.effect, callee.stores = callee.effect | Effect.UNKNOWN, None
    for callee in calls:
        for other in _reached_from(callee, calls):
            callee.effect |= other.effect | Effect.FAILS if other is callee else other.effect
            callee.stores = None if callee.stores is None or other.stores is None else callee.stores | other.stores


def is_new_object(expression: Expression) -> bool:
    is_call = isinstance(expression, Call) and (expression.effect & Effect.WRITES or expression.callee)
    return bool(expression.effect & Effect.CREATES) and not is_call


_NOTICED = Effect.ACTS | Effect.FAILS


def _always_new(function: Function) -> set[str]:
    """The variables that only ever hold an object made in this function."""
    made, others = set[str](), {parameter.name for parameter in function.parameters}
    for node in function.body.nodes:
        is_new = isinstance(node, Assign) and isinstance(node.target, Local) and is_new_object(node.value)
        (made if is_new else others).update(each.name for each in stored_by(node) if isinstance(each, Local))
    return made - others


def _reached_from(start: Callee, calls: dict[Callee, set[Callee]]) -> set[Callee]:
    seen, pending = set(calls[start]), list(calls[start])
    while pending:
        new = calls.get(pending.pop(), set()) - seen
        seen |= new
        pending += new
    return seen


def _writers(node: Node) -> Iterator[Node]:
    if effect_of(node) & Effect.WRITES:
        callee = node.callee if isinstance(node, Call | New) else None
        if node.effect & Effect.WRITES or (callee and callee.effect & Effect.WRITES):
            yield node
        for child in node.children:
            yield from _writers(child)


def _stored_names(writer: Node) -> Names | None:
    """The fields and globals that it sets, if that is all that it does."""
    named = [target.name for target in writer.targets if isinstance(target, Member | Global)]
    if named and len(named) == len(writer.targets):
        return frozenset(named)
    return writer.callee.stores if isinstance(writer, Call) and writer.callee and writer.callee.is_own else None


def _looks_into_objects(expression: Node) -> bool:
    """Without a type, a name may hold a list, whose truth, sum or comparison changes with its contents."""
    if effect_of(expression) & Effect.READS:
        return True
    operands = (each for part in expression.nodes for each in part.children if isinstance(each, Local))
    return any(
        not each.type or each.type.startswith(("list", "dict", "set", "sequence", "generator")) for each in operands
    )


def _changes(writer: Node, expression: Node, private: Names) -> bool:
    if (stored := _stored_names(writer)) is not None:
        named = (each.name for each in expression.nodes if isinstance(each, Member | Global))
        asks = any(isinstance(each, Call) and effect_of(each) & Effect.READS for each in expression.nodes)
        return asks or not stored.isdisjoint(named)
    changing = [each for each in expression.nodes if isinstance(each, Local | Global) and each.type not in PLAIN]
    if container := changed_container(writer):
        if any(same(root_of(container), each) for each in changing):
            return True
        if isinstance(container, Local) and container.name in private:
            return False
    is_private = all(each.name in private if isinstance(each, Local) else _is_function(each) for each in changing)
    is_variable = any(isinstance(each, Global) and not each.is_constant for each in expression.nodes)
    calls_own = any(isinstance(each, Call) and each.callee and each.callee.is_own for each in expression.nodes)
    return not is_private or calls_own or (is_variable and not container)


def _is_function(name: Global) -> bool:
    return name.is_constant and not name.type and not name.needs_instance and not name.effect
