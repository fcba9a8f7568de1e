"""The pasted code, and what the user asked to be done with it."""

from dataclasses import dataclass, field
from enum import StrEnum

from refactorgpt.domain.choices import Choices


class Language(StrEnum):
    PYTHON = "python"
    JAVA = "java"

    @property
    def label(self) -> str:
        return self.value.capitalize()

    @property
    def suffix(self) -> str:
        return ".py" if self is Language.PYTHON else ".java"


@dataclass(frozen=True)
class Shaping:
    """What intake did to make a whole file of the pasted code."""

    margin: str = ""
    """The indentation that was taken from every line."""
    first_line_lacks_it: bool = False
    """The selection began at the first word."""
    wrapper: str = ""
    """The name of the class that was put around the code."""
    indent: str = ""
    """One level, inside the wrapper."""
    methods: tuple[str, ...] = ()
    """Those that the wrapper was given. The last holds the paste's loose statements."""
    imports: tuple[str, ...] = ()
    """The statements that were added."""


@dataclass(frozen=True)
class PasteForm:
    """How a paste came. It is empty where the paste is the snippet's code, letter for letter."""

    text: str = ""
    """The whole paste."""
    code: str = ""
    """The code in it: cleaned, and with its own indentation and line ends."""
    numbers: tuple[int, ...] = ()
    """For each line of that code, its number in the paste, or 0."""
    rows: tuple[int, ...] = ()
    """For each line of that code, its number in the snippet, or 0."""
    shaping: Shaping = field(default_factory=Shaping)

    @property
    def is_only_code(self) -> bool:
        return self.text == self.code


@dataclass(frozen=True)
class Snippet:
    code: str
    language: Language
    notes: tuple[str, ...] = ()
    """What was cleaned out of the paste."""
    is_cut: bool = False
    """It holds members that were cut from a class, whose other members and callers are elsewhere."""
    form: PasteForm = field(default_factory=PasteForm)

    @property
    def paste(self) -> str:
        return self.form.text or self.code


@dataclass(frozen=True)
class Problem:
    """One complaint of a parser or compiler."""

    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


@dataclass(frozen=True)
class Rename:
    old: str
    new: str


@dataclass(frozen=True)
class Request:
    snippet: Snippet
    backend: str = "rules"
    technique: str | None = None
    stdin: str = ""
    examples: str = ""
    """The user's own calls or tests, which the checker always runs."""
    attempt: str | None = None
    """The user's own refactoring. It takes the place of the Analyzer's and Refactor's work."""
    fix: bool = True
    """Whether an attempt that fails goes to the Fixer."""
    may_remove: tuple[str, ...] = ()
    """Public names that an attempt may take away."""
    lines: tuple[int, int] | None = None
    """The part that the user wants looked at, in lines of the paste."""
    rejected: tuple[str, ...] = ()
    """The keys of steps that the user turned down in the run that this one goes on from."""
    renames: tuple[Rename, ...] = ()
    pure: tuple[str, ...] = ()
    """Calls of missing code for which the user vouches that they change nothing."""
    attempt_form: PasteForm = field(default_factory=PasteForm)
    reply: str | None = None
    """What the user's own chat answered. It takes the place of the agents' work."""
    may_rename: bool = False
    """Whether a new version may give public things other names."""
    choices: Choices | None = None
    """They take the place of the agents' work."""
    file_name: str = ""
    """That of the user's own file, for a patch."""
    has_bom: bool = False
    passed: str | None = None
    """A version that the run before this one found to behave the same, on the same terms."""

    @property
    def brings_a_version(self) -> bool:
        """The user's own, their chat's, or one that their choices make. It is checked, and not weighed."""
        return self.attempt is not None or self.reply is not None or self.choices is not None
