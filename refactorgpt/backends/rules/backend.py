import bisect
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.backends.base import Backend, Brief
from refactorgpt.backends.rules.engine import Engine, Techniques
from refactorgpt.backends.rules.putting_back import put_back
from refactorgpt.checker.changes import name_lines
from refactorgpt.domain.catalogue import title
from refactorgpt.domain.run import Finding, Proposal, Step, versions
from refactorgpt.domain.verdict import Verdict
from refactorgpt.techniques import BY_NAME, POLISHING, RESTRUCTURING
from refactorgpt.techniques.base import WORTHWHILE, Move, Refusal

MOST_FINDINGS = 12
MOST_DROPS = 8


class RulesBackend(Backend):
    name = "rules"

    def __init__(self, brief: Brief) -> None:
        super().__init__(brief)
        request = brief.request
        renames = {rename.old: rename.new for rename in request.renames}
        self.engine = Engine(
            brief.toolchain, brief.original, brief.note, self.name, renames, set(request.rejected), focus=request.lines
        )
        self._forced = request.technique is not None
        self._techniques: Techniques = [BY_NAME[request.technique]] if request.technique else RESTRUCTURING
        self._last: tuple[Techniques, bool, bool] = (self._techniques, self._forced, False)

    def find(self, code: str) -> list[Finding]:
        moves = self.engine.moves(code, self._techniques, self._forced)
        moves = [move for move in moves if move.gain >= WORTHWHILE] or moves[: self._forced]
        if self._forced and not moves:
            self.brief.note(self._why_not(code))
        distinct: list[Move] = []
        for move in moves:
            rivals = (other for other in distinct if other.technique == move.technique)
            if not any(other.lines[0] <= move.lines[1] and move.lines[0] <= other.lines[1] for other in rivals):
                distinct.append(move)
        # A second place for the same technique tells the reader less than the first place for another.
        ranked = sorted(
            distinct, key=lambda move: any(m.technique == move.technique for m in distinct[: distinct.index(move)])
        )
        return [Finding(move.technique, move.lines, move.why) for move in ranked[:MOST_FINDINGS]]

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self._last = (self._techniques, self._forced, not findings)
        return self.engine.plan(code, *self._last)

    def polish(self, code: str) -> Proposal | None:
        self._last = (POLISHING, False, False)
        return self.engine.plan(code, *self._last)

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        if not all(step.key for step in failed.steps):
            return self._put_back(base, failed) if verdict.different else None
        proposal: Proposal | None = failed
        for _ in range(MOST_DROPS):
            if not proposal or verdict.same:
                break
            if not self._drop(base, proposal, verdict):
                return None
            proposal = self.engine.plan(base, *self._last)
            verdict = self.brief.judge(proposal) if proposal else verdict
        return proposal if proposal is not failed else None

    def _drop(self, base: str, failed: Proposal, verdict: Verdict) -> bool:
        """Keeps the engine from what failed. Says whether there was anything to learn."""
        if not verdict.different and (lines := set(verdict.unreached.before) - self.engine.frozen):
            self.engine.frozen |= lines
            self.brief.note(
                f"No input reached {name_lines(sorted(lines))}, so the steps that would change "
                f"{'it' if len(lines) == 1 else 'them'} were dropped."
            )
            return True
        if not verdict.different and not verdict.unreached.after and not verdict.unreached.before:
            return False
        codes = versions(base, failed.steps)
        first = bisect.bisect_left(
            codes, True, hi=len(codes) - 1, key=lambda code: not self.brief.judge(replace(failed, code=code)).same
        )
        step = failed.steps[first]
        self.engine.rejected.add(step.key)
        fault = "changed behaviour" if verdict.different else "could not be checked"
        self.brief.note(f"A step of {title(step.technique)} {fault}, and was dropped. Its reason was: {step.why}")
        return True

    def _put_back(self, base: str, failed: Proposal) -> Proposal | None:
        found = put_back(base, failed.code, lambda code: self.brief.judge(replace(failed, code=code)).same)
        if not found:
            return None
        code, lines = found
        why = (
            f"Put back {name_lines(lines)} of the original"
            if lines
            else "Took out the added lines that changed behaviour"
        )
        return Proposal(code, (Step("put_back", f"{why}, and kept the rest.", self.name),), failed.removes)

    def _why_not(self, code: str) -> str:
        technique = self._techniques[0]
        refusals = [offer for offer in self.engine.survey(code, self._techniques, True) if isinstance(offer, Refusal)]
        reasons = dict.fromkeys(f"on line {refusal.lines[0]}, {refusal.reason}" for refusal in refusals)
        return f"{title(technique.name)} does not apply: {'; '.join(list(reasons)[:3]) or technique.absent}."
