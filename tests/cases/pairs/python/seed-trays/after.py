TRAYS = ("north", "south")
PER_SEASON = 12


class Nursery:
    def __init__(self):
        self._trays = {tray: [] for tray in TRAYS}
        self._sown = 0

    def sow(self, tray: str, seed: str) -> None:
        if tray not in TRAYS:
            raise ValueError("no such tray")
        if self._sown == PER_SEASON:
            self._trays = dict.fromkeys(TRAYS, [])
            self._sown = 0
        self._trays[tray].append(seed)
        self._sown += 1

    def count(self, tray: str) -> int:
        return len(self._trays[tray])
