"""What a student's page holds. Only `_key` puts an answer in it, and only for practice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, cast

import numpy as np

from gridmdp.formats import files
from gridmdp.formats.documents import document_of
from gridmdp.formats.json_text import json_number
from gridmdp.formats.questions import BestQuestion
from gridmdp.homework.assignment import Assignment
from gridmdp.homework.dealing import plain_id
from gridmdp.homework.judging import Key, tolerance_of
from gridmdp.homework.kinds import put
from gridmdp.homework.kinds.kind import Kind, Truth
from gridmdp.homework.mistakes import MISTAKES
from gridmdp.homework.variant import Variant
from gridmdp.render.scene import Data, Frame, chance_scale
from gridmdp.support import limits
from gridmdp.support.errors import InputError
from gridmdp.support.work import Work

PRACTICE_VARIANTS = 5
# A policy that is this often right is taken to be the optimal one.
TELLING = 0.75
# Notes may tell the answer, and a policy is drawn only with the questions that follow it.
WITHHELD = "name", "notes", "policy", "world"

Part = list[int]
"""The questions that share a board, by their place in the exercise."""


def writing_paper(
    assignment: Assignment, practice: bool, student: str | int | None = None
) -> Work[Data]:
    """For one student's id or one seed, or else for everyone.

    A page for everyone holds every variant, since the page can work nothing out.
    """
    exercise, asked = assignment.exercise, assignment.asked(assignment.original)
    if not practice:
        _require_no_giveaway(assignment, asked)
    if isinstance(student, str):
        limits.require_between(len(plain_id(student)), 1, limits.TYPED_CHARACTERS, "An id's length")
    parts, document = _parts(asked), _document(assignment.original)
    numbers: Sequence[int | None] = range(assignment.count)
    if student is not None:
        numbers = [assignment.dealt(student)]
    chosen: Iterable[Variant] = map(assignment.variant, cast(Sequence[int], numbers))
    if practice and student is None:
        chosen = [assignment.original, *assignment.for_practice(PRACTICE_VARIANTS)]
        numbers = [None] * len(chosen)
    variants = []
    for number, variant in zip(numbers, chosen, strict=True):
        with files.named(f"With {_numbers_in_words(variant)}"):
            assignment.require_keys(variant)
        firsts = [put(exercise.questions[part[0]], variant) for part in parts]
        changes = {k: v for k, v in _document(variant).items() if v != document.get(k)}
        own: Data = {"number": number, "changes": changes, "rules": variant.rules_in_words()}
        own["parts"] = [{"task": first.task(), "givens": first.givens()} for first in firsts]
        variants.append(
            own | ({"keys": list(map(_key, assignment.asked(variant)))} if practice else {})
        )
        if len(variants) == 1:  # The rest are much the same size.
            size = len(repr(variants[0])) * len(numbers)
            limits.require_at_most(size, 3 * limits.LESSON_BYTES, "characters in all the variants")
        yield len(variants) / len(numbers)
    return {
        "title": exercise.name or assignment.mdp.name or "Exercise",
        "instructions": exercise.instructions,
        "fingerprint": assignment.fingerprint,
        "practice": practice,
        "student": student if isinstance(student, str) else None,
        "seed": student if isinstance(student, int) else None,
        "deal": exercise.seed,
        "labels": exercise.labels,
        "decimals": exercise.decimals,
        "tolerance": tolerance_of(exercise.decimals),
        "longest": limits.TYPED_CHARACTERS,
        "document": document,
        "scale": asdict(chance_scale("", 0.01)),
        "parts": [_blank_board(asked[part[0]]) | {"questions": part} for part in parts],
        "questions": list(map(_question, asked)),
        "variants": variants,
    }


def _numbers_in_words(variant: Variant) -> str:
    return ", ".join(f"{name} {number:g}" for name, number in variant.numbers.items())


def _require_no_giveaway(assignment: Assignment, asked: list[Kind[Any]]) -> None:
    wanted = {
        n: one.state for n, one in enumerate(asked, 1) if isinstance(one.question, BestQuestion)
    }
    for number, one in enumerate(asked if wanted else [], 1):
        if (arrows := one.arrows()) is None:
            continue
        is_right = (
            np.einsum("sa,sa->s", arrows, ~assignment.original.study.solution.best_actions) == 0
        )
        bests = [n for n, state in wanted.items() if is_right[state]]
        if bests and is_right[~assignment.mdp.terminal].mean() >= TELLING:
            raise InputError(
                f"Question {number} draws an optimal policy, which gives away question {bests[0]}. "
                "Ask about another policy, or put them in separate exercises."
            )


def _parts(asked: list[Kind[Any]]) -> list[Part]:
    """Two questions that need the same box go on separate boards."""
    parts: dict[object, Part] = {}
    boxes: Counter[object] = Counter()
    for number, one in enumerate(asked):
        arrows, layer = one.arrows(), int(one.mdp.states.layers[one.state])
        board = one.task(), repr(one.givens()), layer, None if arrows is None else arrows.tobytes()
        boxes[box := (board, one.state, one.action)] += 1
        parts.setdefault((board, boxes[box]), []).append(number)
    return list(parts.values())


def _document(variant: Variant) -> Data:
    return {name: value for name, value in document_of(variant.mdp).items() if name not in WITHHELD}


def _blank_board(asked: Kind[Any]) -> Data:
    """A chance of zero is not written, but arrows make room for it, and so for a box."""
    board = asked.variant.board(asked.state)
    blank = Frame(np.zeros(asked.mdp.n_states) if board.kind == "grid" else None, asked.arrows())
    return {"board": board.describe(), "frame": board.place(blank)}


def _question(asked: Kind[Any]) -> Data:
    return {
        "subject": asked.subject(),
        "place": asked.variant.selecting(asked.state)["selected"],
        "action": None if asked.action is None else asked.mdp.actions[asked.action],
        "choices": asked.choices(),
        "isChance": asked.is_chance,
    }


def _key(asked: Kind[Any]) -> Data:
    key = Key(asked)
    mistakes = [
        {"name": name, "advice": MISTAKES[name].advice, "gives": _plain(other)}
        for name, other in key.mistakes.items()
    ]
    return {"truth": _plain(key.truth), "mistakes": mistakes, "card": asked.working()}


def _plain(truth: Truth) -> object:
    return sorted(truth) if isinstance(truth, frozenset) else json_number(truth)
