def throw_out(pantry: dict[str, int], names):
    """Remove the named foods, and say how many packets went."""
    packets = 0
    for name in list(names):
        if name in pantry:
            packets += pantry.pop(name)
    return packets


def restock(pantry: dict[str, int], name: str, packets: int):
    pantry[name] = pantry.get(name, 0) + packets
