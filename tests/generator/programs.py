"""Deals the fragments out to programs, and gives each its surroundings and its layout."""

import functools
import re
import textwrap
from dataclasses import dataclass
from random import Random

from tests.generator.templates import Filler, fragments, table

FRAGMENTS_PER_PROGRAM = 12
TRIES_ALONE = 4
INDENT = "    "
ONE_FUNCTION = {
    "python": re.compile(r"(def .*:\n)((?: .*\n|\n)*(?: .*))()"),
    "java": re.compile(r"(static .*\) (?:throws .*)?\{\n)((?: .*\n|\n)*(?: .*))(\n\})"),
}


@dataclass(frozen=True)
class Generated:
    code: str
    forced: tuple[str, ...]
    """The techniques to ask for."""


def seeds_per_round(language):
    """In so many seeds in a row, each fragment comes once as it is, and once as a near miss if it has a trap.

    Each round takes the next trap of each fragment. Every other round asks for each technique by name.
    """
    return len(_hands(language, 0))


@functools.cache
def generate(language, seed):
    round_number, position = divmod(seed, seeds_per_round(language))
    hand = _hands(language, round_number)[position]
    return compose(language, hand, Random(f"{language} {seed}"), forces_all=round_number % 2 == 1)


def programs_for(language, technique):
    """A few with one fragment each, in which the technique has no other code to compete for."""
    own = [fragment for fragment in fragments(language) if fragment.technique == technique]
    return [compose(language, [(each, None)], Random(seed)) for seed in range(TRIES_ALONE) for each in own]


def compose(language, hand, random, forces_all=False):
    """`hand` has fragments, each with its trap or None."""
    grammar, filler = table(language, "grammar.toml"), Filler(language, random)
    parts = [_part(language, fragment, trap, filler) for fragment, trap in hand]
    helpers = [text.strip() for name, text in grammar["helpers"].items() if any(f"{name}(" in each for each in parts)]
    body = grammar["separator"].join([*helpers, *parts])
    imports = "".join(f"{line}\n" for line in dict.fromkeys(re.findall(r"^import .*", body, re.MULTILINE)))
    body = re.sub(r"^import .*\n+", "", body, flags=re.MULTILINE)
    code = _placed(filler.fill(grammar["file"]).replace("IMPORTS\n", imports), body).lstrip()
    forced = dict.fromkeys(fragment.technique for fragment, _ in hand if forces_all or "forced" in fragment.marks)
    return Generated(_laid_out(code, grammar, random), tuple(forced))


@functools.cache
def _hands(language, round_number):
    """Those that are forced stay among themselves, so that the others meet the engine as it runs by default."""
    random = Random(f"{language} round {round_number}")
    cards = [(fragment, None) for fragment in fragments(language)]
    cards += [(fragment, _trap(fragment, round_number)) for fragment in fragments(language) if fragment.traps]
    random.shuffle(cards)
    hands = []
    for is_forced in (False, True):
        deck = [card for card in cards if ("forced" in card[0].marks) == is_forced]
        scripts = [card for card in deck if "script" in card[0].marks]
        others = [card for card in deck if card not in scripts]
        count = max(len(scripts), -(-len(deck) // FRAGMENTS_PER_PROGRAM))
        hands += [others[at::count] + scripts[at : at + 1] for at in range(count)]
    return hands


def _trap(fragment, round_number):
    traps = fragment.traps
    Random(fragment.template).shuffle(traps)
    return traps[round_number % len(traps)]


def _part(language, fragment, trap, filler):
    text = filler.fill(fragment.template, trap)
    function = ONE_FUNCTION[language].fullmatch(text)
    if not function or ("bare" in fragment.marks and not trap) or filler.random.random() < 0.6:
        return text
    head, body, tail = function.groups()
    surroundings = filler.fill(filler.random.choice(table(language, "grammar.toml")["surroundings"]))
    parameter = re.search(r"\b([a-z]\w*)[,:)]", head.partition("(")[2])
    shown = parameter[1] if parameter and "[]" not in head else "0"
    body = _placed(surroundings.replace("PARAMETER", shown), textwrap.dedent(body))
    return head + textwrap.indent(body, INDENT) + tail


def _placed(frame, body):
    return re.sub(r"^( *)BODY$", lambda slot: textwrap.indent(body, slot[1]), frame, flags=re.MULTILINE)


def _laid_out(code, grammar, random):
    lines = []
    for line in code.split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        comment = f"{grammar['comment']} {random.choice(table('words.toml')['comments'])}"
        forms = [line, f"{indent}{comment}\n{line}", f"{line}  {comment}", f"\n{line}"]
        lines += random.choices(forms, [95, 2, 1, 2]) if indent else [line]
    code = "\n".join(lines)
    for style in grammar["styles"]:
        if random.random() < 0.3:
            code = re.sub(*style, code, flags=re.MULTILINE)
    unit = random.choice([INDENT, INDENT, "  ", "\t"])
    return re.sub(r"^ +", lambda indent: indent[0].replace(INDENT, unit), code, flags=re.MULTILINE)
