"""Rename Variable: a local whose name says nothing gets one that does."""

from collections.abc import Iterator

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.flow import webs
from refactorgpt.analysis.skeleton import Form, Function, Scope, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.techniques.base import Offer, Technique

# Convention gives these a meaning.
USUAL = {"i", "j", "k", "n", "result", "value", "answer", "data", "out", "output", "sb", "num", "_", "e"}


class RenameVariable(Technique):
    name = "rename_variable"
    absent = "no local variable has a name that says nothing"

    def look_at(self, function: Function) -> Iterator[Offer]:
        if self.dialect.is_driver(function) and not self.forced:
            return
        letters = [v for v in function.variables if len(v.name) == 1 and v.name not in USUAL]
        is_a_formula = len(letters) > 3 or any(len(parameter.name) == 1 for parameter in function.parameters)
        for variable in function.variables:
            # Where the names are letters, so is the formula that the author had in mind.
            is_poor = (
                words.is_vague(variable.name)
                and variable.name not in USUAL
                and len(variable.name) != 2
                and not (is_a_formula and len(variable.name) == 1)
            )
            if (
                is_poor
                and variable.scope is Scope.LOCAL
                and not variable.pinned
                and variable.reads
                and self._can_rename(function, variable)
            ) and (name := self.new_local(naming.for_writes(variable, variable.mentions), function)):
                edits = [Edit(node.start, node.end, name) for node in variable.mentions]
                if max(map(self.source.width, edits)) <= self.dialect.width:
                    why = f"`{variable.name}` says nothing of what it holds. `{name}` does."
                    yield self.move(function, [variable.mentions[0].statement], why, 1.0, edits, [name])

    def _can_rename(self, function: Function, variable: Variable) -> bool:
        """One name must fit all of its values, and no comment may speak of the old one."""
        remarks = " ".join(self.source.comments(function.start, function.end))
        is_explained = f" {variable.name} " in f" {remarks} " and variable.name != "a"
        is_swap = any(
            w.parent
            and w.parent.form is Form.ASSIGN
            and variable.name.startswith(("temp", "tmp"))
            and w.parent.children[0].form is Form.INDEX
            for w in variable.writes
        )
        is_a_counter = any(write.parent and write.parent.role in ("start", "update") for write in variable.writes)
        return not is_a_counter and not is_explained and not is_swap and len(webs(function, variable)) == 1
