"""Which sites of two versions differ, and so must be reached before the versions are called the same."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from refactorgpt.checker.program import Site

FARTHEST_MOVE = 15
"""A line that went further has gone to another function, and crossed nothing."""


def kept_sites(before: Sequence[Site], after: Sequence[Site]) -> dict[int, int]:
    """For each site that has not changed, its number in the new version."""
    old, new = _by_function(before), _by_function(after)
    found = {}
    for function in old.keys() & new.keys():
        keys = [before[site].key for site in old[function]], [after[site].key for site in new[function]]
        blocks = difflib.SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks()
        kept = {a + step: b + step for a, b, size in blocks for step in range(size)}
        taken = set(kept.values())
        arrivals = {key: at for at, key in enumerate(keys[1]) if at not in taken}
        moves = [(at, arrivals[key]) for at, key in enumerate(keys[0]) if at not in kept and key in arrivals]
        for a, b in kept.items():
            # What a statement has moved across has changed with it.
            if all((start < a) == (end < b) for start, end in moves):
                found[old[function][a]] = new[function][b]
    return found


def touched_lines(before: str, after: str) -> set[int]:
    """Those of the new version that changed, that stand beside a deletion, or that a moved line crossed."""
    old, new = ([line.strip() for line in code.split("\n")] for code in (before, after))
    edits = [edit for edit in difflib.SequenceMatcher(None, old, new, False).get_opcodes() if edit[0] != "equal"]
    found = {line for _, _, _, start, end in edits for line in range(min(start + 1, end), max(end, start + 1) + 1)}
    left_at = {old[at]: start for _, first, last, start, _ in edits for at in range(first, last) if len(old[at]) > 3}
    for arrival in (at for _, _, _, start, end in edits for at in range(start, end) if new[at] in left_at):
        first, last = sorted((arrival, left_at[new[arrival]]))
        found.update(range(first + 1, last + 1) if last - first <= FARTHEST_MOVE else ())
    return found


def lines_of(sites: Sequence[Site], numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted({sites[number].first for number in numbers}))


def name_lines(lines: Sequence[int], most: int = 8) -> str:
    """`line 4`, or `lines 4-6, 9`."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"line{'s' if len(lines) > 1 else ''} {', '.join(spans[:most])}{' and more' if spans[most:] else ''}"


def _by_function(sites: Sequence[Site]) -> dict[str, list[int]]:
    grouped = defaultdict(list)
    for number in sorted(range(len(sites)), key=lambda number: sites[number].first):
        grouped[sites[number].function].append(number)
    return grouped
