"""What a student's page holds, and what it must not."""

import json
import math
import re

import pytest

import gridmdp
from gridmdp.formats.documents import opening_of
from gridmdp.homework.judging import Key
from gridmdp.homework.kinds import KINDS
from gridmdp.solver.solution import Solution
from tests.asking import ask
from tests.homework.exercises import QUESTIONS, VARY, assignment, decoded, exercise

pytestmark = pytest.mark.filterwarnings("ignore::gridmdp.InputNotice")

MOVES = [{"state": "(0, 3)", "action": "N", "next_state": "end", "reward": 1}]
EVERY_KIND = [
    *QUESTIONS,
    {"kind": "value", "state": "(0, 1)", "policy": "painted"},
    {"kind": "probability", "state": "(0, 1)", "steps": 4, "policy": "painted"},
    {"kind": "update", "state": "(0, 3)", "algorithm": "td0", "moves": MOVES, "after": 1},
    {"kind": "belief", "state": "(1, 0)", "evidence": [["N", "EW"]], "step": 1},
]
WORLD = exercise()["problem"] | {
    "notes": "The start is worth 0.49.",
    "sensor": {"kind": "walls", "error": 0.1},
    "policy": [["E"] * 4] * 3,
}


def leaves(data):
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from leaves(part)
    else:
        yield data


def test_the_page_for_marks_is_the_same_whatever_the_answers_are(monkeypatch):
    """So no scale, legend, finding or status line can carry one."""
    given = exercise(WORLD, EVERY_KIND, vary={"gamma": [0.7, 0.9], "slip": [0.1, 0.3]})
    true = [gridmdp.student_page(given, practice=practice) for practice in (False, True)]
    for kind in KINDS.values():
        monkeypatch.setattr(kind, "truth", lambda _: 123.0)
    monkeypatch.setattr(Solution, "precise_values", property(lambda self: 7 - self.values))
    assert gridmdp.student_page(given) == true[0]
    assert gridmdp.student_page(given, practice=True) != true[1]


def test_nothing_in_the_page_for_marks_decodes_to_an_answer():
    odd = {"gamma": [0.83, 0.91], "reward G": [137, 211], "slip": [0.26]}
    given = exercise(WORLD, EVERY_KIND, vary=odd | {"step_size": [0.37]}, decimals=4)
    one = assignment(WORLD, EVERY_KIND, vary=given["vary"])
    variants = [one.original, *map(one.variant, range(one.count))]
    truths = [Key(asked).truth for variant in variants[1:] for asked in one.asked(variant)]
    truths += [value for variant in variants for value in gridmdp.solve(variant.mdp).values]
    stated = {0, 0.25, 1, -1, 137, 211}
    secrets = [t for t in truths if isinstance(t, float) and round(t, 9) not in stated]

    def found(page):
        said = " ".join(map(str, leaves(list(decoded(page))))).replace("−", "-")
        numbers = {float(text) for text in re.findall(r"-?\d+\.\d+(?![\d%])", said)}
        numbers -= {0.83, 0.91, 0.13, 0.37, 0.9, 0.1, 0.5, 0.6}
        return {secret for secret in secrets for n in numbers if abs(n - secret) < 1e-3}

    page = gridmdp.student_page(given)
    assert found(page) == set() and len(found(gridmdp.student_page(given, "s1", practice=True))) > 5
    _, paper = decoded(page)
    assert not {"notes", "policy"} & paper["document"].keys() and "0.49" not in json.dumps(paper)
    assert all(set(own) == {"number", "changes", "rules", "parts"} for own in paper["variants"])
    assert not any(any(filter(math.isfinite, part["frame"]["values"])) for part in paper["parts"])
    drawn = [set(part["frame"]) - {"caption", "values"} for part in paper["parts"]]
    assert drawn == [set()] * 4 + [{"arrows"}] * 2 + [set()] * 2
    assert page.count("base64,") == 2  # The font and the icon.


def test_a_drawn_policy_may_not_give_away_a_best_action():
    given = exercise(
        questions=[QUESTIONS[3], {"kind": "probability", "state": "(0, 0)", "steps": 2}]
    )
    with pytest.raises(gridmdp.InputError, match="Question 2 draws an optimal policy"):
        gridmdp.student_page(given)
    assert len(decoded(gridmdp.student_page(given, practice=True))[1]["parts"]) == 2
    nearly = exercise()["problem"] | {"policy": [list("EEEE"), list("NNNN"), list("NWNS")]}
    questions = [QUESTIONS[3], {"kind": "value", "state": "(0, 0)", "policy": "painted"}]
    with pytest.raises(gridmdp.InputError, match="gives away question 1"):
        gridmdp.student_page(exercise(nearly, questions))


def test_questions_share_a_board_unless_they_need_one_box_or_other_arrows():
    chance = {"kind": "probability", "state": "(0, 0)", "steps": 2}
    other = chance | {"state": "(0, 1)"}
    given = exercise(WORLD, [chance, other, other | {"policy": "painted"}, chance])
    parts = decoded(gridmdp.student_page(given))[1]["parts"]
    assert [part["questions"] for part in parts] == [[0, 1], [2], [3]]


def test_the_command_writes_a_page_for_everyone_or_for_one(run, saved):
    source = saved(exercise(vary=VARY, name="</script><b>&"), "exercise.json")
    everyone = run("assign", source)[1]
    assert len(everyone.encode()) < 1_000_000 and everyone.count("</script>") == 2
    variants = decoded(everyone)[1]["variants"]
    for option, student in (("--student", "Ann 1"), ("--seed", 7)):
        [own] = decoded(run("assign", source, option, student)[1])[1]["variants"]
        assert own == variants[own["number"]] and len(variants) == 720
        problem = gridmdp.World.parse(exercise()["problem"] | own["changes"])
        assert gridmdp.export(problem) == gridmdp.export(gridmdp.variant(source, student))
    assert run("assign", source, "--student", " ")[0] == 2


def test_an_exercise_file_opens_again_and_is_saved_unchanged(run_json, saved):
    draft = {"questions": EVERY_KIND, "name": "Week 3", "vary": {"gamma": [], "reward X": [1]}}
    first = ask("hand-out", WORLD, details={"name": "exercise"}, exercise=draft, labels="xy")
    assert not {"gamma", "reward X"} & json.loads(first["contents"])["vary"].keys()
    opening = opening_of(first["contents"], "week.json", {})
    again = ask("hand-out", opening.document, details={"name": "exercise"}, **opening.lesson)
    assert again["contents"] == first["contents"]
    assert run_json("solve", saved(first["contents"]))["start_value"] == pytest.approx(
        0.49, abs=0.005
    )


def test_practice_holds_no_key_to_a_variant_that_is_dealt():
    given = exercise(vary={"gamma": [0.5, 0.7, 0.8], "reward G": [2, 5]})
    dealt, practised = (
        [own["changes"] for own in decoded(gridmdp.student_page(given, practice=on))[1]["variants"]]
        for on in (False, True)
    )
    assert len(practised) == 3 and not any(changes in dealt for changes in practised)
    with pytest.warns(gridmdp.InputNotice, match="1 student in 2 would need"):
        gridmdp.student_page(exercise(vary={"gamma": [0.5, 0.9]}), practice=True)


@pytest.mark.parametrize("name", ["cs188", "russell-norvig-3rd"])
def test_the_suggested_numbers_never_deal_the_problem_as_drawn(name):
    problem, draft = exercise(name)["problem"], {"questions": QUESTIONS[2:3]}
    assert not ask("hand-out", problem, details={"name": "practice"}, exercise=draft)["caution"]


def test_the_lecturer_is_told_when_zero_would_pass():
    question = {"kind": "value", "state": "(0, 0)", "policy": "uniform"}
    with pytest.warns(gridmdp.InputNotice, match="0 or a known mistake is right for question 1"):
        gridmdp.student_page(exercise("frozen-lake-8x8", [question]))


def test_a_policy_is_given_in_the_layers_that_are_not_on_show():
    question = {"kind": "probability", "state": "(2, 0) yellow key", "steps": 12}
    [variant] = decoded(gridmdp.student_page(exercise("key-and-door", [question])))[1]["variants"]
    [table] = variant["parts"][0]["givens"]
    assert len(table["rows"]) == 14 and all(name.endswith("no key") for name, _ in table["rows"])


def test_no_variant_without_a_key_is_handed_out():
    question = {"kind": "belief", "state": "(1, 0)", "evidence": [["N", "NS"]], "step": 1}
    given = exercise(WORLD, [question], vary={"slip": [0, 0.2], "sensor": [0, 0.1]})
    with pytest.raises(gridmdp.InputError, match=r"With sensor 0, slip 0: Question 1.*impossible"):
        gridmdp.student_page(given)
