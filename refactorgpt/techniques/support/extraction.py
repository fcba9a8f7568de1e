"""What the techniques that make a function share: its name, and the call that takes the place of its statements."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from refactorgpt.code.comments import attached, bare, comments_in, gap, prose, said
from refactorgpt.code.dialect import Draft, Helper, Words
from refactorgpt.code.editing import Changes, renaming, substitute_in
from refactorgpt.code.expressions import Call, Global, Local, is_local, words_of
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Jump, Lines, Statement
from refactorgpt.code.variables import in_order, mentions_of, uses, writes_of
from refactorgpt.domain.caching import cached
from refactorgpt.naming import words
from refactorgpt.techniques.base import LONGEST_NAME, Move, Technique
from refactorgpt.techniques.support.regions import Region

PLAIN_HEADING = re.compile(r"[\w ,.:'-]+")
"""It can stand in a docstring or in Javadoc as it is."""


@dataclass
class Additions:
    """The functions of one move."""

    helpers: list[Helper] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)
    changes: dict[Node, Node | tuple[Statement, ...]] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    """The comments that now document one of them."""

    @property
    def names(self) -> list[str]:
        return [helper.function.name for helper in self.helpers]

    @property
    def listed(self) -> str:
        quoted = [f"`{name}`" for name in self.names]
        return f"{', '.join(quoted[:-1])} and {quoted[-1]}" if quoted[1:] else quoted[0]

    def move(self, routine: Routine, place: Sequence[Node], why: str, more: Changes | None = None) -> Move:
        changes = {**self.changes, **(more or {})}
        return Move(
            routine, place, why, changes, self.helpers, names=self.names, unnamed=self.unnamed, drops=self.headings
        )


class Extraction(Technique):
    def add(
        self,
        additions: Additions,
        routine: Routine,
        candidates: Iterable[Words],
        parameters: Sequence[Local],
        results: Sequence[str],
        body: Sequence[Statement],
        comment: Lines = (),
    ) -> Helper | str:
        """Or why it cannot be written. Without a name that is free, it gets a placeholder."""
        placeholder = f"line{routine.lines(*body)[0]}"
        name = self._name(candidates, routine, additions) or self.preferred(placeholder)
        if name == placeholder and self.is_forced:
            name = self._name(_plain_names(routine), routine, additions) or name
        if not self._is_free(name, additions):
            return f"the name `{name}` is taken"
        draft = Draft(name, routine.function, routine.owner, tuple(parameters), tuple(results), tuple(body), comment)
        if PLAIN_HEADING.fullmatch(summary := prose(comment)):
            draft = replace(draft, comment=(), summary=summary.rstrip(":"))
        helper = self.dialect.helper(draft)
        if isinstance(helper, Helper):
            additions.headings += map(bare, comment if draft.summary else ())
            additions.helpers.append(helper)
            additions.unnamed += [name] if name == placeholder else []
        return helper

    def extract(
        self, additions: Additions, region: Region, candidates: Iterable[Words], takes_heading: bool = False
    ) -> str | None:
        """Adds a function for the region, or says why not. The comment above it goes with it if it `takes_heading`."""
        if obstacle := region.obstacle():
            return obstacle
        first, *rest = region.statements
        heading = attached(first) if takes_heading else ()
        kept = first.above[: len(first.above) - len(attached(first))] if takes_heading else gap(first.above)
        if not takes_heading and region.routine.following(region.statements[-1]) and not _is_set_off(region):
            # The comment may speak of what follows too.
            kept = first.above
        body = region.as_body([replace(first, above=first.above[len(kept) + len(heading) :]), *rest], region.outputs)
        body = _without_stray_numbers(body, region)
        helper = self.add(additions, region.routine, candidates, region.inputs, region.results, body, heading)
        if isinstance(helper, str):
            return helper
        follows_a_call = any(each in additions.changes for each in region.routine.preceding(first)[-1:]) and not said(
            kept
        )
        call = replace(region.calling(helper.call, region.outputs), above=() if follows_a_call else kept)
        additions.changes |= {first: (call,), **dict.fromkeys(rest, ())}
        return None

    def _name(self, candidates: Iterable[Words], routine: Routine, additions: Additions) -> str | None:
        names = (self.dialect.helper_name(each, routine.function) for each in candidates if words.says_something(each))
        name = next((each for each in names if self._is_free(each, additions)), None)
        return self.preferred(name) if name and self._is_free(self.preferred(name), additions) else name

    @cached
    def _own_methods(self) -> set[str]:
        calls = (each for routine in self.program.routines for each in routine.all(Call))
        return {each.name for each in calls if is_local(each.owner, "self")}

    def _is_free(self, name: str, additions: Additions) -> bool:
        is_new = name not in additions.names and all(routine.name != name for routine in self.program.routines)
        # `_draw` beside `draw` would read as the same function.
        is_new = is_new and not (name.startswith("_") and name[1:] in self._own_methods)
        return (
            is_new and name.isidentifier() and len(name) <= LONGEST_NAME and self.dialect.is_free_for_a_function(name)
        )


def _plain_names(routine: Routine) -> list[Words]:
    """They say no more than that it is part of its host, which is at least true."""
    own = words.stem(routine.name) or ("script",)
    return [(*own, "step"), *((*own, ordinal, "step") for ordinal in ("second", "third", "fourth", "fifth", "sixth"))]


def _without_stray_numbers(body: tuple[Statement, ...], region: Region) -> tuple[Statement, ...]:
    """`height2` was numbered to tell it from a namesake, which has stayed behind."""
    own = writes_of(body) - {each.name for each in region.inputs}
    taken = [each.name.rstrip(string.digits) for each in in_order(mentions_of(body), body)] + [
        each.name for each in find(Global, *body)
    ]
    texts = " ".join(filter(None, (*comments_in(Block(body)), *map(words_of, Block(body).nodes))))
    for name in sorted(own):
        plain = name.rstrip(string.digits)
        has_namesakes = any(
            other != name and other.rstrip(string.digits) == plain for other in region.routine.variables
        )
        is_free = taken.count(plain) == 1 and plain.isalpha() and plain not in region.routine.dialect.reserved
        if plain != name and has_namesakes and is_free and name not in texts:
            body = substitute_in(body, renaming(uses(name, *body), plain))
    return body


def _is_set_off(region: Region) -> bool:
    after = region.routine.following(region.statements[-1])[0]
    return bool(after.above) or isinstance(after, Jump)
