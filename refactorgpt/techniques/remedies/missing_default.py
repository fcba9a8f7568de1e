"""Missing Default: what follows a switch whose cases all leave is its default case, and can say so."""

from collections.abc import Iterator

from refactorgpt.analysis.skeleton import Form, Function, always_leaves, jump_target, walk
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.techniques.base import Offer, Technique


class AddDefaultCase(Technique):
    name = "add_default_case"
    absent = "no switch lacks a default case"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for switch in function.statements:
            cases, rest = switch.all("case"), switch.following
            if (
                switch.form is not Form.SWITCH
                or not cases
                or any(c.name == "default" or c.operator != ":" for c in cases)
            ):
                continue
            breaks = any(node.form is Form.BREAK and jump_target(node) is switch for node in walk(cases))
            is_one_exit = (
                len(rest) == 1 and rest[0].form in (Form.RETURN, Form.THROW) and self.source.owns_lines(rest[0])
            )
            last = cases[-1]["body"].children
            if is_one_exit and not breaks and always_leaves(last) and self.source.starts_line(switch.end - 1):
                body = indent(self.dialect.passage(rest, with_comments=True), self.source.margin(last[0].start))
                at = self.source.line_start(switch.end - 1)
                edits = [
                    Edit(at, at, f"{self.source.margin(cases[-1].start)}default:\n{body}\n"),
                    Edit(self.source.line_end(switch.end), self.source.line_end(rest[0].end), ""),
                ]
                why = f"The switch in {function.label} has no default, and {self.quote(rest[0])} after it is just that."
                if self.source.starts_line(last[0].start):
                    yield self.move(function, [switch], why, 1.0, edits)
