"""Reads the user's files as they were saved, and writes a result back in the same form."""

import codecs
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.intake import decoding

MOST_BYTES = 4 << 20


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    text: str
    encoding: str

    @property
    def notes(self) -> tuple[str, ...]:
        return () if self.encoding == "UTF-8" else (f"Read the text as {self.encoding}.",)

    @property
    def has_bom(self) -> bool:
        return self.content.startswith(codecs.BOM_UTF8)

    @property
    def path_in_a_patch(self) -> str:
        """From here, or else from the top of its repository."""
        path = Path(os.path.abspath(self.name))
        repositories = (folder for folder in path.parents if (folder / ".git").exists())
        top = Path.cwd() if path.is_relative_to(Path.cwd()) else next(repositories, path.parent)
        return path.relative_to(top).as_posix()


def read(name: str, most: int = MOST_BYTES) -> File:
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as stream:
            content = stream.read(most + 1)
    except OSError as error:
        raise Refused("cannot_read", f"{name} cannot be read: {error.strerror}.") from error
    if len(content) > most:
        raise Refused("too_large", f"{name} is larger than {most >> 20} MiB.")
    return File(name, content, *decoding.decode(content))


def text_of(name: str | None) -> str:
    return read(name).text if name else ""


def write_back(file: File, text: str) -> None:
    """Keeps the byte-order mark and the mode. A failure leaves the file as it was."""
    path = Path(file.name).resolve()
    try:
        if path.read_bytes() != file.content:
            raise Refused("cannot_write", f"{file.name} changed while it was being refactored, and was left as it is.")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(text.encode("utf-8-sig" if file.has_bom else "utf-8"))
            shutil.copymode(path, draft)
            os.replace(draft, path)
    except OSError as error:
        raise Refused("cannot_write", f"{file.name} cannot be written: {error.strerror}.") from error


def write_new(folder: str, name: str, text: str) -> Path:
    path = Path(folder, name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise Refused("cannot_write", f"{path} cannot be written: {error.strerror}.") from error
    return path
