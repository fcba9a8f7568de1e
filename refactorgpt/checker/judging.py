"""Decides whether a version behaves as the original does. docs/checker.md gives the rules."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Self

from refactorgpt.checker import crashes, export, growth
from refactorgpt.checker.changes import lines_of, name_lines
from refactorgpt.checker.inputs import Case, Routine
from refactorgpt.checker.java.program import ExamplesDoNotCompile, JavaProgram
from refactorgpt.checker.observation import summary
from refactorgpt.checker.probe import Probe
from refactorgpt.checker.program import Program
from refactorgpt.checker.python.program import PythonProgram
from refactorgpt.checker.reference import Reference
from refactorgpt.checker.search import Search
from refactorgpt.checker.trial import Result, Trial
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.metrics import Curve
from refactorgpt.domain.run import Bug
from refactorgpt.domain.verdict import Counterexample, Coverage, Judgement, Lines, Sample, Verdict
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.languages.toolchain import Toolchain

MOST_SAMPLES = 5


class Checker:
    """Checks any number of versions against one original. Use it from one thread, and close it."""

    def __init__(self, toolchain: Toolchain, original: str, stdin: str = "", examples: str = "") -> None:
        self._toolchain = toolchain
        self._original = original
        self._stdin = stdin
        self._examples = examples
        self._reference: Reference | None = None
        self._verdicts: dict[tuple[str, frozenset[str], Toolchain], Verdict] = {}

    def check(self, candidate: str, may_remove: Collection[str] = (), within: Toolchain | None = None) -> Verdict:
        """`within` is for a candidate that comes with changes to other files of its project."""
        key = (candidate, frozenset(may_remove), within or self._toolchain)
        if key not in self._verdicts:
            self._verdicts[key] = replace(self._check(*key), runtime=self._toolchain.runtime)
        return self._verdicts[key]

    def tests(self, file_name: str) -> tuple[str, str]:
        """The name and text of a test file that holds the inputs tried so far, and passes on the original."""
        if obstacle := self._toolchain.obstacle(self._original):
            raise Refused("cannot_run", f"No tests can be made, since the original cannot run here. {obstacle}")
        if not self._started().corpus:
            self.check(self._original)
        return export.write_tests(self._started(), file_name)

    def growth(self, candidate: str) -> list[Curve]:
        """Call it after `check`, whose inputs it starts from."""
        return growth.curves(self._started(), self._program(candidate))

    def crashes(self) -> list[Bug]:
        """Those of the original that are likely bugs. Call it last, so that it can draw on every input tried."""
        return [] if self._toolchain.obstacle(self._original) else crashes.likely_bugs(self._started())

    def close(self) -> None:
        if self._reference:
            self._reference.probe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check(self, code: str, may_remove: frozenset[str], toolchain: Toolchain) -> Verdict:
        obstacle = self._toolchain.obstacle(self._original)
        if problem := toolchain.problem(code) or (None if obstacle else toolchain.unresolved(code)):
            return _different(
                "The new version does not compile.", Counterexample("(compiling it)", "compiles", str(problem))
            )
        if obstacle:
            return Verdict(Judgement.INCONCLUSIVE, f"The original cannot run here. {obstacle}")
        if obstacle := toolchain.obstacle(code):
            return Verdict(Judgement.INCONCLUSIVE, f"The new version cannot run here. {obstacle}")
        reference = self._started()
        candidate = self._program(code, toolchain)
        losses = reference.program.losses(candidate)
        for name, loss in losses.items():
            if not _is_named(name, may_remove):
                return _different(f"Code that uses `{name}` no longer compiles.", loss)
        try:
            probe = Probe(toolchain, candidate, reference.program)
        except ExamplesDoNotCompile as error:
            return _different(
                "Your examples no longer compile.", Counterexample(self._examples, "compiles", error.message)
            )
        with probe:
            return _Hearing(Trial(reference, candidate, probe), may_remove, list(losses)).verdict()

    def _started(self) -> Reference:
        self._reference = self._reference or Reference(self._toolchain, self._program(self._original), self._stdin)
        return self._reference

    def _program(self, code: str, within: Toolchain | None = None) -> Program:
        toolchain = within or self._toolchain
        if isinstance(toolchain, JavaToolchain):
            return JavaProgram(toolchain, code, self._examples)
        assert isinstance(toolchain, PythonToolchain)
        return PythonProgram(toolchain, code, self._examples)


class _Hearing:
    """One check, from the cheapest evidence to the dearest."""

    def __init__(self, trial: Trial, may_remove: frozenset[str], removed: list[str]) -> None:
        self._trial = trial
        self._reference = trial.reference
        self._may_remove = may_remove
        self._removed = removed

    def verdict(self) -> Verdict:
        trial = self._trial
        found = self._surface() or self._written() or self._generated() or trial.find_hang()
        if not found:
            return self._agreement()
        found = trial.shrunk(found)
        if doubt := trial.replay(found):
            return self._doubt(f"{doubt}, on this input: {self._reference.show(found.case)}")
        self._reference.failures.insert(0, found.case)
        difference = found.difference
        assert difference
        example = Counterexample(self._reference.show(found.case, difference.step), difference.before, difference.after)
        verdict = self._evidence(
            Judgement.DIFFERENT, "An input tells the two versions apart, and did so again when replayed."
        )
        return replace(verdict, counterexample=example, inputs=verdict.inputs + 1, unreached=Lines())

    def _surface(self) -> Result | None:
        trial, loading = self._trial, self._reference.loading
        if loading is None:
            return None
        lookups = self._reference.program.lookups()
        loaded, *results = trial.run([loading, *(replace(case, typed=loading.typed) for case in lookups.values())])
        # Code that acts when it is imported is a script, and may gain a main guard. A library must stay silent.
        is_silent = not loaded.before.failed and not loaded.before.shows_something and not loading.typed
        if is_silent and loaded.difference:
            return loaded
        if loaded.counts and not loaded.difference:
            trial.reach(loaded)
        for name, result in zip(lookups, results, strict=True):
            if result.difference and not result.before.failed:
                if not (result.after.failed and _is_named(name, self._may_remove)):
                    return result
                self._removed.append(name)
            elif result.counts and name.isupper() and not result.before.failed:
                trial.agreed.append(result)
        return None

    def _written(self) -> Result | None:
        cases = [*self._reference.failures, *self._reference.written]
        return self._trial.record(self._trial.run([case for case in cases if self._is_kept(case)]))

    def _generated(self) -> Result | None:
        if not self._reference.may_generate:
            return None
        routines, seeds = self._reference.callable
        search = Search(self._trial, [routine for routine in routines if not self._is_gone(routine)])
        return search.run([case for case in (*self._reference.corpus, *seeds) if self._is_kept(case)])

    def _is_gone(self, routine: Routine) -> bool:
        return bool({f"{routine.owner}.{routine.name}".strip("."), routine.owner} & set(self._removed))

    def _is_kept(self, case: Case) -> bool:
        names = [name.rpartition(".")[2] + "(" for name in self._removed]
        return not any(self._is_gone(c.routine) for c in case.calls) and not any(
            n in e for n in names for e in case.examples
        )

    def _agreement(self) -> Verdict:
        trial = self._trial
        before, after = (lines_of(p.sites, sites) for p, sites in zip(trial.programs, trial.unreached, strict=True))
        if trial.doubt:
            return self._doubt(trial.doubt)
        if not any(result.before.shows_something for result in trial.agreed):
            return self._evidence(
                Judgement.INCONCLUSIVE, f"Nothing was observed: no output and no result. {self._remedy()}"
            )
        count = f"{len(trial.agreed)} input{'s' * (len(trial.agreed) > 1)}"
        if before or after:
            sides = ((before, "the original"), (after, "the new version"))
            where = " and ".join(f"{name_lines(lines)} of {side}" for lines, side in sides if lines)
            return self._evidence(
                Judgement.INCONCLUSIVE, f"No difference on {count}, but none reached {where}. {self._remedy()}"
            )
        reason = f"The same behaviour on {count}, which reached every changed line. That is evidence, not proof."
        gone = f" Removed with permission: {', '.join(self._removed)}." if self._removed else ""
        return self._evidence(Judgement.SAME, reason + gone)

    def _doubt(self, reason: str) -> Verdict:
        return replace(self._evidence(Judgement.INCONCLUSIVE, reason), doubtful=True)

    def _remedy(self) -> str:
        reference = self._reference
        if not reference.may_generate:
            return "No inputs were made up, since the code uses files or processes and this sandbox cannot contain it."
        plain = reference.run([reference.plain])[0] if reference.program.habits.has_script else None
        if plain and plain.failed:
            remedy = "its standard input" if reference.program.habits.reads_input else "an example call"
            return f"The original {summary(plain).partition(';')[0]} when it is run. It would help to supply {remedy}."
        return "An example call that runs this code would help."

    def _evidence(self, judgement: Judgement, reason: str) -> Verdict:
        trial = self._trial
        reached = [lines_of(p.sites, sites) for p, sites in zip(trial.programs, trial.reached, strict=True)]
        totals = [len({site.first for site in program.sites}) for program in trial.programs]
        original = trial.programs[0].sites
        return Verdict(
            judgement,
            reason,
            inputs=len(trial.agreed),
            coverage=Coverage(
                *(round(len(lines) / (total or 1), 3) for lines, total in zip(reached, totals, strict=True))
            ),
            reached=Lines(*reached),
            unreached=Lines(
                *(lines_of(p.sites, sites) for p, sites in zip(trial.programs, trial.unreached, strict=True))
            ),
            unreachable=lines_of(original, (n for n in trial.changed[0] - trial.reached[0] if original[n].dead)),
            removed=tuple(self._removed),
            samples=tuple(
                Sample(self._reference.show(r.case), summary(r.before)) for r in _varied(trial.agreed, trial.changed[0])
            ),
        )


def _varied(results: Sequence[Result], changed: set[int]) -> list[Result]:
    """A few short inputs that took different ways through the changed code."""
    ways: dict[frozenset[int], Result] = {}
    for result in sorted(results, key=lambda result: (result.before.failed, len(result.case.calls) > 3)):
        if result.before.shows_something and (not changed or not changed.isdisjoint(result.before.seen)):
            ways.setdefault(frozenset(result.before.seen), result)
    return list(ways.values())[:MOST_SAMPLES]


def _is_named(name: str, names: Collection[str]) -> bool:
    """`total` and `Cart` both name `Cart.total`."""
    return any(f".{given}." in f".{name}." for given in names)


def _different(reason: str, counterexample: Counterexample) -> Verdict:
    return Verdict(Judgement.DIFFERENT, reason, counterexample=counterexample)
