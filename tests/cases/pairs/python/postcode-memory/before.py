class ZoneMemory:
    SIZE = 48

    def __init__(self):
        self._zones = {}

    def zone(self, postcode: int) -> int:
        if postcode in self._zones:
            return self._zones[postcode]
        zone = self._work_out(postcode)
        if len(self._zones) >= self.SIZE:
            del self._zones[next(iter(self._zones))]
        self._zones[postcode] = zone
        return zone

    def remembered(self) -> int:
        return len(self._zones)

    def _work_out(self, postcode):
        if postcode < 0:
            raise ValueError("no such postcode")
        return postcode // 1000 % 9 + 1
