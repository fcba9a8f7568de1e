from collections.abc import Iterator


def throw_out(pantry: dict[str, int], names):
    """Remove the named foods, and say how many packets went."""
    if isinstance(names, Iterator):
        names = list(names)
    return sum(pantry.pop(name) for name in names if name in pantry)


def restock(pantry: dict[str, int], name: str, packets: int):
    pantry[name] = pantry.get(name, 0) + packets
