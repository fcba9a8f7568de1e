"""`refactorgpt mcp`: offers `verify` and `refactor` to a coding agent, over standard input and output."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from refactorgpt import __version__
from refactorgpt.config import Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import ProductError, Refused
from refactorgpt.domain.run import Run
from refactorgpt.domain.verdict import Verdict
from refactorgpt.wiring import Order, Product

try:
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
except ModuleNotFoundError as error:
    raise Refused("no_mcp", "`refactorgpt mcp` needs an extra: pip install 'refactorgpt[mcp]'") from error

Language = Literal["python", "java"]
OF_A_VERDICT = (
    "verdict",
    "reason",
    "counterexample",
    "inputs",
    "unreached",
    "unnoticed",
    "stood_in",
    "removed",
    "renamed",
)
"""An agent pays for each token that it reads, so it gets only what it can act on."""


class Tools:
    """The agent reads these docstrings."""

    def __init__(self, product: Product) -> None:
        self._product = product

    def verify(
        self,
        before: str,
        after: str,
        language: Language | None = None,
        stdin: str = "",
        examples: str = "",
        allow_removing: tuple[str, ...] = (),
        assume_pure: tuple[str, ...] = (),
        allow_renaming: bool = False,
    ) -> dict[str, Any]:
        """Check that a refactoring of Python or Java kept its behaviour, by running both versions in a sandbox.

        `before` and `after` are source text: a whole file, or methods cut from a class. Missing code is stood in for.
        The verdict is `same`, `different` with a counterexample, or `inconclusive`. If lines were not reached, give
        `examples` (calls, one to a line) or `stdin`. `allow_removing` lists public names that may be gone, and
        `assume_pure` missing methods that change nothing. `allow_renaming` compares a public name with its successor.
        """
        terms: dict[str, Any] = {
            "stdin": stdin,
            "examples": examples,
            "pure": assume_pure,
            "may_rename": allow_renaming,
        }
        order = Order(before, language, backend="rules", attempt=after, may_remove=allow_removing, **terms)
        with _as_tool_error():
            return _verdict(self._product.verify(self._product.request(order)))

    def refactor(
        self,
        code: str,
        language: Language | None = None,
        technique: str | None = None,
        backend: Literal["rules", "hybrid", "model"] = "rules",
        stdin: str = "",
        examples: str = "",
    ) -> dict[str, Any]:
        """Refactor Python or Java source text. Only a version that behaved like the original is handed over.

        If `outcome` is `refactored`, put `code` in the place of what you sent, and add `imports` to its file.
        Otherwise `code` is the original. `technique`, such as `extract_method`, forces one. `rules` needs no model.
        """
        with _as_tool_error():
            request = self._product.request(Order(code, language, "", backend, technique, stdin, examples))
            run = self._product.execute(Run.queued(request), request)
        if run.error or not run.final:
            raise ToolError(run.error.message if run.error else "The run did not end.")
        verdict = run.stages[(run.proposal or run.final).stage].verdict
        return {
            "outcome": run.outcome,
            "code": run.final.as_pasted,
            "imports": run.final.imports_to_add,
            "steps": [{"technique": step.technique, "why": step.why} for step in run.steps if not run.proposal],
            "advice": [to_document(finding) for finding in run.findings if finding.is_advice],
            "bugs": [to_document(bug) for bug in run.bugs],
            "notes": list(run.notes),
            "verdict": _verdict(verdict) if verdict else None,
        }


def mcp(settings: Settings, options: Namespace) -> int:
    server = MCPServer("refactorgpt", version=__version__)
    with Product(settings) as product:
        tools = Tools(product)
        server.add_tool(tools.verify)
        server.add_tool(tools.refactor)
        server.run()
    return 0


def _verdict(verdict: Verdict) -> dict[str, Any]:
    return {name: value for name, value in to_document(verdict).items() if name in OF_A_VERDICT}


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except ProductError as error:
        raise ToolError(error.message) from error
