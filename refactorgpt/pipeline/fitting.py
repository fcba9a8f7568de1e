"""Whether a version that a model wrote would still work in the file that its paste came from."""

from refactorgpt.domain.snippet import Snippet
from refactorgpt.domain.verdict import Counterexample, Judgement, Verdict
from refactorgpt.languages.toolchain import Toolchain


def misfit(snippet: Snippet, code: str, toolchain: Toolchain) -> Verdict | None:
    """The checker cannot see this: there, the code has its class to itself, and stand-ins for whatever it names."""
    if toolchain.problem(code) or toolchain.obstacle(snippet.code):
        return None
    had = toolchain.stand_ins(snippet.code)
    old, new = toolchain.program(snippet.code), toolchain.program(code)
    if had and (guessed := [name for name in toolchain.stand_ins(code) if name.partition(".")[0] not in snippet.code]):
        return _different(f"It uses `{guessed[0]}`, which the original does not, and which may not exist.")
    if snippet.is_cut:
        known = {name for routine in old.routines for name in (routine.name, *routine.variables)}
        free = [routine.name for routine in new.routines[:-1] if not routine.owner and not routine.is_inner]
        if outside := [name for name in (*free, *sorted(new.routines[-1].variables)) if name not in known | old.names]:
            return _different(f"`{outside[0]}` stands outside the class, and the paste is only a part of that class.")
    return None


def _different(fault: str) -> Verdict:
    example = Counterexample("(pasting it back)", "works", fault)
    return Verdict(
        Judgement.DIFFERENT, "The new version would not work where the paste came from.", counterexample=example
    )
