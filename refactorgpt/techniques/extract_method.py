"""Extract Method: a part with a job of its own, or one that stands twice, becomes a function with a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from refactorgpt.analysis import complexity, sameness, words
from refactorgpt.analysis.effects import ACTS, disturbs, effect_of, is_harmless
from refactorgpt.analysis.flow import Flow, flow_of, variables_written
from refactorgpt.analysis.skeleton import Form, Function, Node, arms, statements_in
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Slot
from refactorgpt.techniques import duplicates
from refactorgpt.techniques.base import Move, Offer, Technique
from refactorgpt.techniques.regions import Exit, Region

TOO_LONG = 30
MOST_PARAMETERS = 5
MOST_HOLES = 4


class ExtractMethod(Technique):
    name = "extract_method"
    absent = "no function has a part of several lines that could stand alone"

    def offers(self) -> Iterator[Offer]:
        yield from super().offers()
        for copies in duplicates.repeated_runs(self.dialect):
            regions = [Region(self.dialect, host, run) for host, run in copies]
            # Copies that agree in more of their values make a simpler function.
            exact: dict[object, list[Region]] = {}
            for region in regions:
                exact.setdefault(tuple(map(sameness.fingerprint, region.statements)), []).append(region)
            for group in [regions, *(group for group in exact.values() if 1 < len(group) < len(regions))]:
                yield from filter(None, [self._duplicates(group)])

    def look_at(self, function: Function) -> Iterator[Offer]:
        if not function.body.children:
            return
        load = complexity.cognitive(function)
        length = sum(
            self.source.length([statement]) for statement in function.body.children if statement.name != "docstring"
        )
        for block in function.blocks:
            sections = self._paragraphs(block)
            titled = [section for section in sections if self._title(section)]
            for section in titled:
                # Once one section has become a call, the others follow, or the function would mix two levels of detail.
                is_outline = (len(titled) > 1 and length >= 9) or any(
                    self._is_a_step(s) and not self._title([s]) for s in block.children
                )
                gain = 1.2 + self.source.length(section) / 10 if is_outline or length > TOO_LONG else 0.8
                yield from self._part(function, section, length, gain, "has a comment that names its job")
            if block.role in ("then", "otherwise") and any(
                self._is_a_step(b.children[0]) for b in _siblings(block) if len(b.children) == 1
            ):
                yield from self._part(
                    function,
                    block.children,
                    length,
                    1.05,
                    "is a case like the others, which have functions of their own",
                )
            if load > 10 or length > 20:
                yield from self._computations(function, block, length)
            if load > complexity.TOO_COMPLEX or length > TOO_LONG or self.forced:
                compound = [[s] for s in block.children if s.form is not Form.ASSIGN and [s] not in sections]
                compound += [[*s.preceding[-1:], s] for (s,) in compound if s.preceding and s.preceding[-1].assigned]
                for part in [*([block.children] * (len(sections) > 1)), *sections, *compound]:
                    yield from self._relief(function, part, load, length)

    def _paragraphs(self, block: Node) -> list[list[Node]]:
        """A comment or an empty line starts one. Under a comment, it runs on to the next comment."""
        found: list[list[Node]] = []
        for statement in block.children:
            is_titled_later = any(map(self.source.comment_above, statement.following))
            goes_on = found and self._title(found[-1]) and is_titled_later
            starts = self.source.comment_above(statement) or (self.source.follows_a_gap(statement) and not goes_on)
            if not found or starts or found[-1][-1].anchor:
                found.append([])
            found[-1].append(statement)
        return found

    @cached_property
    def _calls(self) -> Counter[Function | None]:
        return Counter(node.callee for function in self.dialect.functions for node in function.nodes)

    def _is_a_step(self, statement: Node) -> bool:
        """A call of a function that has no other use."""
        callee = next((value.callee for value in statement.all("value")), None)
        return callee is not None and self._calls[callee] == 1 and len(callee.statements) > 2

    def _computations(self, function: Function, block: Node, length: int) -> Iterator[Offer]:
        """A loop or a branch that only works out one variable, with the statement that prepares it."""
        for statement in block.children:
            written = [
                variable
                for variable in variables_written([statement])
                if flow_of(function).is_read_after(statement, variable)
            ]
            if len(written) == 1 and complexity.cost([statement]) >= 3 and not effect_of(statement) & ACTS:
                part = [*(s for s in statement.preceding[-1:] if s.assigned is written[0]), statement]
                if self.source.length(part) >= 6 and not Flow(part).is_needed_on_entry(written[0], at_exit=True):
                    yield from self._part(function, part, length, 1.6, f"only works out `{written[0].name}`")

    def _title(self, part: Sequence[Node]) -> str:
        return self.source.comment_above(part[0])

    def _relief(self, function: Function, part: list[Node], load: int, length: int) -> Iterator[Offer]:
        if not part:
            return
        left = load - complexity.cost(part, complexity.depth_of(part[0]))
        eased = load - max(left, complexity.cost(part))
        lines = self.source.length(part)
        if load > complexity.TOO_COMPLEX and eased >= 2:
            why = f"holds much of what makes it hard to follow (cognitive complexity {load})"
            yield from self._part(
                function,
                part,
                length,
                1.2 + min(eased, 12) / 6 + 0.6 * (part == part[0].block.children and part[0].block.role != "body"),
                why,
            )
        elif length > TOO_LONG and 6 <= lines <= length * 0.7:
            yield from self._part(function, part, length, 1 + lines / 30, f"is a step of its own among {length} lines")
        elif self.forced:
            yield from self._part(function, part, length, 0.2 + min(lines, length - lines) / 50, "is a step of its own")

    def _part(self, function: Function, part: list[Node], length: int, gain: float, reason: str) -> Iterator[Offer]:
        is_bare_return = part[-1].form is Form.RETURN and all(value.form is Form.NAME for value in part[-1].children)
        if is_bare_return and len(part) > 1 and not any(s.form is Form.RETURN for s in statements_in(part[:-1])):
            part = part[:-1]
        lines = self.source.length(part)
        if (
            lines < (2 if self.forced else 3)
            or (lines >= length - 1 and not function.is_script)
            or self.dialect.is_driver(function) > self.forced
        ):
            return
        region = Region(self.dialect, function, part)
        helper = region.helper(comment=self._title(part)) if not (obstacle := region.obstacle()) else None
        obstacle = obstacle or (self.dialect.helper_obstacle(helper, [function]) if helper else None)
        if obstacle or not helper:
            yield self.refuse(part, obstacle or "")
        elif len(helper.parameters) > MOST_PARAMETERS:
            yield self.refuse(part, f"it would need {len(helper.parameters)} parameters")
        elif not (helper := self.new_helper(region.names([helper.comment] * bool(helper.comment)), helper)):
            yield self.refuse(part, "nothing in it suggests a name; a comment above it would")
        else:
            name = self.dialect.helper_name(helper)
            call = region.call(self.dialect.call(helper, [slot.name for slot in helper.parameters]))
            edits = [self.source.replace(part, call, with_comments=True), self.dialect.define(helper, region.body())]
            burden = (
                0.3 * max(0, len(helper.parameters) - 3)
                + 0.4 * max(0, len(region.outputs) - 1)
                + 0.3 * (region.exit is Exit.GUARDS)
            )
            burden += 0.4 * len(set(region.inputs) & set(region.outputs))
            why = f"This part of {function.label} {reason}, so it reads better as `{name}`."
            yield self.move(function, part, why, gain - burden, edits, [name])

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
            given = places[0][0].variable
            own = (
                given.name
                if given in first.inputs
                and all(m in [p[0] for p in places] for m in given.mentions if m in first.nodes)
                else None
            )
            name = self.new_local(duplicates.parameter_names(places), first.host, [slot.name for slot in slots]) or own
            if not name:
                return None
            slots.append(Slot(name, places[0][0].type))
            inside += [
                Edit(place[0].start, place[0].end, f"{{{name}}}" if place[0].role == "words" else name)
                for place in places
            ]
        shared = [variable for variable in first.inputs if variable in match.variables]
        template = first.helper(slots, without=set(first.inputs) - set(shared))
        titles = [self._title(region.statements) for region in regions]
        first.varying = [place[0] for places in match.holes.values() for place in places]
        own_words = {
            word
            for v, others in match.variables.items()
            for word in set(words.split(v.name)) - set(words.shared([words.split(o.name) for o in others]))
        }
        names = (tuple(word for word in name if word not in own_words) for name in first.names(titles * all(titles)))
        helper = self.new_helper((name for name in names if len(name) > 1), template)
        hosts = [region.host for region in regions]
        if not helper or len(helper.parameters) > MOST_PARAMETERS or self.dialect.helper_obstacle(helper, hosts):
            return None
        edits = [self.dialect.define(helper, first.body(inside))]
        for index, region in enumerate(regions):
            arguments = [match.variables[variable][index].name for variable in shared]
            arguments += [self._argument(places[0][index]) for places in match.holes.values()]
            edits.append(self.source.replace(region.statements, region.call(self.dialect.call(helper, arguments))))
        name = self.dialect.helper_name(helper)
        but = f", but for {' and '.join(f'`{slot.name}`' for slot in slots)}" if slots else ""
        why = f"These lines stand {count} times{but}. As `{name}`, a change to them is made once."
        is_driver = all(self.dialect.is_driver(r.host) for r in regions) and lines < 4
        gain = (
            0.7
            if saved < 1 or is_driver or (slots and lines < 3)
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


def _siblings(block: Node) -> list[Node]:
    """The other arms of an `if` chain of at least three."""
    first = block.parent
    while first and first.is_chained:
        first = first.block.parent
    found = [body for _, body in arms(first) if body is not block] if first and first.form is Form.IF else []
    return found if len(found) > 1 and block.name != "chain" and block.children else []
