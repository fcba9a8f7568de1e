"""Writes observed inputs as a JUnit 5 file."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from string import Template

from refactorgpt.checker.inputs import Call, Input, Way
from refactorgpt.checker.java.writing import Writer, quoted
from refactorgpt.checker.observation import Observation, Step

FRAME = Path(__file__).with_name("Tests.java.template")
LONGEST = 2000
SCALAR = r"""null|true|false|(?:\((?:short|byte)\) )?-?\d[\d.E-]*[Lf]?|'[^\\'\x00-\x1f]'|"(?:[^"\\\x00-\x1f]|\\.)*\""""


def write_tests(
    observed: Sequence[tuple[Input, Observation]], package: str, name: str, main: str, binary: Callable[[str], str]
) -> str:
    tests = []
    counts: Counter[str] = Counter()
    for case, seen in observed:
        writer = Writer(case, binary)
        lines = [f"type({quoted(case.text)});"] if case.text else []
        if case.script:
            words = ", ".join(quoted(word.data) for word in case.argv.data)
            lines += _step(f"{main}.main(new String[] {{{words}}})", seen.steps[0], None, is_void=True)
        for call, step in zip(case.calls, seen.steps, strict=False):
            lines += _call(writer, call, step) if "afterwards" not in step else []
        # A test cannot outlive System.exit, nor be sure of the folder that it runs in.
        leaves = any({"exits", "files"} & set(step) for step in seen.steps)
        if not leaves and any(line.startswith("assert") for line in lines):
            subject = (case.calls[-1].routine.name or "constructor") if case.calls else "main"
            counts[subject] += 1
            body = textwrap.indent("\n".join(lines), " " * 8)
            tests.append(f"    @Test\n    void {subject}{counts[subject]}() throws Throwable {{\n{body}\n    }}")
    parts = {"package": f"package {package};\n\n" if package else "", "name": name, "tests": "\n\n".join(tests)}
    return Template(FRAME.read_text(encoding="utf-8")).substitute(parts) if tests else ""


def _call(writer: Writer, call: Call, step: Step) -> Iterator[str]:
    expression = writer.expression(call)
    if call.routine.way is Way.GET and not writer.bound(call):
        expression = f"Optional.ofNullable({expression}).orElse(null)" if "raises" in step else expression
    yield from _step(expression, step, writer.bound(call), is_void="returns" not in step)


def _step(expression: str, step: Step, name: str | None, is_void: bool) -> Iterator[str]:
    returned = str(step.get("returns", ""))
    items = re.fullmatch(
        rf"(?:unmodifiable |fixed-size )?(?:set )?[\[{{]((?:(?:{SCALAR})(?:, )?)*)[\]}}]", returned[:LONGEST]
    )
    if "raises" in step:
        message = quoted(step["message"]) if step.get("own") and 0 < len(step["message"]) < LONGEST else "null"
        yield f"assertFails({quoted(step['family'])}, {message}, () -> {expression});"
    elif name:
        yield f"var {name} = {expression};"
    elif not is_void and len(returned) < LONGEST and re.fullmatch(SCALAR, returned):
        yield (
            f"assertEquals((Object) ({returned}), {expression});"
            if returned[0] in "-("
            else f"assertEquals((Object) {returned}, {expression});"
        )
    elif items and items[1] != "null":
        yield f"assertEquals(Arrays.asList({items[1]}), items({expression}));"
    else:
        yield f"{expression};" if is_void or expression.endswith(")") else f"assertNotNull({expression});"
    if printed := step.get("stdout"):
        is_steady = len(printed) < LONGEST and not re.search(r"@1\b|\tat ", printed)
        yield f"assertEquals({quoted(printed)}, printed());" if is_steady else "printed();"
