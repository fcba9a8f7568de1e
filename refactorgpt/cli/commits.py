"""`refactorgpt verify --git`."""

from argparse import Namespace
from pathlib import Path

from refactorgpt.checker.program import Terms
from refactorgpt.cli import output
from refactorgpt.config import Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.verdict import Judgement
from refactorgpt.projects.commits.check import Checked, CommitCheck
from refactorgpt.wiring import Product

FOR_ONE_FILE = ("stdin", "examples", "export_tests", "language")
WORST_FIRST = (Judgement.DIFFERENT, Judgement.INCONCLUSIVE)


def verify(settings: Settings, options: Namespace) -> Judgement:
    for flag in FOR_ONE_FILE:
        if getattr(options, flag):
            raise Refused("bad_usage", f"--{flag.replace('_', '-')} is for one file, and cannot be used with --git.")
    terms, found = Terms.vouching_for(options.assume_pure, may_rename=options.allow_renaming), []
    with Product(settings) as product:
        check = CommitCheck(product, terms, options.allow_removing, options.alone)
        for checked in check.run(Path.cwd(), options.git, options.paths):
            found.append(checked)
            if not options.json:
                _print(checked)
    verdicts = {each.verdict.verdict for each in found if each.verdict}
    worst = next((each for each in WORST_FIRST if each in verdicts), Judgement.SAME)
    if options.json:
        output.print_json({"verdict": worst, "files": [to_document(each) for each in found]})
    elif not found:
        output.say(f"No Python or Java file has changed since {options.git}.")
    return worst


def _print(checked: Checked) -> None:
    first, *rest = output.verdict_lines(checked.verdict) if checked.verdict else [f"not checked: {checked.note}"]
    output.say(f"{checked.path}: {first}", *(f"    {line}".rstrip() for part in rest for line in part.split("\n")))
