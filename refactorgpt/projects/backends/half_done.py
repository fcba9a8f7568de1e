"""Steps that change some of a file's like places and leave others, so that it would say one thing in two ways."""

from refactorgpt.code.clones import shape
from refactorgpt.code.nodes import size_of
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.engine.planner import Kind, State
from refactorgpt.techniques.base import Move, Phase, Wishes

LEAST_TWIN = 6
"""Tokens. Smaller code is alike by chance."""
SET_A_STYLE = ("use_lambda", "use_entries")
"""These techniques change how a whole file says something."""


def half_done(end: State) -> set[str]:
    """The keys of those on the way to this version."""
    program = end.program
    untouched = {shape(each) for each in program.module.nodes if each.origin and each.origin.node is each}
    styles = {state.technique for state in end.path() if state.technique and state.technique.name in SET_A_STYLE}
    mixed = {kind for kind in styles if any(isinstance(each, Move) for each in kind(program, Wishes()).offers())}
    return {state.key for state in end.path() if state.technique in mixed or _leaves_a_twin(state, untouched, program)}


def _leaves_a_twin(state: State, untouched: set[int], program: Program) -> bool:
    kind, move = state.technique, state.move
    if not kind or not isinstance(move, Move) or kind.phase is not Phase.SIMPLIFY or kind.clears_up:
        return False
    is_replaced = move.place[0] in move.changes and size_of(move.place) >= LEAST_TWIN
    return (is_replaced and untouched.issuperset(map(shape, move.place))) or _is_still_on_offer(kind, move, program)


def _is_still_on_offer(kind: Kind, move: Move, program: Program) -> bool:
    """For the same reason, elsewhere in its function. What reshapes code is weighed for each place by itself."""
    routine = program.routine(move.routine.function.callee)
    try:
        offers = kind(program, Wishes()).look_at(routine) if routine and not kind.reshapes else ()
        return any(isinstance(each, Move) and each.why == move.why for each in offers)
    except Unwritable:
        return False
