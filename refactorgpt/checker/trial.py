"""Runs inputs on the original and on one candidate, and keeps account of what they showed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from refactorgpt.checker import answers
from refactorgpt.checker.changes import kept_sites
from refactorgpt.checker.inputs import Input
from refactorgpt.checker.observation import LIMITS, Difference, Observation, compare, other_getter, summary
from refactorgpt.checker.probe import Probe
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.reference import WRITTEN_STEPS, Reference
from refactorgpt.checker.shrinking import shrink, with_ordinary_numbers
from refactorgpt.checker.structure.comparing import Sites, Structure
from refactorgpt.domain.caching import cached

PATIENCE = 100
"""How many times the usual steps an input gets before it is called a hang."""
SMALL = {"steps": 10_000, "stack": 100, "memory": 100, "crash": 10_000}
"""Up to which magnitude an input is too small to excuse each limit."""
MOST_HANGS = 4
UNSTEADY_ORIGINAL = "The original differs from itself from one run to the next"
INPUTS_PER_STALL = 15
"""Running out of time is not counted in steps, and costs as much as this many inputs that use all of theirs."""


@dataclass(frozen=True)
class Result:
    case: Input
    before: Observation
    after: Observation
    effort: int = 1

    @cached
    def pinned(self) -> Input:
        return answers.pinned(self.case, (self.before, self.after))

    @property
    def is_meant(self) -> bool:
        """Whether the original is meant for this input."""
        if not self.before.ill or all(call.routine.sure for call in self.case.calls):
            return True
        # None is passed only where the original expects it, so failing on it is behaviour too.
        errors = [str(step["message"]) for step in self.before.steps if "raises" in step]
        return bool(errors) and all("'NoneType'" in error for error in errors) and not self.after.failed

    @property
    def counts(self) -> bool:
        """What two endless versions did can be compared only if they were stopped at the same point."""
        cuts = self.before.slept, self.after.slept
        is_cut_alike = None in cuts or cuts[0] == cuts[1]
        return self.is_meant and is_cut_alike and not self.before.limit and not self.after.limit

    @property
    def is_one_sided(self) -> bool:
        """Code that goes round a cycle for ever was not meant for one."""
        is_refused = bool(self.before.limit) and self.case.may_have_a_cycle
        return self.is_meant and bool(self.before.limit) != bool(self.after.limit) and not is_refused

    @property
    def difference(self) -> Difference | None:
        if self.is_one_sided and self.effort > 1:
            return Difference(len(self.case.calls), summary(self.before), summary(self.after))
        return compare(self.before, self.after, self.case.script) if self.counts else None

    @property
    def is_plain(self) -> bool:
        """Both versions give ordinary answers, which differ. That tells a reader more than a corner does."""
        difference = self.difference
        if not difference or self.before.failed or self.after.failed:
            return False
        return not re.search(r"(?i)\b(nan|inf|infinity)\b", f"{difference.before} {difference.after}")


class Trial:
    def __init__(self, reference: Reference, candidate: CheckedProgram, probe: Probe) -> None:
        self.reference = reference
        self.programs = (reference.program, candidate)
        kept = kept_sites(reference.program.sites, candidate.sites)
        self.changed = (
            set(range(len(reference.program.sites))) - kept.keys(),
            set(range(len(candidate.sites))) - set(kept.values()),
        )
        edited = {
            each.sites[n].function for each, sites in zip(self.programs, self.changed, strict=True) for n in sites
        }
        self._kept = {old: new for old, new in kept.items() if candidate.sites[new].function in edited}
        self.structure = Structure.of(reference.program, candidate)
        self.runs: tuple[dict[int, int], dict[int, int]] = ({}, {})
        """For each site that was reached, a bit for each input that reached it."""
        self.proven: tuple[set[int], set[int]] = (set(), set())
        self.agreed: list[Result] = []
        self.void: list[Result] = []
        """Those that say nothing, since a version did not finish or could not take the input."""
        self.work = 0
        """Without what each run of a long script takes anyway. The search counts those runs apart."""
        self.doubt: str | None = None
        """Why no `same` can be given, whatever else is seen."""
        self.getter: str | None = None
        """One that the versions call at other times, or more or less often."""
        self._probe = probe
        self._inputs = 0
        self._settled_at = -1
        self._one_sided: list[Result] = []

    @cached
    def is_settled(self) -> bool:
        """It has the normal form of the original, or of a version that has passed."""
        return self.structure.is_the_same or self._since_passed.is_the_same

    @cached
    def in_doubt(self) -> Sites:
        """The changed sites, but for those of a function that has the normal form of either. All, if none is left."""
        proven, sites = self.structure.proven, self.programs[1].sites
        passed = {sites[n].function for n in self._since_passed.proven[1]}
        passed -= {site.function for n, site in enumerate(sites) if n not in self._since_passed.proven[1]}
        before, after = (
            {n for n in self.changed[side] - proven[side] if program.sites[n].function not in passed}
            for side, program in enumerate(self.programs)
        )
        return (before, after) if before or after else self.changed

    @cached
    def _since_passed(self) -> Structure:
        passed = None if self.structure.is_the_same else self.reference.passed
        return Structure.of(passed, self.programs[1]) if passed else Structure(None)

    @property
    def unreached(self) -> tuple[set[int], set[int]]:
        """The changed sites for which neither an input nor the normal form answers.

        In a function that changed, so has a line that was kept and that only the original still comes to.
        """
        still_wanted = {self._kept[site] for site in self._kept.keys() & self.runs[0].keys()}
        changed = self.changed[0], self.changed[1] | still_wanted
        before, after = (changed[side] - self.runs[side].keys() - self.proven[side] for side in (0, 1))
        return {site for site in before if not self.programs[0].sites[site].dead}, after

    def settle(self) -> None:
        """Asks the normal form about the parts that the inputs so far have not reached."""
        if self._settled_at != self._inputs:
            self._settled_at, self.proven = self._inputs, (set(), set())
            if any(self.unreached):
                self.proven = self.structure.settled(self.unreached, self.runs)

    @property
    def exhausted(self) -> bool:
        return self._probe.exhausted or self.reference.probe.exhausted

    def run(self, cases: Sequence[Input], effort: int = 1) -> list[Result]:
        return list(self.results(cases, effort))

    def results(self, cases: Sequence[Input], effort: int = 1) -> Iterator[Result]:
        """Both versions work on while the caller looks at each. Take them all before running more."""
        requests = [self.reference.request(case, effort) for case in cases]
        self._probe.send(requests)
        for row in zip(cases, self.reference.observe(requests), self._probe.answers(), strict=True):
            yield Result(*row, effort)

    def notices(self, tries: Sequence[tuple[int, Result]]) -> list[bool]:
        """Whether each of these inputs shows the planted fault with that number."""
        restarts = self._probe.restarts
        requests = [(fault, *self.reference.request(result.case)) for fault, result in tries]
        self._probe.send([(f'{text[:-1]},"fault":{fault}}}', seconds) for fault, text, seconds in requests])
        pairs = zip(tries, self._probe.receive(), strict=True)
        # What a planted fault did to the process is not held against the new version.
        self._probe.restarts = restarts
        return [
            seen.limit != "clock" and bool(seen.limit or compare(result.before, seen, result.case.script))
            for (_, result), seen in pairs
        ]

    def record(self, results: Iterable[Result]) -> Result | None:
        """The first that shows a difference."""
        for result in results:
            if result.case.is_generated:
                if "clock" in (result.before.limit, result.after.limit):
                    self.work += INPUTS_PER_STALL * self.programs[0].steps
                loading = self.reference.loading_work if result.case.script else 0
                self.work += max(max(result.before.work, result.after.work) - loading, 0)
            if result.difference:
                return result
            if result.is_one_sided:
                self._one_sided.append(result)
            if result.counts:
                self.getter = self.getter or other_getter(result.before, result.after)
                self.agreed.append(result)
                self.reach(result)
            else:
                self.void.append(result)
        return None

    def reach(self, result: Result) -> None:
        bit, self._inputs = 1 << self._inputs, self._inputs + 1
        for runs, program, seen in zip(self.runs, self.programs, (result.before, result.after), strict=True):
            runs.update({site: runs.get(site, 0) | bit for site in seen.seen if 0 <= site < len(program.sites)})

    def find_hang(self) -> Result | None:
        """Looks again at inputs that only one side finished.

        Slow code finishes the smallest such input when it is given far more steps. Code that hangs does not.
        """
        smallest: dict[object, Result] = {}
        for result in sorted(self._one_sided, key=lambda result: result.case.magnitude):
            last = result.case.calls[-1].routine if result.case.calls else result.case.is_generated or result.case
            smallest.setdefault((last, result.before.limit, result.after.limit), result)
        for result in list(smallest.values())[:MOST_HANGS]:
            if found := self._hang(result) if result.case.is_generated else self._written_hang(result):
                return found
        return None

    def shrunk(self, found: Result) -> Result:
        if found.effort > 1 or not found.case.is_generated:
            return found
        if not found.is_plain:
            tried = self.run(list(with_ordinary_numbers(found.pinned)))
            found = next((result for result in tried if result.is_plain), found)

        def still_show(cases: list[Input]) -> list[bool]:
            return [result.is_plain if found.is_plain else bool(result.difference) for result in self.run(cases)]

        case = shrink(found.pinned, still_show)
        smaller = self.run([case])[0]
        return smaller if smaller.difference else found

    def replay(self, found: Result) -> str | None:
        """Why the difference cannot be trusted, found by running both sides again in new processes."""
        request = [self.reference.request(found.case, found.effort)]
        replays = []
        for _ in range(1 if found.is_one_sided else 2):
            for probe in (self.reference.probe, self._probe):
                probe.renew()
                probe.send(request)
            replays.append(replace(found, before=self.reference.probe.receive()[0], after=self._probe.receive()[0]))
        script = found.case.script
        if any(compare(found.before, again.before, script) for again in replays if again.counts):
            return UNSTEADY_ORIGINAL
        if compare(replays[0].after, replays[-1].after, script):
            return "The new version differs from itself from one run to the next"
        return (
            None
            if all(again.difference for again in replays)
            else "A difference did not show again when it was replayed"
        )

    def _hang(self, result: Result) -> Result | None:
        limits = (result.before.limit, result.after.limit)
        limit = limits[0] or limits[1] or ""
        case = result.case
        if limit != "clock":
            case = shrink(case, lambda cases: [(r.before.limit, r.after.limit) == limits for r in self.run(cases)], 250)
        if case.magnitude > SMALL.get(limit, SMALL["stack"]):
            return None
        again = self.run([case], PATIENCE)[0]
        if "clock" in (again.before.limit, again.after.limit):
            self._doubt_the_clock(again)
            return None
        return again if again.difference else None

    def _written_hang(self, result: Result) -> Result | None:
        """An input that cannot be shrunk. The original may just be slow, so only the new version can hang."""
        quick = result.before.work * 20 < self.programs[0].steps * WRITTEN_STEPS
        if result.after.limit and result.after.limit != "clock" and quick:
            return replace(result, effort=WRITTEN_STEPS)
        self._doubt_the_clock(result)
        return None

    def _doubt_the_clock(self, result: Result) -> None:
        if (
            result.after.limit
            and not result.before.limit
            and result.before.work * 4 < self.programs[0].steps * PATIENCE
        ):
            self.doubt = f"The new version {LIMITS[result.after.limit]} on an input that the original finishes."
