"""Keeps each finished trial at once, so that an interrupted evaluation can go on where it stopped."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from refactorgpt import __version__
from refactorgpt.config import Settings
from refactorgpt.domain.documents import from_document, to_document
from refactorgpt.evaluation.trials import Task, Trial


class Journal:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path
        # Trials that were made under other settings would not belong in the same table.
        self._setting = hashlib.sha256(f"{__version__} {settings.decisive}".encode()).hexdigest()

    def read(self) -> dict[Task, Trial]:
        trials = []
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            # The last line may have been cut off.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                trials += [from_document(Trial, entry["trial"])] if entry["setting"] == self._setting else []
        return {trial.task: trial for trial in trials}

    def add(self, trial: Trial) -> None:
        with self._path.open("a", encoding="utf-8") as stream:
            stream.write("\n" + json.dumps({"setting": self._setting, "trial": to_document(trial)}))

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
