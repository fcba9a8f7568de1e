"""Where both versions stand, and what is known there; and how two such states become one that allows for both."""

from collections.abc import Hashable
from dataclasses import dataclass

from refactorgpt.checker.structure.graph import Graph, Instruction, Variable
from refactorgpt.checker.structure.terms import UNSET, Term, Terms

Values = dict[Variable, Term]
Fact = tuple[Term, bool | None]
"""A test and how it came out; or, with None, an operation that has been made and did not fail."""
Places = tuple[Instruction, Instruction]


@dataclass(frozen=True)
class State:
    places: Places
    values: tuple[Values, Values]
    heap: Term
    facts: frozenset[Fact] = frozenset()

    @property
    def key(self) -> Hashable:
        """States with one key have the same variables. One that is not set yet has no value."""
        return self.places, frozenset(self.values[0]), frozenset(self.values[1])

    def trimmed(self, graphs: tuple[Graph, Graph]) -> "State":
        """Without what nothing will read."""
        before, after = (
            {
                variable: term
                for variable, term in values.items()
                if graph.live[place.index] & variable.bit and term.constant != UNSET
            }
            for graph, place, values in zip(graphs, self.places, self.values, strict=True)
        )
        symbols = self.heap.symbols.union(*[term.symbols for values in (before, after) for term in values.values()])
        facts = frozenset([fact for fact in self.facts if fact[0].symbols <= symbols])
        return State(self.places, (before, after), self.heap, facts)

    def covers(self, other: "State", terms: Terms) -> bool:
        """Whether the other is this one, with some values in the place of its symbols."""
        bound: dict[Term, Term] = {}

        def fits(general: Term, special: Term) -> bool:
            if general in bound:
                return bound[general] is special
            bound[general] = special
            if general.op:
                is_alike = general.op == special.op and len(general.operands) == len(special.operands)
                return is_alike and all(map(fits, general.operands, special.operands))
            return general is special if general.constant else special.types <= general.types

        def filled(term: Term) -> Term:
            if term not in bound:
                bound[term] = terms.exactly(term.op, tuple(map(filled, term.operands))) if term.op else term
            return bound[term]

        return all(fits(*pair) for pair in self._beside(other)) and all(
            (filled(term), outcome) in other.facts for term, outcome in self.facts
        )

    def merged(self, other: "State", terms: Terms) -> "State":
        """Values that are equal in both states stay equal."""
        made: dict[tuple[Term, Term], Term] = {}

        def common(first: Term, second: Term) -> Term:
            if first is second:
                return first
            if (first, second) not in made:
                if first.op and first.op == second.op and len(first.operands) == len(second.operands):
                    made[first, second] = terms.exactly(first.op, tuple(map(common, first.operands, second.operands)))
                else:
                    made[first, second] = terms.symbol(first.types | second.types)
            return made[first, second]

        before, after = (
            {variable: common(term, theirs[variable]) for variable, term in mine.items()}
            for mine, theirs in zip(self.values, other.values, strict=True)
        )
        heap = common(self.heap, other.heap)
        facts = {
            (term, outcome)
            for (first, second), term in made.items()
            for outcome in (True, False, None)
            if (first, outcome) in self.facts and (second, outcome) in other.facts
        }
        return State(self.places, (before, after), heap, self.facts & other.facts | facts)

    def _beside(self, other: "State") -> list[tuple[Term, Term]]:
        sides = zip(self.values, other.values, strict=True)
        return [
            (self.heap, other.heap),
            *((term, theirs[name]) for mine, theirs in sides for name, term in mine.items()),
        ]
