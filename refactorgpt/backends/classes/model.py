"""A model on one class: it plans, with tools, and rewrites the file."""

from collections.abc import Sequence

from refactorgpt import techniques
from refactorgpt.backends.classes.brief import ClassBrief
from refactorgpt.backends.classes.choosing import consult
from refactorgpt.backends.classes.context import TOOLS, Context
from refactorgpt.backends.classes.rules import ClassRules
from refactorgpt.backends.model import replies
from refactorgpt.backends.model.backend import ModelBackend, finding_fields, findings_in
from refactorgpt.backends.model.prompting import list_of, numbered, prompt
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Proposal, estimate_tokens
from refactorgpt.domain.snippet import Language
from refactorgpt.domain.verdict import Verdict

MOST_FINDINGS = 6
MOST_QUESTIONS = 3
TOOL_TURNS = 3
INSTRUCTION_TOKENS = 900
MOST_CONTEXT_TOKENS = 16_000
"""A large window is no reason to pay for filling it."""


class ClassModel(ModelBackend):
    """It rewrites one file, so it is offered no move that reaches into another."""

    brief: ClassBrief

    def __init__(self, brief: ClassBrief, settings: ModelSettings) -> None:
        super().__init__(brief, settings)
        self._window = settings.context_tokens
        self._context = Context(brief.workspace, brief.path)

    def find(self, code: str) -> list[Finding]:
        # A repair holds the original, the failed version and the reply.
        self._room(3 * estimate_tokens(code) + INSTRUCTION_TOKENS)
        general = [
            kind for kind in techniques.discovered().values() if not kind.case_of and kind.language != Language.PYTHON
        ]
        offered = {
            kind.name: kind.smell for kind in general if not kind.needs_a_project or kind.name == "parameter_object"
        }
        answers: list[str] = []
        schema = list_of("findings", MOST_FINDINGS, **finding_fields(list(offered)))
        questions = list_of(
            "questions", MOST_QUESTIONS, tool={"type": "string", "enum": list(TOOLS)}, argument={"type": "string"}
        )
        schema |= {"properties": schema["properties"] | questions["properties"], "required": ["findings", "questions"]}
        for turns_left in reversed(range(TOOL_TURNS + 1 if self.brief.options.has_context else 1)):
            text = prompt(
                "plan",
                code=numbered(code),
                context=self._fitted(estimate_tokens(numbered(code)), answers),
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

    def repair(self, base: str, failed: Proposal, verdict: Verdict) -> Proposal | None:
        return super().repair(base, failed, verdict) if verdict.counterexample else None

    def _ask(self, purpose: str, task: str, code: str) -> str:
        level = " ".join(self.brief.workspace.module_of(self.brief.path).compiler_options[2:4])
        context = self._fitted(estimate_tokens(task + code))
        return super()._ask(purpose, prompt("surroundings", task=task, level=level, context=context), code)

    def _version_in(self, reply: str, shown: str) -> str:
        """It is a whole file, which only the project's compiler can judge."""
        return replies.code_in(reply, shown)

    def _fitted(self, used: int, answers: Sequence[str] = ()) -> str:
        room = min(self._room(used), MOST_CONTEXT_TOKENS)
        return self._context.fitted(room, answers) if self.brief.options.has_context else ""

    def _room(self, used: int) -> int:
        room = self._window - used - INSTRUCTION_TOKENS
        if room < 0:
            raise BackendFailed(
                "context_too_small",
                f"The class is too long for a window of {self._window:,} tokens. "
                "Raise REFACTORGPT_MODEL_CONTEXT if the model's is larger, or use `hybrid`.",
            )
        return room


class ClassHybrid(ClassRules):
    """The engine plans and edits. The model sees the methods concerned, keeps or drops steps, and names things."""

    name = "hybrid"

    def __init__(self, brief: ClassBrief, settings: ModelSettings) -> None:
        super().__init__(brief)
        self._model = ModelBackend(brief, settings)
        self._room = (settings.context_tokens - INSTRUCTION_TOKENS) // 2

    def rewrite(self, code: str, findings: Sequence[Finding]) -> Proposal | None:
        plan = super().rewrite(code, findings)
        if not plan:
            return None
        self.engine = consult(self._model, self.engine, self._excerpt(code, findings), plan.steps)
        return super().rewrite(code, findings)

    def _excerpt(self, code: str, findings: Sequence[Finding]) -> str:
        program, shown = self.brief.toolchain.program(code), ""
        for routine in program.routines[:-1]:
            first, last = routine.lines(routine.function)
            longer = shown + "\n".join(code.split("\n")[first - 1 : last]) + "\n\n"
            if any(first <= finding.lines[0] <= last for finding in findings) and estimate_tokens(longer) <= self._room:
                shown = longer
        return shown


def _listed(described: dict[str, str]) -> str:
    return "\n".join(f"- {name}: {text}" for name, text in described.items())
