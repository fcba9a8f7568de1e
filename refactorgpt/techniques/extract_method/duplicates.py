"""Extracts what stands more than once. The values in which the copies differ become parameters."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from refactorgpt.analysis import sameness, words
from refactorgpt.analysis.effects import disturbs, is_harmless
from refactorgpt.analysis.flow import variables_written
from refactorgpt.analysis.skeleton import Form, Function, Node
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Slot
from refactorgpt.techniques.base import Move, Offer, Technique
from refactorgpt.techniques.extract_method import runs
from refactorgpt.techniques.region_names import RegionNames
from refactorgpt.techniques.regions import MOST_PARAMETERS, Exit, Region

MOST_HOLES = 4


class ExtractDuplicates(Technique):
    name = "extract_method"

    def offers(self) -> Iterator[Offer]:
        for copies in runs.repeated_runs(self.dialect):
            regions = [Region(self.dialect, host, run) for host, run in copies]
            # Copies that agree in more of their values make a simpler function.
            exact: dict[object, list[Region]] = {}
            for region in regions:
                exact.setdefault(tuple(map(sameness.fingerprint, region.statements)), []).append(region)
            for group in [regions, *(group for group in exact.values() if 1 < len(group) < len(regions))]:
                yield from filter(None, [self._duplicates(group)])

    def look_at(self, function: Function) -> Iterable[Offer]:
        return ()

    def _duplicates(self, regions: list[Region]) -> Move | None:
        first, count = regions[0], len(regions)
        lines = self.source.length(first.statements)
        saved = (count - 1) * lines - count - 1
        if saved < (-1 if self.forced else 0) or sum(map(sameness.size, first.statements)) < 10:
            return None
        if len(first.statements) == 1 and first.statements[0].form in (Form.ASSIGN, Form.EVALUATE, Form.RETURN):
            return None
        match = sameness.match([region.statements for region in regions], self.source.code)
        if not match or len(match.holes) > min(MOST_HOLES, lines - 1) or not self._can_share(regions, match):
            return None
        slots: list[Slot] = []
        inside = []
        for places in match.holes.values():
            name = self.new_local(runs.parameter_names(places), first.host, [slot.name for slot in slots])
            if not name:
                return None
            slots.append(Slot(name, places[0][0].type))
            inside += [
                Edit(place[0].start, place[0].end, f"{{{name}}}" if place[0].role == "words" else name)
                for place in places
            ]
        shared = [variable for variable in first.inputs if variable in match.variables]
        template = first.helper(slots, without=set(first.inputs) - set(shared))
        titles = [self.source.comment_above(region.statements[0]) for region in regions]
        varying = [place[0] for places in match.holes.values() for place in places]
        own_words = {
            word
            for v, others in match.variables.items()
            for word in set(words.split(v.name)) - set(words.shared([words.split(o.name) for o in others]))
        }
        names = (
            tuple(word for word in name if word not in own_words)
            for name in RegionNames(first, varying).candidates(titles * all(titles))
        )
        helper = self.new_helper(
            (name for name in names if len(name) > 1 and "and" not in (name[1], name[-1])), template
        )
        hosts = [region.host for region in regions]
        if not helper or len(helper.parameters) > MOST_PARAMETERS or self.dialect.helper_obstacle(helper, hosts):
            return None
        edits = [self.dialect.define(helper, first.body(inside))]
        for index, region in enumerate(regions):
            arguments = [match.variables[variable][index].name for variable in shared]
            arguments += [self._argument(places[0][index]) for places in match.holes.values()]
            edits.append(self.source.replace(region.statements, region.call(self.dialect.call(helper, arguments))))
        is_clumsy = any(len(line) > 120 for edit in edits[1:] for line in edit.text.split("\n"))
        is_clumsy |= bool(set(variables_written(list(first.statements))) & set(first.inputs) - set(first.outputs))
        name = self.dialect.helper_name(helper)
        but = f", but for {' and '.join(f'`{slot.name}`' for slot in slots)}" if slots else ""
        why = f"These lines stand {count} times{but}. As `{name}`, a change to them is made once."
        is_driver = all(self.dialect.is_driver(r.host) for r in regions) and lines < 4
        gain = (
            0.7
            if saved < 1 or is_driver or is_clumsy or (slots and lines < 3)
            else 2.2 + min(saved, 20) / 5 - 0.15 * len(slots) - 0.9 * max(0, len(first.outputs) - 1)
        )
        return replace(self.move(first.host, first.statements, why, gain, edits, [name]), functions=frozenset(hosts))

    def _argument(self, node: Node) -> str:
        return f'"{node.value}"' if node.role == "words" else self.source.text(node)

    def _can_share(self, regions: list[Region], match: sameness.Match) -> bool:
        first = regions[0]
        if any(region.obstacle() or region.exit is not first.exit for region in regions):
            return False
        remarks = [
            self.source.comments(r.statements[0].start, self.source.line_end(r.statements[-1].end)) for r in regions
        ]
        for index, region in enumerate(regions):
            counterparts = {variable: others[index] for variable, others in match.variables.items()}
            if [counterparts.get(variable) for variable in first.outputs] != region.outputs or not set(
                remarks[index]
            ) <= set(remarks[0]):
                return False
            if any((variable in first.inputs) != (other in region.inputs) for variable, other in counterparts.items()):
                return False
            if self.dialect.declares and any(variable.type != other.type for variable, other in counterparts.items()):
                return False
            if first.exit is not Exit.FALLS and region.host.returns != first.host.returns:
                return False
            for node, *_ in ((place[index],) for places in match.holes.values() for place in places):
                is_fixed = node.form is not Form.MEMBER and (not node.variable or node.variable.is_local)
                if (
                    not is_harmless(node)
                    or (not is_fixed and disturbs(list(region.statements), node))
                    or node.start == node.end
                ):
                    return False
        holes = [places[0] for places in match.holes.values()]
        pinned = any(
            node.variable and node.variable.pinned and node.variable.is_local and not first.host.is_script
            for place in holes
            for node in place
        )
        return not pinned and all(
            len({node.type for node in place}) == 1 or not self.dialect.declares for place in holes
        )
