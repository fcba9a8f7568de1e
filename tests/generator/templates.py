"""Reads the fragments of a language, and fills one in.

A file of fragments has sections that start with `== technique`, and then any of these marks:

    forced            the technique is asked for, since it holds back otherwise
    bare              only its near misses get surroundings, since the technique looks at a function's top level
    script            it has statements at the top level, so it ends its program

Within a section:

    $item, $item2     a name or a constant from that pool of `words.toml`, the same throughout the fragment
    @test($item)      one form of that rule of the language's `grammar.toml`, where `$_` stands for the argument
    {{a ~ b}}         one of these
    <%a ^ b ^ c%>     `a`, except that a near miss has one trap, such as `b` or `c`, in one of its places
    <%^ b%>           nothing, or the trap `b`

A line that these leave empty is dropped.
"""

import functools
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
NAME = re.compile(r"\$([A-Za-z]+)\d?")
RULE = re.compile(r"@([a-z]+)\(([^()@]*)\)")
CHOICE = re.compile(r"\{\{((?:(?!\{\{).)*?)\}\}", re.DOTALL)
TRAP = re.compile(r"<%(.*?)%>", re.DOTALL)
GAP = "\0"


@dataclass(frozen=True)
class Fragment:
    technique: str
    marks: tuple[str, ...]
    template: str

    @property
    def traps(self):
        """Each as the position of its place, and its number there."""
        places = TRAP.finditer(self.template)
        return [(place.start(), number + 1) for place in places for number in range(place[1].count("^"))]


@functools.cache
def table(*path):
    return tomllib.loads(FOLDER.joinpath(*path).read_text(encoding="utf-8"))


@functools.cache
def fragments(language):
    found = []
    for path in sorted((FOLDER / language).glob("*.txt")):
        for section in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            header, _, template = section.partition("\n")
            technique, *marks = header.split()
            found.append(Fragment(technique, tuple(marks), template.strip("\n")))
    return found


class Filler:
    """Serves one program, so that no two of its functions, fields or classes get one name."""

    def __init__(self, language, random):
        self.random = random
        self.rules = table(language, "grammar.toml")["rules"]
        self.is_camel = language == "java"
        self.shared_names = set()

    def fill(self, template, trap=None):
        text = TRAP.sub(lambda place: _variant(place, trap), template)
        while RULE.search(text) or CHOICE.search(text):
            text = CHOICE.sub(lambda choice: self.random.choice(choice[1].split("~")).strip(" ") or GAP, text)
            text = RULE.sub(self._expanded, text)
        names = {}
        text = NAME.sub(lambda name: self._name(name, names), text)
        return "\n".join(line.replace(GAP, "") for line in text.split("\n") if line.strip(GAP + " ") or GAP not in line)

    def _expanded(self, call):
        return self.random.choice(self.rules[call[1]]).replace("$_", call[2])

    def _name(self, name, names):
        if name[0] not in names:
            words = table("words.toml")
            if parts := words["shared"].get(name[1]):
                pool = [first + last for first in parts[0] for last in parts[1]]
                chosen = self.random.choice([each for each in pool if each not in self.shared_names])
                self.shared_names.add(chosen)
            else:
                chosen = self.random.choice([each for each in words["local"][name[1]] if each not in names.values()])
            names[name[0]] = chosen
        chosen = str(names[name[0]])
        return re.sub(r"_(.)", lambda letter: letter[1].upper(), chosen) if self.is_camel else chosen


def _variant(place, trap):
    number = trap[1] if trap and trap[0] == place.start() else 0
    return place[1].split("^")[number].strip(" ") or GAP
