"""The one place that turns settings into objects."""

import difflib
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from refactorgpt import techniques
from refactorgpt.agents import AnalyzerAgent
from refactorgpt.backends.base import Backend, Task
from refactorgpt.backends.chosen.backend import ChosenBackend
from refactorgpt.backends.chosen.names import fault_of, named_code
from refactorgpt.backends.model import reading, replies
from refactorgpt.backends.rules.backend import RulesBackend
from refactorgpt.checker import Checker
from refactorgpt.config import Settings
from refactorgpt.domain.catalogue import BACKENDS
from refactorgpt.domain.choices import Choices
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.run import Outcome, Run
from refactorgpt.domain.snippet import Language, PasteForm, Rename, Request, Snippet
from refactorgpt.domain.verdict import Verdict
from refactorgpt.domain.weave import Weave
from refactorgpt.languages.intake import DoesNotCompile, forms
from refactorgpt.languages.java.compiler import Surroundings
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.pipeline import as_pasted
from refactorgpt.pipeline.snippet_run import SnippetRun
from refactorgpt.pipeline.stages import Publish, Stages
from refactorgpt.sandbox import best_sandbox

MOST_STDIN = 200_000
MOST_EXAMPLES = 50_000
MOST_REPLY = 1_000_000
MOST_FILE_NAME = 4096
COLLECT_AFTER = (50_000, 10, 10)
"""For a process of our own. The engine makes so many small nodes that the usual collections cost a tenth of a run."""


@dataclass(frozen=True)
class Order:
    """A request as a user gave it, before anything was checked."""

    code: str
    language: str | None = None
    file_name: str = ""
    backend: str | None = None
    technique: str | None = None
    stdin: str = ""
    examples: str = ""
    attempt: str | None = None
    fix: bool = True
    may_remove: Sequence[str] = ()
    lines: tuple[int, int] | None = None
    rejected: Sequence[str] = ()
    renames: Mapping[str, str] | None = None
    pure: Sequence[str] = ()
    reply: str | None = None
    may_rename: bool = False
    choices: Choices | None = None
    earlier: tuple[Request, Run] | None = None
    """The run that it goes on from, if this product and these settings made that."""


class Product:
    """Keeps the compiler warm from one run to the next. Any thread may use it."""

    def __init__(self, settings: Settings, only_reads: bool = False) -> None:
        """With `only_reads`, it mostly takes pastes in, and does not prepare for the work that would follow."""
        self.settings = settings
        self.sandbox = best_sandbox(settings.sandbox)
        self.python = PythonToolchain(self.sandbox, settings.limits, settings.python)
        self.java = JavaToolchain(self.sandbox, settings.limits, settings.cache_dir, settings.java_home)
        folders = tuple(filter(Path.is_dir, settings.classpath))
        self.java.surroundings = Surroundings(folders, tuple(filter(Path.is_file, settings.classpath)))
        self.java.foresees_trees = not only_reads
        self.toolchains: dict[Language, Toolchain] = {Language.PYTHON: self.python, Language.JAVA: self.java}

    def snippet(self, text: str, language: str | None = None, file_name: str = "") -> Snippet:
        _require_one_of("language", language, list(Language))
        hint = next((known for known in Language if file_name.lower().endswith(known.suffix)), None)
        return AnalyzerAgent.read(text, self.toolchains, Language(language) if language else None, hint)

    def request(self, order: Order, settings: Settings | None = None) -> Request:
        """Raises Refused, with the cause, for an order that cannot be carried out."""
        backend = backend_name(settings or self.settings, order.backend)
        _require_one_of("technique", order.technique, list(techniques.for_snippets()))
        snippet = self.snippet(order.code, order.language, order.file_name)
        toolchain = self.toolchains[snippet.language]
        for name in (order.renames or {}).values():
            if fault := fault_of(name, snippet.code, toolchain):
                raise Refused("bad_name", f"{name!r} cannot be a name. {fault}")
        if order.lines:
            _require_lines(order.lines, snippet)
        if choices := order.choices:
            weave = Weave(snippet.code, choices.steps)
            named_code(weave, choices, weave.with_dependents(choices.dropped), toolchain)
        attempt = None if order.attempt is None else self._attempt(order.attempt, snippet.language)
        request = Request(
            snippet=snippet,
            backend=backend,
            technique=order.technique,
            stdin=_text("standard input", order.stdin, MOST_STDIN),
            examples=_text("examples", order.examples, MOST_EXAMPLES),
            attempt=attempt.code if attempt else None,
            fix=order.fix,
            may_remove=tuple(order.may_remove),
            lines=order.lines,
            rejected=tuple(order.rejected),
            renames=tuple(Rename(*pair) for pair in (order.renames or {}).items()),
            pure=tuple(order.pure),
            attempt_form=attempt.form if attempt else PasteForm(),
            reply=None if order.reply is None else self._reply(order.reply, snippet),
            may_rename=order.may_rename if attempt else _model_may_rename(order, backend, snippet, toolchain),
            choices=order.choices,
            file_name=_text("file name", order.file_name, MOST_FILE_NAME),
            has_bom=order.code.startswith("\ufeff"),
        )
        return replace(request, passed=_passed(request, *order.earlier)) if order.earlier else request

    def execute(
        self, run: Run, request: Request, publish: Publish = lambda run: None, settings: Settings | None = None
    ) -> Run:
        settings = settings or self.settings
        toolchain, inner = self.toolchains[request.snippet.language], as_pasted.inward(request)
        make_backend = _backend(settings, inner)
        stages = Stages(
            run, inner, toolchain, settings.checker_seed, lambda run: publish(as_pasted.outward(run, request))
        )
        return as_pasted.outward(SnippetRun(stages, make_backend(stages.task), settings).execute(), request)

    def verify(self, request: Request, checker: Checker | None = None) -> Verdict:
        """The verdict on the request's attempt. A checker that is given stays open."""
        with nullcontext(checker) if checker else self.checker(request) as judge:
            attempt = request.attempt or ""
            return as_pasted.verdict(judge.check(attempt, request.may_remove), request, attempt)

    def checker(self, request: Request) -> Checker:
        return Checker.of(request, self.toolchains[request.snippet.language], self.settings.checker_seed)

    def warm_up(self) -> None:
        """Start the compiler and a sandbox now, so that the first paste waits for neither."""
        self.python.warm_up()
        threading.Thread(target=self.java.warm_up, daemon=True).start()

    def close(self) -> None:
        self.python.close()
        self.java.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _attempt(self, text: str, language: Language) -> Snippet:
        try:
            return self.snippet(text, language)
        except DoesNotCompile as error:
            # That is for the verdict to say.
            return error.snippet
        except Refused as error:
            raise Refused(error.code, f"The new version cannot be used. {error.message}") from error

    def _reply(self, text: str, snippet: Snippet) -> str:
        reply = replies.without_reasoning(_text("reply", text, MOST_REPLY))
        if not reading.version_in(reply, snippet.code, self.toolchains[snippet.language]):
            label = snippet.language.label
            raise Refused("no_code", f"The reply holds no {label} code. Paste the chat's whole answer.")
        return reply


def _backend(settings: Settings, request: Request) -> Callable[[Task], Backend]:
    """Raises Refused where the run was ordered on a machine that has a model, and this one has none."""
    if choices := request.choices:
        return lambda task: ChosenBackend(task, choices)
    model, name = settings.model, request.backend
    if backend_name(settings, name) == "rules" or not model:
        return RulesBackend
    # Importing the openai client takes longer than a whole run of the engine.
    from refactorgpt.backends.hybrid import HybridBackend
    from refactorgpt.backends.model.backend import ModelBackend

    return lambda task: HybridBackend(task, model) if name == "hybrid" else ModelBackend(task, model)


def backend_name(settings: Settings, wanted: str | None) -> str:
    backend = wanted or ("hybrid" if settings.model else "rules")
    _require_one_of("backend", backend, BACKENDS)
    if backend != "rules" and not settings.model:
        raise Refused(
            "no_model", f"The `{backend}` backend needs a model. Set OPENAI_API_KEY or OPENAI_BASE_URL, or use `rules`."
        )
    return backend


def _model_may_rename(order: Order, backend: str, snippet: Snippet, toolchain: Toolchain) -> bool:
    """A whole program has no callers elsewhere. The engine renames nothing public in any case."""
    is_by_a_model = backend != "rules" or order.reply is not None or order.choices is not None
    return is_by_a_model and toolchain.available and toolchain.program(snippet.code).dialect.is_whole_program


def _passed(request: Request, asked: Request, run: Run) -> str | None:
    terms = ((r.snippet.code, r.snippet.is_cut, r.stdin, r.examples, r.pure) for r in (request, asked))
    if len(set(terms)) > 1 or run.outcome is not Outcome.REFACTORED or not run.final:
        return None
    verdict = run.stages[run.final.stage].verdict
    return run.final.code if verdict and not verdict.renamed and not verdict.removed else None


def _require_lines(lines: tuple[int, int], snippet: Snippet) -> None:
    count = len(forms.LINE_END.split(snippet.paste.rstrip()))
    wanted = f"line {lines[0]}" if lines[0] == lines[1] else f"lines {lines[0]} to {lines[1]}"
    if lines[0] < 1 or lines[1] > len(forms.LINE_END.split(snippet.paste)):
        raise Refused("bad_lines", f"You asked about {wanted}, and the paste has lines 1 to {count}.")
    first, last = as_pasted.rows_of(lines, snippet)
    if not "".join(snippet.code.split("\n")[first - 1 : last]).strip():
        raise Refused("bad_lines", f"There is no code on {wanted}.")


def _require_one_of(what: str, value: str | None, known: Sequence[str]) -> None:
    if value is not None and value not in known:
        nearest = difflib.get_close_matches(value[:60], known, n=1)
        guess = f" Did you mean {nearest[0]}?" if nearest else ""
        choice = f"Choose one of: {', '.join(sorted(known))}."
        raise Refused(f"unknown_{what}", f"There is no {what} {value[:60]!r}.{guess} {choice}")


def _text(what: str, text: str, most: int) -> str:
    if len(text) > most:
        raise Refused("too_large", f"The {what} must not be longer than {most:,} characters, and is {len(text):,}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise Refused("not_text", f"The {what} must be text, and holds NUL or broken characters.")
    return text.replace("\r\n", "\n")
