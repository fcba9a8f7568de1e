class Washer:
    def __init__(self):
        self._log = []

    def take_log(self):
        log, self._log = self._log, []
        return len(log)

    def run(self, on_stage):
        """Tell on_stage(washer, stage) about each stage."""
        for stage in ("fill", "wash", "rinse", "spin"):
            self._log.append(stage)
            on_stage(self, stage)
        return "done"
