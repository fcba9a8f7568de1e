"""Split Temporary Variable: a variable that holds one thing and then another becomes one variable for each."""

from collections.abc import Iterator
from itertools import chain

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.flow import webs
from refactorgpt.analysis.skeleton import Form, Function, Node, Scope, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Slot
from refactorgpt.techniques.base import Offer, Technique

ORDINALS = ("first", "second", "third", "fourth", "fifth")


class SplitTemporaryVariable(Technique):
    name = "split_temporary_variable"
    absent = "no variable holds unrelated values one after the other"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for variable in function.variables:
            is_assigned = all(write.parent and write.parent.form is Form.ASSIGN for write in variable.writes)
            if (
                variable.scope is Scope.LOCAL
                and len(variable.writes) > 1
                and is_assigned
                and not variable.pinned
                and not variable.captured
            ):
                lives = [web for web in webs(function, variable) if any(node.reads for node in web)]
                if (
                    len(lives) > 1
                    and all(any(node.writes for node in web) for web in lives)
                    and not self.dialect.is_driver(function)
                ):
                    yield from self._split(function, variable, lives)

    def _split(self, function: Function, variable: Variable, lives: list[list[Node]]) -> Iterator[Offer]:
        is_vague = words.is_vague(variable.name)
        meanings = [next(naming.for_writes(variable, web), ()) for web in lives]
        # `text = text.strip()` refines one value, and the arms of an `if` may each have their own.
        is_refined = any(self._refines(variable, web) for web in lives[1:])
        are_apart = all(
            not any(_start(web).block.contains(other[0]) for other in lives if other is not web) for web in lives
        )
        names: list[str] = []
        for at, web in enumerate(lives):
            candidates = chain(
                self._qualified(variable, web), naming.for_writes(variable, web), self._fallback(variable, web, at)
            )
            keeps = not is_vague and not at and all(meanings[1:]) and not any(self._qualified(variable, web))
            names.append(variable.name if keeps else self.new_local(candidates, function, names) or variable.name)
        if len(set(names)) == 1:
            yield self.refuse([lives[0][0].statement], f"nothing suggests names for the values of `{variable.name}`")
            return
        edits = [
            Edit(node.start, node.end, name)
            for name, web in zip(names, lives, strict=True)
            for node in web
            if name != variable.name
        ]
        if self.dialect.declares:
            groups = {
                name: [node for other, web in zip(names, lives, strict=True) if other == name for node in web]
                for name in names
            }
            declarations = self._declarations(variable, groups)
            if declarations is None:
                return
            edits += declarations
        starts = [sameness.outline(value) for web in lives for value in _start(web).all("value")]
        is_confusing = not are_apart and (
            is_vague or (not is_refined and (len(set(meanings) - {()}) > 1 or len(set(starts) - {None}) == len(lives)))
        )
        why = (
            f"`{variable.name}` holds {len(lives)} different things in turn. "
            f"As {_listed(names)}, each has its own name."
        )
        place = [_start(lives[0]), lives[-1][-1].statement]
        yield self.move(
            function,
            place,
            why,
            1.5 + 0.3 * len(lives) if is_confusing else 0.5,
            edits,
            [n for n in dict.fromkeys(names) if n != variable.name],
        )

    def _refines(self, variable: Variable, web: list[Node]) -> bool:
        return (
            any(node.variable is variable for node in _start(web)["value"].walk())
            if _start(web).get("value")
            else False
        )

    def _qualified(self, variable: Variable, web: list[Node]) -> Iterator[Words]:
        """`total` becomes `weights_total`, from what its loop goes through."""
        loops = (around for node in web if node.writes for around in node.ancestors() if around.form is Form.FOR_EACH)
        if not words.is_vague(variable.name) and (
            thing := next((naming.subject(loop["source"]) for loop in loops), ())
        ):
            yield (*thing, *words.split(variable.name))

    def _fallback(self, variable: Variable, web: list[Node], at: int) -> Iterator[Words]:
        remark = self.source.comment_above(_start(web)) or self.source.comment_after(_start(web))
        if len(remark.split()) <= 5 and (said := words.gist(remark, 3)):
            yield said[1:] if words.is_an_order(remark) else said
        if words.is_vague(variable.name):
            yield from (name for value in _start(web).all("value") for name in naming.plainly(value))
        if (self.forced or not words.is_vague(variable.name)) and at < len(ORDINALS):
            yield (ORDINALS[at], *(words.split(variable.name) if not words.is_vague(variable.name) else ("value",)))

    def _declarations(self, variable: Variable, groups: dict[str, list[Node]]) -> list[Edit] | None:
        declared = next(node for node in variable.mentions if node.declares)
        edits = []
        if not any(declared in mentions for mentions in groups.values()) and variable.name not in groups:
            if (
                declared.statement.form is not Form.ASSIGN
                or not self.source.owns_lines(declared.statement)
                or (declared.statement.get("value") and declared.statement["value"].form is not Form.LITERAL)
            ):
                return None
            if len(variable.mentions) > 1 + sum(map(len, groups.values())):
                return None
            edits.append(self.source.remove([declared.statement]))
        for name, mentions in groups.items():
            if declared in mentions or (
                name == variable.name and not any(declared in others for others in groups.values())
            ):
                continue
            first = _start(mentions)
            around = next(
                s
                for s in (first, *first.ancestors())
                if s.role == "statement" and all(s.block.contains(node) for node in mentions)
            )
            declaration = self.dialect.declare(Slot(name, variable.type), None)
            if not around.block.is_open or not self.source.starts_line(around.start):
                return None
            if around is first and first.assigned:
                edits.append(Edit(first.start, first.start, declaration.removesuffix(f"{name};")))
            else:
                edits.append(self.source.insert_before(around, declaration))
        return edits


def _start(web: list[Node]) -> Node:
    return next(node for node in web if node.writes).statement


def _listed(names: list[str]) -> str:
    *most, last = (f"`{name}`" for name in dict.fromkeys(names))
    return f"{', '.join(most)} and {last}"
