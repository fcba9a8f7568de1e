"""Makes one compilation unit of Java that came as several files, or without its class or its imports."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorgpt.domain.snippet import Language, Shaping
from refactorgpt.domain.steps import margin_of
from refactorgpt.languages.intake.characters import lines_inside_strings
from refactorgpt.languages.intake.imports import JAVA_IMPORT
from refactorgpt.languages.intake.java_imports import add_imports
from refactorgpt.languages.intake.paste import Line, Paste
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.toolchain import JavaToolchain

PACKAGE = re.compile(r"\s*package\s+([\w.]+)\s*;\s*(//.*)?")
# These match the tokens of one top-level part, joined by spaces.
_ANNOTATIONS = r"(@ (?!interface)[\w$]+ (\. [\w$]+ )*(\( .*? \) )?)*"
_MODIFIERS = r"((public|private|protected|static|final|abstract|sealed|non - sealed|strictfp|synchronized) )*"
TYPE = re.compile(rf"{_ANNOTATIONS}{_MODIFIERS}(class|interface|enum|record|@ interface) [\w$]+ ")
CONSTRUCTOR = re.compile(rf"{_ANNOTATIONS}{_MODIFIERS}([A-Z][\w$]*) \( [^{{;]*\{{")
METHOD = re.compile(rf"{_ANNOTATIONS}(?!new |else |return |throw )[\w$<][^=(;{{]* [\w$]+ \( [^{{;]*\) [^{{;=]*\{{")
FIELD = re.compile(r"(public|private|protected|static|@) ")
VARIABLE = re.compile(r"(?!return |throw )[\w$][\w$ .<>,?\[\]]* [\w$]+ [=;]")
INDENT = "    "


@dataclass(frozen=True)
class Part:
    """A top-level declaration or statement, with the comments above it."""

    tokens: str
    lines: tuple[Line, ...]

    @property
    def is_member(self) -> bool:
        return any(shape.match(self.tokens) for shape in (TYPE, CONSTRUCTOR, METHOD, FIELD))


def complete(paste: Paste, toolchain: JavaToolchain) -> Paste:
    head, parts = _split(paste)
    if all(TYPE.match(part.tokens) or part.tokens.strip() in ("", ";") for part in parts):
        return _add_imports(paste, toolchain)
    if any(TYPE.match(part.tokens) for part in parts) and paste.code.count("{") != paste.code.count("}"):
        return paste
    candidates = (_add_imports(wrapped, toolchain) for wrapped in _wrappings(paste, head, parts))
    first = next(candidates)
    if not toolchain.problem(first.code):
        return first
    return next((candidate for candidate in candidates if not toolchain.problem(candidate.code)), first)


def is_cut(paste: Paste) -> bool:
    return bool(paste.shaping.wrapper) and not paste.shaping.methods


def _header_lines(paste: Paste) -> list[int]:
    inside = lines_inside_strings(paste.code, Language.JAVA)
    texts = enumerate(paste.texts)
    return [
        index
        for index, text in texts
        if index not in inside and (PACKAGE.fullmatch(text) or JAVA_IMPORT.fullmatch(text))
    ]


def join_files(paste: Paste) -> Paste:
    header = _header_lines(paste)
    texts = paste.texts
    packages = [match[1] for index in header if (match := PACKAGE.fullmatch(texts[index]))]
    between = [text for index, text in enumerate(texts[: max(header, default=0)]) if index not in header]
    if len(packages) < 2 and not lexer.tokens("\n".join(between)):
        return paste
    imports: dict[str, Line] = {}
    for index in header:
        match = JAVA_IMPORT.fullmatch(texts[index])
        if match and (match[1] or match[2].rpartition(".")[0] not in packages):
            imports.setdefault(match[2], paste.lines[index])
    package = [(0, f"package {packages[0]};"), (0, "")] if packages else []
    body = [line for index, line in enumerate(paste.lines) if index not in header]
    while body and not body[0][1].strip():
        del body[0]
    lines = [*package, *imports.values(), *([(0, "")] if imports else []), *body]
    return paste.with_lines(lines, "Joined several files into one, with their imports at the top.")


def _split(paste: Paste) -> tuple[tuple[Line, ...], list[Part]]:
    first = max(_header_lines(paste), default=-1) + 1
    lines = paste.lines[first:]
    code = "\n".join(text for _, text in lines)
    tokens = [match for match in lexer.lex(code) if not match["comment"]]
    parts: list[Part] = []
    words: list[str] = []
    depth = taken = 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        words.append('""' if token["string"] else token[0])
        depth += lexer.NESTING.get(token[0], 0)
        ends_its_line = following is None or "\n" in code[token.end() : following.start()]
        if depth == 0 and token[0] in (";", "}") and ends_its_line:
            end = code.count("\n", 0, token.end()) + 1
            parts.append(Part(" ".join(words) + " ", lines[taken:end]))
            words, taken = [], end
    if words:
        parts.append(Part(" ".join(words) + " ", lines[taken:]))
    elif parts:
        parts[-1] = Part(parts[-1].tokens, parts[-1].lines + lines[taken:])
    return paste.lines[:first], parts


def _wrappings(paste: Paste, head: tuple[Line, ...], parts: list[Part]) -> Iterator[Paste]:
    """The plainest first. Later ones serve statements that throw, or that call instance methods."""
    loose = [part for part in parts if not part.is_member]
    if len(loose) < len(parts) and all(VARIABLE.match(part.tokens) for part in loose):
        loose = []
    constructors = (CONSTRUCTOR.match(part.tokens) for part in parts)
    free_name = "Snippet" if re.search(r"\bclass Main\b", paste.code) else "Main"
    name = next((match.groups()[-1] for match in constructors if match), free_name)
    shaping = _layout([line for part in parts for line in part.lines], name)
    indent = shaping.indent
    first = next((line for part in parts for line in part.lines if line[1].strip()), None)

    def indented(chosen: list[Part], depth: int) -> list[Line]:
        """Every line moves by the same amount, which leaves the value of a text block as it was."""
        lines = [line for part in chosen for line in part.lines]
        written = [index for index, (_, text) in enumerate(lines) if text.strip()]
        moved = []
        for line in lines[written[0] : written[-1] + 1] if written else []:
            text = line[1] if line is first and shaping.first_line_lacks_it else line[1][len(shaping.margin) :]
            moved.append((line[0], depth * indent + text if text.strip() else ""))
        return moved

    members, statements = indented([part for part in parts if part not in loose], 1), indented(loose, 2)

    above = list(itertools.takewhile(lambda line: line is not first, parts[0].lines))

    def wrapped(methods: tuple[str, ...], *added: Line) -> Paste:
        gap = [(0, "")] if members and added else []
        lines = [*head, *(above or [(0, "")]), (0, f"public class {name} {{"), *members, *gap, *added, (0, "}")]
        note = f"Put the code in a class {name}" + (", with a main method." if loose else ".")
        return replace(paste.with_lines(lines, note), shaping=replace(shaping, methods=methods))

    if not loose:
        yield wrapped(())
        return
    main, end = f"{indent}public static void main(String[] args)", (0, indent + "}")
    yield wrapped(("main",), (0, main + " {"), *statements, end)
    yield wrapped(("main",), (0, main + " throws Exception {"), *statements, end)
    start = [(0, main + " throws Exception {"), (0, f"{2 * indent}new {name}().start();"), end, (0, "")]
    yield wrapped(("main", "start"), *start, (0, f"{indent}private void start() throws Exception {{"), *statements, end)


def _layout(lines: list[Line], wrapper: str) -> Shaping:
    texts = [text for _, text in lines if text.strip()] or [""]
    margin = min(map(margin_of, texts), key=len)
    # A selection that starts at the first word leaves that line's indentation behind, and its brace shows how much.
    later = min(map(margin_of, texts[1:]), key=len, default="")
    is_short = bool(later) and not margin and any(text.startswith(later + "}") for text in texts)
    if is_short:
        margin, texts[0] = later, later + texts[0]
    steps = (margin_of(b).removeprefix(margin_of(a)) for a, b in itertools.pairwise(texts) if a.rstrip().endswith("{"))
    indent = min(filter(None, steps), key=len, default="\t" if margin.startswith("\t") else INDENT)
    return Shaping(margin, is_short, wrapper, indent)


def _add_imports(paste: Paste, toolchain: JavaToolchain) -> Paste:
    return add_imports(paste, max(_header_lines(paste), default=-1) + 1, toolchain)
