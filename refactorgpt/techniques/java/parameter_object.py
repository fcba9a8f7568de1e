from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.code.dialect import Words
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import Edit, indent
from refactorgpt.code.variables import writes
from refactorgpt.languages.java import symbols, types
from refactorgpt.languages.java.tree import JavacNode, Symbol
from refactorgpt.naming import words
from refactorgpt.smells.method_smells import LONG_PARAMETER_LIST
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support.member_text import braced, without_parameter_docs
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique, Mention

SMALLEST = 3
USUAL = {
    "address": "street city town zip postcode postal code country state",
    "bounds": "x y width height left top right bottom",
    "position": "x y z latitude longitude altitude",
    "size": "width height depth length weight",
    "color": "red green blue alpha",
    "endpoint": "host port scheme protocol path",
    "contact": "name email phone",
}
"""What such parameters are called together."""
PARTS_OF_A_TIME = frozenset("year month day hour hours minute minutes second seconds".split())
"""The JDK has classes for them, and nobody wants another."""


Run = tuple[JavacNode, Routine, slice]
"""A method, and some of its parameters in a row."""


@dataclass(frozen=True)
class Taker:
    method: JavacNode
    routine: Routine
    place: slice
    parameters: Sequence[Symbol]
    mentions: list[Mention]


class ParameterObject(ClassTechnique):
    name = "parameter_object"
    title = "Parameter Object"
    smell = "several methods pass the same parameters around together"
    lesson = Lesson(
        (
            "Give the parameters that travel together a class.",
            "Let each method take one object of it, and pass that on whole.",
        ),
        "When one method alone has the long list, which would only move to a constructor.",
    )
    order = 3

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        for clump in self._clumps(declaration):
            takers = [taker for run in clump if (taker := self._taker(*run))]
            is_long = any(len(taker.routine.parameters) >= LONG_PARAMETER_LIST for taker in takers)
            meaning = _meaning(takers) if len(takers) > 1 and is_long else ()
            variable = self.preferred(self.dialect.spell(meaning)) if meaning else ""
            name = variable[:1].upper() + variable[1:]
            if not name or self.files_with(name) or not all(self.new_local([meaning], t.routine) for t in takers):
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
            yield self.move(takers[0].method, why, [variable])

    def _clumps(self, declaration: JavacNode) -> list[list[Run]]:
        """Runs of parameters that stand in several methods, the longest first."""
        runs: dict[tuple[tuple[str, str], ...], list[Run]] = defaultdict(list)
        for method, symbol, routine in self.methods(declaration):
            taken = [(parameter.name, parameter.type) for parameter in symbol.members]
            for size in range(SMALLEST, len(taken) + 1):
                for at in range(len(taken) - size + 1):
                    runs[tuple(taken[at : at + size])].append((method, routine, slice(at, at + size)))
        shared = [taken for taken, places in runs.items() if len(places) > 1]
        return [runs[taken] for taken in sorted(shared, key=lambda taken: (-len(runs[taken]), -len(taken)))]

    def _taker(self, method: JavacNode, routine: Routine, place: slice) -> Taker | None:
        assert method.symbol
        parameters = method.symbol.members[place]
        parts = (node for declared in method.all("parameters")[place] for node in declared.walk())
        is_plain = not any(n.kind == "ANNOTATION" or (n.symbol and n.symbol.kind == "TYPE_PARAMETER") for n in parts)
        is_changed = any(parameter.name in writes(routine.body) for parameter in parameters)
        if not is_plain or method.symbol.varargs or is_changed or self.is_linked(method.symbol):
            return None
        mentions = self.mentions(method)
        return (
            Taker(method, routine, place, parameters, mentions) if mentions and all(m.call for m in mentions) else None
        )

    def _change_callers(
        self, taker: Taker, takers: Sequence[Taker], owner: Symbol, name: str, variable: str
    ) -> Iterator[range]:
        """Gives the places where the object is passed on whole."""
        for mention in taker.mentions:
            assert mention.call
            given = mention.call.all("arguments")[taker.place]
            start, end = given[0].start, given[-1].end
            passed = [node.symbol for node in given if node.kind == "IDENTIFIER"]
            is_passed_on = mention.path == self.path and any(passed == other.parameters for other in takers)
            if is_passed_on:
                self.edits[self.path].append(Edit(start, end, variable))
                yield range(start, end)
            else:
                written = (
                    name
                    if mention.path == self.path
                    else f"{self.dialect_of(mention.path).names.written(owner.qualified)}.{name}"
                )
                self.edits[mention.path] += [Edit(start, start, f"new {written}("), Edit(end, end, ")")]

    def _change_method(self, taker: Taker, name: str, variable: str, passed_on: Sequence[range]) -> None:
        method, edits = taker.method, self.edits[self.path]
        declared = method.all("parameters")[taker.place]
        edits.append(Edit(declared[0].start, declared[-1].end, f"{self.dialect.final}{name} {variable}"))
        uses = (use for parameter in taker.parameters for use in symbols.mentions(parameter, method))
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
        dialect, flags = self.dialect, {flag for taker in takers for flag in taker.routine.function.modifiers}
        is_hidden = all(taker.routine.function.is_private for taker in takers)
        access = "public " if flags & {"public", "protected"} else ("private " if is_hidden else "")
        slots = [
            f"{dialect.names.written(types.shared(parameter.type))} {parameter.name}"
            for parameter in takers[0].parameters
        ]
        header = f"{access.replace('private ', '')}{name}({', '.join(dialect.final + slot for slot in slots)})"
        constructor = braced(header, "\n".join(f"this.{p.name} = {p.name};" for p in takers[0].parameters), dialect)
        fields = "\n".join(f"private final {slot};" for slot in slots)
        return braced(f"{access}static final class {name}", f"{fields}\n\n{constructor}", dialect)


def _meaning(takers: Sequence[Taker]) -> Words:
    names = [words.split(parameter.name) for parameter in takers[0].parameters]
    common = words.shared(names)
    rest = {word for name in names for word in name if word not in common}
    if rest <= PARTS_OF_A_TIME:
        return ()
    if usual := next((noun for noun, parts in USUAL.items() if rest <= set(parts.split())), None):
        return (*common, usual)
    if not common:
        return ()
    return words.plural(common) if names[0][-1] == common[-1] else (*common, "details")
