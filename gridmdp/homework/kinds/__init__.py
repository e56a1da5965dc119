"""The kinds of question. A new one is a module here, and an entry in `KINDS`."""

from typing import Any

from gridmdp.formats.questions import Question
from gridmdp.homework.kinds.belief import Belief
from gridmdp.homework.kinds.kind import Kind
from gridmdp.homework.kinds.planning import Best, Value
from gridmdp.homework.kinds.probability import Probability
from gridmdp.homework.kinds.update import Update
from gridmdp.homework.variant import Variant

KINDS: dict[str, type[Kind[Any]]] = {
    "value": Value,
    "best": Best,
    "probability": Probability,
    "update": Update,
    "belief": Belief,
}


def put(question: Question, variant: Variant) -> Kind[Any]:
    return KINDS[question.kind](question, variant)
