import re
from collections import defaultdict
from collections.abc import Iterator

from refactorgpt.code.expressions import Call, words_of
from refactorgpt.code.printer import widest
from refactorgpt.code.source import Edit, splice
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python import linting
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.languages.python.linting import NEED_PYTHON_3, Lint
from refactorgpt.techniques.base import Lesson, Offer, Refusal, Rewrite, Technique
from refactorgpt.techniques.support import ruff_fixes

IDLE_COPY = re.compile(
    r"list\(.*(:[^\[\]]*\]|\b(findall|split|splitlines|readlines|sorted)\(.*\))\)|dict\(.*\.items\(\)\)"
    r"|\{(?P<key>\w+): (?P<value>\w+) for (?P=key), (?P=value) in \S+\}|[\[{](?P<item>\w+) for (?P=item) in \S+[\]}]"
)
"""With `list(a.split())`, `dict(a.items())` or `[b for b in a]`, one needless copy would only become another."""
EXAMPLE = """\
def label(name, count):
    return "{} x {}".format(count, name)
"""


class UseIdiom(Technique):
    name = "use_idiom"
    title = "Use Python's Idiom"
    smell = "Python has a shorter way that every reader knows"
    lesson = Lesson(
        (
            "Let the linter Ruff propose its fixes.",
            "Keep each kind of them that reads better, and check it like any other change.",
        ),
        "When the line would grow too long.",
        EXAMPLE,
    )
    language = Language.PYTHON
    dialect: PythonDialect
    order = 1
    has_many_rules = True

    def offers(self) -> Iterator[Offer]:
        if not self.is_as_read:
            return
        code = self.dialect.source.code
        by_rule: dict[str, list[Lint]] = defaultdict(list)
        for each in linting.lint(code):
            if each.rule in linting.IDIOMS and each.edits and self._is_plain(each, code):
                if doubt := ruff_fixes.doubt(each, self.program):
                    yield Refusal(each.lines, doubt)
                else:
                    by_rule[each.rule].append(each)
        if formats := self._in_whole_functions(by_rule.pop("UP032", [])):
            by_rule["UP032"] = formats
        for rule, lints in by_rule.items():
            edits: list[Edit] = []
            for each in lints:
                if not any(new.start < old.end and old.start < new.end for new in each.edits for old in edits):
                    edits += [_fitted(edit, each.rule, code) for edit in each.edits]
                    edits += _realigned(each.edits[-1], code) if len(each.edits) == 1 else []
            more = f", here and in {len(lints) - 1} more" if lints[1:] else ""
            yield Rewrite(
                lints[0].lines, f"{lints[0].message.rstrip('.')}{more} (Ruff's {rule}).", rule, splice(code, edits)
            )

    def _in_whole_functions(self, lints: list[Lint]) -> list[Lint]:
        """All of a function's calls of `format` or none, since two styles side by side read worse than the old one."""
        kept = []
        for routine in self.program.routines:
            calls = (each for each in routine.all(Call) if each.name == "format" and words_of(each.owner) is not None)
            spans = [each.origin for each in calls if each.origin]
            own = [each for each in lints if any(span.start <= each.start + 1 <= span.end for span in spans)]
            kept += own if len(own) >= len(spans) else []
        return [each for each in lints if each in kept]

    def _is_plain(self, lint: Lint, code: str) -> bool:
        source = self.dialect.source
        start, end = source.line_start(lint.edits[0].start), source.line_end(lint.edits[-1].end)
        before = code[start:end]
        after = _fixed(lint, code, start, end)
        # Of the unused variables, only the name of a caught exception is sure to be idle.
        is_sure = lint.rule != "F841" or before.lstrip().startswith("except")
        is_sure = is_sure and not (self.dialect.serves_python_2 and lint.rule in NEED_PYTHON_3)
        # `dict(size=1)` is a matter of taste.
        is_sure = is_sure and not (lint.rule == "C408" and "=" in code[lint.edits[0].start : lint.edits[0].end])
        # Ruff keeps the line breaks of a `map`, which are in the wrong places for a generator.
        is_sure = is_sure and not (lint.rule == "C417" and lint.lines[0] < lint.lines[1])
        fixed = _fixed(lint, code, min(lint.start, lint.edits[0].start), max(lint.end, lint.edits[-1].end))
        is_sure = is_sure and not (lint.rule.startswith("C4") and IDLE_COPY.fullmatch(fixed))
        # Ruff leaves the number in a field that touches the one before, and `format` refuses such a mixture.
        is_sure = is_sure and not (lint.rule == "UP030" and re.search(r"\}\{\d", before))
        # A call that loses its lines would leave its brackets behind on theirs.
        leaves_brackets = not code[lint.edits[-1].end : end].strip() and code[end:].lstrip().startswith((")", "]"))
        leaves_brackets = leaves_brackets and lint.lines[0] < lint.lines[1] and not source.starts_line(lint.start)
        leaves_brackets = leaves_brackets or bool(re.search(r"""['"]\s*\)\.format""", before))
        # Bare braces in a plain piece of an f-string look like a forgotten `f`, and a lone field is no message.
        is_misleading = "{{" in before or re.search(r"""(['"])\{\w*\}\1\.format""", before)
        is_sure = is_sure and not (lint.rule == "UP032" and (leaves_brackets or is_misleading))
        return is_sure and widest(after) <= max(widest(before), self.dialect.printer.style.width)


def _fixed(lint: Lint, code: str, start: int, end: int) -> str:
    """What would stand in this part of the code, which holds all of its edits."""
    return splice(code[start:end], [Edit(each.start - start, each.end - start, each.text) for each in lint.edits])


def _fitted(edit: Edit, rule: str, code: str) -> Edit:
    """Ruff leaves it to a formatter to take away a generator's second pair of brackets, or the line end before one."""
    if not code.startswith(")", edit.end):
        return edit
    is_the_only_argument = bool(re.fullmatch(r"\w\(", code[edit.start - 2 : edit.start]))
    if rule == "C417" and is_the_only_argument and edit.text.startswith("("):
        return Edit(edit.start, edit.end, edit.text[1:-1])
    if rule == "PIE810" and code.endswith(" (", 0, edit.start) and " or " not in edit.text:
        return Edit(edit.start - 1, edit.end + 1, edit.text)
    return Edit(edit.start, edit.end, edit.text.rstrip()) if rule == "UP032" and "#" not in edit.text else edit


def _realigned(edit: Edit, code: str) -> list[Edit]:
    """Lines that stood below a bracket which the edit moves, move with it."""
    line_start, line_end = code.rfind("\n", 0, edit.start) + 1, code.find("\n", edit.end)
    opening = re.search(r"\((?:[^()]|\([^()]*\))+$", code[edit.end : line_end])
    if not opening or line_end < 0 or "\n" in code[edit.start : edit.end] + edit.text:
        return []
    column = edit.end + opening.start() + 1 - line_start
    margin = " " * (column + len(edit.text) - (edit.end - edit.start))
    below = re.compile(rf"\n( {{{column}}})\S.*")
    edits = []
    while aligned := below.match(code, line_end):
        edits.append(Edit(aligned.start(1), aligned.end(1), margin))
        line_end = aligned.end()
    return edits
