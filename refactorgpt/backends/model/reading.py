"""Makes a proposal of a reply, whether it came from a model's server or from the user's own chat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from refactorgpt.backends import labelling
from refactorgpt.backends.base import Task
from refactorgpt.backends.model import layout, replies
from refactorgpt.backends.model.patches import with_patches
from refactorgpt.backends.model.steps import account_of
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.run import Proposal
from refactorgpt.domain.steps import Step
from refactorgpt.languages.intake import DoesNotCompile, take_in
from refactorgpt.languages.toolchain import Toolchain

MOST_CLAIMS = 30
MOST_BUGS = 5


def version_in(reply: str, original: str, toolchain: Toolchain) -> str:
    """Its code, taken in like any paste, so that methods without their class fit. Empty if it holds none."""
    code = replies.code_in(reply, original)
    try:
        return take_in(code, {toolchain.language: toolchain}, toolchain.language).code
    except DoesNotCompile as error:
        return error.snippet.code
    except Refused:
        return ""


def claims_in(reply: str, code: str) -> list[Finding]:
    records = replies.listed_in(reply, "changes")[:MOST_CLAIMS]
    return [
        Finding(replies.technique_in(each), replies.lines_in(each, code), replies.reason_in(each)) for each in records
    ]


def bugs_in(reply: str, code: str) -> list[Bug]:
    records = [each for each in replies.listed_in(reply, "bugs") if replies.reason_in(each)][:MOST_BUGS]
    return [Bug(replies.lines_in(each, code), replies.reason_in(each), is_opinion=True) for each in records]


@dataclass
class Reader:
    task: Task
    author: str
    is_explained: bool = False
    """Whether a version came with a list of its changes that holds."""

    def proposal(
        self, before: str, after: str, claims: Sequence[Finding], findings: Sequence[Finding] = ()
    ) -> Proposal | None:
        """None where only layout and comments differ."""
        toolchain = self.task.toolchain
        if not after:
            return None
        if toolchain.problem(after):
            return Proposal(after, (Step(labelling.UNKNOWN, "The model's version does not compile.", self.author),))
        if toolchain.without_prose(before) == toolchain.without_prose(after):
            return None
        after = layout.as_before(before, after, toolchain)
        old, new = toolchain.program(before), toolchain.program(after)
        account = account_of(old, new, claims, findings, self.author)
        self.is_explained |= account.is_explained
        has_inlined = any(step.technique == "inline_method" for step in account.steps)
        may_remove = old.dialect.is_whole_program or self.task.request.technique == "inline_method"
        steps = with_patches(before, after, account.steps, toolchain)
        if before != self.task.original:
            steps = tuple(replace(step, lines=None) for step in steps)
        return Proposal(after, steps, labelling.inlined(old, new) if has_inlined and may_remove else ())
