"""`refactorgpt project`."""

import shlex
from argparse import Namespace
from pathlib import Path

from refactorgpt.cli import output
from refactorgpt.config import Settings
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.project import Options, Project
from refactorgpt.projects.starting import refactor_project
from refactorgpt.reporting import files
from refactorgpt.techniques import title
from refactorgpt.wiring import backend_name

PRINTED = ("reduction", "refactorings", "rates", "set_aside")


def project(settings: Settings, arguments: Namespace) -> int:
    options = options_from(settings, arguments, arguments.plan, arguments.allow_api_changes)
    with output.resumable():
        report = refactor_project(settings, Path(arguments.folder), arguments.branch, options, output.tell)
    if arguments.out:
        with files.writing_to(Path(arguments.out)):
            files.write(report, Path(arguments.out))
    output.print_report(report, PRINTED[:1] if options.plan_only else PRINTED, arguments.json)
    assert report.project
    if options.plan_only and not arguments.json:
        _print_plan(report.project)
    if report.project.error:
        output.tell(f"refactorgpt: {report.project.error}")
    return 0 if report.project.error is None else 1


def options_from(
    settings: Settings, arguments: Namespace, plan_only: bool = False, may_change_api: bool = False
) -> Options:
    """Also says what is about to be run, and where code goes."""
    backend = backend_name(settings, arguments.backend)
    try:
        maven_arguments = tuple(shlex.split(arguments.maven_args))
    except ValueError as error:
        raise Refused("bad_usage", f"--maven-args cannot be read: {error}.") from error
    output.tell(
        "This runs the project's own build and tests on this machine, outside the sandbox, without the API key."
    )
    if backend != "rules" and settings.model:
        output.tell(f"Sending the code to {settings.model.destination}.")
    limits = (arguments.max_classes, arguments.max_minutes, arguments.max_tokens)
    return Options(backend, plan_only, may_change_api, arguments.rounds, *limits, maven_arguments)


def _print_plan(planned: Project) -> None:
    for record in planned.classes:
        if record.plan:
            steps = (f"  lines {f.lines[0]}-{f.lines[1]}, {title(f.technique)}: {f.why}" for f in record.plan)
            output.say("", record.path, *steps)
