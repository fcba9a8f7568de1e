"""The engine on one class: the moves that its smells call for, first inside the file and then across files."""

import bisect
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt import techniques
from refactorgpt.backends.base import Backend
from refactorgpt.backends.classes.brief import ClassBrief
from refactorgpt.backends.classes.mending import SmellEngine
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step, versions
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.findings import of_steps
from refactorgpt.engine.limits import Limits, origins
from refactorgpt.projects.workspace import Codebase
from refactorgpt.techniques.base import Wishes
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique

MOST_CLASS_MOVES = 12


class ClassRules(Backend):
    name = "rules"
    brief: ClassBrief

    def __init__(self, brief: ClassBrief) -> None:
        super().__init__(brief)
        self.engine: Engine = SmellEngine(brief.toolchain, Limits(brief.original), brief.note, self.name)
        self._stages: list[Proposal] = []
        """The last proposal after each of its steps."""

    def find(self, code: str) -> list[Finding]:
        found = of_steps(self.engine.plan(code))
        return found + [Finding(m.technique, m.lines, m.why) for m in self._class_moves(Codebase(self.brief.workspace))]

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self.engine.is_blind = not findings
        return self._plan(code)

    def polish(self, code: str) -> Proposal | None:
        return None

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        """Drops the steps that are to blame, and plans again without them."""
        stages = self._stages
        self.engine.limits.frozen |= set(verdict.unreached.before)
        self._drop(failed, self._authors(base, verdict.unreached.after), verdict)
        proposal = self._plan(base)
        if proposal == failed:
            first = bisect.bisect_left(stages, True, hi=len(stages) - 1, key=lambda p: not self.brief.judge(p).same)
            self._drop(failed, {first}, verdict)
            return self._plan(base)
        return proposal

    def _drop(self, failed: Proposal, blamed: set[int], verdict: Verdict) -> None:
        fault = "failed" if verdict.different or verdict.doubtful else "changed code that nothing reaches"
        for step in (failed.steps[at] for at in sorted(blamed)):
            self.engine.limits.rejected.add(step.key)
            self.brief.note(
                f"A step of {techniques.title(step.technique)} {fault}, and was dropped. Its reason was: {step.why}"
            )

    def _plan(self, code: str) -> Proposal | None:
        inside = self.engine.plan(code).whole or Proposal(code, ())
        self._stages = [Proposal(text, inside.steps[: at + 1]) for at, text in enumerate(versions(code, inside.steps))]
        path, proposal = self.brief.path, inside
        codebase = Codebase(self.brief.workspace, {path: inside.code})
        for _ in range(MOST_CLASS_MOVES):
            move = next(self._class_moves(codebase), None)
            if not move:
                break
            moved = codebase.changed(move.changes)
            if moved.toolchain(path).compile(moved.text(path)).errors:
                self.engine.limits.rejected.add(move.key)
                continue
            codebase = moved
            step = Step(move.technique, move.why, self.name, move.key, move.names)
            others = tuple((other, text) for other, text in codebase.changes.items() if other != path)
            proposal = replace(proposal, code=codebase.text(path), steps=(*proposal.steps, step), others=others)
            self._stages.append(proposal)
        return proposal if proposal.steps else None

    def _class_moves(self, codebase: Codebase) -> Iterator[ClassMove]:
        brief = self.brief
        across_files = [kind for kind in techniques.discovered().values() if issubclass(kind, ClassTechnique)]
        for technique in across_files if brief.options.has_context and not self.engine.is_blind else ():
            try:
                moves = technique(
                    codebase, brief.path, brief.options.may_change_api, Wishes(self.engine.renames)
                ).moves()
                yield from (move for move in moves if move.key not in self.engine.limits.rejected)
            except (AssertionError, LookupError, ValueError, RuntimeError):
                # The other techniques can still help, and the record says that this one could not.
                logging.getLogger(__name__).exception("%s broke", technique.name)
                brief.note(f"{technique.title} broke on this class, and was left out.")

    def _authors(self, base: str, lines: Sequence[int]) -> set[int]:
        """The steps that last wrote these lines of the proposal."""
        texts = [base, *(stage.code for stage in self._stages)]
        found, left = set(), set(lines)
        for at in reversed(range(len(self._stages))):
            earlier = origins(texts[at], texts[at + 1]) if left else {}
            found |= {at} if left - earlier.keys() else set()
            left = {earlier[line] for line in left if line in earlier}
        return found
