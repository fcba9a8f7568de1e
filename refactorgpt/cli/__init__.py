"""The `refactorgpt` command. This module only parses, so that `--help` need not load the product."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from refactorgpt import __version__


class UsageError(Exception):
    pass


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        options = _parser(any(word.partition("=")[0] == "--git" for word in argv)).parse_args(argv)
    except UsageError as error:
        from refactorgpt.cli.output import report_error

        return report_error("bad_usage", str(error), "--json" in argv, 2)
    from refactorgpt.cli import commands

    return commands.dispatch(options)


def _parser(has_a_revision: bool) -> Parser:
    parser = Parser(
        prog="refactorgpt", description="Refactors Python and Java, and checks the result against the original."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    refactor = commands.add_parser("refactor", help="refactor a file")
    refactor.add_argument("file", metavar="FILE", help="a Python or Java file, or - for standard input")
    refactor.add_argument("--technique", metavar="T", help="apply only this technique, such as extract_method")
    refactor.add_argument(
        "--name",
        metavar="OLD=NEW",
        type=_renaming,
        action="append",
        default=[],
        help="name a suggestion, or change a name that was made up; repeatable",
    )
    refactor.add_argument("--diff", action="store_true", help="print only the diff")
    refactor.add_argument("--write", action="store_true", help="write a checked result back to FILE")
    refactor.add_argument("--check", action="store_true", help="write nothing, and exit 1 if FILE would change")

    verify = commands.add_parser("verify", help="check that two versions behave the same")
    if has_a_revision:
        verify.add_argument("paths", metavar="PATH", nargs="*", help="only these files and folders")
    else:
        verify.add_argument("before", metavar="BEFORE")
        verify.add_argument("after", metavar="AFTER")
        verify.set_defaults(paths=[])
    verify.add_argument(
        "--git", metavar="REV", help="in place of BEFORE and AFTER: each file that has changed since this revision"
    )
    verify.add_argument(
        "--allow-removing", metavar="NAME", action="append", default=[], help="a public name that may be gone"
    )
    verify.add_argument(
        "--allow-renaming", action="store_true", help="compare a public name with its successor, and list the pairs"
    )
    verify.add_argument(
        "--export-tests", metavar="FOLDER", help="write the inputs there, as tests for pytest or JUnit 5"
    )

    for command in (refactor, verify):
        command.add_argument(
            "--assume-pure", metavar="NAME", action="append", default=[], help="a missing method that changes nothing"
        )

    metrics = commands.add_parser("metrics", help="run and measure a file")
    metrics.add_argument("file", metavar="FILE")

    evaluate = commands.add_parser("evaluate", help="run a data set, and write tables and a report")
    evaluate.add_argument("csv", metavar="CSV", nargs="?", help="default: the 54 bundled samples")
    evaluate.add_argument("--out", metavar="DIR", default="evaluation", help="default: %(default)s")
    evaluate.add_argument("--jobs", metavar="N", type=_positive, help="runs at a time; default: one for each core")
    evaluate.add_argument("--language", choices=("python", "java"), type=str.lower, help="only these samples")
    evaluate.add_argument("--difficulty", choices=("easy", "medium", "hard"), type=str.lower, help="only these samples")
    evaluate.add_argument("--no-ablations", action="store_true", help="leave out the three runs without an agent")

    experiments = evaluate.add_argument_group("experiments on a Maven project, in place of a CSV")
    experiments.add_argument("--project", metavar="DIR", help="its build runs outside the sandbox")
    experiments.add_argument("--pass-at", metavar="K", type=_positive, help="also one agent, with K tries")
    experiments.add_argument("--without-context", action="store_true", help="also with no view of other classes")
    for flag, name, kind, text in (
        ("--fewer-rounds", "N", _positive, "also with N rounds"),
        ("--model", "NAME", str, "each line-up with this model"),
        ("--baseline", "REF|DIR", str, "compare with a later release, or another tool's tree"),
    ):
        experiments.add_argument(flag, metavar=name, type=kind, action="append", default=[], help=f"{text}; repeatable")

    project = commands.add_parser(
        "project",
        help="refactor a Maven or Python project on a new branch, file by file",
        description="Refactors a Maven or Python project on a new branch, with one commit for each class or module. It "
        "runs the project's own build and tests outside the sandbox, without the API key, so use it only on a project "
        "that you trust.",
    )
    project.add_argument("folder", metavar="DIR", help="the project's top folder, in a git repository")
    project.add_argument("--branch", metavar="NAME", default="refactorgpt", help="default: %(default)s")
    project.add_argument("--plan", action="store_true", help="say what a run would do, and make no branch")
    project.add_argument(
        "--allow-api-changes", action="store_true", help="public members may change, with their callers"
    )
    project.add_argument("--out", metavar="DIR", help="also write the report there, as HTML, Markdown and CSV")
    for command in (project, evaluate):
        limits = command.add_argument_group("limits on a project")
        limits.add_argument("--max-classes", metavar="N", type=_positive)
        limits.add_argument("--max-minutes", metavar="N", type=_positive)
        limits.add_argument("--max-tokens", metavar="N", type=_positive)
        limits.add_argument("--rounds", metavar="N", type=_positive, default=20, help="default: %(default)s")
        limits.add_argument("--maven-args", metavar="TEXT", default="", help="as in --maven-args='-P ci -o'")

    serve = commands.add_parser("serve", help="serve the page and the API")
    serve.add_argument("--host", default="127.0.0.1", help="any but a loopback address needs a passcode or a token")
    serve.add_argument("--port", type=int, default=None, help="default: 8000, or any free port if that is taken")

    commands.add_parser("mcp", help="offer verify and refactor to a coding agent, over standard input and output")
    commands.add_parser("worker", help="carry out runs for a server that shares this store")
    for name, text in (("backup", "copy the store to a new file"), ("restore", "add a backup's contents to the store")):
        commands.add_parser(name, help=text).add_argument("file", metavar="FILE")

    doctor = commands.add_parser("doctor", help="say what works on this machine")
    doctor.add_argument("--install", action="store_true", help="first fetch what is missing")

    for command in (refactor, verify, metrics):
        command.add_argument("--language", metavar="python|java", help="default: detected")
        command.add_argument("--stdin", metavar="FILE", help="what the program reads as its standard input")
        command.add_argument("--alone", action="store_true", help="use neither the files around it nor its project")
    for command in (refactor, verify):
        command.add_argument("--examples", metavar="FILE", help="your own calls or tests, which are always run")
    for command in (refactor, evaluate, project):
        command.add_argument(
            "--backend", metavar="rules|model|hybrid", help="default: hybrid if a model is set, else rules"
        )
    for command in (refactor, verify, metrics, evaluate, project, doctor):
        command.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in text.partition("="))
    if not old or not new:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form OLD=NEW, such as line12=read_order")
    return old, new
