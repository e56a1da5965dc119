"""Cassandra's .POMDP format, as pomdp-solve reads it. With no observations it is an .MDP file."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from gridmdp.formats.listing import GAMMA, Listing, numbered
from gridmdp.mdp.model import CHANCE_ROUNDING
from gridmdp.support import limits
from gridmdp.support.errors import InputError, Notify, quoted, suggestion

KEYWORD = re.compile(
    r"(?<!\S)(discount|horizon|values|states|actions|observations|[TOR]"
    r"|start(?:[ \t]+(?:in|ex)clude)?)[ \t]*:"
)
PLACES = {
    "T": ("actions", "states", "states"),
    "O": ("actions", "states", "observations"),
    "R": ("actions", "states", "states", "observations"),
}
TOLERANCE = 1e-5
"""How far pomdp-solve lets probabilities miss 1."""
ANY = -1
Chances = dict[int, float]


def is_cassandra(text: str) -> bool:
    words = "states", "actions", "T"
    return ":" in text and all(re.search(rf"(?m)^[ \t]*{word}[ \t]*:", text) for word in words)


def read_cassandra(text: str, notify: Notify, most_entries: int) -> Listing:
    """A later line overrides an earlier one, and `*` stands for every name."""
    model = _Model(notify, most_entries)
    for line, keyword, body in _statements(text):
        try:
            model.take(keyword, body)
        except InputError as error:
            raise InputError(f"Line {line}: {error}") from None
    return model.listing()


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    text = "\n".join(line.partition("#")[0] for line in text.splitlines())
    text = re.sub(r"([-+])(?<!\S.)[ \t]+(?=[0-9])", r"\1", text)  # A sign may stand apart.
    # After a colon, T, O and R are names.
    starts = [
        found
        for found in KEYWORD.finditer(text)
        if not text[max(found.start() - 20, 0) : found.start()].rstrip(" \t").endswith(":")
    ]
    line, counted = 1, 0
    for found, end in zip(starts, [*(s.start() for s in starts[1:]), len(text)], strict=False):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield line, " ".join(found[1].split()), text[found.end() : end]


class _Model:
    def __init__(self, notify: Notify, most_entries: int) -> None:
        self.most_entries = most_entries
        self.notify, self.gamma, self.sign = notify, GAMMA, 1
        self.names: dict[str, dict[str, int]] = {"states": {}, "actions": {}, "observations": {}}
        self.start: Chances = {}
        self.chances: dict[str, dict[tuple[int, int], Chances]] = {
            keyword: defaultdict(dict) for keyword in "TO"
        }
        """By state and action, with no zeros. For O, it is the state that the step led to."""
        self.rewards: dict[tuple[int, ...], tuple[int, float]] = {}
        """By (action, state, next state, observation), each with its place in the file."""
        self.entries = 0

    def take(self, keyword: str, body: str) -> None:
        words = body.split()
        if keyword == "discount":
            [self.gamma] = _numbers(words, 1)
        elif keyword == "values":
            if not re.fullmatch("(reward|cost)s?", body.strip()):
                raise InputError(f"values is {quoted(body.strip())}, not reward or cost.")
            self.sign = -1 if "cost" in body else 1
        elif keyword == "horizon":
            self.notify("Its horizon was left out; sweep k has the values with k steps left.")
        elif keyword in self.names:
            if len(words) == 1 and re.fullmatch("[0-9]{1,12}", words[0]):
                self._spend(int(words[0]))
                words = numbered(int(words[0]))
            if self.names[keyword] or len(set(words)) < len(words):
                raise InputError(f"some {keyword} are given twice.")
            self.names[keyword] = {name: number for number, name in enumerate(words)}
        elif not (self.names["states"] and self.names["actions"]):
            raise InputError(f"states and actions must come before {keyword}.")
        elif keyword == "O" and not self.names["observations"]:
            raise InputError("observations must come before O.")
        elif keyword.startswith("start"):
            self._take_start(keyword, words)
        else:
            *places, last = body.split(":")
            words = last.split()
            # Some writers put a colon before the numbers too.
            if not places or (len(words) > 1 and not re.fullmatch(r"[-0-9]*\.[0-9]*", words[0])):
                places, words = [*places, *(words[:1] or [""])], words[1:]
            places = [name.strip() for name in places]
            kinds = PLACES[keyword]
            if len(places) > len(kinds):
                raise InputError(f"{keyword} takes at most {len(kinds)} names before its numbers.")
            given = tuple(map(self._index, places, kinds))
            if keyword == "R":
                self._take_rewards(given, words)
            else:
                self._take_chances(keyword, given, words)

    def listing(self) -> Listing:
        steps, readings = (
            {origin: _rescaled(row) for origin, row in sorted(self.chances[keyword].items())}
            for keyword in "TO"
        )
        if not any(steps.values()):
            raise InputError("There are no transitions in it.")
        states, actions, observations = (list(names) for names in self.names.values())
        if observations and not readings:
            self.notify("It has no O lines, so its observations were left out.")
        if self.sign < 0:
            self.notify("Its values are costs, so each became a negative reward.")
        outcomes = [(s, a, t, p) for (s, a), row in steps.items() for t, p in row.items()]
        rewards = self.sign * np.array(self._rewards_of(outcomes, readings)) + 0.0
        emissions = [(a, s, o, p) for (s, a), row in readings.items() for o, p in row.items()]
        start = _rescaled(self._start()) if self.start or observations else None
        return Listing(
            np.column_stack([outcomes, rewards]),
            states,
            actions,
            np.array([start.get(n, 0.0) for n in range(len(states))]) if start else None,
            self.gamma,
            observations=observations if readings else (),
            emissions=np.array(emissions, np.float64).reshape(-1, 4),
        )

    def _start(self) -> Chances:
        """With none given, an agent that cannot see its state may be anywhere."""
        is_hidden = bool(self.names["observations"])
        return self.start or self._evenly(self._every(ANY if is_hidden else 0, "states"))

    def _take_start(self, keyword: str, words: list[str]) -> None:
        everywhere = self._every(ANY, "states")
        self._spend(len(everywhere))
        if keyword == "start" and len(words) == len(everywhere) > 1 and not words[0][0].isalpha():
            self.start = dict(enumerate(_numbers(words, len(words))))
        else:
            words = ["*"] if words == ["uniform"] else words
            named = {self._index(word, "states") for word in words}
            named = set(everywhere) if ANY in named else named
            named = set(everywhere) - named if keyword.endswith("exclude") else named
            self.start = self._evenly(named)
        if not self.start or min(self.start.values()) < 0:
            raise InputError("start must be a state, some states, or a chance for each.")

    def _take_chances(self, keyword: str, given: tuple[int, ...], words: list[str]) -> None:
        actions, states = self._every(given[0], "actions"), self._every((*given, ANY)[1], "states")
        table, pairs = self.chances[keyword], itertools.product(states, actions)
        if len(given) == 3 and given[2] != ANY:
            [chance] = _numbers(words, 1)
            self._spend(len(actions) * len(states))
            for pair in pairs:
                table[pair][given[2]] = chance
                if not chance:
                    del table[pair][given[2]]
            return
        rows = self._rows(keyword, len(given), words)
        by_state = {state: rows[state if len(rows) > 1 else 0] for state in states}
        self._spend(len(actions) * sum(len(row) or 1 for row in by_state.values()))
        for state, action in pairs:
            table[state, action] = by_state[state].copy()

    def _rows(self, keyword: str, n_places: int, words: list[str]) -> list[Chances]:
        """One for each state, or one for them all."""
        n_states, width = len(self.names["states"]), len(self.names[PLACES[keyword][2]])
        if n_places == 3:
            [chance] = _numbers(words, 1)
            return [dict.fromkeys(range(width), chance) if chance else {}]
        if words == ["uniform"]:
            return [self._evenly(range(width))]
        if words == ["reset"] and keyword == "T":
            return [{state: chance for state, chance in self._start().items() if chance}]
        if words == ["identity"] and width != n_states:
            raise InputError("identity needs as many observations as there are states.")
        if words == ["identity"]:
            return [{state: 1.0} for state in range(n_states)]
        numbers = _numbers(words, width * (n_states if n_places == 1 else 1))
        rows = (numbers[first : first + width] for first in range(0, len(numbers), width))
        return [{column: chance for column, chance in enumerate(row) if chance} for row in rows]

    def _take_rewards(self, given: tuple[int, ...], words: list[str]) -> None:
        """A single number holds whatever is not given."""
        others = [self._every(ANY, what) or [ANY] for what in PLACES["R"][len(given) :]]
        others = others if len(words) > 1 else [[ANY]] * len(others)
        numbers = _numbers(words, math.prod(map(len, others)))
        self._spend(len(numbers))
        for rest, reward in zip(itertools.product(*others), numbers, strict=True):
            self.rewards[*given, *rest] = self.entries, reward

    def _rewards_of(
        self, outcomes: list[tuple[int, int, int, float]], readings: dict[tuple[int, int], Chances]
    ) -> list[float]:
        """Each is the mean over what may be observed."""
        patterns = {tuple(index != ANY for index in key) for key in self.rewards}
        by_observation = any(pattern[3] for pattern in patterns)
        if by_observation and not readings:
            raise InputError("Its rewards name observations, so it needs O lines.")

        def reward(*step: int) -> float:
            keys = (
                tuple(n if own else ANY for n, own in zip(step, p, strict=True)) for p in patterns
            )
            return max((self.rewards.get(key, (0, 0.0)) for key in keys), default=(0, 0.0))[1]

        means, varies = [], False
        for state, action, after, _ in outcomes:
            row = (by_observation and readings.get((after, action))) or {ANY: 1.0}
            self._spend(len(row) - 1)
            paid = [reward(action, state, after, observation) for observation in row]
            if len(set(paid)) > 1:
                varies, paid = True, [np.dot(paid, [*row.values()]) / (sum(row.values()) or 1)]
            means.append(paid[0])
        if varies:
            self.notify(
                "Some rewards depend on the observation, so each became its expectation, "
                "which leaves every value unchanged."
            )
        return means

    def _index(self, name: str, what: str) -> int:
        names = self.names[what]
        if name == "*" or name in names:
            return names.get(name, ANY)
        if re.fullmatch("[0-9]{1,12}", name) and int(name) < len(names):
            return int(name)
        raise InputError(f"{quoted(name)} is not one of the {what}{suggestion(name, names)}")

    def _every(self, index: int, what: str) -> range:
        return range(len(self.names[what])) if index == ANY else range(index, index + 1)

    @staticmethod
    def _evenly(states: Collection[int]) -> Chances:
        return {state: 1 / len(states) for state in states}

    def _spend(self, entries: int) -> None:
        self.entries += entries
        limits.require_at_most(self.entries, self.most_entries, "entries, with each * spelt out")


def _rescaled(row: Chances) -> Chances:
    total = sum(row.values())
    is_near = CHANCE_ROUNDING < abs(total - 1) <= TOLERANCE
    return {index: chance / total for index, chance in row.items()} if is_near else row


def _numbers(words: list[str], count: int) -> list[float]:
    numbers = []
    for word in words:
        try:
            numbers.append(float(word))
        except ValueError:
            raise InputError(f"{quoted(word)} is not a number.") from None
    if len(numbers) != count:
        raise InputError(f"there should be {count:,} numbers here, not {len(numbers):,}.")
    return numbers
