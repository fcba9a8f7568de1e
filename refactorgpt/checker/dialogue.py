"""Learns where each answer to each prompt leads, and so writes whole dialogues with a program."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from random import Random
from typing import NamedTuple

from refactorgpt.checker.observation import Observation

END = "(the end)"
MOST_REPLIES = 24
MOST_ANSWERS = 4
WELL_KNOWN = 25
"""How many answers have been made up for a prompt by the time that new ones are no longer preferred."""


class User(NamedTuple):
    lines: int
    curiosity: float
    """How often an answer is made up."""
    focus: int
    """How closely the others keep to what the program offers."""


USERS = [User(3, 0.4, 1), User(6, 0.2, 1), User(12, 0.4, 1), User(24, 0.05, 1), User(45, 0.2, 1)]
USERS += [User(14, 0, 3), User(30, 0, 3), User(30, 0.03, 3)]


class Answer(NamedTuple):
    text: str
    echo: str | None
    """The earlier prompt that was given the same, as when a new PIN is typed twice."""


Answers = dict[str, list[Answer]]
"""By what the program replied to them."""


class Dialogue:
    def __init__(self, random: Random, invent: Callable[[str, Sequence[str]], str], commands: Collection[str]) -> None:
        """`invent` makes a new answer from what was printed before the prompt, and from answers that it took."""
        self._random = random
        self._invent = invent
        self._commands = commands
        self._openings: dict[Hashable, str] = {}
        self._shown: dict[str, str] = {}
        self._offered: dict[str, set[str]] = {}
        self._leads: dict[str, dict[str, Answers]] = {}
        """For each prompt, the answers by the prompt that came next."""
        self._invented: Counter[str] = Counter()
        self._given: dict[str, set[str]] = defaultdict(set)

    def knows(self, opener: Hashable) -> bool:
        return opener in self._openings

    def learn(self, opener: Hashable, lines: Sequence[str], seen: Observation) -> None:
        """`opener` is what was called first."""
        prompts = [prompt_of(shown) for shown in seen.prompts]
        for prompt, shown in zip(prompts, seen.prompts, strict=True):
            if prompt not in self._shown:
                self._shown[prompt], self._offered[prompt] = shown, set(re.findall(r"\w+", shown.lower()))
        if prompts:
            self._openings.setdefault(opener, prompts[0])
        replies = [*zip(prompts[1:], seen.prompts[1:], strict=True), *([(END, "")] if not seen.failed else [])]
        asked_by: dict[str, str] = {}
        for prompt, answer, (following, shown) in zip(prompts, lines, replies, strict=False):
            self._given[prompt].add(answer)
            answers = self._leads.setdefault(prompt, {}).setdefault(following, {})
            reply = _masked(shown.replace(answer, "") if len(answer) > 1 else shown)
            # A command that prints nothing may still do something.
            command = [word for word in answer.lower().split()[:1] if word in self._commands]
            reply += "".join(f"{word} {len(answer.split())}" for word in command if len(answer.split()) < 4)
            if reply in answers or len(answers) < MOST_REPLIES * (1 + len(command)):
                known, new = (
                    answers.setdefault(reply, []),
                    Answer(
                        answer,
                        asked_by.get(answer) if len(answer) > 1 and not self._is_a_command(answer) else None,
                    ),
                )
                if len(known) < MOST_ANSWERS + (2 if new.echo else 0) and new not in known:
                    known.append(new)
            asked_by[answer] = prompt

    def lines(self, opener: Hashable) -> list[str]:
        return self.lines_from(self._openings[opener], [])

    def lines_from(self, prompt: str, earlier: list[str]) -> list[str]:
        """A user of fixed traits wins ten rounds in a row, or fails three times, which one without them seldom does."""
        random, lines = self._random, list[str]()
        length, curiosity, focus = random.choice(USERS)
        traits: dict[str, tuple[str, str]] | None = {} if focus == 1 and random.random() < 0.4 else None
        latest: dict[str, str] = {}
        while prompt != END and len(lines) < length + 8:
            leads = self._leads.get(prompt)
            if not leads:
                return [*lines, *(self._invent(self._shown.get(prompt, ""), ()) for _ in range(random.randint(1, 3)))]
            following = self._towards_the_end(prompt) if len(lines) >= length else None
            is_leaving = following is not None
            following = (
                following or random.choices(list(leads), [self._appeal(prompt, each, focus) for each in leads])[0]
            )
            sorts = list(leads[following].values())
            known = random.choices(sorts, [self._sense(prompt, each[0].text) ** focus for each in sorts])[0]
            answer, echo = random.choice(known)
            answer = latest.get(echo or "", answer)
            if not is_leaving and random.random() < (0.6 if self._invented[prompt] < WELL_KNOWN else curiosity):
                self._invented[prompt] += 1
                answer = self._invent(self._shown[prompt], [each.text for sort in sorts for each in sort])
            elif not is_leaving and not self._is_a_command(answer) and random.random() < 0.35:
                answer = random.choice(self._entered(prompt, [*earlier, *lines]) or [answer])
            if traits is not None and not is_leaving:
                answer, following = traits.setdefault(prompt, (answer, following))
            lines.append(answer)
            latest[prompt] = answer
            prompt = following
        return lines

    def _is_a_command(self, answer: str) -> bool:
        """A long number that the program knows is a PIN."""
        return answer.lower() in self._commands and not (answer.isdecimal() and len(answer) > 2)

    def _entered(self, prompt: str, lines: list[str]) -> list[str]:
        """Those that this prompt has been given. A name that was entered once is often asked for again."""
        return [line for line in lines if line in self._given[prompt]]

    def _sense(self, prompt: str, answer: str) -> float:
        """A command of the program's own is likelier to do something than a text that it merely puts up with."""
        first, *others = answer.split(" ")
        if not self._is_a_command(first) or first != first.lower():
            return 1
        return (16 if first in self._offered[prompt] else 3) / (1 + len(others))

    def _appeal(self, prompt: str, following: str, focus: int) -> float:
        """An answer that moves on was understood, whatever it looks like."""
        senses = sorted(
            self._sense(prompt, known[0].text) ** focus for known in self._leads[prompt][following].values()
        )
        if following in (END, *self._openings.values()) and following != prompt:
            return 1
        return sum(senses[-3:]) * 0.6 if following == prompt else max(senses[-1], 8**focus)

    def _towards_the_end(self, start: str) -> str | None:
        ways = [(following, following) for following in self._leads[start]]
        seen = {start}
        for first, prompt in ways:
            if prompt == END:
                return first
            if prompt not in seen:
                seen.add(prompt)
                ways += [(first, following) for following in self._leads.get(prompt, ())]
        return None


@functools.lru_cache(maxsize=1024)
def prompt_of(shown: str) -> str:
    return _masked(shown.rstrip().rpartition("\n")[2])[-60:] or "(nothing)"


@functools.lru_cache(maxsize=1024)
def _masked(text: str) -> str:
    return re.sub(r"-?\d[\d.]*", "0", text)
