"""`refactorgpt evaluate`."""

from argparse import Namespace
from pathlib import Path

from refactorgpt import resources
from refactorgpt.cli import files, output
from refactorgpt.config import Settings, cores
from refactorgpt.evaluation.snippets import Design, evaluate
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
    with output.resumable():
        report = evaluate(settings, design, output.tell)
    output.print_report(report, PRINTED, options.json)
    output.tell(f"Every table and plot is in {design.out / 'report.html'}, and under Reports on the page.")
    return 0
