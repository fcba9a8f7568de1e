import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import renaming, substitute
from refactorgpt.code.effects import effect_of
from refactorgpt.code.expressions import Call, Index, Local, is_local, words_of
from refactorgpt.code.loops import is_private
from refactorgpt.code.nodes import Effect, Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, assigned
from refactorgpt.code.variables import uses, writes
from refactorgpt.naming import values, words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

MOST_FORMULAS = 3
TYPE_WORDS = [(word,) for word in "integer int string float double character input".split()]
EXAMPLE = """\
def fence():
    w = int(input("Width: "))
    h = int(input("Height: "))
    print(2 * (w + h))


fence()
"""
IN_JAVA = """\
import java.util.Scanner;

class Fence {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Width: ");
        int w = in.nextInt();
        System.out.print("Height: ");
        int h = in.nextInt();
        System.out.println(2 * (w + h));
    }
}
"""


class RenameVariable(Technique):
    name = "rename_variable"
    title = "Rename Variable"
    smell = "a local variable's name says nothing"
    lesson = Lesson(
        (
            "Take the name from the prompt that the variable answers, or the label that it is shown under.",
            "Change every mention.",
        ),
        "When a comment or a prompt uses the old name, or when only some of a group of like variables could be "
        "renamed.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.REFINE
    order = 30

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        yield from self._items(routine)
        vague = [
            name
            for name in measures.vague_variables(routine)
            if routine.is_own(name) and not _is_spoken_of(name, routine)
        ]
        asked = [
            name
            for name in measures.vague_variables(routine)
            if any(effect_of(each) & Effect.ASKS for each in routine.settings(name))
        ]
        groups = [asked] if asked and set(asked) <= set(vague) else []
        groups += [
            [name] for name in vague if name not in asked and (self.is_forced or re.fullmatch(r"te?mp\d*|[a-z]", name))
        ]
        for group in groups:
            names: dict[str, str] = {}
            for name in group:
                if new := self.new_local(self._evidence(name, routine), routine, names.values()):
                    names[name] = new
            if not self.is_forced and all(_only_spells_out(*pair) for pair in names.items()):
                continue
            if len(names) == len(group) and (
                self.is_forced or not (self._would_leave_a_twin(group[0], routine) or _would_crowd(names, routine))
            ):
                yield self._renamed(names, routine)

    def _items(self, routine: Routine) -> Iterator[Offer]:
        """After what each loop walks over."""
        for loop, item, source in measures.lettered_items(routine):
            old, thing = item.name, words.singular(values.of_thing(source))
            is_apart = is_private(item, loop, routine) and routine.is_own(old) and old not in writes(loop.body)
            new = self.new_local([thing], routine) if words.says_something(thing) else None
            if new and is_apart and not _is_spoken_of(old, routine):
                why = f"In {routine.label}, `{old}` is one of {self.quote(source)}, and is now `{new}`."
                changes = {**renaming(uses(old, item, loop.body), new), **self._in_new_functions({old: new}, routine)}
                yield Move(routine, [loop], why, changes, names=[new])

    def _would_leave_a_twin(self, name: str, routine: Routine) -> bool:
        """Another function has a variable of this name and type, for which it has no better word."""
        type = routine.uses(name)[0].type
        others = (each for each in self.routines if each is not routine and name in measures.vague_variables(each))
        return bool(type) and any(each.uses(name)[0].type == type and not self._evidence(name, each) for each in others)

    def _evidence(self, name: str, routine: Routine) -> list[Words]:
        """One name, if all that speaks of the variable agrees on it."""
        settings = routine.settings(name)
        prompts = [
            values.prompt_of(each, routine.preceding(each), self.dialect)
            for each in settings
            if each in routine.statements
        ]
        if any(prompts):
            found = {values.of_prompt(prompt) if prompt else () for prompt in prompts}
            found = {() if each in TYPE_WORDS else each for each in found}
            return (
                list(found)
                if len(found) == 1 and all(values.is_as_typed(each.children[0]) for each in settings)
                else []
            )
        if not all(isinstance(each, Assign) for each in settings) or (len(settings) > 1 and measures.reuses(routine)):
            return []
        if any(isinstance(each, Assign) and isinstance(each.value, Local | Index) for each in settings):
            # It holds a value for a moment, as in a swap, and is not what it is stored into.
            return []
        uses = [
            values.of_use(use, routine.parents[use], routine.parents.get(routine.parents[use]))
            for use in routine.readings(name)
        ]
        made = [
            values.of_result(each.value, self.dialect)
            for each in settings
            if isinstance(each, Assign) and isinstance(each.value, Call)
        ]
        found = set(filter(words.says_something, made if len(made) == len(settings) and any(made) else uses))
        # `declaredMethod` says no more than its type does.
        kinds = {words.stem(each.declared)[-1:] for each in settings if isinstance(each, Assign)}
        found = {each for each in found if each not in TYPE_WORDS and not (each[1:] and each[-1:] in kinds)}
        if not found and self.is_forced:
            found = set(filter(words.says_something, values.of_variable(routine.uses(name), routine)))
        is_counter = any(isinstance(each, Assign) and each not in routine.statements for each in settings)
        return (
            list(found)
            if len(found) == 1
            and not is_counter
            and (self.is_forced or len(settings) == 1 or not any(map(assigned, settings[1:])))
            else []
        )

    def _in_new_functions(self, names: dict[str, str], routine: Routine) -> dict[Node, Node]:
        """A function that was cut from this one took its parameters' names from it."""
        changes: dict[Node, Node] = {}
        for call in routine.all(Call):
            helper = self.program.routine(call.callee) if call.callee and call.callee.is_own else None
            if not helper or helper.function.origin:
                continue
            own = helper.function
            passed = (
                each.name
                for each, given in zip(own.parameters, call.arguments, strict=False)
                if is_local(given, each.name)
            )
            taken = {old: names[old] for old in passed if old in names and names[old] not in helper.variables}
            body = substitute(
                own.body, {use: replace(use, name=new) for old, new in taken.items() for use in helper.uses(old)}
            )
            parameters = tuple(replace(each, name=taken.get(each.name, each.name)) for each in own.parameters)
            changes |= {own: replace(own, parameters=parameters, body=body)} if taken else {}
        return changes

    def _renamed(self, names: dict[str, str], routine: Routine) -> Offer:
        changes: dict[Node, Node | tuple[Statement, ...]] = {}
        for old, new in names.items():
            changes |= renaming(routine.uses(old), new)
        changes |= self._in_new_functions(names, routine)
        listed = ", ".join(f"`{old}` is now `{new}`" for old, new in names.items())
        place = [routine.statement_of(routine.uses(old)[0]) for old in names]
        return Move(
            routine,
            place,
            f"In {routine.label}, the code itself has better words: {listed}.",
            changes,
            names=list(names.values()),
        )


def _only_spells_out(old: str, new: str) -> bool:
    """As `first_number` does for `num1`."""
    return len(stem := old.rstrip("0123456789")) > 2 and words.stem(new)[-1].startswith(stem)


def _would_crowd(names: dict[str, str], routine: Routine) -> bool:
    """Letters that stand side by side in many formulas are easier to scan than words."""
    places = Counter(routine.statement_of(use) for name in names for use in routine.readings(name))
    return sum(1 for count in places.values() if count > 2) > MOST_FORMULAS


def _is_spoken_of(name: str, routine: Routine) -> bool:
    """By a comment or a message, where the name is the author's own word for the thing."""
    texts = [*comments_in(routine.function), *filter(None, map(words_of, routine.parents))]
    word = re.compile(rf"(?<![\w'\\%]){re.escape(name)}(?![\w'])" + (r"(?! \w)" if name == "a" else ""), re.IGNORECASE)
    return any(map(word.search, texts))
