"""Writes observed inputs as a pytest file."""

import ast
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from string import Template

from refactorgpt.checker.inputs import Call, Input, Tag, Way
from refactorgpt.checker.observation import Observation, Step
from refactorgpt.checker.python.writing import Writer

FRAME = Path(__file__).with_name("tests.py.template")
LONGEST = 2000


def write_tests(
    observed: Sequence[tuple[Input, Observation]], file_name: str, names: Collection[str], files: Sequence[str]
) -> str:
    tests = []
    imports: set[str] = set()
    counts: Counter[str] = Counter()
    for case, seen in observed:
        writer = Writer(case, {*names, "program", "capsys"})
        given = ([repr(case.text)] if case.text else []) + (
            [f"files={list(files)}"] if files and case.stdin.data else []
        )
        if case.script:
            if case.argv.data:
                given.append(f"arguments={[word.data for word in case.argv.data]}")
            lines = list(_step(f"load({', '.join([*given, 'as_script=True'])})", seen.steps[0], ""))
        else:
            lines = [f"load({', '.join(given)})", "capsys.readouterr()"]
            for call, step in zip(case.calls, seen.steps, strict=False):
                lines += _call(writer, call, step) if {"returns", "raises", "exits"} & set(step) else []
        if any(line.startswith(("assert", "with")) for line in lines):
            subject = (
                (case.calls[-1].routine.name.strip("_") or case.calls[-1].routine.owner.lower())
                if case.calls
                else "script"
            )
            counts[subject] += 1
            imports.update(writer.imports)
            tests.append(
                f"def test_{subject}_{counts[subject]}(load, capsys):\n" + textwrap.indent("\n".join(lines), "    ")
            )
    frame = Template(FRAME.read_text(encoding="utf-8"))
    parts = {
        "file": repr(file_name),
        "imports": "".join(f"{line}\n" for line in sorted(imports)),
        "tests": "\n\n\n".join(tests),
    }
    return frame.substitute(parts) if tests else ""


def _call(writer: Writer, call: Call, step: Step) -> Iterator[str]:
    names: dict[int, str] = {}
    after = {}
    for index, value in enumerate(call.arguments):
        for part in step.get("state", "").split("; "):
            label, _, text = part.partition(" is ")
            can_change = value and value.kind.tag in (Tag.SEQUENCE, Tag.MAPPING)
            if (
                value
                and can_change
                and label.startswith(f"argument {index + 1} ")
                and _is_literal(text)
                and all(call.arguments)
            ):
                names[index] = f"given_{call.routine.parameters[index].name}"
                after[names[index]] = text
                yield f"{names[index]} = {writer.value(value)}"
    expression = writer.expression(call, names)
    yield from _step(expression, {**step, "returns": ""} if call.routine.way is Way.SET else step, writer.bound(call))
    yield from (f"assert {name} == {text}" for name, text in after.items())


def _step(expression: str, step: Step, name: str) -> Iterator[str]:
    returned = str(step.get("returns", ""))
    if "raises" in step or "exits" in step:
        yield from ("with pytest.raises(BaseException) as raised:", f"    {expression}")
        yield f"assert {step.get('raises', 'SystemExit')!r} in [kind.__name__ for kind in raised.type.__mro__]"
        if step.get("own") and " at 0x" not in step["message"] and len(step["message"]) < LONGEST:
            yield f"assert str(raised.value) == {step['message']!r}"
    elif name:
        yield f"{name} = {expression}"
    elif _is_literal(returned):
        yield f"assert {expression} {'is' if returned in ('None', 'True', 'False') else '=='} {returned}"
    elif _is_literal(drawn := returned.removeprefix("an iterator of ")):
        yield f"assert list(islice({expression}, {len(ast.literal_eval(drawn))})) == {drawn}"
    else:
        yield expression
    if printed := step.get("stdout"):
        is_steady = len(printed) < LONGEST and " at 0x" not in printed and "Traceback" not in printed
        yield f"assert capsys.readouterr().out == {printed!r}" if is_steady else "capsys.readouterr()"


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    return len(text) < LONGEST and "..." not in text
