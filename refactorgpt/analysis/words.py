"""The words in names, comments and messages."""

import re

Words = tuple[str, ...]

VAGUE = re.compile(
    r"_*(te?mp|[a-zA-Z]{1,2}(?<!id)|str|val|value|var|res|result|ret|retval|rv|r?ans|answer|out|output|flag|data|list|lst|arr|obj|thing"
    r"|stuff|foo|baz|sb|buf|aux|holder|ok|cond|check|outcome|num|helper\w*|extracted\w*|method|func)(_?\d+)?(_?[vV]al(ue)?)?"
)
FILLERS = frozenset(
    "a an the this that these those of for to in on at by from with into it its them their is are be was "
    "were we you i our your my all each every any some now here first next finally step up out please "
    "sorry must should can will has have as so".split()
)
BREAKS = frozenset("and then if when unless because but or which using before after while since until".split())
VERBS = frozenset(
    "accumulate add adjust aggregate allocate append apply ask assemble assign build calculate check "
    "choose classify clean clear close collect combine compare compute convert copy count create decide "
    "deduct delete determine display divide draw estimate evaluate extract fetch fill filter find finish "
    "follow format gather generate get group handle init initialise initialize insert list load locate "
    "log look make mark measure merge move normalise normalize open output parse pay pick place play "
    "populate prepare print process produce rank read record register remember remove render report reset "
    "reverse run save scale scan schedule search select send set settle show shuffle simulate skip sort "
    "split start store strip subtract sum summarise summarize swap take tally track transform traverse "
    "trim update validate verify work write".split()
)
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def split(name: str) -> Words:
    return tuple(word.lower() for word in re.findall(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]*\d*|\d+", name))


def is_vague(name: str) -> bool:
    return not name or VAGUE.fullmatch(name) is not None


def gist(text: str, most: int = 3, keep: str = "") -> Words:
    """The first few words that carry meaning, up to the end of the first clause. `keep` lists fillers to keep."""
    text = re.sub(r"%[-\d.,]*[a-z]|\{[^}]*\}|\\[nt]|(?i:step\s*)?\d+[.):]\s|'s\b", " ", text)
    clause = next((part for part in re.split(r"[,;:.(!?\n]| - ", text) if re.search("[A-Za-z]{2}", part)), "")
    found: list[str] = []
    for word in (word.lower() for word in re.findall(r"\b[A-Za-z]+\d?\b", clause.replace("_", " "))):
        if word in BREAKS and found:
            break
        if word in keep.split() or (len(word) > 1 and word not in FILLERS and word not in BREAKS):
            found.append(word)
    found = found[:most]
    while found and found[-1] in FILLERS:
        found.pop()
    return tuple(found)


def is_an_order(comment: str) -> bool:
    """Whether it starts with a verb. A word that an article follows is taken for one."""
    first, second, *_ = (*re.findall(r"[a-z]+", re.sub(r"(?i)step\s*\d", "", comment).lower()), "", "")
    return first in VERBS or (
        second in ("the", "a", "an", "all", "each", "any", "to", "through")
        and first not in FILLERS | BREAKS
        and not first.endswith(("ing", "s"))
    )


def singular(words: Words) -> Words:
    """Empty if the last word is not a plural."""
    if len(words) > 1 and words[-1] in ("list", "array"):
        return words[:-1]
    for pattern, ending in ((r"ies$", "y"), (r"(?<=ss|sh|ch)es$|(?<=x)es$", ""), (r"(?<=[a-z]{2}[^su])s$", "")):
        if words and re.search(pattern, words[-1]):
            return (*words[:-1], re.sub(pattern, ending, words[-1]))
    return ()


def plural(words: Words) -> Words:
    last = words[-1]
    return (
        *words[:-1],
        last[:-1] + "ies"
        if re.search("[^aeiou]y$", last)
        else last + "es" * last.endswith(("s", "x", "ch")) + "s" * (not last.endswith(("s", "x", "ch"))),
    )


def shared(names: list[Words]) -> Words:
    """The words that all of these have."""
    return tuple(word for word in names[0] if all(word in other for other in names))
