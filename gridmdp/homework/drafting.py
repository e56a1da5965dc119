"""An exercise as it is written on the page, where its problem is the document."""

from typing import Any

import numpy as np

from gridmdp.formats.documents import document_of
from gridmdp.formats.exercise_file import Draft, Exercise, question_data
from gridmdp.formats.questions import Question
from gridmdp.homework.assignment import Assignment, require_suitable
from gridmdp.homework.dealing import count_variants
from gridmdp.homework.kinds import put
from gridmdp.homework.numbers import numbers_in
from gridmdp.homework.variant import Variant
from gridmdp.render.scene import Data
from gridmdp.support.errors import InputError
from gridmdp.views.view import View

MOST_AT_ONCE = 50


def _choices(draft: Draft, view: View[Any]) -> dict[str, tuple[str, tuple[float, ...]]]:
    """By name, each number's label and choices. Those of a tile that has gone are left out."""
    return {
        name: (label, draft.vary.get(name, suggested * draft.suggests))
        for name, (label, _, suggested) in numbers_in(view.mdp, draft.questions).items()
    }


def _exercise(view: View[Any], problem: Data) -> Exercise:
    draft = Draft.parse(view.showing.exercise or {})
    vary = {name: own for name, (_, own) in _choices(draft, view).items() if own and draft.varies}
    fields = {name: value for name, value in draft if name in Exercise.model_fields}
    return Exercise.parse(
        fields | {"vary": vary, "labels": view.showing.labels, "problem": problem}
    )


def finished(view: View[Any]) -> Assignment:
    return Assignment(_exercise(view, document_of(view.mdp)))


def describe_draft(view: View[Any]) -> Data:
    """Its questions in words, what can be added now, and the numbers that can vary."""
    draft, exercise = Draft.parse(view.showing.exercise or {}), _exercise(view, {})
    variant = Variant(exercise, view.mdp, view.mdp)
    offers, problem = [], ""
    try:
        require_suitable(view.mdp)
        offers = _offers(view, variant)
    except InputError as error:
        problem = str(error)
    return {
        "offers": offers,
        "problem": problem,
        "rows": [_row(view, variant, question) for question in draft.questions],
        "numbers": [
            {"name": name, "label": label, "choices": choices}
            for name, (label, choices) in _choices(draft, view).items()
        ],
        "variants": count_variants(exercise.vary),
    }


def _row(view: View[Any], variant: Variant, question: Question) -> Data:
    """An edit may have left a question without its cell, until the edit is undone."""
    try:
        asked = put(question, variant)
        asked.givens()
        place = int(view.board.places_of(asked.state))
        return {"subject": asked.subject(), "task": asked.task(), "place": place, "problem": ""}
    except InputError as error:
        return {"subject": question.state, "task": "", "place": -1, "problem": str(error)}


def _offers(view: View[Any], variant: Variant) -> list[Data]:
    board = view.board

    def offer(label: str, questions: list[Question]) -> Data:
        task = put(questions[0], variant).task()
        return {"label": label, "task": task, "questions": list(map(question_data, questions))}

    own = view.askable(board.state_at(view.showing.selected))
    offers = [offer(put(question, variant).subject(), [question]) for question in own]
    on_show = np.flatnonzero((view.mdp.states.layers == board.layer) | (not board.is_layered))
    if len(on_show) <= MOST_AT_ONCE:
        states = [
            board.state_at(place) for place in board.places_of(on_show).tolist() if place >= 0
        ]
        every = [questions[0] for state in states if (questions := view.askable(state))]
        if len(set(every)) > 1 and not any(getattr(one, "action", None) for one in every):
            offers.append(offer(f"Every {view.noun}", every))
    return offers
