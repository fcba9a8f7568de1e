import difflib
import re


def unified_diff(before: str, after: str, name: str, first_line: int = 1) -> str:
    """In the form that `git apply` and `patch -p1` take. `first_line` is where both texts start in the file."""
    old, new = ([line + "\n" for line in text.removesuffix("\n").split("\n")] for text in (before, after))
    for lines, text in ((old, before), (new, after)):
        lines[-1] += "" if text.endswith("\n") else "\\ No newline at end of file\n"

    def moved(header: str) -> str:
        return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + first_line - 1), header)

    diff = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
    return "".join(moved(line) if line.startswith("@@") else line for line in diff)
