from pathlib import Path


def text_of(file: Path) -> str:
    """For searching, and not for writing back. A missing file is empty."""
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
