"""Lets the checker call a Java class's private methods, where nothing that is public leads to their changed lines."""

import re
from collections.abc import Collection
from dataclasses import replace

from refactorgpt.domain.verdict import Lines, Verdict
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.java.tree import JavacNode

PRIVATE = re.compile(r"\bprivate\b")


def opened(toolchain: JavaToolchain, old: str, new: str, lines: Lines) -> tuple[str, str] | None:
    """Both versions, where the methods that both have and that hold one of these lines are not private."""
    before, after = _private_methods(toolchain, old), _private_methods(toolchain, new)
    wanted = [
        key
        for key in before.keys() & after.keys()
        if _holds(before[key], old, lines.before) or _holds(after[key], new, lines.after)
    ]
    if not wanted:
        return None
    return _opened(old, [before[key] for key in wanted]), _opened(new, [after[key] for key in wanted])


def with_reach_of(verdict: Verdict, direct: Verdict) -> Verdict:
    """A difference in a direct call shows nothing, since no caller may ever make it. But then nothing is reached."""
    if direct.different or direct.doubtful or not direct.inputs:
        return verdict
    if direct.same:
        return replace(direct, inputs=verdict.inputs + direct.inputs)
    reached = Lines(verdict.reached.before + direct.reached.before, verdict.reached.after + direct.reached.after)
    unreached = Lines(
        tuple(line for line in verdict.unreached.before if line in direct.unreached.before),
        tuple(line for line in verdict.unreached.after if line in direct.unreached.after),
    )
    return replace(verdict, inputs=verdict.inputs + direct.inputs, reached=reached, unreached=unreached)


def _private_methods(toolchain: JavaToolchain, code: str) -> dict[tuple[str, str], JavacNode]:
    methods = (node for node in toolchain.tree(code).walk() if node.kind == "METHOD")
    return {
        (each.symbol.key, each.symbol.erasure): each
        for each in methods
        if each.symbol and each.symbol.kind == "METHOD" and "private" in each.symbol.flags
    }


def _holds(method: JavacNode, code: str, lines: Collection[int]) -> bool:
    first, last = (code.count("\n", 0, at) + 1 for at in (method.start, method.end))
    return any(first <= line <= last for line in lines)


def _opened(code: str, methods: Collection[JavacNode]) -> str:
    """Every character keeps its place."""
    for modifiers in (each["modifiers"] for each in methods):
        text = PRIVATE.sub(" " * len("private"), code[modifiers.start : modifiers.end])
        code = code[: modifiers.start] + text + code[modifiers.end :]
    return code
