"""Whether a version that a model wrote would still work in the file that its paste came from."""

import re
from collections import Counter

from refactorgpt.domain.snippet import Snippet
from refactorgpt.domain.verdict import Counterexample, Judgement, Verdict
from refactorgpt.languages.toolchain import Toolchain

TOP_LEVEL = re.compile(r"(?m)^(?:(?:async def|def|class) (\w+)|(\w+) *[:=])")


def misfit(snippet: Snippet, code: str, toolchain: Toolchain) -> Verdict | None:
    """The checker cannot see this: there, the code has its class to itself, and stand-ins for whatever it names."""
    if toolchain.problem(code) or toolchain.obstacle(snippet.code):
        return None
    own = {routine.name for routine in toolchain.program(code).routines}
    missing = [name for name in toolchain.stand_ins(code) if name not in own]
    guessed = [
        name for name in missing if name.partition(".")[0].isidentifier() and name.partition(".")[0] not in snippet.code
    ]
    if guessed and toolchain.stand_ins(snippet.code):
        return _different(f"It uses `{guessed[0]}`, which the original does not, and which may not exist.")
    if snippet.is_cut and (bare := _bare_members(code, toolchain) - _bare_members(snippet.code, toolchain)):
        return _different(f"`{min(bare)}` becomes a member of the class, and cannot be used by its bare name.")
    return None


def strays(original: str, code: str, lines: tuple[int, int] | None) -> bool:
    """Whether a line outside these is gone or changed. New lines may stand anywhere."""
    if not lines:
        return False
    left = Counter(line.strip() for line in code.split("\n"))
    outside = (line.strip() for row, line in enumerate(original.split("\n"), 1) if not lines[0] <= row <= lines[1])
    return bool(Counter(filter(None, outside)) - left)


def _bare_members(code: str, toolchain: Toolchain) -> set[str]:
    """Methods without their class stand at the top level, where a bare name finds them. In their class it does not."""
    members = {"".join(names) for names in TOP_LEVEL.findall(code)}
    tokens = ["", *toolchain.tokens(code), ""]
    uses = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return {
        name for before, name, after in uses if name in members and before not in (".", "def", "class") and after != "="
    }


def _different(fault: str) -> Verdict:
    example = Counterexample("(pasting it back)", "works", fault)
    return Verdict(
        Judgement.DIFFERENT, "The new version would not work where the paste came from.", counterexample=example
    )
