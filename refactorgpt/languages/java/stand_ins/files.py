"""Finds where Java code names a file to read or write."""

import re
from collections.abc import Iterator

from refactorgpt.languages.java.tree import JavacNode

READERS = re.compile(
    r"java\.io\.(FileReader|FileInputStream|RandomAccessFile)\.<init>|java\.util\.Scanner\.<init>"
    r"|java\.nio\.file\.Files\.(read\w+|lines|newBufferedReader|newInputStream|exists|notExists|isRegularFile|size)"
)
WRITERS = re.compile(
    r"java\.io\.(FileWriter|FileOutputStream|PrintWriter)\.<init>"
    r"|java\.nio\.file\.Files\.(write\w*|newBufferedWriter|newOutputStream)"
)
ASKED = re.compile(r"java\.io\.File\.(exists|isFile|canRead|length)")
NAMES = ("java.lang.String", "java.io.File", "java.nio.file.Path")
FAR_PATH = re.compile(r"\S*[/\\]\S*\.\w{2,5}")


def named_by(node: JavacNode) -> Iterator[tuple[JavacNode, bool]]:
    """The expression that names the file which this call uses, and whether that is read."""
    path = node.symbol.path if node.symbol and node.kind in ("NEW_CLASS", "METHOD_INVOCATION") else ""
    if ASKED.fullmatch(path):
        yield from ((each, True) for each in node["methodSelect"].all("expression"))
    elif READERS.fullmatch(path) or WRITERS.fullmatch(path):
        for first in node.all("arguments")[:1]:
            if first.type in NAMES[1 if "Scanner" in path else 0 :]:
                yield first, bool(READERS.fullmatch(path))


def reads_a_far_file(unit: JavacNode) -> bool:
    texts = (node.value for node in unit.walk() if node.kind == "STRING_LITERAL")
    return any(map(FAR_PATH.fullmatch, texts)) and any(is_read for n in unit.walk() for _, is_read in named_by(n))
