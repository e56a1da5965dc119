"""Whether what a student typed is right. `web/homework/verdict.js` is the practice page's twin."""

import math
import re
import unicodedata
from functools import cached_property
from typing import Any, Literal, NamedTuple

from gridmdp.formats.sheets.cells import number_in
from gridmdp.homework.kinds.kind import Kind, Truth
from gridmdp.homework.mistakes import mistaken_answers

WORDS = {"inf": math.inf, "infinity": math.inf, "∞": math.inf, "undefined": math.nan}
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:(?:\1\d{3})+(?:[.,]\d+)?|[.,]\d+)")

Outcome = Literal["right", "wrong", "blank", "unreadable"]


class Verdict(NamedTuple):
    outcome: Outcome
    mistakes: tuple[str, ...] = ()
    """The known ones that would give this answer."""


def typed_number(typed: str) -> float | None:
    """As students type one: 0.72, 0,72, −0.04, 3/4, 72% or ∞."""
    text = re.sub("[-−–] ?", "-", unicodedata.normalize("NFC", typed).lower())
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", text.strip())
    if (word := text.lstrip("+-")) in WORDS:
        return -WORDS[word] if text[0] == "-" else WORDS[word]
    sides = [side.strip() for side in text.removesuffix("%").split("/")]
    plain = (side.replace(at[1], "") if (at := GROUPED.fullmatch(side)) else side for side in sides)
    top, bottom, *rest = [*(number_in(side.replace(",", ".")) for side in plain), 1.0]
    if top is None or not bottom or len(rest) > 1:
        return None
    return top / bottom / (100 if text.endswith("%") else 1)


def tolerance_of(decimals: int) -> float:
    """Just under one in the last decimal, so that an answer may be rounded either way."""
    return 0.999999 * 10.0**-decimals


class Key:
    """The answer to one question in one variant. Mistakes are worked out only if one is made."""

    def __init__(self, asked: Kind[Any]) -> None:
        self.asked, self.truth = asked, asked.truth()
        self.tolerance = tolerance_of(asked.variant.exercise.decimals)

    @cached_property
    def mistakes(self) -> dict[str, Truth]:
        """Those that lead away from the truth. One that makes every action tie explains nothing."""
        truth = self.truth
        return {
            name: other
            for name, other in mistaken_answers(self.asked)
            if not (other & truth if isinstance(other, frozenset) and isinstance(truth, frozenset)
                    else other == truth)
        }  # fmt: skip

    def judge(self, typed: str) -> Verdict:
        if not typed.strip():
            return Verdict("blank")
        choices = self.asked.choices()
        given = self._action(typed, choices) if choices else typed_number(typed)
        if given is None:
            return Verdict("unreadable")
        if self._gives(self.truth, given):
            return Verdict("right")
        made = (name for name, other in self.mistakes.items() if self._gives(other, given))
        return Verdict("wrong", tuple(made))

    def _action(self, typed: str, choices: list[str]) -> str | None:
        meant = self.asked.mdp.action_called(typed.strip()).casefold()
        return typed if typed in choices else {one.casefold(): one for one in choices}.get(meant)

    def _gives(self, truth: Truth, given: float | str) -> bool:
        if isinstance(truth, frozenset):
            return given in truth
        assert isinstance(given, float)
        return abs(given - truth) <= self.tolerance or str(given) == str(truth)
