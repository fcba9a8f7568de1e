import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import attached, is_blank
from refactorgpt.code.editing import Changes, remove, substitute
from refactorgpt.code.statements import Import
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
import math
import sys


def hypotenuse(a, b):
    return math.sqrt(a * a + b * b)
"""
IN_JAVA = """\
import java.util.List;
import java.util.Scanner;

class Queue {
    static String next(List<String> names) {
        return names.isEmpty() ? "nobody" : names.get(0);
    }
}
"""


class RemoveUnusedImports(Technique):
    name = "remove_unused_imports"
    title = "Remove Unused Imports"
    smell = "a name is imported and never used"
    lesson = Lesson(
        ("Look for the name in the code, its examples and its quoted hints.", "If it is nowhere, delete its import."),
        "When importing it may act, as a package that registers itself does, or when the file only passes names on.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "remove_dead_code"
    order = 90
    clears_up = True

    def offers(self) -> Iterator[Offer]:
        module, script = self.program.module, self.program.routines[-1]
        imports = [each for each in module.body.statements if isinstance(each, Import)]
        is_a_part = self.dialect.is_cut or (len(self.program.routines) == 1 and not self.dialect.is_whole_program)
        if not imports or is_a_part:
            return
        used = self.dialect.names_used(self.dialect.printer.module(substitute(module, dict.fromkeys(imports, ()))))
        needed = {_package(each, name) for each in imports for name in each.names if _bound(each, name) in used}
        changes: dict[Import, Changes] = {}
        gone: list[str] = []
        seen: set[tuple[str, str]] = set()
        for each in imports:
            idle = [
                name for name in each.names if self._is_idle(each, name, used, needed) or (each.module, name) in seen
            ]
            seen.update((each.module, name) for name in each.names)
            kept = tuple(name for name in each.names if name not in idle)
            is_explained = not is_blank(each.after) or (
                attached(each) and each is not module.body.statements[0] and not kept
            )
            if idle and not is_explained:
                changes[each] = {each: replace(each, names=kept)} if kept else remove(each)
                gone += [f"`{_bound(each, name)}`" for name in idle]
        if changes:
            why = f"Nothing uses the import of {', '.join(gone)}."
            yield Move(script, list(changes), why, {old: new for each in changes.values() for old, new in each.items()})

    def _is_idle(self, statement: Import, name: str, used: frozenset[str], needed: set[str]) -> bool:
        """A module that is imported for another name anyway is loaded either way."""
        is_loaded_anyway = bool(statement.module) and statement.module in needed and not name.endswith("*")
        if re.fullmatch(r"java\.lang\.([A-Z]\w*|\*)", name):
            return True
        return _bound(statement, name) not in used and (
            self.dialect.is_idle_import(statement.module, name) or is_loaded_anyway
        )


def _bound(statement: Import, name: str) -> str:
    """`import a.b` gives Python the name `a`, and Java the name `b`."""
    last = re.split(r"[. ]", name)[-1]
    return last if " " in name or last[:1].isupper() or statement.module or last == "*" else name.partition(".")[0]


def _package(statement: Import, name: str) -> str:
    return statement.module or name
