"""Substitute Algorithm: code that does by hand what the language has ready gives way to that."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.analysis.skeleton import Function
from refactorgpt.techniques.base import Offer, Technique
from refactorgpt.techniques.substitute_algorithm import accumulations, lookups, searches, sorting
from refactorgpt.techniques.substitute_algorithm.place import Place, Substitution

CATALOGUE = (
    sorting.sort,
    sorting.flagged_sort,
    sorting.insertion_sort,
    searches.pairs,
    searches.search,
    searches.extreme,
    accumulations.total,
    accumulations.backwards,
    accumulations.text,
    accumulations.collection,
    accumulations.reversal,
    lookups.chain,
    lookups.tally,
    lookups.membership,
    lookups.one_of,
    lookups.index_loop,
)
# Such a function is there to show its algorithm.
TEXTBOOK = re.compile(r"(?i)bubble|insertion|selection|exchange|linear|sequential|naive|brute|iterative|manual")
FASTER = "It also does less work as the input grows."


class SubstituteAlgorithm(Technique):
    name = "substitute_algorithm"
    absent = "no loop or chain of tests has a ready-made form that behaves exactly as it does"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for statement in function.statements:
            for pattern in CATALOGUE if statement.block.is_open else ():
                place = Place(self.dialect, function, statement, self.new_local)
                if found := pattern(place):
                    yield self._offer(place, found)
                    break

    def _offer(self, place: Place, found: Substitution) -> Offer:
        source, statements, edits = self.source, found.statements, [*found.edits, *place.idioms.imports()]
        if found.text is not None:
            if not source.owns_lines(statements[0], statements[-1]):
                return self.refuse(statements, "it shares its lines with other code")
            remarks = source.comments(statements[0].start, source.line_end(statements[-1].end))
            edits.append(source.replace(statements, "\n".join([*remarks, found.text])))
        is_shown = TEXTBOOK.search(place.function.name) or self.dialect.is_driver(place.function)
        why = (
            f"This code in {place.function.label} {found.what}. "
            f"{self.dialect.language.label} has a plainer way to say that."
        )
        gain = min(found.gain, 0.5) if is_shown else found.gain
        return replace(
            self.move(
                place.function, statements, f"{why} {FASTER}" if found.is_faster else why, gain, edits, place.names
            ),
            is_faster=found.is_faster,
        )
