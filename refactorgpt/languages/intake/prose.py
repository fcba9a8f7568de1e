"""Removes the words around the code: Markdown fences, a chat's sentences, file names."""

import re

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.intake.paste import Line, Paste

FENCE = re.compile(r"\s*(`{3,}|~{3,})[ \t]*([\w+#.-]*)[^`]*")
NOT_CODE = {"text", "txt", "output", "console", "bash", "sh", "shell", "plaintext", "json", "xml", "csv", "log"}
LABEL = re.compile(
    r"(python3?|java|copy( code)?|edit|code:?|[\W_]*(file:? *)?[\w/.-]+\.(py|java)[\W_]*)", re.IGNORECASE
)
SENTENCE = re.compile(r"[*_]*[^\W\d][\w'’]*[,:!.]?( [^\s=;{}]+)*")
CODE_OPENING = re.compile(
    r"(def|class|import|from|for|while|if|elif|else|try|except|finally|with|return|print|assert|raise|del|pass|global"
    r"|async|match|package|public|private|protected|static|final|abstract|enum|interface|record|void|int|double"
    r"|extends|implements|throws|do)\b"
)
CODE_SIGN = re.compile(r"\w[(\[]|\w\.\w+\(|\"\"\"|'''")


def unfence(paste: Paste) -> Paste:
    blocks: list[tuple[str, list[Line]]] = []
    opening: str | None = None
    in_string = False
    for number, text in paste.lines:
        fence = None if in_string else FENCE.fullmatch(text)
        if fence and opening is None:
            opening = fence[1]
            blocks.append((fence[2].lower(), []))
        elif fence and opening and fence[1].startswith(opening) and not fence[2]:
            opening = None
        else:
            in_string ^= (text.count('"""') + text.count("'''")) % 2 == 1
            if opening:
                blocks[-1][1].append((number, text))
    blocks = [(label, lines) for label, lines in blocks if any(text.strip() for _, text in lines)]
    if not blocks:
        return paste.with_texts(_without_stray_fence(paste.texts), "Removed the Markdown fence.")
    # Where some blocks name their language, those that do not are its output.
    named = [lines for label, lines in blocks if label and label not in NOT_CODE]
    unnamed = [lines for label, lines in blocks if not label and any(re.search("[=(]", text) for _, text in lines)]
    kept = [line for lines in named or unnamed or [blocks[0][1]] for line in (*lines, (0, ""))]
    return paste.with_lines(kept, "Kept the code inside the Markdown fences, and dropped the text around it.")


def trim(paste: Paste, language: Language) -> Paste:
    texts: list[str | None] = list(paste.texts)
    for order in (range(len(texts)), reversed(range(len(texts)))):
        for index in order:
            text = texts[index] or ""
            if text.strip() and not _is_prose(text):
                break
            texts[index] = None if text.strip() else texts[index]
    if language is Language.JAVA and '"""' not in paste.code:
        texts = [None if text and _is_file_name(text) else text for text in texts]
    return paste.with_texts(texts, "Dropped the text around the code.")


def _without_stray_fence(texts: list[str]) -> list[str | None]:
    last = max((index for index, text in enumerate(texts) if text.strip()), default=0)
    return [None if index == last and FENCE.fullmatch(text) else text for index, text in enumerate(texts)]


def _is_file_name(text: str) -> bool:
    return ".java" in text and bool(LABEL.fullmatch(text.strip())) and not re.match(r"\s*(//|/\*|\* )", text)


def _is_prose(text: str) -> bool:
    if text.startswith(("#", "//", "/*", " ", "\t")):
        return False
    words = re.sub(r"`[^`]*`", "code", text.rstrip())
    is_sentence = SENTENCE.fullmatch(words) and (words.count(" ") > 1 or words[-1] in ":!?,.")
    return bool(
        LABEL.fullmatch(words) or (is_sentence and not CODE_OPENING.match(words) and not CODE_SIGN.search(words))
    )
