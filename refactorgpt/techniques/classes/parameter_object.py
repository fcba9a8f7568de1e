"""Parameter Object: parameters that several methods pass around together become one object.

A long list in one method alone is left as it is, since the list would only move to a constructor.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.analysis import words
from refactorgpt.analysis.skeleton import Function, Variable
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.analysis.words import Words
from refactorgpt.design.method_smells import LONG_PARAMETER_LIST
from refactorgpt.languages.java.tree import Node, Symbol
from refactorgpt.techniques.classes.base import ClassMove, ClassTechnique, Mention, without_parameter_docs

SMALLEST = 3
USUAL = {
    "address": "street city town zip postcode postal code country state",
    "bounds": "x y width height left top right bottom",
    "position": "x y z latitude longitude altitude",
    "size": "width height depth length weight",
    "date": "year month day",
    "time": "hour hours minute minutes second seconds",
    "color": "red green blue alpha",
    "endpoint": "host port scheme protocol path",
    "contact": "name email phone",
}
"""What such parameters are called together."""


@dataclass(frozen=True)
class Taker:
    function: Function
    at: int
    parameters: Sequence[Variable]
    mentions: list[Mention]


class ParameterObject(ClassTechnique):
    name = "parameter_object"

    def look_at(self, declaration: Node, owner: Symbol) -> Iterator[ClassMove]:
        for clump in self._clumps(declaration):
            takers = [taker for function, at, size in clump if (taker := self._taker(function, at, size))]
            is_long = any(len(taker.function.parameters) >= LONG_PARAMETER_LIST for taker in takers)
            meaning = _meaning(takers) if len(takers) > 1 and is_long else ()
            variable = self.preferred(self.dialect.spell(meaning)) if meaning else ""
            name = variable[:1].upper() + variable[1:]
            if not name or self.files_with(name) or not all(self.dialect.is_free(variable, t.function) for t in takers):
                continue
            passed_on = [
                span for taker in takers for span in self._change_callers(taker, takers, owner, name, variable)
            ]
            for taker in takers:
                self._change_method(taker, name, variable, passed_on)
            last = declaration.all("members")[-1]
            at = self.source.line_end(last.end)
            self.edits[self.path].append(
                Edit(at, at, f"\n{indent(self._class(name, takers), self.source.margin(last.start))}\n")
            )
            listed = ", ".join(f"`{parameter.name}`" for parameter in takers[0].parameters)
            why = f"{listed} travel together through {len(takers)} methods. `{name}` says what they are."
            yield self.move(takers[0].function.origin, why, [variable])

    def _clumps(self, declaration: Node) -> list[list[tuple[Function, int, int]]]:
        """Runs of parameters that stand in several methods, the longest first."""
        runs: dict[tuple[tuple[str, str], ...], list[tuple[Function, int, int]]] = defaultdict(list)
        for function in self.dialect.functions:
            taken = [(parameter.name, parameter.type) for parameter in function.parameters]
            if function.origin.parent is declaration and not function.is_constructor:
                for size in range(SMALLEST, len(taken) + 1):
                    for at in range(len(taken) - size + 1):
                        runs[tuple(taken[at : at + size])].append((function, at, size))
        shared = [places for places in runs.values() if len(places) > 1]
        return sorted(shared, key=lambda places: (-len(places), -places[0][2]))

    def _taker(self, function: Function, at: int, size: int) -> Taker | None:
        method, parameters = function.origin, function.parameters[at : at + size]
        declared = method.all("parameters")[at : at + size]
        is_plain = not any(
            n.kind == "ANNOTATION" or (n.symbol and n.symbol.kind == "TYPE_PARAMETER")
            for d in declared
            for n in d.walk()
        )
        if not is_plain or method.symbol.varargs or any(p.writes for p in parameters) or self.is_linked(method.symbol):
            return None
        mentions = self.mentions(method)
        return Taker(function, at, parameters, mentions) if mentions and all(m.call for m in mentions) else None

    def _change_callers(
        self, taker: Taker, takers: Sequence[Taker], owner: Symbol, name: str, variable: str
    ) -> Iterator[range]:
        """Gives the places where the object is passed on whole."""
        for mention in taker.mentions:
            assert mention.call
            given = mention.call.all("arguments")[taker.at : taker.at + len(taker.parameters)]
            start, end = given[0].start, given[-1].end
            holders = ([parameter.mentions for parameter in other.parameters] for other in takers)
            is_passed_on = mention.path == self.path and any(
                all(any(use.origin is node for use in uses) for node, uses in zip(given, held, strict=True))
                for held in holders
            )
            if is_passed_on:
                self.edits[self.path].append(Edit(start, end, variable))
                yield range(start, end)
            else:
                written = (
                    name
                    if mention.path == self.path
                    else f"{self.codebase.dialect(mention.path).written(owner.qualified)}.{name}"
                )
                self.edits[mention.path] += [Edit(start, start, f"new {written}("), Edit(end, end, ")")]

    def _change_method(self, taker: Taker, name: str, variable: str, passed_on: Sequence[range]) -> None:
        method, edits = taker.function.origin, self.edits[self.path]
        declared = method.all("parameters")[taker.at : taker.at + len(taker.parameters)]
        edits.append(Edit(declared[0].start, declared[-1].end, f"{self.dialect.parameter_modifier}{name} {variable}"))
        uses = (use for parameter in taker.parameters for use in parameter.mentions)
        edits += [
            Edit(use.start, use.end, f"{variable}.{use.name}")
            for use in uses
            if not any(use.start in span for span in passed_on)
        ]
        names = [parameter.name for parameter in taker.parameters]
        top, start = self.source.top(method.start), self.source.line_start(method.start)
        described = f"{variable} the {', '.join(names[:-1])} and {names[-1]}."
        edits.append(Edit(top, start, without_parameter_docs(self.source.code[top:start], names, described)))

    def _class(self, name: str, takers: Sequence[Taker]) -> str:
        dialect, flags = self.dialect, {flag for taker in takers for flag in taker.function.origin.symbol.flags}
        is_hidden = all(taker.function.private for taker in takers)
        access = "public " if flags & {"public", "protected"} else "private " * is_hidden
        slots = [f"{dialect.written(parameter.type)} {parameter.name}" for parameter in takers[0].parameters]
        header = (
            f"{access.replace('private ', '')}{name}({', '.join(dialect.parameter_modifier + slot for slot in slots)})"
        )
        constructor = dialect.braced(header, "\n".join(f"this.{p.name} = {p.name};" for p in takers[0].parameters))
        fields = "\n".join(f"private final {slot};" for slot in slots)
        return dialect.braced(f"{access}static final class {name}", f"{fields}\n\n{constructor}")


def _meaning(takers: Sequence[Taker]) -> Words:
    names = [words.split(parameter.name) for parameter in takers[0].parameters]
    common = words.shared(names)
    rest = {word for name in names for word in name if word not in common}
    usual = next((noun for noun, parts in USUAL.items() if rest <= set(parts.split())), None)
    if usual or common:
        return (
            (*common, usual) if usual else words.plural(common) if names[0][-1] == common[-1] else (*common, "details")
        )
    topic = tuple(
        word for word in words.shared([words.split(t.function.name) for t in takers]) if word not in words.VERBS
    )
    return (*topic, "details") if topic else ()
