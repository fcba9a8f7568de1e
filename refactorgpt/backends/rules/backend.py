import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from refactorgpt import techniques
from refactorgpt.backends.base import Backend, Task
from refactorgpt.backends.rules.attempt_repair import AttemptRepair
from refactorgpt.checker.changes import name_lines
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import versions
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.engine import Engine, Plan
from refactorgpt.engine.findings import findings_of
from refactorgpt.engine.restrictions import Restrictions, origins

MOST_DROPS = 8
MOST_REASONS = 3


class RulesBackend(Backend):
    name = "rules"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        request = task.request
        limits = Restrictions(task.original, set(request.rejected), focus=request.lines)
        renames = {rename.old: rename.new for rename in request.renames}
        self.engine = Engine(
            task.toolchain,
            limits,
            task.log.note,
            self.name,
            renames,
            request.technique,
            request.snippet.is_cut,
            budget=task.budget,
        )
        self._is_refining = False

    def find(self, code: str) -> list[Finding]:
        plan = self.engine.plan(code)
        if self.engine.forced and not plan.restructured:
            self.task.log.note(_why_not(self.engine.forced, plan, self.task.request.lines))
        made = {name for step in plan.whole.steps for name in step.names} if plan.whole else set()
        for old, new in self.engine.renames.items():
            if new not in made:
                is_taken = new in self.task.toolchain.program(code).names
                cause = "the code already uses that name" if is_taken else f"no step makes a `{old}`"
                self.task.log.note(f"Nothing was named `{new}`: {cause}.")
        return findings_of(plan, self.engine)

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self.engine.is_unguided = not findings
        return self._proposal(code)

    def polish(self, code: str) -> Proposal | None:
        self._is_refining = True
        return self._proposal(code)

    def _proposal(self, code: str) -> Proposal | None:
        plan = self.engine.plan(self.task.original)
        if not self._is_refining:
            return plan.restructured
        if code == (plan.restructured.code if plan.restructured else self.task.original):
            return plan.refined
        return None if plan.refined and code == plan.refined.code else self.engine.plan(code, only_refines=True).refined

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        if not failed.is_the_engines:
            return AttemptRepair(self.task, failed).repaired() if verdict.different else None
        proposal: Proposal | None = failed
        for _ in range(MOST_DROPS):
            if not proposal or verdict.same:
                break
            if self.task.budget.is_spent:
                return self._part_that_holds(base, proposal, verdict)
            if not self._drop(base, proposal, verdict):
                return None
            proposal = self._proposal(base)
            verdict = self.task.judge(proposal) if proposal else verdict
        return proposal if proposal is not failed else None

    def _part_that_holds(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        """With no work left to plan again: the steps before the first that changes a line which was not reached."""
        unreached, steps = set(verdict.unreached.before), failed.steps
        texts = versions(base, steps) if unreached and not failed.removes else []
        count = len(list(takewhile(lambda text: unreached <= set(origins(self.task.original, text).values()), texts)))
        left = f"{len(steps) - count} of {len(steps)} steps"
        self.task.log.note(f"The work that one run may do was spent, so {left} could not be checked and were left out.")
        return Proposal(texts[count - 1], steps[:count]) if count else None

    def _drop(self, base: str, failed: Proposal, verdict: Verdict) -> bool:
        """Keeps the engine from what failed. Says whether there was anything to learn."""
        limits = self.engine.limits
        if not verdict.different and (lines := set(verdict.unreached.before) - limits.frozen):
            limits.frozen |= lines
            where = name_lines(sorted(lines))
            self.task.log.note(
                f"{verdict.hindrance} So the steps that would change {where} were dropped."
                if verdict.hindrance
                else f"No input reached {where}, so the steps that would change "
                f"{'it' if len(lines) == 1 else 'them'} were dropped."
            )
            return True
        if not (verdict.different or verdict.blames_a_step or verdict.unreached.after or verdict.unreached.before):
            return False
        codes = versions(base, failed.steps)

        def has_the_fault(code: str) -> bool:
            found = self.task.judge(replace(failed, code=code))
            return found.different if verdict.different else not found.same

        first = bisect.bisect_left(codes, True, hi=len(codes) - 1, key=has_the_fault)
        step = failed.steps[first]
        limits.rejected.add(step.key)
        fault = "changed behaviour" if verdict.different else "could not be checked"
        self.task.log.note(
            f"A step of {techniques.title(step.technique)} {fault}, and was dropped. Its reason was: {step.why}"
        )
        return True


def _why_not(name: str, plan: Plan, lines: tuple[int, int] | None) -> str:
    technique = techniques.discovered()[name]
    refusals = (each for each in plan.refusals if not lines or lines[0] <= each.lines[0] <= lines[1])
    reasons = dict.fromkeys(f"on line {refusal.lines[0]}, {refusal.reason}" for refusal in refusals)
    absent = f"it is for code in which {technique.smell}, and it found no such place"
    return f"{technique.title} does not apply: {'; '.join(list(reasons)[:MOST_REASONS]) or absent}."
