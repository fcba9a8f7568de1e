"""Which variables are still needed at each place, and which values reach it. In doubt, they are and they do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from refactorgpt.code.nodes import NO_NAMES, Names, Node, per_node
from refactorgpt.code.statements import (
    Block,
    Break,
    Continue,
    Declare,
    For,
    ForEach,
    If,
    Jump,
    Loop,
    Statement,
    Switch,
    Try,
    While,
    With,
    blocks_of,
    escapes,
    is_endless,
    leaves,
    swallows,
)
from refactorgpt.code.variables import bound_by, mentions, reads, reads_of, surely_writes, writes


@dataclass(frozen=True)
class _Exits:
    """What is needed where each kind of jump lands."""

    on_break: Names = NO_NAMES
    on_continue: Names = NO_NAMES
    on_label: Names = NO_NAMES
    on_error: Names = NO_NAMES


@dataclass
class Liveness:
    before: dict[Node, Names] = field(default_factory=dict)
    after: dict[Node, Names] = field(default_factory=dict)
    on_error: dict[Node, Names] = field(default_factory=dict)
    """What a handler may read if the statement fails."""

    def run(self, statements: Sequence[Statement], live: Names = NO_NAMES, exits: _Exits | None = None) -> Names:
        exits = exits or _Exits()
        for statement in reversed(statements):
            self.after[statement] = live | exits.on_error
            self.on_error[statement] = exits.on_error
            live = self.before[statement] = self._step(statement, live, exits) | exits.on_error
        return live

    def _block(self, body: Block | None, live: Names, exits: _Exits) -> Names:
        return self.run(body.statements, live, exits) if body else live

    def _step(self, statement: Statement, live: Names, exits: _Exits) -> Names:
        match statement:
            case Break(name=""):
                return exits.on_break
            case Continue(name=""):
                return exits.on_continue
            case Break() | Continue():
                return exits.on_label
            case Jump():
                return reads(statement)
            case Declare():
                return live - mentions(statement)
            case If(arms=arms, otherwise=otherwise):
                needed = self._block(otherwise, live, exits)
                for arm in reversed(arms):
                    needed = _through(arm.test, needed | self._block(arm.body, live, exits))
                return needed
            case Loop():
                return self._loop(statement, live, exits)
            case Switch():
                return self._switch(statement, live, exits)
            case Try():
                return self._attempt(statement, live, exits)
            case With(items=items, body=body):
                on_error = exits.on_error | live if swallows(statement) else exits.on_error
                inner = replace(exits, on_label=exits.on_label | live, on_error=on_error)
                return self.run(items, self._block(body, live, inner), exits)
        return _through(statement, live)

    def _loop(self, loop: Loop, live: Names, exits: _Exits) -> Names:
        ended = self._block(loop.otherwise, live, exits)
        done = NO_NAMES if is_endless(loop) else ended
        test = loop.test if isinstance(loop, While | For) else None
        updates = loop.updates if isinstance(loop, For) else ()

        def head(entered: Names) -> Names:
            if isinstance(loop, ForEach):
                bound = {variable.name for variable in bound_by(loop.target)}
                return done | ((entered | reads(loop.target)) - bound)
            return _through(test, entered | done) if test else entered

        # One more round can add only what the body needs from outside, and what is needed after a jump out of it.
        again = head(_needs(loop) | live | exits.on_label | exits.on_error)
        inner = _Exits(live, self.run(updates, again, exits), exits.on_label | again | live, exits.on_error)
        entered = self._block(loop.body, inner.on_continue, inner)
        if isinstance(loop, ForEach):
            return head(entered) | reads(loop.source)
        if isinstance(loop, For):
            return self.run(loop.starts, head(entered), exits)
        return entered if isinstance(loop, While) and loop.tests_last else head(entered)

    def _switch(self, switch: Switch, live: Names, exits: _Exits) -> Names:
        inner = replace(exits, on_break=live) if switch.takes_break else exits
        needed = NO_NAMES if any(case.is_default for case in switch.cases) else live
        following = live
        for case in reversed(switch.cases):
            following = self._block(case.body, following if case.falls_through else live, inner)
            needed |= following | reads_of(case.values)
        return _through(switch.subject, needed)

    def _attempt(self, attempt: Try, live: Names, exits: _Exits) -> Names:
        if attempt.final:
            live = self._block(attempt.final, live, exits)
            exits = replace(exits, on_error=exits.on_error | needs(attempt.final.statements))
        handled = NO_NAMES
        for handler in attempt.handlers:
            own = mentions(handler.variable) if handler.variable else NO_NAMES
            handled |= (self._block(handler.body, live, exits) - own) | reads_of(filter(None, [handler.test]))
        inner = replace(exits, on_error=exits.on_error | handled)
        entered = self._block(attempt.body, self._block(attempt.otherwise, live, exits), inner)
        return self.run(attempt.resources, entered | handled, inner)


def needs(statements: Sequence[Statement], at_end: Names = NO_NAMES) -> Names:
    """The variables whose values they may read, if those of `at_end` are read after them."""
    return Liveness().run(statements, at_end, _Exits(at_end, at_end, at_end))


@per_node
def _needs(loop: Loop) -> Names:
    return needs([*loop.body.statements, *(loop.updates if isinstance(loop, For) else ())]) | reads_of(
        loop.updates if isinstance(loop, For) else ()
    )


def _through(part: Node, live: Names) -> Names:
    return (live - surely_writes(part)) | reads(part)


Sources = frozenset[Node | None]
"""The parts that may have set a variable last. None stands for its value on entry, or for no value."""
NOWHERE: Sources = frozenset()


class Reaching:
    """The values of one variable."""

    def __init__(self, name: str, statements: Sequence[Statement]) -> None:
        self.before: dict[Node, Sources] = {}
        """For each statement, and for each test or other part of a header."""
        self.after: dict[Node, Sources] = {}
        self._name = name
        self._jumps: list[tuple[Jump, Sources]] = []
        self.at_end = self._run(statements, frozenset([None]))

    def _run(self, statements: Sequence[Statement], sources: Sources) -> Sources:
        for statement in statements:
            self.before[statement] = sources
            sources = self._step(statement, sources)
            if leaves([statement]):
                sources = NOWHERE
            self.after[statement] = sources
        return sources

    def _block(self, body: Block | None, sources: Sources) -> Sources:
        return self._run(body.statements, sources) if body else sources

    def _part(self, part: Node | None, sources: Sources) -> Sources:
        if part is None:
            return sources
        self.before[part] = sources
        if not sources or self._name not in writes(part):
            return sources
        return frozenset([part]) if self._name in surely_writes(part) else sources | {part}

    def _binding(self, target: Node | None, sources: Sources) -> Sources:
        is_bound = target is not None and any(variable.name == self._name for variable in bound_by(target))
        return frozenset([target]) if is_bound and sources else sources

    def _step(self, statement: Statement, sources: Sources) -> Sources:
        match statement:
            case Break() | Continue():
                self._jumps.append((statement, sources))
            case Declare() if self._name in mentions(statement):
                return frozenset([None])
            case If(arms=arms, otherwise=otherwise):
                ends = NOWHERE
                for arm in arms:
                    sources = self._part(arm.test, sources)
                    ends |= self._block(arm.body, sources)
                return ends | self._block(otherwise, sources)
            case Loop():
                return self._loop(statement, sources)
            case Switch(subject=subject, cases=cases):
                sources, falling, ends = self._part(subject, sources), NOWHERE, NOWHERE
                for case in cases:
                    falling = self._block(case.body, sources | falling)
                    if not case.falls_through:
                        ends, falling = ends | falling, NOWHERE
                unmatched = NOWHERE if any(case.is_default for case in cases) else sources
                return ends | falling | unmatched | self._landing(statement, Break)
            case Try():
                return self._attempt(statement, sources)
            case With(items=items, body=body):
                sources = self._run(items, sources)
                ends = self._block(body, sources) | self._landing(statement, Break)
                return ends | self._anywhere(body, sources) if swallows(statement) else ends
        return self._part(statement, sources)

    def _loop(self, loop: Loop, sources: Sources) -> Sources:
        test = loop.test if isinstance(loop, While | For) else None
        if isinstance(loop, For):
            sources = self._run(loop.starts, sources)
        elif isinstance(loop, ForEach):
            sources = self._part(loop.source, sources)
        tests_last = isinstance(loop, While) and loop.tests_last
        while True:
            tested = sources if tests_last else self._part(test, sources)
            end = self._block(loop.body, self._binding(loop.target if isinstance(loop, ForEach) else None, tested))
            end = self._run(loop.updates if isinstance(loop, For) else (), end | self._landing(loop, Continue))
            if tests_last:
                end = tested = self._part(test, end)
            if end <= sources:
                break
            sources |= end
        return self._block(loop.otherwise, NOWHERE if is_endless(loop) else tested) | self._landing(loop, Break)

    def _attempt(self, attempt: Try, sources: Sources) -> Sources:
        opened = self._run(attempt.resources, sources)
        ends = self._block(attempt.otherwise, self._block(attempt.body, opened))
        failing = self._anywhere(attempt.body, sources | opened)
        for handler in attempt.handlers:
            ends |= self._block(handler.body, self._binding(handler.variable, failing))
        if not attempt.final:
            return ends
        for inner in blocks_of(attempt)[:-1]:
            failing |= self._anywhere(inner, NOWHERE)
        last = self._block(attempt.final, ends | failing)
        return last if self._name in writes(attempt.final) else ends

    def _anywhere(self, body: Block, sources: Sources) -> Sources:
        """What the variable may hold when something in a block fails."""
        return sources.union(*(self.before[inner] for inner in body.nodes if inner in self.before))

    def _landing(self, statement: Statement, kind: type[Jump]) -> Sources:
        """A jump with a label is taken to land on everything that it leaves."""
        inside = {jump for inner in blocks_of(statement) for each in inner.statements for jump in escapes(each)}
        passing = {jump for jump in escapes(statement) if not getattr(jump, "name", "")}
        landing = (sources for jump, sources in self._jumps if isinstance(jump, kind) and jump in inside - passing)
        return NOWHERE.union(*landing)
