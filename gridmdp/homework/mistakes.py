"""The known mistakes. Each is the same question, put to a slightly different problem."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from gridmdp.formats.questions import BeliefQuestion, Planned, ProbabilityQuestion, UpdateQuestion
from gridmdp.homework.kinds.kind import Kind, Truth
from gridmdp.homework.variant import Variant, with_other_timing, without_discount, without_slip
from gridmdp.mdp.model import MDP
from gridmdp.support.errors import InputError

Misreading = Callable[[Kind[Any]], Kind[Any] | None]


class Mistake(NamedTuple):
    advice: str
    misread: Misreading


def _of_the_problem(change: Callable[[Variant], MDP | None], *about: type) -> Misreading:
    def misread(asked: Kind[Any]) -> Kind[Any] | None:
        variant = isinstance(asked.question, about) and asked.variant.altered(change)
        return type(asked)(asked.question, variant) if variant else None

    return misread


def _of_the_method(in_place: bool) -> Misreading:
    def misread(asked: Kind[Any]) -> Kind[Any] | None:
        question = asked.question
        if not (isinstance(question, Planned) and question.sweep and question.in_place != in_place):
            return None
        return type(asked)(question.model_copy(update={"in_place": in_place}), asked.variant)

    return misread


MISTAKES = {
    "no discount": Mistake(
        "Multiply what comes after each step by γ.",
        _of_the_problem(without_discount, Planned, UpdateQuestion),
    ),
    "no slip": Mistake(
        "A move does not always go where it is meant to, so weigh every outcome by its chance.",
        _of_the_problem(without_slip, Planned, ProbabilityQuestion, BeliefQuestion),
    ),
    "in-place sweeps": Mistake(
        "A synchronous sweep reads only the values of the sweep before.", _of_the_method(True)
    ),
    "synchronous sweeps": Mistake(
        "A sweep in place reads each new value as soon as it has one.", _of_the_method(False)
    ),
    "the other reward timing": Mistake(
        "Check whether a reward is paid on entering a cell or on leaving it.",
        _of_the_problem(with_other_timing, Planned),
    ),
}


def mistaken_answers(asked: Kind[Any]) -> Iterator[tuple[str, Truth]]:
    for name, mistake in MISTAKES.items():
        with suppress(InputError):  # With the other timing, a cell may have no value at all.
            if misread := mistake.misread(asked):
                yield name, misread.truth()
