"""`refactorgpt evaluate`."""

from argparse import Namespace
from pathlib import Path

from refactorgpt import resources
from refactorgpt.cli import files, output
from refactorgpt.config import Settings, cores
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.report import Report
from refactorgpt.evaluation.snippets import Design, evaluate
from refactorgpt.reporting.text import grid
from refactorgpt.wiring import backend_name

BUNDLED = "the bundled data set, which is model-written and model-labelled"
MOST_CSV_BYTES = 256 << 20
PRINTED = ("summary", "stages", "fixer", "equivalence", "ablations")


def evaluate_snippets(settings: Settings, options: Namespace) -> int:
    backend = backend_name(settings, options.backend)
    file = files.read(options.csv or str(resources.DATASETS / "samples.csv"), MOST_CSV_BYTES)
    source = Path(file.name).name if options.csv else BUNDLED
    design = Design(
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
    try:
        report = evaluate(settings, design, output.tell)
    except KeyboardInterrupt:
        output.tell("Stopped. The same command goes on from here.")
        raise
    print_report(report, PRINTED, options.json)
    output.tell(f"Every table and plot is in {design.out / 'report.html'}, and under Reports on the page.")
    return 0


def print_report(report: Report, tables: tuple[str, ...], as_json: bool) -> None:
    if as_json:
        output.print_json(to_document(report))
        return
    output.say(*report.method)
    for table in report.tables:
        if table.name in tables:
            output.say("", table.title, grid(table))
