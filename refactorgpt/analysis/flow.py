"""Which values of local variables reach which places. In doubt, a value is taken to reach."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Scope, Variable, jump_target, walk

CONDITIONAL = (Form.AND, Form.OR, Form.CHOICE, Form.COMPREHENSION, Form.CLOSURE, Form.BLOCK)


@dataclass(eq=False, slots=True)
class Point:
    """A stretch of code with no branch. Its reads come before its writes."""

    reads: set[Variable] = field(default_factory=set)
    writes: list[Node] = field(default_factory=list)
    kills: set[Variable] = field(default_factory=set)
    next: "list[Point]" = field(default_factory=list)
    previous: "list[Point]" = field(default_factory=list)


class Flow:
    def __init__(self, statements: list[Node]) -> None:
        self._points: list[Point] = []
        self._at: dict[Node, Point] = {}
        self._before: dict[Node, Point] = {}
        self._after: dict[Node, Point] = {}
        self._again: dict[Node, Point] = {}
        self.entry = self._point()
        self.exit = self._point()
        _link(self._sequence(statements, self.entry), self.exit)

    def is_read_after(self, statement: Node, variable: Variable) -> bool:
        return variable.captured or self._is_live(self._after[statement], variable)

    def is_needed_on_entry(self, variable: Variable, at_exit: bool = False) -> bool:
        """`at_exit` says that the variable is read once these statements are done."""
        return self._is_live(self.entry, variable, at_exit)

    def sources(self, read: Node) -> set[Node | None]:
        """The writes whose value this mention may read. None stands for whatever the variable held on entry."""
        assert read.variable
        return self._sources(self._at[read], read.variable)

    def sources_before(self, statement: Node, variable: Variable) -> set[Node | None]:
        return self._sources(self._before[statement], variable)

    def is_set_before(self, statement: Node, variable: Variable) -> bool:
        sources = self.sources_before(statement, variable)
        if None in sources and variable.scope is not Scope.PARAMETER:
            return False
        return not any(source and _is_bare_declaration(source) for source in sources)

    def is_reachable(self, statement: Node) -> bool:
        return self._before[statement] in self._reachable

    @functools.cached_property
    def _reachable(self) -> set[Point]:
        return set(self._onward(self.entry, None))

    def _is_live(self, start: Point, variable: Variable, at_exit: bool = False) -> bool:
        points = self._onward(start, variable)
        return any(variable in point.reads or (at_exit and point is self.exit) for point in points)

    def _onward(self, start: Point, variable: Variable | None) -> Iterator[Point]:
        seen, pending = {start}, [start]
        while pending:
            point = pending.pop()
            yield point
            if variable not in point.kills:
                pending += [other for other in point.next if other not in seen]
                seen.update(point.next)

    def _sources(self, start: Point, variable: Variable) -> set[Node | None]:
        found: set[Node | None] = set()
        seen, pending = set(start.previous), list(start.previous)
        while pending:
            point = pending.pop()
            found.update(write for write in point.writes if write.variable is variable)
            if point is self.entry:
                found.add(None)
            elif variable not in point.kills:
                pending += [other for other in point.previous if other not in seen]
                seen.update(point.previous)
        return found

    def _point(self, *previous: Point | None) -> Point:
        point = Point()
        self._points.append(point)
        for earlier in previous:
            _link(earlier, point)
        return point

    def _evaluate(self, parts: list[Node], previous: Point | None) -> Point:
        point = self._point(previous)
        for part in parts:
            self._note(part, point, certain=True)
        return point

    def _note(self, node: Node, point: Point, certain: bool) -> None:
        if node.variable and node.variable.is_local:
            self._at[node] = point
            if node.reads:
                point.reads.add(node.variable)
            if node.writes or node.declares:
                point.writes.append(node)
                if certain:
                    point.kills.add(node.variable)
        for child in node.children:
            self._note(child, point, certain and node.form not in CONDITIONAL)

    def _sequence(self, statements: list[Node], point: Point | None) -> Point | None:
        for statement in statements:
            self._before[statement] = self._point(point)
            self._after[statement] = self._point()
            end = self._statement(statement, self._before[statement])
            _link(end, self._after[statement])
            point = self._after[statement] if self._after[statement].previous else None
        return point

    def _block(self, block: Node | None, point: Point | None) -> Point | None:
        return self._sequence(block.children, point) if block else point

    def _statement(self, node: Node, start: Point) -> Point | None:
        if node.form in LOOPS:
            return self._loop(node, start)
        if node.form is Form.TRY:
            return self._attempt(node, start)
        point = self._evaluate([part for part in node.children if part.form not in (Form.BLOCK, Form.CASE)], start)
        if node.form is Form.IF:
            return self._join(self._block(node["then"], point), self._block(node.get("otherwise"), point))
        if node.form is Form.SWITCH:
            return self._switch(node, point)
        if node.form in (Form.BREAK, Form.CONTINUE):
            self._jump(node, point)
        leaves = node.form in (Form.RETURN, Form.THROW, Form.BREAK, Form.CONTINUE)
        return None if leaves else self._block(node.get("body"), point)

    def _join(self, *ends: Point | None) -> Point | None:
        return self._point(*ends) if any(ends) else None

    def _jump(self, node: Node, point: Point) -> None:
        table = self._after if node.form is Form.BREAK else self._again
        target = jump_target(node)
        for around in [target] if target else node.ancestors():
            _link(point, table.get(around))

    def _loop(self, node: Node, start: Point) -> Point | None:
        head = self._point(self._evaluate(node.all("source") + node.all("start"), start))
        tested = self._evaluate(node.all("test"), head)
        again = self._again[node] = self._point()
        entered = self._evaluate(node.all("target"), tested)
        _link(self._block(node["body"], entered), again)
        _link(self._evaluate(node.all("update"), again), head)
        test = node.get("test")
        endless = node.form is Form.LOOP and (test is None or test.value is True)
        return None if endless else self._block(node.get("otherwise"), tested)

    def _switch(self, node: Node, point: Point) -> Point | None:
        ends: list[Point | None] = []
        falling = None
        for case in node.all("case"):
            point = self._evaluate(case.all("label"), point)
            falling = self._block(case["body"], self._point(point, falling))
            if case.operator != ":":
                ends.append(falling)
                falling = None
        has_default = any(case.name == "default" for case in node.all("case"))
        return self._join(*ends, falling, None if has_default else point)

    def _attempt(self, node: Node, start: Point) -> Point | None:
        first = len(self._points)
        body = self._block(node["body"], self._evaluate(node.all("resource"), start))
        failing = self._point(start, *self._points[first:])
        ends = [self._block(node.get("otherwise"), body)]
        ends += [self._block(case["body"], self._evaluate(case.all("label"), failing)) for case in node.all("case")]
        if final := node.get("final"):
            end = self._block(final, self._point(*self._points[first:]))
            return end if any(ends) else None
        return self._join(*ends)


@functools.lru_cache(maxsize=256)
def flow_of(function: Function) -> Flow:
    return Flow(function.body.children)


def variables_written(nodes: list[Node]) -> list[Variable]:
    return list(dict.fromkeys(node.variable for node in walk(nodes) if node.variable and node.writes))


def variables_read(nodes: list[Node]) -> list[Variable]:
    return list(dict.fromkeys(node.variable for node in walk(nodes) if node.variable and node.reads))


def _link(earlier: Point | None, later: Point | None) -> None:
    if earlier and later:
        earlier.next.append(later)
        later.previous.append(earlier)


def _is_bare_declaration(node: Node) -> bool:
    return node.declares and not node.writes


def webs(function: Function, variable: Variable) -> list[list[Node]]:
    """A variable's mentions, in groups that never see each other's values. Each could be a variable of its own."""
    groups: list[set[Node | None]] = []
    for mention in variable.mentions:
        linked = {mention, *(flow_of(function).sources(mention) if mention.reads else ())}
        if variable.scope is not Scope.PARAMETER:
            linked = {node for node in linked if node and (node is mention or not _is_bare_declaration(node))}
        groups = [g for g in groups if not g & linked] + [linked.union(*(g for g in groups if g & linked))]
    found = [
        sorted(filter(None, group), key=lambda node: (node.statement.start, node.writes, node.start))
        for group in groups
    ]
    return sorted(
        (group for group in found if not all(map(_is_bare_declaration, group))), key=lambda group: group[0].start
    )
