"""`probe.py SETUP` runs an instrumented Python program on the inputs that the host sends, and says what it saw.

A request is a line of JSON with a mark and some cases. Each case is answered by a line: the mark, then JSON.
The program's own streams are files, so nothing that it prints can pass for an answer.
"""

import __future__

import ast
import builtins
import functools
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, GeneratorType
from typing import Any

import describing
import determinism
import hooks
import hosting
import instrument
import planting
import rerouting
import scene
import snapshot
import standing
import surroundings
import tracing
import watching

Json = dict[str, Any]
MODULE = "program"
LIMITS = {tracing.OutOfSteps: "steps", RecursionError: "stack", MemoryError: "memory"}
TAKEN_AT_ONCE = {"AT_ONCE": describing.PREFIX, "LATER": 0, "PARTLY": 1, "DROPPED": 2}
GOES_ON = "nothing, and goes on"
MOST_HANDLERS = 20
# Taken before the program's view of them is replaced.
leave, real_clock = os._exit, time.perf_counter_ns


class Ended(BaseException):
    """Stands in for `os._exit`, which would take the probe with it."""


class Probe:
    def __init__(self, setup: Json) -> None:
        self.setup = setup
        self.missing: Json | None = setup["missing"]
        tree, lines, comparisons = self._instrumented()
        # A hint that names a stand-in could not be worked out.
        flags = __future__.annotations.compiler_flag if self.missing else 0
        self.code = compile(tree, hosting.FILENAME, "exec", flags, dont_inherit=True)
        # They are seldom needed, and the tree is most of a probe's memory.
        self.definitions = functools.cache(lambda: _definitions(self._instrumented()[0], flags))
        self.without_script = functools.cache(
            lambda: compile(self._instrumented(setup["needed"])[0], hosting.FILENAME, "exec", flags, dont_inherit=True)
        )
        self.trace = tracing.Trace(lines, comparisons)
        self.world = determinism.FixedWorld(setup["code"], self.trace.pause)
        self.surroundings = surroundings.Surroundings()
        self._time_for_imports = 2
        self.loaded: hosting.Namespace | None = None
        self._snapshots: list[snapshot.Snapshot | None] = []
        """Empty until one has been tried."""

    def _instrumented(self, only: list[int] | None = None) -> tuple[ast.Module, list[tuple[int, int]], int]:
        """With the lines of each site, and the count of comparisons. `only` has the statements to keep, by place."""
        setup, tree = self.setup, ast.parse(self.setup["code"], hosting.FILENAME)
        planter = planting.Planter(planting.faults(tree, set(setup["planting"])))
        if self.missing:
            self.missing |= {"methods": rerouting.free_pasted_methods(tree), "guards": rerouting.guards(tree)}
        sites = instrument.sites(tree)
        lines = [(site.lineno, instrument.last_line(site)) for site in sites]
        instrumenter = instrument.Instrumenter(sites, planter)
        pieces = [ast.Module([statement], []) for statement in tree.body]
        pieces = [instrumenter.visit(piece) for piece in pieces] if setup["traced"] else pieces
        tree.body = [each for at, piece in enumerate(pieces) if only is None or at in only for each in piece.body]
        tree = ast.fix_missing_locations(rerouting.Rerouter().visit(tree) if self.missing else tree)
        return tree, lines, instrumenter.comparisons

    def _snapshot(self, case: Json) -> snapshot.Snapshot | None:
        if not self._snapshots and self.setup["variables"] is not None:
            loading = self.observe(case | {"calls": [], "resumed": None, "seed": 0, "fault": -1, "watch": False})
            self._snapshots.append(None)
            if "limit" not in loading and not loading.get("ill"):
                # Copying may run the program's own methods.
                self.trace.start(case["steps"])
                with suppress(tracing.OutOfSteps):
                    self._snapshots[0] = snapshot.take(sys.modules[MODULE], self.setup["variables"])
        return self._snapshots[0] if self._snapshots else None

    def observe(self, case: Json) -> Json:
        """`resumed` has the limits that are left to a case if it need not load the program."""
        start = self._snapshot(case) if case["resumed"] else None
        skips_script = bool(case["resumed"]) and self.setup["needed"] is not None and "callee" in case["calls"][0]
        case = case | case["resumed"] if start or skips_script else case
        self.trace.start(case["steps"], case.get("fault", -1))
        self.world.restart(case["seed"])
        self.surroundings.prepare(case["stdin"], case["files"], case["arguments"])
        at = scene.Scene(self.missing, case, self.trace.charge, self.surroundings.printed) if self.missing else None
        visit = Visit(self, "__main__" if case["script"] else MODULE, case["watch"], at)
        try:
            _set_alarm(case["milliseconds"] / 1000 + self._time_for_imports)
            self._time_for_imports = 0
            visit.run(case, start, skips_script)
        except (*LIMITS, tracing.OutOfTime) as stop:
            visit.answer["limit"] = LIMITS.get(type(stop), "clock")
        finally:
            _set_alarm(0)
            sys.settrace(None)
        if self.trace.steps_left < 0:
            visit.answer["limit"] = "steps"
        elif self.trace.is_out_of_time:
            visit.answer["limit"] = "clock"
        self.surroundings.output()
        if files := self.surroundings.clear_files():
            visit.answer["steps"].append({"files": files})
        seen = [(site, count) for site, count in enumerate(self.trace.seen) if count]
        visit.answer |= {"prompts": self.surroundings.prompts, "cut": list(self.trace.cut_short.items())}
        if at:
            visit.answer |= {"answers": at.answers.reported, "uses": sorted(at.uses, key=repr)}
        work = case["steps"] - self.trace.steps_left + (start.work if start else 0)
        return {**visit.answer, "seen": seen, "pairs": self.trace.pairs, "work": work}


class Visit:
    """One input: the program is loaded, then run or called."""

    def __init__(self, probe: Probe, module: str, watch: bool, at: scene.Scene | None) -> None:
        self.answer: Json = {"steps": [], "calls": [], "types": []}
        self._probe = probe
        self._scene = at
        self._code = probe.code
        self._module = module
        self._watcher = watching.Watcher() if watch else None
        self._describer = describing.Describer(module, probe.setup["fields"])
        self._kept: list[tuple[str, object]] = []
        self._scope: hosting.Namespace = {}
        self._spent: set[str] = set(probe.setup["state"])

    def run(self, case: Json, start: snapshot.Snapshot | None, skips_script: bool) -> None:
        probe = self._probe
        if start:
            probe.loaded, self._scope = None, start.restore()
        elif probe.loaded is None or case["script"] or not case["calls"]:
            self._scope = hosting.new_module(self._module)
            self._scope["id"] = probe.trace.identity
            if self._scene:
                hooks.Hooks(self._scene).furnish(self._scope)
            self._code = probe.definitions() if case["bare"] else probe.without_script() if skips_script else probe.code
            loading = self._step(self._load)
            if not case["calls"]:
                self.answer["steps"].append(loading)
            else:
                # The calls get all of the input, whether or not a script without a guard has read from it.
                probe.surroundings.rewind()
                if self._scene:
                    self._scene.rewind()
                if case["resumed"] and "seed" not in probe.setup["code"]:
                    # As in a version that did not have to be loaded.
                    probe.world.restart(case["seed"])
            reusable = probe.setup["stateless"] and not case["script"] and "raises" not in loading
            probe.loaded = self._scope if reusable else None
        module = probe.loaded or self._scope
        self._scope = dict(module)
        exec(_compiled(case["imports"], "exec"), self._scope)
        for number, call in enumerate(case["calls"], 1):
            probe.world.now += determinism.BETWEEN_CALLS
            seen = self._step(functools.partial(self._example if "code" in call else self._call, call, number))
            self.answer["steps"].append(seen)
            if seen.get("raises") == GOES_ON:
                return
            if call.get("bind") and call["bind"] not in self._scope:
                break
        if "callee" in (case["calls"] or [{}])[0]:
            self.answer["steps"].append(self._step(functools.partial(self._afterwards, module, len(case["calls"]))))
        self.answer["ill"] = self.answer.get("ill") or self._describer.met_a_wrong_kind

    def _afterwards(self, module: hosting.Namespace, calls: int, seen: Json) -> None:
        """Functions that calls returned are called again, and what is left in any iterator is taken."""
        kept = [(label, value) for label, value in self._kept if calls > 1 or describing.is_an_iterator(value)]
        kept += [(name, module.get(name)) for name in self._probe.setup["state"]]
        uses = (describing.is_an_iterator(v) or (callable(v) and not label.startswith("argument")) for label, v in kept)
        seen["afterwards"] = "; ".join(
            f"{label} is {self._describer.describe(value, label, use and label not in self._spent)}"
            for (label, value), use in zip(kept, uses, strict=True)
        )

    def _step(self, act: Callable[[Json], None]) -> Json:
        seen: Json = {}
        watched = len(self._watcher.calls) if self._watcher else 0
        try:
            sys.settrace(self._watcher)
            act(seen)
            # Whoever imports a program presses none of its buttons.
            is_imported = act == self._load and self._module == MODULE
            for handler in self._scene.later[:MOST_HANDLERS] if self._scene and not is_imported else ():
                handler()
        except (*LIMITS, tracing.OutOfTime):
            raise
        except SystemExit as request:
            seen["exits"] = hosting.exit_status(request)
        except Ended as request:
            seen["exits"] = request.args[0]
        except tracing.GoesOn as stop:
            seen.clear()
            seen.update(raises=GOES_ON, message="")
            if stop.args:
                seen["slept"] = stop.args[0]
        except tracing.KeepsAsking:
            seen.update(raises="EOFError", own=True, message="it asks again and again")
            self.answer["ill"] = True
        except BaseException as error:
            self._note_failure(error, seen)
        finally:
            sys.settrace(None)
        # A call that is meant to fail shows what the function is not for.
        if self._watcher and ("raises" not in seen or act == self._load):
            self.answer["calls"] += self._watcher.calls[watched:]
        if self._scene:
            self._scene.later.clear()
            seen |= {"events": events} if (events := self._scene.take_events()) else {}
        return {**seen, **self._probe.surroundings.output()}

    def _note_failure(self, error: BaseException, seen: Json) -> None:
        seen["raises"], seen["own"] = describing.name_of(type(error)), tracing.is_own(error)
        seen["message"] = describing.shorten(str(error))
        bases = [base.__name__ for base in type(error).__mro__[1:-3] if not base.__name__.startswith("_")]
        seen["family"] = " ".join(base for base in bases if base in vars(builtins) and base != seen["raises"])
        self.answer["ill"] = self.answer.get("ill") or (describing.is_wrong_kind(error) and self._module == MODULE)
        if not seen["own"] and (line := tracing.failing_line(error)):
            self.answer.setdefault("crash", (line, seen["raises"], seen["message"]))
        if not seen["own"] and (
            self._module == MODULE or isinstance(error, OSError | ImportError | EOFError | NameError)
        ):
            self._probe.trace.forget(error)

    def _load(self, seen: Json) -> None:
        try:
            exec(self._code, self._scope)
        finally:
            hosting.wind_down()

    def _example(self, call: Json, number: int, seen: Json) -> None:
        value = eval(_compiled(call["code"], call["mode"]), self._scope)
        if call["mode"] == "eval":
            seen["returns"] = self._describer.describe(value, f"result {number}", use=call["use"])

    def _call(self, call: Json, number: int, seen: Json) -> None:
        try:
            exec(_compiled(call["first"], "exec"), self._scope)
            callee = eval(_compiled(call["callee"], "eval"), self._scope)
            given = [eval(_compiled(text, "eval"), self._scope) for text in call["arguments"]]
        except Exception:
            self.answer["ill"] = True
            raise
        labelled = [(f"argument {index} of call {number}", value) for index, value in enumerate(given, 1)]
        if call["receiver"]:
            labelled.append((call["receiver"], self._scope[call["receiver"]]))
        changeable = [(label, value) for label, value in labelled if type(value) not in describing.SCALARS]
        self._kept += [(label, value) for label, value in changeable if label.startswith("argument")]
        split = len(given) - len(call["keywords"])
        try:
            started = real_clock()
            value = describing.finished(
                callee(*given[:split], **dict(zip(call["keywords"], given[split:], strict=True)))
            )
            self.answer["nanoseconds"] = real_clock() - started
        finally:
            if self._probe.trace.steps_left >= 0:
                seen["state"] = "; ".join(f"{name} is {self._describer.describe(v, name)}" for name, v in changeable)
        label = call["bind"] or f"the result of call {number}"
        is_lazy = describing.is_an_iterator(value)
        if self._scene:
            standing.give(self._scene, value, is_kept=False)
        seen["returns"] = self._describer.describe(value, label, use=True, most=TAKEN_AT_ONCE[call["use"]])
        if is_lazy and call["use"] == "DROPPED":
            # As the interpreter does with a generator to which nothing refers.
            if isinstance(value, GeneratorType) and not any(value is each for _, each in self._kept):
                value.close()
            return
        if is_lazy and call["use"] == "AT_ONCE":
            self._spent.add(label)
        holder = self._scope[call["receiver"]] if call["receiver"] else value if call["bind"] else None
        held_there = {} if describing.is_a_stand_in(holder) else getattr(holder, "__dict__", {})
        parts = [id(part) for part in held_there.values() if isinstance(part, list | dict | set)]
        if kept := [name for name, argument in changeable if id(argument) in parts]:
            seen["keeps"] = ", ".join(kept)
        self.answer["types"].append((number - 1, type(value).__name__))
        if call["bind"]:
            self._scope[label] = value
        if type(value) not in describing.SCALARS:
            self._kept.append((label, value))


def _definitions(tree: ast.Module, flags: int) -> CodeType:
    """Its imports, functions, classes, its constants, and the variables that are set without a call."""
    kept: list[ast.stmt] = []
    for counter, statement in zip([None, *tree.body], tree.body, strict=False):
        is_value = isinstance(statement, ast.Assign | ast.AnnAssign)
        has_a_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        is_plain = is_value and (not has_a_call or ast.unparse(statement).split()[0].isupper())
        if is_plain or isinstance(statement, ast.Import | ast.ImportFrom | ast.ClassDef):
            kept += [counter] if isinstance(counter, ast.AugAssign) and "_rg_" in ast.unparse(counter) else []
            kept.append(statement)
        elif isinstance(statement, instrument.DEFINITIONS):
            kept.append(statement)
    code: CodeType = compile(ast.Module(kept, []), hosting.FILENAME, "exec", flags, dont_inherit=True)
    return code


def _with_sets_in_order(text: str, mode: str) -> Any:
    """The compiler makes one constant of `{'a', 'b', 'c'}`, whose order depends on what the process has seen before."""
    tree = ast.parse(text, hosting.EXAMPLE, mode)
    for node in ast.walk(tree):
        if isinstance(node, ast.Set):
            node.elts = [ast.Starred(ast.Tuple(node.elts, ast.Load()), ast.Load())]
    return ast.fix_missing_locations(tree)


@functools.lru_cache(maxsize=4096)
def _compiled(text: str, mode: str) -> CodeType:
    source = _with_sets_in_order(text, mode) if "{" in text else text
    code: CodeType = compile(source, hosting.EXAMPLE, mode, dont_inherit=True)
    return code


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)


def _raise(error: type[BaseException]) -> Callable[..., None]:
    def throw(*arguments: object) -> None:
        raise error(*arguments)

    return throw


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        setup = json.load(file)
    encode, decode = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().decode
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        probe = Probe(setup)
        hosting.prepare()
        vars(os)["_exit"] = _raise(Ended)
        sys.set_int_max_str_digits(0)
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, probe.trace.time_is_up)
        for line in requests:
            request = decode(line.decode())
            for case in request["cases"]:
                answers.write(f"{request['mark']} {encode(probe.observe(case))}\n".encode())
                answers.flush()
    leave(0)


if __name__ == "__main__":
    main()
