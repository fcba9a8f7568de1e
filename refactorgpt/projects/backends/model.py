"""A model on one file of a project: it plans, with tools, and rewrites the file freely."""

from collections.abc import Sequence

from refactorgpt.backends.model import reading, replies, tasks
from refactorgpt.backends.model.backend import ModelBackend, finding_fields, findings_in
from refactorgpt.backends.model.prompting import fenced, list_of, numbered, prompt
from refactorgpt.checker.changes import name_lines
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.findings import Finding, overlap
from refactorgpt.domain.patches import unified_diff
from refactorgpt.domain.project import Smell
from refactorgpt.domain.run import Proposal, estimate_tokens
from refactorgpt.domain.verdict import Verdict
from refactorgpt.projects.backends import edits, review
from refactorgpt.projects.backends.context import TOOLS, Context
from refactorgpt.projects.backends.task import FileTask

MOST_FINDINGS = 6
MOST_QUESTIONS = 3
TOOL_TURNS = 3
INSTRUCTION_TOKENS = 1200
MOST_CONTEXT_TOKENS = 3000
"""A large window is no reason to pay for filling it."""
MOST_QUOTED = 12
MOST_UNTESTED = 150
NO_CHANGE = "nothing to change"


class FileModel(ModelBackend):
    """It rewrites one file, so it is offered no move that reaches into another."""

    task: FileTask

    def __init__(self, task: FileTask, settings: ModelSettings) -> None:
        super().__init__(task, settings)
        self._window = settings.context_tokens
        self._context = Context(task.workspace, task.path)
        self._out_of_reach: set[int] = set()

    def find(self, code: str) -> list[Finding]:
        offered, shown = tasks.offered(self._language), self._shown()
        answers: list[str] = []
        schema = list_of("findings", MOST_FINDINGS, **finding_fields(list(offered)))
        questions = list_of(
            "questions", MOST_QUESTIONS, tool={"type": "string", "enum": list(TOOLS)}, argument={"type": "string"}
        )
        schema |= {"properties": schema["properties"] | questions["properties"], "required": ["findings", "questions"]}
        for turns_left in reversed(range(TOOL_TURNS + 1 if self.task.options.has_context else 1)):
            text = prompt(
                "plan",
                code=shown,
                context=self._fitted(shown, answers),
                techniques=_listed(offered),
                most=str(MOST_FINDINGS),
                tools=prompt("tools", tools=_listed(TOOLS)) if turns_left else "",
            )
            reply = self._client.ask("plan", self._system, text, schema)
            found = findings_in(replies.records_in(reply, "findings") or [], offered, code)
            asked = (replies.records_in(reply, "questions") or [])[:MOST_QUESTIONS]
            if found or not asked:
                break
            answers[:0] = [self._context.answer(str(q.get("tool")), str(q.get("argument"))[:200]) for q in asked]
        return found

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        """A version with no steps says that the file is best left as it is."""
        self._findings = findings
        shown, hints = self._shown(), tasks.hints(code, findings, self._draft)
        if untested := self._untested():
            hints += f"\n\n{untested}"
        context = self._fitted(shown + hints)
        text = prompt("rewrite-file", path=self.task.path, code=shown, hints=hints, context=context, **self._terms())
        reply = self._client.ask("rewrite", self._system, text)
        if _declines(reply):
            self.task.log.note("The model would change nothing inside this file.")
            return Proposal(code, ())
        return self._proposal_in(reply)

    def polish(self, code: str) -> Proposal | None:
        """One call asks for more against the smells that are left, and another carries that out."""
        smells = review.smells_left(self._smells_in(code), code)
        if not smells or not (wishes := self._requests("wish-file", code, smells=smells)):
            return None
        reply = self._revision(code, wishes, prompt("keep-all"))
        return None if _declines(reply) else self._proposal_in(reply)

    def review(self, code: str) -> Proposal | None:
        """The reviewer is told of no smell, since one who is lets poor hunks through to be rid of them."""
        if not (objections := self._requests("review-file", code)):
            return None
        for objection in objections:
            self.task.log.note(f"The model's review objected: {objection}")
        if not _declines(reply := self._revision(code, objections, prompt("drop-all"))):
            return self._proposal_in(reply)
        self.task.log.note("The model took its changes back.")
        return Proposal(self.task.original, ())

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        self._out_of_reach.update(verdict.unreached.before)
        lines = failed.code.split("\n")
        unreached = "\n".join(lines[line - 1].strip() for line in verdict.unreached.after[:MOST_QUOTED])
        evidence = tasks.evidence(verdict)
        if unreached and not verdict.counterexample:
            evidence += f"\n\nNothing reaches these lines of the refactoring:\n{fenced(unreached)}"
        text = prompt("repair-file", evidence=evidence, **self._about(failed.code))
        if _declines(reply := self._client.ask("repair", self._system, text)):
            self.task.log.note("The model took its changes back.")
            return None
        return self._proposal_in(reply)

    def objection(self, version: Proposal) -> str | None:
        had, has = (len(self._smells_in(code)) for code in (self.task.original, version.code))
        return "it has more smells than the original" if has > had else super().objection(version)

    def _smells_in(self, code: str) -> Sequence[Smell]:
        return self.task.workspace.smells_in(self.task.path, code)

    def _requests(self, name: str, code: str, **parts: str) -> list[str]:
        text = prompt(name, path=self.task.path, **parts, **self._about(code))
        return review.requests_in(self._client.ask("review", self._system, text, review.SCHEMA))

    def _revision(self, code: str, requests: Sequence[str], way_out: str) -> str:
        listed = "\n".join(f"- {each}" for each in requests)
        text = prompt("revise-file", requests=listed, way_out=way_out, **self._about(code))
        return self._client.ask("refine", self._system, text)

    def _about(self, version: str) -> dict[str, str]:
        made = fenced(unified_diff(self.task.original, version, "code"), "diff")
        return {"original": self._shown(), "edits": made, "untested": self._untested(), **self._terms()}

    def _untested(self) -> str:
        known = {"untested": self.task.untested(), "out-of-reach": sorted(self._out_of_reach)}
        told = (prompt(name, lines=name_lines(lines, MOST_UNTESTED)) for name, lines in known.items() if lines)
        return "\n".join(told)

    def _terms(self) -> dict[str, str]:
        level = self.task.workspace.level_of(self.task.path)
        rules = prompt("rules", runtime=level), prompt("rules-file"), prompt(f"rules-file-{self._language}")
        answer = tasks.answer(self._language, prompt("as-edits"))
        return {"rules": "\n".join(rules), "answer": answer, "runtime": level}

    def _proposal_in(self, reply: str) -> Proposal | None:
        """Some models answer with the whole file, whatever they are asked."""
        original = self.task.original
        try:
            version = edits.applied(reply, original) or replies.code_in(reply, original)
        except ValueError as error:
            self.task.log.note(f"The model's version could not be used. {error}")
            return None
        self._claims = reading.claims_in(reply, original) or self._claims
        for bug in reading.bugs_in(reply, original):
            start = f"The model sees a bug on line {bug.lines[0]}, which was kept: "
            if not any(note.startswith(start) for note in self.task.log.notes):
                self.task.log.note(start + bug.why)
        return self._reader.proposal(original, version, self._claims, self._findings)

    def _shown(self) -> str:
        """The whole file, or else as many of its functions with a smell or a finding as leave room for the reply."""
        code, room = self.task.original, (self._window - INSTRUCTION_TOKENS) // 2
        if estimate_tokens(numbered(code)) <= room:
            return numbered(code)
        smells = self._smells_in(code)
        places = [*((smell.line, smell.line) for smell in smells), *(finding.lines for finding in self._findings)]
        shown: set[int] = set()
        for routine in self.task.toolchain.program(code).routines[:-1]:
            first, last = lines = routine.lines(routine.function)
            more = shown.union(range(first, last + 1))
            if any(overlap(lines, place) for place in places) and estimate_tokens(edits.excerpt(code, more)) <= room:
                shown = more
        if not shown:
            raise BackendFailed(
                "context_too_small",
                f"The file is too long for the model's window of {self._window:,} tokens. "
                "Raise REFACTORGPT_MODEL_CONTEXT if it is larger.",
            )
        return edits.excerpt(code, shown)

    def _fitted(self, used: str, answers: Sequence[str] = ()) -> str:
        room = (self._window - INSTRUCTION_TOKENS - estimate_tokens(used)) // 2
        wanted = MOST_CONTEXT_TOKENS + sum(map(estimate_tokens, answers))
        return self._context.fitted(min(room, wanted), answers) if self.task.options.has_context else ""


def _declines(reply: str) -> bool:
    return reply.strip().lower().startswith(NO_CHANGE)


def _listed(described: dict[str, str]) -> str:
    return "\n".join(f"- {name}: {text}" for name, text in described.items())
