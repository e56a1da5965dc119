"""From the files that were handed in to a verdict on each answer."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from gridmdp.formats.exercise_file import AnswerFile
from gridmdp.homework.assignment import Assignment
from gridmdp.homework.collecting import NOT_ANSWERS, TOO_LARGE, Handed, Unpacker, first_mark
from gridmdp.homework.dealing import plain_id
from gridmdp.homework.gradebook import Marked, Marks, Skipped
from gridmdp.homework.judging import Key
from gridmdp.support import limits
from gridmdp.support.errors import InputError, quoted
from gridmdp.support.numbers import counted
from gridmdp.support.work import Work


class Submission(NamedTuple):
    file: str
    sheet: AnswerFile
    remark: str = ""


def marking(assignment: Assignment, files: Iterable[Handed]) -> Work[Marks]:
    """No file is fatal: each is marked, or listed with the reason why not."""
    unpacker, skipped, submissions = Unpacker(), [], []
    for file in (member for handed in files for member in unpacker.unpacked(handed)):
        name = file.name.encode(errors="replace").decode()
        try:
            submissions.append(Submission(name, _read(assignment, file)))
        except InputError as error:
            skipped.append(Skipped(name, str(error)))
    latest = sorted(_latest(submissions, skipped), key=lambda one: one.sheet.variant)
    marked: list[Marked] = []
    for number, sharing in groupby(latest, lambda one: one.sheet.variant):
        try:
            keys = [Key(asked) for asked in assignment.asked(assignment.variant(number))]
        except InputError as error:
            skipped += [Skipped(one.file, f"Its variant has no key. {error}") for one in sharing]
            continue
        for name, sheet, remark in sharing:
            verdicts = [key.judge(typed) for key, typed in zip(keys, sheet.answers, strict=True)]
            marked.append(Marked(name, sheet, verdicts, remark))
            yield len(marked) / len(latest)
    marked.sort(key=lambda one: plain_id(one.sheet.student))
    # Working that was handed in too would bury the real problems.
    return Marks(
        assignment, marked, sorted(skipped, key=lambda one: (one.reason == NOT_ANSWERS, one))
    )


def _read(assignment: Assignment, file: Handed) -> AnswerFile:
    if file.problem:
        raise InputError(file.problem)
    if len(file.contents) > limits.ANSWER_BYTES:
        raise InputError(TOO_LARGE)
    if first_mark(file.contents) not in b"{<":
        raise InputError(NOT_ANSWERS)
    sheet, count = AnswerFile.read(file.contents), len(assignment.exercise.questions)
    who = quoted(sheet.student)
    if sheet.exercise != assignment.fingerprint:
        raise InputError(f"{who} answers another exercise, or another edition of this one.")
    if not plain_id(sheet.student):
        raise InputError("It has no student id.")
    if len(sheet.answers) != count:
        raise InputError(f"It has {counted(len(sheet.answers), 'answer')}, and not {count}.")
    if sheet.variant != assignment.dealt(sheet.student if sheet.seed is None else sheet.seed):
        raise InputError(f"Its numbers are not those of {who}, so the file has been edited.")
    return sheet


def _latest(submissions: list[Submission], skipped: list[Skipped]) -> Iterator[Submission]:
    """Each student's last, by the time in the file: zips and downloads lose a file's own."""
    by_student: dict[str, list[Submission]] = {}
    for one in sorted(submissions, key=lambda one: (one.sheet.saved, -len(one.file), one.file)):
        by_student.setdefault(plain_id(one.sheet.student), []).append(one)
    for *earlier, last in by_student.values():
        for name, sheet, _ in earlier:
            reason = f"{quoted(sheet.student)} saved again later, in {last.file}."
            if sheet == last.sheet:
                reason = f"It is a copy of {last.file}."
            elif plain_id(sheet.name) != plain_id(last.sheet.name):
                reason += f" The names differ: {quoted(sheet.name)} and {quoted(last.sheet.name)}."
            skipped.append(Skipped(name, reason))
        others = [one.sheet for one in earlier if one.sheet.answers != last.sheet.answers]
        names = {one.name for one in others if plain_id(one.name) != plain_id(last.sheet.name)}
        remark = f"replaces {counted(len(others), 'earlier file')}" * bool(others)
        yield last._replace(
            remark=remark + "".join(f" by {quoted(name)}" for name in sorted(names)[:1])
        )
