"""Steps that change some of a file's like places and leave others, so that it would say one thing in two ways."""

import re

from refactorgpt.code.clones import shape
from refactorgpt.code.expressions import Expression
from refactorgpt.code.nodes import Node, size_of
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.engine.planner import Kind, State
from refactorgpt.techniques.base import Move, Phase, Wishes

LEAST_TWIN = 6
"""Tokens. Smaller code is alike by chance."""
QUOTE = re.compile("`[^`]*`")


def half_done(end: State) -> set[str]:
    """The keys of those on the way to this version."""
    program = end.program
    untouched = {shape(each) for each in program.module.nodes if _is_as_read(each)}
    styles = {state.technique for state in end.path() if state.technique and state.technique.sets_a_style}
    mixed = {kind for kind in styles if any(isinstance(each, Move) for each in kind(program, Wishes()).offers())}
    return {state.key for state in end.path() if state.technique in mixed or _leaves_a_twin(state, untouched, program)}


def _leaves_a_twin(state: State, untouched: set[int], program: Program) -> bool:
    kind, move = state.technique, state.move
    if not kind or not isinstance(move, Move) or kind.phase is not Phase.SIMPLIFY:
        return False
    if kind.clears_up and not (isinstance(move.place[0], Expression) and _is_as_read(move.place[0])):
        return False
    is_replaced = move.place[0] in move.changes and size_of(move.place) >= LEAST_TWIN
    return (is_replaced and untouched.issuperset(map(shape, move.place))) or _is_still_on_offer(kind, move, program)


def _is_still_on_offer(kind: Kind, move: Move, program: Program) -> bool:
    """For the same reason, elsewhere in its function. What reshapes code is weighed for each place by itself."""
    routine = program.routine(move.routine.function.callee)
    try:
        offers = kind(program, Wishes()).look_at(routine) if routine and not kind.reshapes else ()
        return any(isinstance(each, Move) and _reason(each) == _reason(move) for each in offers)
    except Unwritable:
        return False


def _reason(move: Move) -> tuple[type, str]:
    """Without the code that it quotes."""
    return type(move.place[0]), QUOTE.sub("", move.why) if isinstance(move.place[0], Expression) else move.why


def _is_as_read(node: Node) -> bool:
    return node.origin is not None and node.origin.node is node
