"""Reads a loop as a walk over the items of something, however it is written."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from refactorgpt.analysis.effects import disturbs
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.sameness import fingerprint, same
from refactorgpt.analysis.skeleton import Form, Function, Node, Variable, walk

Sum = Counter[Any]
"""A sum of terms. The key 1 has the constant, a Variable its factor, and `length_key` that of a length."""


@dataclass(frozen=True)
class Count:
    """A loop that counts `index` from `start` up to, but not to, `stop`."""

    index: Variable
    start: Sum
    stop: Sum


@dataclass(frozen=True)
class Walk:
    loop: Node
    source: Node
    target: Node | None
    """What a for-each binds each item to."""
    items: tuple[Node, ...]
    """The places in the body that stand for the current item."""
    index: Variable | None = None
    first: int = 0
    """How many items it skips."""

    @property
    def body(self) -> list[Node]:
        return self.loop["body"].children

    def uses_index(self, *nodes: Node) -> bool:
        places = (node for node in walk(nodes) if self.index and node.variable is self.index)
        return any(not any(item.contains(place) for item in self.items) for place in places)


def walk_of(loop: Node, function: Function) -> Walk | None:
    if loop.form not in (Form.FOR_EACH, Form.LOOP) or loop.get("otherwise") or loop.anchor:
        return None
    own = [
        node.variable
        for part in (*loop.all("target"), *loop.all("start"))
        for node in part.walk()
        if node.variable and node.writes
    ]
    is_rebound = any(node.writes and node.variable in own for node in loop["body"].walk())
    if is_rebound or any(variable.captured or flow_of(function).is_read_after(loop, variable) for variable in own):
        return None
    if count := count_of(loop):
        return _indexed(loop, count)
    if loop.form is Form.LOOP:
        return None
    source, target, index = loop["source"], loop["target"], None
    if source.name == "enumerate" and len(source.all("argument")) == 1 and len(target.children) == 2:
        source, index, target = source["argument"], target.children[0].variable, target.children[1]
    items = tuple(node for node in loop["body"].walk() if target.variable and node.variable is target.variable)
    return Walk(loop, source, target, items, index)


def count_of(loop: Node) -> Count | None:
    if loop.form is Form.FOR_EACH:
        bounds = loop["source"].all("argument") if loop["source"].name == "range" else []
        index = loop["target"].variable
        if index and len(bounds) in (1, 2):
            return Count(index, as_sum(bounds[0]) if len(bounds) == 2 else Counter(), as_sum(bounds[-1]))
    elif loop.form is Form.LOOP and [child.role for child in loop.children] == ["start", "test", "body", "update"]:
        start, test, update = loop["start"], loop["test"], loop["update"]
        steps_by_one = update.form is Form.ASSIGN and update.operator == "+" and update["value"].value == 1
        index = start.assigned if start.declares else None
        if (
            index
            and steps_by_one
            and test.operator == "<"
            and index is test["left"].variable is update["target"].variable
        ):
            return Count(index, as_sum(start["value"]), as_sum(test["right"]))
    return None


def as_sum(node: Node) -> Sum:
    if node.form is Form.BINARY and node.operator in "+-":
        total = as_sum(node["left"])
        (total.update if node.operator == "+" else total.subtract)(as_sum(node["right"]))
        return total
    if type(node.value) is int:
        return Counter({1: node.value})
    if whole := measured(node):
        return Counter({length_key(whole): 1})
    # After `n = len(items)`, `n` is that length.
    writes = node.variable.writes if node.variable and node.variable.is_local else []
    setting = writes[0].parent if len(writes) == 1 else None
    if setting and setting.assigned and measured(setting["value"]):
        return as_sum(setting["value"])
    return Counter({node.variable or node: 1})


def length_key(whole: Node) -> object:
    return "length", fingerprint(whole)


def measured(node: Node) -> Node | None:
    """What this is the length of."""
    if node.form is Form.CALL and node.name == "len" and len(node.all("argument")) == 1:
        return node["argument"]
    is_length = node.name in ("length", "size") and node.type == "int" and not node.all("argument")
    return node.get("owner") if is_length and not node.callee else None


def entry(node: Node) -> tuple[Node, Node] | None:
    """The container and the position of `items[i]` or `items.get(i)`."""
    if node.form is Form.INDEX:
        return node["owner"], node["key"]
    is_get = node.form is Form.CALL and node.name == "get" and node.type and "List" in (node.get("owner") or node).type
    return (node["owner"], node["argument"]) if is_get and len(node.children) == 2 else None


def _indexed(loop: Node, count: Count) -> Walk | None:
    body = loop["body"]
    found = ((node, place) for node in body.walk() if (place := entry(node)) and place[1].variable is count.index)
    items = [(node, place[0]) for node, place in found if count.stop == Counter({length_key(place[0]): 1})]
    if not items or count.start not in (Counter(), Counter({1: 1})):
        return None
    source = items[0][1]
    # Any other use of the container could change it under the loop.
    others = [node for node in body.walk() if same(node, source) and not any(node is whole for _, whole in items)]
    is_written = any(node.role == "target" for node, _ in items) or any(not measured(n.parent or n) for n in others)
    if is_written or source.form not in (Form.NAME, Form.MEMBER) or (source.type and disturbs([body], source)):
        return None
    return Walk(loop, source, None, tuple(node for node, _ in items), count.index, count.start[1])
