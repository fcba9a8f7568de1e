"""The smallest repair of a user's own attempt. It keeps their names and their helpers, or says why it cannot."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.backends.base import Task
from refactorgpt.backends.rules.reverting import put_back
from refactorgpt.backends.rules.slips import slips
from refactorgpt.checker import renames
from refactorgpt.checker.changes import name_lines
from refactorgpt.code.declared import Declared, Sort
from refactorgpt.code.source import Edit, splice
from refactorgpt.domain.caching import cached
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step

MOST_EDITS = 30
MOST_TOGETHER = 5
"""Of the likeliest slips, how many are also tried in pairs."""


class AttemptRepair:
    def __init__(self, task: Task, attempt: Proposal) -> None:
        self._task = task
        self._toolchain = task.toolchain
        self._attempt = attempt

    def repaired(self) -> Proposal | None:
        if self._toolchain.problem(self._attempt.code):
            return self._give_up("it does not compile, and the Fixer does not guess what you meant")
        # What is put back must be in the user's names.
        original = renames.of_all_names(self._task.original, self._attempt.code, self._toolchain).code
        for edits in itertools.islice(self._edits(original), MOST_EDITS):
            code = splice(self._attempt.code, edits)
            if self._passes(code):
                return self._proposal(code, "repair", f"{' '.join(map(self._told, edits))} Nothing else changed.")
        found = put_back(original, self._attempt.code, lambda code: not self._lost_helpers(code) and self._passes(code))
        if found and found[0].split() != self._task.original.split():
            return self._proposal(found[0], "put_back", self._told_of_lines(*found))
        helpers = ", ".join(f"`{name}`" for name in self._lost_helpers(original))
        cost = f"take away your {helpers}" if helpers else "undo all that you changed"
        return self._give_up(f"no small edit mends it, and to put back the original's lines would {cost}")

    def _edits(self, original: str) -> Iterator[Sequence[Edit]]:
        """Those that give code which compiles, and is more than the original."""
        found = slips(*(self._toolchain.program(code).dialect.source for code in (original, self._attempt.code)))
        likely = [slip.edit for slip in found if slip.evidence == 2]
        pairs = (pair for pair in itertools.combinations(likely[:MOST_TOGETHER], 2) if _are_apart(*pair))
        tried = {repr(self._toolchain.without_prose(self._task.original))}
        for edits in (*([each] for each in likely), *pairs, *([slip.edit] for slip in found[len(likely) :])):
            code = splice(self._attempt.code, edits)
            if not self._toolchain.problem(code) and (plain := repr(self._toolchain.without_prose(code))) not in tried:
                tried.add(plain)
                yield edits

    def _passes(self, code: str) -> bool:
        return not self._task.fails_again(code) and self._task.judge(replace(self._attempt, code=code)).same

    def _lost_helpers(self, code: str) -> list[str]:
        """The user's new functions and classes that this version lacks, or no longer uses."""
        if self._toolchain.problem(code):
            return []
        mentions = self._mentions(code)
        helpers = (each for each in self._new_names if each.sort in (Sort.FUNCTION, Sort.CLASS))
        # Its definition, and a use if the attempt has one.
        return [each.name for each in helpers if mentions[each.name] < min(len(each.places), 2)]

    @cached
    def _new_names(self) -> list[Declared]:
        known = {each.name for each in self._toolchain.declared(self._task.original)}
        return [each for each in self._toolchain.declared(self._attempt.code) if each.name not in known]

    def _mentions(self, code: str) -> Counter[str]:
        return Counter(each.name for each in self._toolchain.declared(code) for _ in each.places)

    def _told(self, edit: Edit) -> str:
        code = self._attempt.code
        line, old, new = code.count("\n", 0, edit.end) + 1, code[edit.start : edit.end].strip(), edit.text.strip()
        what = f"`{old}` is now `{new}`" if old and new else f"`{old}` is taken out" if old else f"`{new}` is put in"
        return f"On line {line} of the new version, {what}."

    def _told_of_lines(self, code: str, lines: list[int]) -> str:
        what = f"Put back {name_lines(lines)} of the original." if lines else "Took out lines that changed behaviour."
        mentions = self._mentions(code)
        gone = [f"`{each.name}`" for each in self._new_names if not mentions[each.name]]
        return f"{what} That took away your {', '.join(gone)}." if gone else f"{what} The rest is as you wrote it."

    def _proposal(self, code: str, technique: str, why: str) -> Proposal:
        return Proposal(code, (Step(technique, why, "rules"),), self._attempt.removes)

    def _give_up(self, cause: str) -> Proposal | None:
        self._task.log.note(f"The Fixer could not repair your version: {cause}.")
        return None


def _are_apart(one: Edit, other: Edit) -> bool:
    return one.end < other.start or other.end < one.start
