"""`refactorgpt evaluate`."""

from argparse import Namespace
from pathlib import Path

from refactorgpt import resources
from refactorgpt.cli import files, output
from refactorgpt.cli.projects import options_from
from refactorgpt.config import Settings, cores
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.report import Report
from refactorgpt.evaluation import snippets
from refactorgpt.projects import experiments
from refactorgpt.wiring import backend_name

BUNDLED = "the bundled data set, which is model-written and model-labelled"
MOST_CSV_BYTES = 256 << 20
PRINTED = ("summary", "stages", "fixer", "equivalence", "ablations", "line_ups", "pass_at", "agreement")
FOR_SNIPPETS = ("csv", "jobs", "language", "difficulty", "no_ablations")
FOR_PROJECTS = (
    "pass_at",
    "without_context",
    "fewer_rounds",
    "model",
    "baseline",
    "max_classes",
    "max_minutes",
    "max_tokens",
    "maven_args",
)


def evaluate(settings: Settings, options: Namespace) -> int:
    for flag in FOR_SNIPPETS if options.project else FOR_PROJECTS:
        if getattr(options, flag):
            name = "A CSV" if flag == "csv" else f"--{flag.replace('_', '-')}"
            raise Refused("bad_usage", f"{name} {'cannot be used with' if options.project else 'needs'} --project.")
    with output.resumable():
        report = (_of_a_project if options.project else _of_snippets)(settings, options)
    output.print_report(report, PRINTED, options.json)
    output.tell(f"Every table and plot is in {Path(options.out, 'report.html')}, and under Reports on the page.")
    return 0


def _of_a_project(settings: Settings, options: Namespace) -> Report:
    wanted = experiments.Experiments(
        Path(options.project),
        options_from(settings, options),
        Path(options.out),
        options.pass_at,
        options.without_context,
        options.fewer_rounds,
        options.model,
        options.baseline,
    )
    return experiments.evaluate(settings, wanted, output.tell)


def _of_snippets(settings: Settings, options: Namespace) -> Report:
    backend = backend_name(settings, options.backend)
    file = files.read(options.csv or str(resources.DATASETS / "samples.csv"), MOST_CSV_BYTES)
    source = Path(file.name).name if options.csv else BUNDLED
    design = snippets.Design(
        source,
        file.text,
        backend,
        Path(options.out),
        options.jobs or cores(),
        not options.no_ablations,
        options.language,
        options.difficulty,
    )
    if backend != "rules" and settings.model:
        output.tell(f"Sending the code to {settings.model.destination}.")
    return snippets.evaluate(settings, design, output.tell)
