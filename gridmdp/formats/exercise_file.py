"""The exercise file, which holds no answers, and the answer file that a student hands in."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, Field, StrictBool, StrictStr

from gridmdp.formats.files import decode
from gridmdp.formats.json_text import compact, lines_text, object_text, parse_message
from gridmdp.formats.questions import Question
from gridmdp.support import limits
from gridmdp.support.errors import InputError
from gridmdp.support.validation import FileModel, Index, Model, Reward

EXERCISE, ANSWERS = "gridmdp.exercise", "gridmdp.answers"
WHAT_IT_IS = {
    EXERCISE: "an exercise file",
    ANSWERS: "an answer file",
    "gridmdp.world": "a world file",
    "gridmdp.mdp": "an MDP file",
}
Brief = Annotated[StrictStr, Field(max_length=limits.TYPED_CHARACTERS)]
Choices = Annotated[tuple[Reward, ...], Field(min_length=1, max_length=limits.CHOICES)]
Seed = Annotated[Index, Field(le=2**53)]
Decimals = Annotated[Index, Field(le=limits.DECIMALS)]
Questions = Annotated[tuple[Question, ...], Field(max_length=limits.QUESTIONS)]


def question_data(question: Question) -> dict[str, Any]:
    return {"kind": question.kind} | question.model_dump(mode="json", exclude_defaults=True)


class HomeworkFile(FileModel):
    @classmethod
    def read(cls, contents: bytes) -> Self:
        """Whatever the file is called. Anything else is refused as what it is."""
        own = cls.model_fields["format"].default
        text = decode(contents).strip() if b"\0\0\0\0" not in contents[:4096] else "?"
        if not text:
            raise InputError("The file is empty.")
        if text[:15].lower() == "<!doctype html>":
            raise InputError(f"This is a web page, not {WHAT_IT_IS[own]}.")
        data = parse_message(text.encode(errors="replace")) if text[0] == "{" else {}
        if (found := str(data.get("format"))) != own:
            other = f"{WHAT_IT_IS[found]}, " if found in WHAT_IT_IS else ""
            raise InputError(f"This is {other}not {WHAT_IT_IS[own]}.")
        return cls.parse(data)


class Exercise(HomeworkFile):
    """A problem, what is asked about it, and the numbers that differ from student to student."""

    format: Literal["gridmdp.exercise"] = "gridmdp.exercise"
    version: Literal[1] = 1
    name: StrictStr = ""
    instructions: StrictStr = ""
    labels: Literal["rows", "xy"] = "rows"
    decimals: Annotated[
        Decimals, Field(description="An answer may miss by under 1 in the last.")
    ] = 2
    seed: Annotated[Seed, Field(description="Another deals the variants out afresh.")] = 0
    vary: Annotated[
        dict[StrictStr, Choices],
        Field(description="The choices for each number, such as gamma, slip or 'reward G'."),
    ] = {}
    questions: Questions
    plan: Annotated[
        dict[StrictStr, StrictStr],
        Field(description="By state, the optimal action that a probability question follows."),
    ] = {}
    problem: Annotated[dict[str, Any], Field(description="A world file or an MDP file.")]

    def to_data(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", exclude_defaults=True)
        data["questions"] = list(map(question_data, self.questions))
        return {"format": self.format, "version": self.version} | data

    def on_show(self) -> dict[str, Any]:
        """What the page shows beside its problem, to edit it."""
        draft = {name: part for name, part in self.to_data().items() if name in Draft.model_fields}
        draft |= {"varies": bool(self.vary), "suggests": not self.vary}
        return {"exercise": draft, "labels": self.labels}


class Draft(Model):
    """An exercise on the page, where its problem is the document. Links and tabs store it."""

    name: StrictStr = ""
    instructions: StrictStr = ""
    decimals: Decimals = 2
    seed: Seed = 0
    varies: StrictBool = True
    vary: dict[StrictStr, Annotated[tuple[Reward, ...], Field(max_length=limits.CHOICES)]] = {}
    suggests: StrictBool = True
    """Whether a number that `vary` does not name gets the suggested choices."""
    questions: Questions = ()


class AnswerFile(HomeworkFile):
    """What one student typed."""

    format: Literal["gridmdp.answers"] = "gridmdp.answers"
    version: Literal[1] = 1
    exercise: Annotated[Brief, Field(description="The fingerprint of its problem and questions.")]
    student: Annotated[Brief, Field(description="The student's id, as it was typed.")]
    name: Brief = ""
    seed: Annotated[Seed | None, Field(description="What chose the variant, if not the id.")] = None
    variant: Index
    saved: AwareDatetime
    answers: Annotated[tuple[Brief, ...], Field(max_length=limits.QUESTIONS)]


def lesson_in(contents: bytes) -> dict[str, Any] | None:
    """What opens an exercise file for editing. Any other file has none."""
    text = contents.replace(b"\0", b"")  # As in UTF-16.
    is_one = re.search(rb'"format"\s*:\s*"gridmdp\.exercise"', text)
    return Exercise.read(contents).on_show() if is_one else None


def write_exercise(exercise: Exercise) -> str:
    fields = exercise.to_data()
    fields["questions"] = lines_text(map(compact, fields["questions"]))
    return "".join(object_text(fields))
