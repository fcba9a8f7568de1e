"""One check, from the cheapest evidence to the dearest."""

from collections.abc import Collection
from dataclasses import replace

from refactorgpt.checker import evidence, patterns, skipping
from refactorgpt.checker.changes import name_lines
from refactorgpt.checker.fault_search import FaultSearch
from refactorgpt.checker.inputs import EntryPoint, Input
from refactorgpt.checker.observation import summary
from refactorgpt.checker.search import TOO_SLOW, TOO_UNSTEADY, Search
from refactorgpt.checker.trial import UNSTEADY_ORIGINAL, Result, Trial
from refactorgpt.domain.patches import output_diff
from refactorgpt.domain.verdict import Counterexample, Ground, Judgement, Lines, Verdict

SAME_FORM = "Both versions have the same normal form"
BEYOND_THE_CHECKER = (TOO_SLOW, TOO_UNSTEADY, UNSTEADY_ORIGINAL)
"""No step is to blame for these."""


class VersionCheck:
    def __init__(self, trial: Trial, may_remove: frozenset[str], removed: list[str], is_tested: bool) -> None:
        self._is_tested = is_tested
        self._trial = trial
        self._reference = trial.reference
        self._may_remove = may_remove
        self._removed = removed
        self._fault_search: FaultSearch | None = None

    def verdict(self, trusts_structure: bool) -> Verdict:
        trial = self._trial
        found = self._surface()
        if not found and trusts_structure and trial.structure.is_the_same:
            return Verdict(Judgement.SAME, f"{SAME_FORM}.", grounds=(Ground.STRUCTURE,))
        found = found or self._written() or self._generated() or trial.find_hang()
        if not found:
            trial.settle()
            return self._agreement()
        found = trial.shrunk(found)
        if doubt := trial.replay(found):
            trial.settle()
            return self._beyond_any_run() or self._doubt(f"{doubt}, on this input: {self._reference.show(found.case)}")
        self._reference.failures.insert(0, found.case)
        difference = found.difference
        assert difference
        call = self._reference.show(found.case, difference.step, (found.before, found.after))
        example = Counterexample(
            call, difference.before, difference.after, output_diff(*difference.outputs or ("", ""))
        )
        verdict = self._evidence(
            Judgement.DIFFERENT, "An input tells the two versions apart, and did so again when replayed."
        )
        return replace(
            verdict,
            counterexample=example,
            inputs=verdict.inputs + 1,
            grounds=evidence.grounds(trial, has_inputs=True),
            unreached=Lines(),
            proven=Lines(),
        )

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
                if not (result.after.failed and is_named(name, self._may_remove)):
                    return result
                self._removed.append(name)
            elif result.counts and name.isupper() and not result.before.failed:
                trial.agreed.append(result)
        return None

    def _written(self) -> Result | None:
        reference = self._reference
        cases = [*reference.failures, *(case for case in reference.written if not reference.may_stall(case))]
        results = self._trial.run([case for case in cases if self._is_kept(case)])
        return self._trial.record(result for result in results if not self._is_an_unsteady_test(result))

    def _is_an_unsteady_test(self, result: Result) -> bool:
        """A test may time itself, which says nothing of the code."""
        is_a_test = any(result.case.examples == test.examples for test in self._reference.program.from_tests)
        return is_a_test and bool(result.difference) and bool(self._trial.replay(result))

    def _generated(self) -> Result | None:
        if not self._reference.may_generate:
            return None
        routines, seeds = self._reference.callable
        search = Search(self._trial, [routine for routine in routines if not self._is_gone(routine)], self._is_tested)
        if found := search.run([case for case in (*self._reference.corpus, *seeds) if self._is_kept(case)]):
            return found
        self._trial.settle()
        if any(self._trial.unreached) or self._trial.doubt or self._trial.getter or self._is_tested:
            return None
        self._fault_search = FaultSearch(self._trial, search)
        return self._fault_search.run()

    def _is_gone(self, routine: EntryPoint) -> bool:
        return bool({f"{routine.owner}.{routine.name}".strip("."), routine.owner} & set(self._removed))

    def _is_kept(self, case: Input) -> bool:
        names = [name.rpartition(".")[2] + "(" for name in self._removed]
        return not any(self._is_gone(c.routine) for c in case.calls) and not any(
            n in e for n in names for e in case.examples
        )

    def _agreement(self) -> Verdict:
        trial = self._trial
        if verdict := self._beyond_any_run():
            return verdict
        if trial.doubt:
            return self._doubt(trial.doubt)
        if trial.getter:
            reason = (
                f"The versions differ only in when, or how often, they call `{trial.getter}`, which is not here. "
                f"If that call changes nothing, say so in the options, or with --assume-pure {trial.getter}."
            )
            return replace(self._doubt(reason), getter=trial.getter)
        is_observed = any(result.before.shows_something for result in trial.agreed)
        is_stopped = any(result.before.failed for result in (*trial.agreed, *trial.void))
        if not is_observed and not (is_stopped and trial.structure.is_the_same):
            cause = evidence.hindrance(trial)
            verdict = self._evidence(
                Judgement.INCONCLUSIVE, f"Nothing was observed: no output and no result. {cause or self._remedy()}"
            )
            return replace(verdict, hindrance=cause)
        count = f"{len(trial.agreed)} input{'s' if len(trial.agreed) != 1 else ''}"
        verdict = self._evidence(Judgement.INCONCLUSIVE, "")
        if any(trial.unreached):
            where, cause = _name(verdict.unreached), evidence.hindrance(trial)
            rest = f"{where} could not be checked. {cause}" if cause else f"none reached {where}. {self._remedy()}"
            return replace(verdict, reason=f"No difference on {count}, but {rest}", hindrance=cause)
        if doubt := skipping.doubt_of_a_test(trial):
            return replace(self._doubt(doubt), hindrance=doubt)
        return self._sameness(verdict, count)

    def _sameness(self, verdict: Verdict, count: str) -> Verdict:
        trial, fault_search = self._trial, self._fault_search
        is_proven = trial.structure.is_the_same
        if is_proven:
            reason = f"{SAME_FORM}, and no difference showed on {count}."
        elif where := _name(verdict.proven):
            reason = (
                f"The same behaviour on {count}. The changed parts that they did not reach have the same normal form: "
            )
            reason += f"{where}."
        else:
            reason = f"The same behaviour on {count}, which reached every changed line."
        unnoticed = fault_search.unnoticed if fault_search else ()
        if fault_search and fault_search.planted:
            noticed = fault_search.planted - len(unnoticed)
            faults = "faults" if fault_search.planted > 1 else "fault"
            reason += f" They noticed {noticed} of {fault_search.planted} planted {faults}."
        gone = f" Removed with permission: {', '.join(self._removed)}." if self._removed else ""
        return replace(
            verdict,
            verdict=Judgement.SAME,
            reason=f"{reason} That is evidence, not proof.{gone}",
            grounds=verdict.grounds + ((Ground.STRUCTURE,) if is_proven or verdict.proven != Lines() else ()),
            planted=fault_search.planted if fault_search else 0,
            unnoticed=unnoticed,
        )

    def _beyond_any_run(self) -> Verdict | None:
        """It comes before the search's own doubts, after which a caller may let a project's tests judge."""
        if doubt := self._changed_locking():
            return self._doubt(doubt)
        doubt = self._changed_pattern() or self._changed_type_test() or skipping.doubt_of_a_call(self._trial)
        return replace(self._doubt(doubt), hindrance=doubt) if doubt else None

    def _changed_locking(self) -> str | None:
        programs = self._trial.programs
        before, after = (one.locking(other.words) for one, other in (programs, programs[::-1]))
        names = before.keys() & after.keys() if before and after else before.keys() | after.keys()
        changed = sorted(name for name in names if before.get(name) != after.get(name))
        if not changed or self._trial.structure.is_the_same:
            return None
        return (
            f"`{changed[0]}` uses its locks, threads or shared variables in another way, and no run can show that "
            "this is safe. Keep each lock, and all that it guards, as it was."
        )

    def _changed_pattern(self) -> str | None:
        """A line with a pattern is reached at once, and the ways through the pattern are not seen."""
        gone = patterns.rewritten(*(program.patterns() for program in self._trial.programs))
        if gone is None or self._trial.structure.is_the_same:
            return None
        return (
            f"The regular expression `{gone}` was rewritten, and no run can show that it matches the same texts. "
            "Keep it as it was to be sure."
        )

    def _changed_type_test(self) -> str | None:
        """Inputs are of few types, so they cannot show all that another class lets in."""
        before, after = self._trial.programs
        new = after.tested_types() - before.words
        if not new or self._trial.structure.is_the_same:
            return None
        return (
            f"Only the new version asks whether something is a `{min(new)}`, and the inputs are of too few types to "
            "show that this changes nothing. Keep the test as it was to be sure."
        )

    def _doubt(self, reason: str) -> Verdict:
        return replace(self._evidence(Judgement.INCONCLUSIVE, reason), doubtful=True, unreached=Lines())

    def _remedy(self) -> str:
        reference = self._reference
        traits = reference.program.traits
        plain = reference.run([reference.plain])[0] if traits.has_script else None
        if plain and plain.failed and not traits.reads_input:
            return f"The original {summary(plain).partition(';')[0]} when it is run. An example call would help."
        if traits.has_script and traits.reads_input:
            return "It would help to supply its standard input."
        return "An example call that runs this code would help."

    def _evidence(self, judgement: Judgement, reason: str) -> Verdict:
        return replace(evidence.verdict_of(self._trial, judgement, reason), removed=tuple(self._removed))


def _name(lines: Lines) -> str:
    sides = ((lines.before, "the original"), (lines.after, "the new version"))
    return " and ".join(f"{name_lines(found)} of {side}" for found, side in sides if found)


def is_named(name: str, names: Collection[str]) -> bool:
    """`total` and `Cart` both name `Cart.total`."""
    return any(f".{given}." in f".{name}." for given in names)
