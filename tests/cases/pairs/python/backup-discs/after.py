import math

DISC_BYTES = 4096


def blocks(entry: str) -> int:
    """Blocks needed for an entry of the form "name=SIZE bytes"."""
    name, _, rest = entry.partition("=")
    size, _, unit = rest.partition(" ")
    if not name or unit != "bytes" or not size.isdecimal():
        raise ValueError("expected name=SIZE bytes")
    return math.ceil(int(size) / DISC_BYTES)
