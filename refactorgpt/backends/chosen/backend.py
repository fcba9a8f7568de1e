"""Nothing is planned again: the steps that the user kept are replayed, and the suggestions that they named are made."""

import bisect
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from refactorgpt.backends import labelling
from refactorgpt.backends.base import Backend, Task
from refactorgpt.backends.chosen.names import named_code
from refactorgpt.domain.choices import Choices
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step, lines_in, patch_of
from refactorgpt.domain.verdict import Verdict
from refactorgpt.domain.weave import Weave
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.findings import without_plea
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.techniques import title


class ChosenBackend(Backend):
    name = "rules"

    def __init__(self, task: Task, choices: Choices) -> None:
        super().__init__(task)
        self._choices = choices
        self._weave = Weave(task.original, choices.steps)
        self._dropped = self._weave.with_dependents(choices.dropped)
        self._suggestions = [each for each in choices.findings if each.placeholders and all(self._names_for(each))]

    def find(self, code: str) -> list[Finding]:
        return list(self._choices.findings)

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        proposal = self._replayed(self._dropped)
        for suggestion in self._suggestions:
            proposal = self._with_suggestion(proposal, suggestion)
        return proposal if proposal.steps else None

    def polish(self, code: str) -> Proposal | None:
        return None

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        """A step may have been safe only after one that is now left out."""
        while not self._holds(self._dropped):
            count = len(self._choices.steps)
            kept = [at for at in range(count) if at not in self._dropped]
            fails = bisect.bisect_left(
                kept, True, hi=len(kept) - 1, key=lambda at: not self._holds({*self._dropped, *range(at + 1, count)})
            )
            self._dropped = self._weave.with_dependents({*self._dropped, kept[fails]})
            step = self._choices.steps[kept[fails]]
            self.task.log.note(f"{title(step.technique)} did not pass the check with your choices, and was left out.")
        proposal = self.rewrite(base, ())
        if proposal and not self.task.judge(proposal).same:
            self.task.log.note("The suggestions that you named did not pass the check, and were left out.")
            self._suggestions = []
            return self.rewrite(base, ())
        return proposal

    def _holds(self, dropped: Collection[int]) -> bool:
        proposal = self._replayed(dropped)
        return not proposal.steps or self.task.judge(proposal).same

    def _replayed(self, dropped: Collection[int]) -> Proposal:
        toolchain, original = self.task.toolchain, self.task.original
        code = named_code(self._weave, self._choices, dropped, toolchain)
        steps = tuple(self._kept(dropped, code))
        has_inlined = any(step.technique == "inline_method" for step in steps) and not toolchain.problem(code)
        removes = labelling.inlined(toolchain.program(original), toolchain.program(code)) if has_inlined else ()
        return Proposal(code, steps, removes)

    def _kept(self, dropped: Collection[int], result: str) -> Iterator[Step]:
        """Each with the patch that it has now."""
        steps, before = self._choices.steps, self.task.original
        texts = dict(zip(self._weave.lines(dropped), lines_in(result), strict=False))
        names = {each.old: each.new for each in self._choices.names if each.step is not None}
        kept = [at for at in range(len(steps)) if at not in dropped]
        for at in kept:
            lines = self._weave.lines({*dropped, *range(at + 1, len(steps))})
            after = result if at == kept[-1] else "".join(texts.get(line, line.text) for line in lines)
            step = replace(steps[at], patch=patch_of(before, after), why=reworded(steps[at].why, names), offered_as=at)
            yield replace(step, names=tuple(self._choices.name_for(at, name) or name for name in step.names))
            before = after

    def _with_suggestion(self, proposal: Proposal, suggestion: Finding) -> Proposal:
        task, names = self.task, self._names_for(suggestion)
        engine = Engine(task.toolchain, Restrictions(task.original), task.log.note, is_cut=task.request.snippet.is_cut)
        made = None if task.toolchain.problem(proposal.code) else engine.make(proposal.code, suggestion, names)
        if not made:
            task.log.note(f"`{names[0]}` was not made: the steps that you chose leave no such place.")
            return proposal
        why = reworded(without_plea(suggestion), dict(zip(suggestion.placeholders, names, strict=True)))
        step = replace(made.steps[0], why=why, patch=patch_of(proposal.code, made.code))
        return Proposal(made.code, (*proposal.steps, step), proposal.removes)

    def _names_for(self, suggestion: Finding) -> list[str]:
        return [self._choices.name_for(None, placeholder) or "" for placeholder in suggestion.placeholders]


def reworded(why: str, names: Mapping[str, str]) -> str:
    return re.sub(r"(?<=`)\w+(?=[`(])", lambda name: names.get(name[0], name[0]), why)
