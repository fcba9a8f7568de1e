"""Gives the lines that a model only laid out anew their old form, so that they are not in the diff."""

import difflib
import re

from refactorgpt.languages.toolchain import Toolchain

LEAST_KEPT = 0.5
"""Where fewer of the new lines are old ones, two styles in one file would be worse than a longer diff."""
INDENTS = ("\t", "  ", "    ")


def as_before(before: str, after: str, toolchain: Toolchain) -> str:
    """Both must compile."""
    after = _if_alike(_old_indent(before, after), after, toolchain)
    return _if_alike(_old_lines(before, after, _rewritten(before, after, toolchain)), after, toolchain)


def _if_alike(restored: str, after: str, toolchain: Toolchain) -> str:
    is_sound = restored != after and not toolchain.problem(restored)
    return restored if is_sound and toolchain.without_prose(restored) == toolchain.without_prose(after) else after


def _rewritten(before: str, after: str, toolchain: Toolchain) -> set[int]:
    """The indices of the lines of each function that did change. Its spacing is the model's to tidy."""
    old, lines = _squeezed(before), after.split("\n")
    spans = (routine.lines(routine.function) for routine in toolchain.program(after).routines[:-1])
    changed = (
        range(first - 1, last) for first, last in spans if _squeezed("".join(lines[first - 1 : last])) not in old
    )
    return {at for span in changed for at in span}


def _old_indent(before: str, after: str) -> str:
    old, new = _indent_of(before), _indent_of(after)
    if not old or not new:
        return after
    return re.sub(f"(?m)^(?:{new})+", lambda margin: old * (len(margin[0]) // len(new)), after)


def _indent_of(code: str) -> str:
    """One level, if the code keeps to one."""
    margins: list[str] = re.findall(r"(?m)^[ \t]+(?=[^\s*])", code)
    level = margins[0] if margins and margins[0] in INDENTS else ""
    strays = sum(1 for margin in margins if margin.replace(level, ""))
    return level if strays <= len(margins) // 10 else ""


def _old_lines(before: str, after: str, rewritten: set[int]) -> str:
    old, new = before.split("\n"), after.split("\n")
    blocks = difflib.SequenceMatcher(None, list(map(_gist, old)), list(map(_gist, new)), False).get_matching_blocks()
    kept = {at + step: old[was + step] for was, at, size in blocks for step in range(size)}
    written = [at for at, line in enumerate(new) if re.search(r"\w", line)]
    if sum(1 for at in written if at in kept) < LEAST_KEPT * len(written):
        return after
    respaced = {at for at in rewritten & kept.keys() if kept[at].replace("'", '"') != new[at].replace("'", '"')}
    return "\n".join(line if at in respaced else kept.get(at, line) for at, line in enumerate(new))


def _gist(line: str) -> tuple[str, str]:
    text = _squeezed(line)
    return line[: len(line) - len(line.lstrip())] if text else "", text


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')
