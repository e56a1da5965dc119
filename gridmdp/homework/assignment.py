"""An exercise that has been checked against its problem, and is ready to hand out or to mark."""

import hashlib
import json
from functools import cached_property
from itertools import pairwise
from typing import Any

from gridmdp.formats import files
from gridmdp.formats.documents import document_of, mdp_of
from gridmdp.formats.exercise_file import Exercise
from gridmdp.formats.questions import ProbabilityQuestion, Question
from gridmdp.homework import dealing
from gridmdp.homework.kinds import put
from gridmdp.homework.kinds.kind import Kind
from gridmdp.homework.numbers import numbers_in, with_numbers, world_of
from gridmdp.homework.variant import Variant
from gridmdp.mdp.model import MDP
from gridmdp.render.board import fits_diagram
from gridmdp.support import limits
from gridmdp.support.attention import checkpoint
from gridmdp.support.errors import InputError, quoted, suggestion
from gridmdp.views.study import Study


def require_suitable(mdp: MDP) -> None:
    limits.require_at_most(mdp.n_states, limits.EXERCISE_STATES, "states for an exercise")
    if not (mdp.states.lattice or fits_diagram(mdp)):
        most = limits.DIAGRAM_STATES
        raise InputError(f"An exercise needs a world, axes, or a diagram of up to {most} states.")


def follows_the_plan(question: Question) -> bool:
    return isinstance(question, ProbabilityQuestion) and question.policy == "optimal"


def plan_of(study: Study) -> dict[str, str]:
    mdp, policy = study.mdp, study.solution.policy
    acting = (state for state in range(mdp.n_states) if not mdp.terminal[state])
    return {mdp.state_name(state): mdp.actions[policy[state].argmax()] for state in acting}


class Assignment:
    def __init__(self, exercise: Exercise) -> None:
        with files.named("In problem"):
            self.mdp = mdp_of(exercise.problem)
        require_suitable(self.mdp)
        if not exercise.questions:
            raise InputError("The exercise has no questions yet.")
        listed = sum(len(getattr(question, "moves", ())) for question in exercise.questions)
        limits.require_at_most(listed, limits.PAGE_STEPS, "listed steps in all the questions")
        if not exercise.plan and any(map(follows_the_plan, exercise.questions)):
            exercise = exercise.model_copy(update={"plan": plan_of(Study(self.mdp))})
        self.exercise, self.count = exercise, dealing.count_variants(exercise.vary)
        self.original = Variant(exercise, self.mdp, self.mdp)
        self._check()

    def _check(self) -> None:
        known = numbers_in(self.mdp, self.exercise.questions)
        self.require_keys(self.original)
        for name, choices in self.exercise.vary.items():
            if name not in known:
                raise InputError(
                    f"{quoted(name)} is no number that varies{suggestion(name, known)}"
                )
            with files.named(f"In the choices for {known[name].label}"):
                for choice in (min(choices), max(choices)):
                    self.require_keys(self.with_numbers({name: choice}))

    def require_keys(self, variant: Variant) -> None:
        for number, asked in enumerate(self.asked(variant), 1):
            checkpoint()
            with files.named(f"Question {number}"):
                asked.truth()

    def dealt(self, student: str | int) -> int:
        """The number of the variant for a student's id, or for a seed."""
        return dealing.dealt(student, self.exercise.seed, self.count)

    def variant(self, number: int) -> Variant:
        return self.with_numbers(dealing.numbers_of(self.exercise.vary, number))

    def for_practice(self, most: int) -> list[Variant]:
        """With numbers halfway between the choices, so that no student is dealt them."""
        between = {
            name: [round((low + high) / 2, 9) for low, high in pairwise(sorted(set(own)))] or own
            for name, own in self.exercise.vary.items()
        }
        count = min(dealing.count_variants(between), most) * (self.count > 1)
        return [self.with_numbers(dealing.numbers_of(between, n)) for n in range(count)]

    def with_numbers(self, numbers: dict[str, float]) -> Variant:
        return Variant(self.exercise, self.mdp, with_numbers(self.mdp, numbers), numbers)

    def asked(self, variant: Variant) -> list[Kind[Any]]:
        asked = []
        for number, question in enumerate(self.exercise.questions, 1):
            with files.named(f"Question {number}"):
                asked.append(put(question, variant))
        return asked

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides an answer. Wording, points and decimals can be mended afterwards."""
        world, data = world_of(self.mdp), self.exercise.to_data()
        problem = world.model_dump(exclude_defaults=True) if world else document_of(self.mdp)
        if not world:
            problem["states"] = [state["name"] for state in problem["states"]]
        for name in ("format", "version", "name", "notes", "world"):
            problem.pop(name, None)
        for question in data["questions"]:
            question.pop("points", None)
        parts = [problem, *(data.get(name) for name in ("questions", "vary", "seed", "plan"))]
        # 1 and 1.0 are one number, and so are two that differ only by a machine's rounding.
        same = json.loads(json.dumps(parts), parse_int=_digits, parse_float=_digits)
        return hashlib.sha256(json.dumps(same, sort_keys=True).encode()).hexdigest()[:16]


def _digits(number: str) -> str:
    return f"{float(number) + 0.0:.12g}"
