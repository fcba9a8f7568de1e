"""What each command does. Each gives its exit status."""

import gc
import importlib
import io
import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from refactorgpt import doctor
from refactorgpt.cli import files, neighbours, output
from refactorgpt.config import Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import ProductError, Refused
from refactorgpt.domain.run import Outcome, Run, Stage, StageName, Status
from refactorgpt.domain.verdict import Judgement
from refactorgpt.languages.intake import reverse
from refactorgpt.pipeline import as_pasted
from refactorgpt.wiring import COLLECT_AFTER, Order, Product

EXIT_STATUS = {Judgement.SAME: 0, Judgement.DIFFERENT: 1, Judgement.INCONCLUSIVE: 3}
ELSEWHERE = {"evaluate": "evaluating", "project": "projects", "mcp": "mcp_server"} | dict.fromkeys(
    ("serve", "worker", "backup", "restore"), "operating"
)
"""The commands whose modules take long to import."""


def dispatch(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(*COLLECT_AFTER)
    try:
        settings = Settings.from_environment()
        if options.command in ELSEWHERE:
            module = importlib.import_module(f"refactorgpt.cli.{ELSEWHERE[options.command]}")
            return int(getattr(module, options.command)(settings, options))
        if options.command == "doctor":
            return _doctor(settings, options)
        if options.command == "verify" and options.git is not None:
            from refactorgpt.cli import commits

            return EXIT_STATUS[commits.verify(settings, options)]
        return _on_files(settings, options)
    except ProductError as error:
        # For `verify`, 1 would say that the versions differ.
        status = 2 if isinstance(error, Refused) else 3 if options.command == "verify" else 1
        return output.report_error(error.code, error.message, getattr(options, "json", False), status)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _on_files(settings: Settings, options: Namespace) -> int:
    names = (options.before, options.after) if options.command == "verify" else (options.file,)
    given = [files.read(name) for name in names]
    with Product(settings) as product, neighbours.used(product, given, options) as notes:
        if options.command == "verify":
            for note in notes:
                output.tell(note)
            return _verify(product, options, *given)
        return (_refactor if options.command == "refactor" else _metrics)(product, options, given[0], notes)


def _refactor(product: Product, options: Namespace, file: files.File, notes: list[str]) -> int:
    order = Order(
        file.text,
        options.language,
        file.name,
        options.backend,
        options.technique,
        renames=dict(options.name),
        pure=options.assume_pure,
    )
    request = product.request(
        replace(order, stdin=files.text_of(options.stdin), examples=files.text_of(options.examples))
    )
    writes = options.write and not options.check
    if writes and (file.name == "-" or file.notes or not request.snippet.form.is_only_code):
        cause = " ".join((*file.notes, *request.snippet.notes)) or "It is standard input."
        raise Refused(
            "cannot_write",
            f"--write needs a UTF-8 file that holds only the code, or more than the code would change. {cause}",
        )
    if request.backend != "rules" and product.settings.model:
        output.tell(f"Sending the code to {product.settings.model.destination}.")
    queued = Run.queued(request)
    run = product.execute(replace(queued, notes=(*file.notes, *queued.notes, *notes)), request, _show_progress)
    name = file.path_in_a_patch if file.name != "-" else f"program{run.language.suffix}"
    is_changed = run.outcome is Outcome.REFACTORED and run.final is not None
    if options.json:
        output.print_json(to_document(run))
    elif not options.diff and not options.check:
        output.print_run(run, request.snippet, name)
    elif run.error:
        output.tell(f"refactorgpt: {run.error.message}")
    elif is_changed and run.final and options.diff:
        output.print_patch(reverse.diff(request.snippet, run.final.code, name, file.has_bom), file.encoding)
        if run.final.imports_to_add:
            output.tell(output.needed_imports(run.final))
    elif is_changed:
        output.tell(f"{file.name} would be refactored.")
    if writes and is_changed and run.final:
        files.write_back(file, run.final.as_pasted)
        output.tell(f"Wrote {file.name}.")
    return 1 if run.status is Status.FAILED or (options.check and is_changed) else 0


def _verify(product: Product, options: Namespace, before: files.File, after: files.File) -> int:
    order = Order(
        before.text,
        options.language,
        before.name,
        "rules",
        attempt=after.text,
        may_remove=options.allow_removing,
        may_rename=options.allow_renaming,
        pure=options.assume_pure,
    )
    request = product.request(
        replace(order, stdin=files.text_of(options.stdin), examples=files.text_of(options.examples))
    )
    with product.checker(request) as checker:
        verdict = product.verify(request, checker)
        if options.export_tests:
            name = Path(before.name).name if before.name != "-" else "program.py"
            output.tell(f"Wrote {files.write_new(options.export_tests, *checker.tests(name))}.")
    if options.json:
        output.print_json(to_document(verdict))
    else:
        output.say(*output.verdict_lines(verdict))
    return EXIT_STATUS[verdict.verdict]


def _metrics(product: Product, options: Namespace, file: files.File, notes: list[str]) -> int:
    request = product.request(
        Order(file.text, options.language, file.name, "rules", stdin=files.text_of(options.stdin))
    )
    snippet, toolchain = request.snippet, product.toolchains[request.snippet.language]
    metrics, execution = toolchain.measure(snippet.code, request.stdin)
    stage = as_pasted.stage(Stage(StageName.ORIGINAL, snippet.code, metrics=metrics, execution=execution), request)
    hindrance = as_pasted.in_words(toolchain.hindrance(snippet.code) or "", reverse.original(snippet))
    notes = [*file.notes, *snippet.notes, *notes, *filter(None, [hindrance])]
    if options.json:
        output.print_json({"language": snippet.language, "notes": notes, **to_document(stage)})
    else:
        ending = [execution.message] if execution and execution.message else []
        output.say(snippet.language.label, *(f"Note: {note}" for note in (*notes, *ending)), *output.table([stage]))
    return 0


def _doctor(settings: Settings, options: Namespace) -> int:
    if options.install:
        doctor.install(settings, output.tell)
    checks = doctor.examine(settings)
    if options.json:
        output.print_json({"checks": [to_document(check) for check in checks]})
    else:
        output.say(*(f"{'ok ' if check.ok else 'BAD'} {check.name:<8} {check.detail}" for check in checks))
    return 0 if all(check.ok for check in checks) else 1


def _show_progress(run: Run) -> None:
    """On a terminal only."""
    if not sys.stderr.isatty():
        return
    has_passed = any(stage.verdict and stage.verdict.same for stage in run.stages)
    so_far = " (one version has passed the check)" if has_passed else ""
    sys.stderr.write(f"\r\x1b[K{run.agent.capitalize()} ...{so_far}" if run.agent else "\r\x1b[K")
    sys.stderr.flush()
