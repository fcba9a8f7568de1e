"""Every line that a row of steps held, with the steps that wrote and removed it, so that any can be left out."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from refactorgpt.domain.steps import Step, hunks_of, lines_in, margin_of, versions

IMPORT = re.compile(r"\s*(from \S+ )?import ")


@dataclass(eq=False)
class Line:
    text: str
    near: int
    """Its number in the original, or that of the line whose place it took."""
    writer: int | None = None
    remover: int | None = None


class Weave:
    def __init__(self, original: str, steps: Sequence[Step]) -> None:
        self._all = [Line(text, number) for number, text in enumerate(lines_in(original), 1)]
        self.needs: list[set[int]] = []
        """For each step, the earlier ones without which it cannot be made."""
        self.anchors: list[int] = []
        """For each step, the last line of the original that it is mainly about."""
        for at, step in enumerate(steps):
            self.needs.append({earlier for earlier in range(at) if steps[earlier].key in step.needs})
            self._add(at, step)
        for at in range(len(steps)):
            self.needs[at] |= self._needs_by_words(at)

    def lines(self, without: Collection[int] = ()) -> list[Line]:
        return [
            line
            for line in self._all
            if line.writer not in without and (line.remover is None or line.remover in without)
        ]

    def code(self, without: Collection[int] = ()) -> str:
        return "".join(line.text for line in self.lines(without))

    def with_dependents(self, steps: Iterable[int]) -> set[int]:
        found = set(steps)
        for at, needs in enumerate(self.needs):
            if needs & found:
                found.add(at)
        return found

    def _add(self, at: int, step: Step) -> None:
        live = self.lines()
        # The patch itself will not do: one of an earlier release may cut through lines.
        new = lines_in(versions(self.code(), [step])[0])
        sizes: list[tuple[int, int]] = []
        for start, end, first, last in hunks_of([line.text for line in live], new):
            near = live[end - 1].near if end else 1
            gone = [line for line in live[start:end] if line.text.strip()]
            is_inside = start > 0 and end < len(live) and live[start - 1].writer == live[end].writer
            needed = [*gone, live[end]] if is_inside else gone
            self.needs[at].update(line.writer for line in needed if line.writer is not None)
            sizes.append((len(gone), near))
            for line in live[start:end]:
                line.remover = at
            place = self._all.index(live[end - 1]) + 1 if end else 0
            self.needs[at].update(self._removers_among(live, start, end, new[first:last]) - {at})
            self._all[place:place] = [Line(text, near, at) for text in new[first:last]]
        if not step.patch and at:
            self.needs[at].add(at - 1)
        largest = max(sizes, key=lambda size: size[0])[1] if sizes else self.anchors[-1] if at else 1
        self.anchors.append(step.lines[1] if step.lines else largest)

    def _removers_among(self, live: list[Line], start: int, end: int, new: list[str]) -> set[int]:
        """What they deleted from a block that is now replaced, or from its edge, has nowhere to come back to."""
        if start == end:
            return set()
        first, last = self._all.index(live[start]), self._all.index(live[end - 1])
        among = self._all[first:last]
        if [len(margin_of(line.text)) for line in live[start:end]] != [len(margin_of(line)) for line in new]:
            below = self._all[last + 1 : self._all.index(live[end]) if end < len(live) else None]
            among += self._all[self._all.index(live[start - 1]) + 1 if start else 0 : first]
            among += [line for line in below if end == len(live) or line.remover != live[end].writer]
        return {line.remover for line in among if line.remover is not None and line.text.strip()}

    def _needs_by_words(self, at: int) -> set[int]:
        """Those that wrote an import which it uses, or took away the uses of something that it then deletes."""
        added = _words(line for line in self._all if line.writer == at)
        imports = (line for line in self._all if line.writer is not None and IMPORT.match(line.text))
        found = {line.writer for line in imports if re.findall(r"\w+", line.text)[-1] in added}
        later = range(at + 1, len(self.needs))
        vanished = _words(line for line in self._all if line.remover == at).keys() - _words(self.lines(later)).keys()
        deleted = vanished & self._defined(at)
        for earlier in range(at) if deleted else ():
            removed = _words(line for line in self._all if line.remover == earlier)
            written = _words(line for line in self._all if line.writer == earlier)
            if deleted.intersection(removed - written):
                found.add(earlier)
        return {earlier for earlier in found if earlier is not None and earlier < at}

    def _defined(self, at: int) -> set[str]:
        """What the lines that a step removes may have imported, defined or assigned."""
        text = "".join(line.text for line in self._all if line.remover == at)
        pattern = r"(?m)import .*?(\w+);?$|(\w+) *=(?!=)|\w (\w+)\(.*[:{]$"
        return {"".join(names) for names in re.findall(pattern, text)}


def _words(lines: Iterable[Line]) -> Counter[str]:
    return Counter(word for line in lines for word in re.findall(r"\w+", line.text))
