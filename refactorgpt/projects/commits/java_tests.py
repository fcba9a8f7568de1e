"""Cuts the bodies of JUnit's test methods out of their class."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from refactorgpt.checker.java import examples
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.compiler import BeyondTheCompiler
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.java.tree import CLASSES

MOST_TESTS = 120
MOST_ROUNDS = 5
TEST = re.compile(r"@Test\b[^{]*?\bvoid\s+(\w+)\s*\(\s*\)[^{]*\{")
FIELD = re.compile(r"(?m)^[ \t]*(?:private|static) (?:(?:static|final) )*([\w.<>\[\], ?]+ (\w+) *=[^;]*;)$")
ASSERTING = re.compile(r"junit|\.assert")
IMPORT = re.compile(r"(?m)^import (?:static )?[\w.]+\.(\w+);")


def calls_in(text: str) -> Iterator[str]:
    """Each with the imports and the fields that it names."""
    text = lexer.without_comments(text)
    all_fields, all_imports = list(FIELD.finditer(text)), list(IMPORT.finditer(text))
    for test in TEST.finditer(text):
        body = textwrap.dedent(text[test.end() : _end_of_block(text, test.end())]).strip()
        fields = [field[1] for field in all_fields if re.search(rf"\b{field[2]}\b", body)]
        names = set(lexer.tokens("\n".join([*fields, body])))
        imports = [each[0] for each in all_imports if each[1] in names and not ASSERTING.search(each[0])]
        yield "\n".join([f"// from {test[1]}", *imports, *fields, body])


def compiling(tests: Sequence[str], code: str, toolchain: JavaToolchain) -> list[str]:
    """Those that compile inside the first class of this code."""
    tree, kept = toolchain.compile(code).tree, list(tests)
    first = next((node for node in tree.children if node.kind in CLASSES), None) if tree else None
    for _ in range(MOST_ROUNDS):
        if not first or not kept:
            break
        text = f"{code[: first.end - 1]};{examples.as_methods(kept)}{code[first.end - 1 :]}"
        try:
            errors = toolchain.compile(text, with_tree=False).errors
        except BeyondTheCompiler:
            break
        if not errors:
            return kept
        starts = [text.index(examples.method_name(number)) for number in range(len(kept))]
        faulty = {sum(1 for start in starts if start <= error.span[0]) - 1 for error in errors}
        kept = [test for number, test in enumerate(kept) if number not in faulty and -1 not in faulty]
    return []


def _end_of_block(text: str, start: int) -> int:
    depth = 1
    for found in lexer.TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.start()
    return start
