import difflib


def unified_diff(before: str, after: str, name: str) -> str:
    """In the form that `git apply` and `patch -p1` take."""
    old, new = ([line + "\n" for line in text.removesuffix("\n").split("\n")] for text in (before, after))
    for lines, text in ((old, before), (new, after)):
        lines[-1] += "" if text.endswith("\n") else "\\ No newline at end of file\n"
    return "".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))
