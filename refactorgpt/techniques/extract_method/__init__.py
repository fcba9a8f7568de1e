"""Extract Method: a part with a job of its own, or one that stands twice, becomes a function with a name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from refactorgpt.analysis import complexity, sameness, words
from refactorgpt.analysis.effects import ACTS, effect_of
from refactorgpt.analysis.flow import Flow, flow_of, variables_written
from refactorgpt.analysis.skeleton import Form, Function, Node, arms, statements_in
from refactorgpt.techniques.base import Offer, Technique
from refactorgpt.techniques.extract_method.duplicates import ExtractDuplicates
from refactorgpt.techniques.region_names import RegionNames
from refactorgpt.techniques.regions import MOST_PARAMETERS, Exit, Region

TOO_LONG = 30


class ExtractMethod(Technique):
    name = "extract_method"
    absent = "no function has a part of several lines that could stand alone"

    def offers(self) -> Iterator[Offer]:
        yield from super().offers()
        yield from ExtractDuplicates(self.dialect, self._renames, self.forced).offers()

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
            steps = [section for section in titled if self._is_a_job(section)]
            # Once one section has become a call, the others follow, or the function would mix two levels of detail.
            is_begun = any(self._is_a_step(s) and not self._title([s]) for s in block.children)
            is_outline = (
                is_begun or length > TOO_LONG or (length >= 9 and len(titled) > 1 and len(steps) > len(titled) / 2)
            )
            for section in titled:
                gain = 1.2 + self.source.length(section) / 10 if is_outline and section in steps else 0.8
                yield from self._part(function, section, length, gain, "has a comment that names its job")
            if block.role in ("then", "otherwise") and any(
                self._is_a_step(b.children[0]) for b in _siblings(block) if len(b.children) == 1
            ):
                yield from self._part(
                    function,
                    block.children,
                    length,
                    1.45,
                    "is a case like the others, which have functions of their own",
                )
            if load > 10 and _siblings(block) and complexity.cost(block.children) >= 3:
                yield from self._part(function, block.children, length, 1.7, "is a whole case with logic of its own")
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

    def _is_a_job(self, section: list[Node]) -> bool:
        """It does some work, and its comment is a heading, not an explanation."""
        is_setting_up = all(s.form is Form.ASSIGN and sameness.size(s) <= 4 for s in section)
        title = self._title(section)
        return not is_setting_up and len(re.findall(r"\w+", title)) <= (8 if words.is_an_order(title) else 4)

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
        elif not (
            helper := self.new_helper(RegionNames(region).candidates([helper.comment] * bool(helper.comment)), helper)
        ):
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
            overwritten = set(region.inputs) & set(variables_written(part))
            burden += sum(0.4 if variable in region.outputs else 1.5 for variable in overwritten)
            why = f"This part of {function.label} {reason}, so it reads better as `{name}`."
            yield self.move(function, part, why, gain - burden, edits, [name])


def _siblings(block: Node) -> list[Node]:
    """The other arms of an `if` chain of at least three."""
    first = block.parent
    while first and first.is_chained:
        first = first.block.parent
    found = [body for _, body in arms(first) if body is not block] if first and first.form is Form.IF else []
    return found if len(found) > 1 and block.name != "chain" and block.children else []
