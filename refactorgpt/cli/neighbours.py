"""Lets a file be checked with the real code around it. Only the command does this, and never the server."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from refactorgpt.cli.files import File
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Language, Snippet
from refactorgpt.languages.java.neighbours import surroundings_of
from refactorgpt.languages.python import neighbours
from refactorgpt.sandbox import scratch_folder
from refactorgpt.wiring import Product


@contextmanager
def used(product: Product, files: Sequence[File], options: Namespace) -> Iterator[list[str]]:
    """The first file's neighbours serve all. Gives notes that say what is used."""
    paths = [Path(file.name).resolve() for file in files if file.name != "-"]
    if options.alone or files[0].name == "-" or not paths[0].is_file() or _is_a_lone_pair(paths):
        yield []
        return
    snippets = [product.snippet(files[0].text, options.language, files[0].name)]
    for file in files[1:]:
        with suppress(Refused):
            snippets.append(product.snippet(file.text, snippets[0].language))
    use = FINDERS[snippets[0].language]
    with scratch_folder() as scratch:
        yield list(use(product, paths, snippets, scratch, options.command == "metrics"))


def _is_a_lone_pair(paths: list[Path]) -> bool:
    with suppress(OSError):
        return len(set(paths)) == 2 and set(paths[0].parent.iterdir()) == set(paths)
    return False


def _for_python(
    product: Product, paths: list[Path], snippets: list[Snippet], scratch: Path, with_state: bool
) -> Iterator[str]:
    toolchain, codes = product.python, [snippet.code for snippet in snippets]
    needed = {name for code in codes for name in toolchain.missing(code).modules} - toolchain.interpreter.modules
    environment = None if product.settings.python else neighbours.environment_of(paths[0])
    equipped = environment and neighbours.with_environment(toolchain.interpreter, environment)
    toolchain.interpreter = equipped or toolchain.interpreter
    if equipped and needed & equipped.modules:
        yield f"Used the packages in {environment}."
    if names := neighbours.use_neighbours(toolchain, paths, codes, scratch, with_state):
        yield f"Used the project's own {', '.join(names)}."
    if environment and not equipped and toolchain.missing(codes[0]).modules:
        yield f"The packages in {environment} are not for {toolchain.runtime}. Set REFACTORGPT_PYTHON to use them."


def _for_java(
    product: Product, paths: list[Path], snippets: list[Snippet], scratch: Path, with_state: bool
) -> Iterator[str]:
    toolchain, snippet = product.java, snippets[0]
    if not toolchain.available:
        return
    errors = len(toolchain.compile(snippet.code).errors)
    if not errors and not snippet.form.shaping.imports:
        return
    given = toolchain.surroundings
    if not (around := surroundings_of(toolchain, paths, snippet.code, scratch, with_state)):
        return
    toolchain.surroundings = around
    # A class that needs a library which is not here brings new errors, and then stand-ins serve better.
    with suppress(Refused):
        again = product.snippet(snippet.paste, Language.JAVA)
        if again.code != snippet.code or len(toolchain.compile(again.code).errors) < errors:
            is_built = around.folders[0] != scratch
            yield f"Used the classes in {around.folders[0]}." if is_built else "Used the source files around it."
            return
    toolchain.surroundings = given


FINDERS = {Language.PYTHON: _for_python, Language.JAVA: _for_java}
