"""The words in names, comments and messages."""

import re
from collections.abc import Sequence

from refactorgpt.code.dialect import Words

VAGUE = re.compile(
    r"_*(te?mp|[a-zA-Z]{1,2}(?<!id)|str|val|value|var|res|result|ret|retval|rv|r?ans|answer|out|output|flag|data|list|lst"
    r"|arr|obj|thing|stuff|foo|baz|sb|buf|aux|holder|ok|cond|check|outcome|num|helper\w*|extracted\w*|method|func)"
    r"(_?\d+)?(_?[vV]al(ue)?)?"
)
FILLERS = frozenset(
    "a an the this that these those of for to in on at by from with into it its them their is are be was were "
    "we you i our your my all each every any some now here first next finally step please sorry must should can "
    "will has have as so do does did would like want wish us me there been pls plz kindly accordingly".split()
)
BREAKS = frozenset(
    "and then if when unless because but or which using before after while since until where that".split()
)
PREPOSITIONS = frozenset("to for from in into on at by with of as using based via".split())
VERBS = frozenset(
    "accept accumulate add adjust aggregate allocate append apply ask assemble assign attack book borrow build "
    "buy calculate call cancel change check choose classify clean clear close collect combine compare compress "
    "compute configure connect convert copy count create decide decode decrypt deduct delete deposit determine "
    "display divide download draw edit encode encrypt enter estimate evaluate exit export extract fetch fill "
    "filter find finish format gather generate get give group guess handle import init initialise initialize "
    "insert install issue launch list load locate log login look make mark measure merge migrate modify move "
    "multiply normalise normalize open order output parse pay peek pick place play plot pop populate post "
    "prepare print process produce prompt publish purge push put quit rank read record redirect redraw reformat refund "
    "register remember remove rename render replace report reserve reset restore retrieve return reverse roll "
    "run save scale scan schedule search see select sell send set settle setup show shuffle simulate skip sort "
    "split start stop store strip submit subtract sum summarise summarize swap sync take tally top track train "
    "transfer transform traverse trim update upload validate verify view withdraw work write".split()
)
CHECKING = ("check", "validate", "verify")
ALSO_NOUNS = frozenset("book group mark order place plot rank record report roll scale top train".split())
IRREGULAR = {"children": "child", "people": "person", "indices": "index", "matrices": "matrix", "vertices": "vertex"}
IRREGULAR |= {
    "dice": "die",
    "movies": "movie",
    "cookies": "cookie",
    "leaves": "leaf",
    "statuses": "status",
    "caches": "cache",
}
NOT_PLURAL = re.compile(r"(ss|us|is|ics|news|series|species|alias|canvas|bias|pos|ans|res|axes|lens|cls|sys|abs|plus)$")
ORDINALS = ("first", "second", "third", "fourth", "fifth")
CONTAINERS = ("list", "array", "arr", "set", "lst")
ACRONYMS = frozenset("html http https smtp jdbc grpc dhcp sftp hdfs xlsx cmyk".split())
"""Any other word of their length that has no vowel is an abbreviation, which a new name should not spread."""


def split(name: str) -> Words:
    """Empty for a name that is not in plain letters."""
    found = re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Za-z][a-z]*|\d+", name) if name.isascii() else ()
    return tuple(word.lower() for word in found)


def stem(name: str) -> Words:
    """Without its numbers, but for one that makes a word of its first letter, as in `p1_score`."""
    found = split(name)
    if found[2:] and len(found[0]) == 1 and found[1].isdigit():
        found = (found[0] + found[1], *found[2:])
    # `g_scores` and `sUserName` start with a note of their scope or type.
    is_marked = re.match(r"[gm]_[a-z]{3}|[gm][A-Z][a-z]{2}|[sibd][A-Z][a-z]+[A-Z]", name)
    return tuple(word for word in found[1 if is_marked else 0 :] if not word.isdigit())


def is_vague(name: str) -> bool:
    return not name or VAGUE.fullmatch(name) is not None


def says_something(words: Words) -> bool:
    is_legible = not any(re.fullmatch("[^aeiouy\\d]{4,}", word) and word not in ACRONYMS for word in words)
    return bool(words) and not is_vague("_".join(words)) and words[0][0].isalpha() and is_legible


def all_words(text: str) -> Words:
    """Of the first clause of a message or a comment. Empty unless it is in plain letters."""
    text = re.sub(r"(?i)\b(1st|2nd|3rd|4th|5th)\b", lambda found: ORDINALS[int(found[0][0]) - 1], text)
    text = re.sub(
        r"\b\d+[a-z]{2}\b|%[-\d.,]*[a-z]|\{[^}]*\}|\\[nt]|\([^)]*\)|\[[^\]]*\]|(?i:step\s*)?\d+[.):]\s|'s\b", " ", text
    )
    clause = next((part for part in re.split(r"[,;:.(!?\n=]| - ", text) if re.search(r"[^\W\d_]{2}", part)), "")
    if not all(letter.isascii() for letter in clause if letter.isalpha()):
        return ()
    return tuple(word for token in re.findall(r"[A-Za-z_]+\d*|\d+\w*", clause) for word in split(token))


def gist(text: str, most: int = 4, keep: Sequence[str] = ()) -> Words:
    """The words of a short phrase that carry its meaning. Empty if it takes more than `most`, or joins several."""
    found = all_words(text)
    if any(word in BREAKS for word in found[1:]) or any(word.isdigit() for word in found):
        return ()
    keep = (*keep, *(word for name in re.findall(r"[a-z]+(?:_[a-z]+)+", text) for word in split(name)))
    meaning = tuple(word for word in found if word in keep or (word not in FILLERS and len(word) > 1))
    while meaning and meaning[-1] in FILLERS and meaning[-1] not in ("in", "on"):
        meaning = meaning[:-1]
    return meaning if len(meaning) <= most else ()


def as_order(words: Words) -> Words:
    """With the verb that it starts with in its plain form. Empty if it starts with none."""
    first = words[0] if words else ""
    stems = (
        first,
        first.removesuffix("s"),
        first.removesuffix("ing"),
        re.sub("ing$", "e", first),
        re.sub(r"(.)\1ing$", r"\1", first),
    )
    return next(((verb, *words[1:]) for verb in stems if verb in VERBS), ())


def orders_a_check(words: Words) -> bool:
    return bool(words) and words[0] in CHECKING


def singular(words: Words) -> Words:
    """Empty if they do not name several things."""
    if len(words) > 1 and (words[-1] in CONTAINERS or words[:2] == ("list", "of")):
        rest = words[:-1] if words[-1] in CONTAINERS else words[2:]
        return singular(rest) or rest
    if words[:1] == ("all",):
        return singular(words[1:])
    last = words[-1] if words else ""
    if last in IRREGULAR or NOT_PLURAL.search(last):
        return (*words[:-1], IRREGULAR[last]) if last in IRREGULAR else ()
    for pattern, ending in ((r"ies$", "y"), (r"(?<=ss|sh|ch)es$|(?<=x)es$", ""), (r"(?<=[a-z]{3})s$", "")):
        if re.search(pattern, last):
            return (*words[:-1], re.sub(pattern, ending, last))
    return ()


def plural(words: Words) -> Words:
    last = words[-1]
    if singular((last,)):
        return words
    if irregular := [several for several, one in IRREGULAR.items() if one == last]:
        return (*words[:-1], irregular[0])
    if re.search("[^aeiou]y$", last):
        return (*words[:-1], last[:-1] + "ies")
    return (*words[:-1], last + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s"))


def shared(names: Sequence[Words]) -> Words:
    """The words that all of these have, but for a last one that only leads to those in which they differ."""
    found = tuple(dict.fromkeys(word for word in names[0] if all(word in other for other in names)))
    return found[:-1] if found[1:] and found[-1] in PREPOSITIONS else found
