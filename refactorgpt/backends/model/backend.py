"""A language model as a backend, through any server that speaks OpenAI's API."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from refactorgpt.backends.base import Backend, Inputs, Task
from refactorgpt.backends.model import inputs, layout, reading, replies, tasks
from refactorgpt.backends.model.client import Client
from refactorgpt.backends.model.prompting import fenced, list_of, numbered, prompt
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step, patch_of
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.weighing import is_worth_more
from refactorgpt.techniques import for_snippets, title

MOST_FINDINGS = 12
FAILS = re.compile(r"\b(raises|throws)\b")


class ModelBackend(Backend):
    name = "model"
    polishes_anything = False

    def __init__(self, task: Task, settings: ModelSettings) -> None:
        super().__init__(task)
        self._client = Client(settings, task.log.exchanges)
        self._language = task.request.snippet.language
        self._system = tasks.system(self._language)
        self._reader = reading.Reader(task, self.name)
        self._findings: Sequence[Finding] = ()
        self._claims: Sequence[Finding] = ()
        self._draft: str | None = None
        self._has_left_lines_alone = False

    def find(self, code: str) -> list[Finding]:
        request = self.task.request
        offered, wishes = tasks.offered(self._language), []
        if request.technique:
            offered = {request.technique: for_snippets()[request.technique].smell}
            wishes.append(f"The user asks for {request.technique}: say where it fits best.")
        if request.lines:
            wishes.append(f"Look only at lines {request.lines[0]} to {request.lines[1]}.")
        text = prompt(
            "find",
            code=numbered(code),
            techniques="\n".join(f"- {name}: {smell}" for name, smell in offered.items()),
            request=" ".join(wishes) or "Name all that are worth making.",
        )
        schema = list_of("findings", MOST_FINDINGS, **finding_fields(list(offered)))
        found = findings_in(self.ask_for_records("find", text, "findings", schema), offered, code)
        if request.technique and not found:
            self.task.log.note(f"The model found no place for {title(request.technique)}.")
        return found

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self._findings = findings
        task = tasks.rewrite(self.task.request, self.task.toolchain.runtime, code, findings, self._draft)
        reply = self._ask("rewrite", task)
        self.task.log.bugs += reading.bugs_in(reply, code)
        self._claims = reading.claims_in(reply, code)
        return self._reader.proposal(code, self._version_in(reply, code), self._claims, findings)

    def polish(self, code: str) -> Proposal | None:
        # It would only change again what it had to put back.
        if self._has_left_lines_alone:
            return None
        reply = self._ask("polish", prompt("polish", code=numbered(code), **self._terms()))
        self._findings, self._claims = (), reading.claims_in(reply, code)
        polished, toolchain = self._version_in(reply, code), self.task.toolchain
        if proposal := self._reader.proposal(code, polished, self._claims):
            return proposal
        if polished and len(toolchain.comments(polished)) > len(toolchain.comments(code)):
            polished = layout.as_before(code, polished, toolchain)
            step = Step("add_comments", "Comments were added.", self.name, patch=patch_of(code, polished))
            return Proposal(polished, (step,))
        return None

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        original = self.task.original
        parts = {"original": numbered(original), "code": fenced(failed.code, self._language), **self._terms()}
        reply = self._ask("repair", prompt("repair", evidence=tasks.evidence(verdict), **parts))
        if base == original:
            self._claims = reading.claims_in(reply, original) or self._claims
        self._has_left_lines_alone |= not verdict.different
        self._tell_what_came_back(reply, verdict)
        return self._reader.proposal(base, self._version_in(reply, failed.code), self._claims, self._findings)

    def objection(self, version: Proposal) -> str | None:
        new, original = map(self.task.toolchain.program, (version.code, self.task.original))
        if is_worth_more(new, original, original, self._reader.is_explained):
            return None
        return super().objection(version)

    def suggest_inputs(self, version: Proposal, verdict: Verdict) -> Inputs | None:
        task = inputs.task(self.task.request.snippet, version.code, verdict)
        return inputs.usable_in(self._client.ask("inputs", self._system, task, inputs.SCHEMA))

    def ask_for_records(self, purpose: str, text: str, name: str, schema: dict[str, Any]) -> list[dict[str, Any]]:
        for _ in range(2):
            records = replies.records_in(self._client.ask(purpose, self._system, text, schema), name)
            if records is not None:
                return records
        raise BackendFailed("bad_reply", "The model was asked twice for JSON, and answered with something else.")

    def _terms(self) -> dict[str, str]:
        rules = tasks.rules(self.task.request, self.task.toolchain.runtime)
        return {"rules": rules, "answer": tasks.answer(self._language)}

    def _ask(self, purpose: str, task: str) -> str:
        return self._client.ask(purpose, self._system, task)

    def _version_in(self, reply: str, shown: str) -> str:
        return reading.version_in(reply, shown, self.task.toolchain)

    def _tell_what_came_back(self, reply: str, verdict: Verdict) -> None:
        """A version that differs may have mended a bug, which its repair puts back."""
        example, known = verdict.counterexample, {bug.lines for bug in self.task.log.bugs}
        if not example:
            return
        new = [bug for bug in reading.bugs_in(reply, self.task.original) if bug.lines not in known]
        self.task.log.bugs += [replace(bug, why=f"{bug.why} The Fixer was asked to put this back.") for bug in new]
        calls = [line for line in example.call.splitlines() if line.strip() and not line.startswith(("#", "//"))]
        if calls and FAILS.search(example.before) and not FAILS.search(example.after):
            self.task.log.note(
                "The original fails on an input on which the model's version did not. That may be a bug, and the "
                f"Fixer was asked to put it back: `{calls[-1][:200]}`."
            )


def finding_fields(techniques: Sequence[str]) -> dict[str, dict[str, Any]]:
    line = {"type": "integer"}
    return {
        "technique": {"type": "string", "enum": techniques},
        "first_line": line,
        "last_line": line,
        "why": {"type": "string"},
    }


def findings_in(records: Sequence[dict[str, Any]], offered: Mapping[str, str], code: str) -> list[Finding]:
    """`offered` has each technique's smell, for a finding that gives no reason."""
    found = {}
    for record in records:
        technique, lines = replies.technique_in(record), replies.lines_in(record, code)
        if technique in offered:
            found[technique, lines] = Finding(technique, lines, replies.reason_in(record) or offered[technique])
    return list(found.values())
