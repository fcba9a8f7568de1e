import re
from collections.abc import Mapping, Sequence
from typing import Any

from refactorgpt.backends import labelling
from refactorgpt.backends.base import Backend, Brief
from refactorgpt.backends.model import replies
from refactorgpt.backends.model.client import Client
from refactorgpt.backends.model.prompting import fenced, list_of, prompt
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.run import Finding, Proposal, Step
from refactorgpt.domain.verdict import Verdict
from refactorgpt.techniques import for_snippets, title

MOST_FINDINGS = 3
OFFERED = (
    "extract_method extract_variable inline_method inline_temp replace_temp_with_query split_temporary_variable "
    "remove_assignments_to_parameters replace_method_with_method_object substitute_algorithm"
).split()
"""The techniques that any model knows by name."""


class ModelBackend(Backend):
    name = "model"
    polishes_anything = False

    def __init__(self, brief: Brief, settings: ModelSettings) -> None:
        super().__init__(brief)
        self._client = Client(settings, brief.exchanges)
        self._language = brief.request.snippet.language
        self._findings: Sequence[Finding] = ()

    def find(self, code: str) -> list[Finding]:
        request = self.brief.request
        offered = {name: for_snippets()[name].smell for name in ([request.technique] if request.technique else OFFERED)}
        wishes = [f"The user asks for {request.technique}: say where it fits best."] * bool(request.technique)
        wishes += [f"Look only at lines {request.lines[0]} to {request.lines[1]}."] if request.lines else []
        text = prompt(
            "find",
            code=numbered(code),
            techniques="\n".join(f"- {name}: {smell}" for name, smell in offered.items()),
            request=" ".join(wishes) or f"Name at most {MOST_FINDINGS}.",
        )
        schema = list_of("findings", MOST_FINDINGS, **finding_fields(list(offered)))
        found = findings_in(self.ask_for_records("find", text, "findings", schema), offered, code)
        if request.technique and not found:
            self.brief.note(f"The model found no place for {title(request.technique)}.")
        return found

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        self._findings = findings
        wanted = "\n".join(f"- {title(f.technique)} on lines {f.lines[0]} to {f.lines[1]}: {f.why}" for f in findings)
        return self._proposal(code, self._ask_for_code("rewrite", code, findings=wanted or "- What it needs most."))

    def polish(self, code: str) -> Proposal | None:
        self._findings = ()
        return self._proposal(code, self._ask_for_code("polish", code), counts_comments=True)

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        example = verdict.counterexample
        if not example:
            return None
        evidence = fenced(
            f"Input:\n{example.call}\n\nThe original:\n{example.before}\n\nThe refactoring:\n{example.after}"
        )
        original = fenced(self.brief.original, self._language)
        return self._proposal(
            base, self._ask_for_code("repair", failed.code, original=original, reason=verdict.reason, evidence=evidence)
        )

    def ask_for_records(self, purpose: str, text: str, name: str, schema: dict[str, Any]) -> list[dict[str, Any]]:
        for _ in range(2):
            records = replies.records_in(self._client.ask(purpose, self._system, text, schema), name)
            if records is not None:
                return records
        raise BackendFailed("bad_reply", "The model was asked twice for JSON, and answered with something else.")

    @property
    def _system(self) -> str:
        return prompt("system", language=self._language.label)

    def _ask_for_code(self, purpose: str, code: str, **parts: str) -> str:
        task = prompt(purpose, code=fenced(code, self._language), **parts)
        return replies.code_in(self._client.ask(purpose, self._system, self._complete(task, code)), code)

    def _complete(self, task: str, code: str) -> str:
        """The whole prompt for a task whose reply is about as long as `code`."""
        return task

    def _proposal(self, before: str, after: str, counts_comments: bool = False) -> Proposal | None:
        toolchain = self.brief.toolchain
        if toolchain.problem(after):
            return Proposal(after, (Step(labelling.UNKNOWN, "The model's version does not compile.", self.name),))
        old, new = toolchain.program(before), toolchain.program(after)
        if toolchain.without_prose(before) == toolchain.without_prose(after):
            is_commented = counts_comments and len(toolchain.comments(after)) > len(toolchain.comments(before))
            return Proposal(after, (Step("add_comments", "Comments were added.", self.name),)) if is_commented else None
        reasons = {finding.technique: finding.why for finding in reversed(self._findings)}
        labels = labelling.recognise(old, new)
        labels = [name for name in labels if name in reasons] or labels[:1] or [labelling.UNKNOWN]
        steps = tuple(
            Step(
                name,
                reasons.get(name, "This is what comparing the two versions shows."),
                self.name,
                may_change_cost=True,
            )
            for name in labels
        )
        may_remove = "inline_method" in labels and (
            old.dialect.is_whole_program or self.brief.request.technique == "inline_method"
        )
        return Proposal(after, steps, labelling.inlined(old, new) if may_remove else ())


def numbered(code: str) -> str:
    return fenced("\n".join(f"{number:>3} {line}" for number, line in enumerate(code.rstrip("\n").split("\n"), 1)))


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
    found, length = {}, code.rstrip("\n").count("\n") + 1
    for record in records:
        technique = re.sub(r"\W+", "_", str(record.get("technique")).strip().lower())
        first, last = sorted(
            (_line(record.get("first_line"), 1, length), _line(record.get("last_line"), length, length))
        )
        if technique in offered:
            found[technique, first, last] = Finding(
                technique, (first, last), str(record.get("why") or offered[technique])[:400]
            )
    return list(found.values())


def _line(value: object, default: int, last: int) -> int:
    return min(max(value, 1), last) if isinstance(value, int) else default
