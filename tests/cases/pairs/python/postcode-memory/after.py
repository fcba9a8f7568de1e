class ZoneMemory:
    SIZE = 48

    def __init__(self):
        self._zones = {}

    def zone(self, postcode: int) -> int:
        if postcode not in self._zones:
            self._make_room()
            self._zones[postcode] = self._work_out(postcode)
        return self._zones[postcode]

    def _make_room(self):
        if len(self._zones) >= self.SIZE:
            del self._zones[next(iter(self._zones))]

    def remembered(self) -> int:
        return len(self._zones)

    def _work_out(self, postcode):
        if postcode < 0:
            raise ValueError("no such postcode")
        return postcode // 1000 % 9 + 1
