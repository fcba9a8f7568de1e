_UNITS = {"B": 1, "KiB": 1024, "MiB": 1024 ** 2}


def to_bytes(text: str) -> int:
    """Read an amount such as '512 B' or '1.5 MiB'."""
    number, _, unit = text.partition(" ")
    if unit not in _UNITS:
        raise ValueError("unknown unit")
    amount = float(number)
    return int(amount * _UNITS[unit])
