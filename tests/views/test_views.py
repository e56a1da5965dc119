"""Each view through the same call that answers the page."""

import json
import random

import numpy as np
import pytest

import gridmdp
from gridmdp import InputError
from gridmdp.examples.lessons import LESSONS
from gridmdp.formats.documents import document_of
from gridmdp.render.scene import value_scale
from gridmdp.service import answers, cache
from gridmdp.service.wire import pack
from gridmdp.views.registry import checked, view_of
from gridmdp.views.study import Study
from tests.asking import ask, document, showing_of
from tests.formats.test_reading import mutated
from tests.random_worlds import random_world

RUNS = {"a": {"max_steps": 30}, "b": {"algorithm": "sarsa-lambda", "max_steps": 30}}
SHOWINGS = [
    {},
    {"method": "in-place", "by_cell": True, "all_methods": True},
    {"method": "policy-iteration", "wedges": True},
    {"mode": "thresholds", "low": 0.5, "high": 0.95, "threshold": 0.7},
    {"mode": "compare", "diagram": True},
    {"view": "policy", "loss": True},
    {"view": "policy", "mode": "drive", "moves": [0, 1, 1, 2]},
    {"view": "simulate", "max_steps": 40},
    {"view": "simulate", "agents": 30, "follow": "uniform", "max_steps": 40},
    {"view": "predict", "from_selected": True},
    {"view": "predict", "forecast": "visits", "matrix": "power", "follow": "painted"},
    {"view": "predict", "forecast": "steps", "matrix": "one-step"},
    *(
        {"view": "learn", "episodes": 12, "learner": {"max_steps": 30}} | more
        for more in (
            {"wedges": True},
            {"visits": True, "beat": 2},
            {"runs": RUNS, "requested": True, "seeds": 2, "metric": "value"},
            {"runs": RUNS, "requested": True, "seeds": 1, "metric": "reward", "total_steps": 40},
            {"runs": RUNS, "requested": True, "seeds": 2, "metric": "mistakes"},
            {"mode": "evaluate", "beat": 3},
            {"driving": 4, "moves": [0, 1, 0], "learner": RUNS["b"]},
            {"beat": 1, "learner": {"algorithm": "dqn", "max_steps": 5}},
            {
                "beat": 4,
                "learner": {"algorithm": "actor-critic", "features": "tiles", "max_steps": 9},
            },
            {"mode": "estimate", "wedges": True, "beat": 2},
            {"mode": "given", "steps": "0 0, N, 0 0, 1"},
        )
    ),
]


def sentences(panel):
    return " ".join(block.get("text", "") for block in panel["blocks"])


@pytest.mark.parametrize("showing", SHOWINGS, ids=str)
@pytest.mark.parametrize(
    "source",
    [
        "cs188",
        "recycling-robot",
        "sentence",
        {"map": ["S"]},
        *(random_world(seed, 4) for seed in range(8)),
    ],
    ids=lambda source: str(source)[:24],
)
def test_every_view_answers_on_every_kind_of_problem(source, showing):
    doc = document(source)
    for step in (None, 0, 3):
        scene = ask("scene", doc, document("forest"), **showing, step=step, selected=0)
        layers = scene["backdrop"] | scene["frame"]
        assert "values" not in layers or len(layers["values"]) == len(scene["board"]["roles"])
    assert ask("frames", doc, details={"count": 2}, **showing, step=1)["frames"]
    for block in ask("panel", doc, document("forest"), **showing)["blocks"]:
        if block["kind"] == "chart":
            assert block["figure"]["data"]
            for trace in block["figure"]["data"]:
                assert trace["type"] in ("scatter", "histogram", "heatmap")
                assert trace["type"] != "scatter" or len(trace["x"]) == len(trace["y"])
    assert bytes(ask("export", doc, details={"name": "svg"}, **showing)["contents"]).startswith(
        b"<svg"
    )


def test_the_backup_has_the_numbers_of_the_sweep_on_show():
    card = ask("card", document("cs188"), step=2, selected=2)["card"]
    assert (card["title"], card["result"]) == ("Cell (0, 2) · floor", "V = 0.72")
    assert [entry["best"] for entry in card["actions"]] == [False, True, False, False]
    assert card["actions"][1]["outcomes"][0] == {
        "place": 3,
        "to": "(0, 3)",
        "text": "0.8 × (0 + 0.9 × 1)",
        "chance": 0.8,
    }


@pytest.mark.parametrize("method", ["sweeps", "in-place", "policy-iteration"])
def test_the_backup_adds_up_to_the_number_in_the_cell(method):
    for step in (1, 2, 3, 6, None):
        for place in (2, 6, 8):
            scene = ask(
                "scene", document("russell-norvig-3rd"), method=method, step=step, selected=place
            )
            shown = float(scene["card"]["result"].removeprefix("V = ").replace("−", "-"))
            assert shown == pytest.approx(scene["frame"]["values"][place], rel=6e-3)


@pytest.mark.parametrize(
    ("vary", "at"), [("step_reward", -0.084989), ("gamma", 0.6), ("slip", 0.5)]
)
def test_the_backup_at_a_tipping_point_is_of_the_world_at_that_point(vary, at):
    showing = {"mode": "thresholds", "vary": vary, "threshold": at, "selected": 9}
    scene = ask("scene", document("russell-norvig-3rd"), **showing)
    shown = float(scene["card"]["result"].removeprefix("V = ").replace("−", "-"))
    assert shown == pytest.approx(scene["frame"]["values"][9], rel=6e-3)


@pytest.mark.parametrize(("limit", "exact"), [(None, "−65375"), (100, "−1083")])
def test_the_mean_return_on_the_page_estimates_the_number_beside_it(limit, exact):
    panel = ask("panel", document("cliff"), view="simulate", follow="uniform", max_steps=limit)
    (_, estimate), (_, shown), _ = panel["blocks"][0]["pairs"]
    mean, error = map(float, estimate.replace("−", "-").split("±"))
    assert shown == exact and abs(mean + float(exact[1:])) < 4 * error


def test_one_cell_at_a_time_changes_one_cell():
    doc = document("sutton-barto-4x4")
    frames = ask("frames", doc, details={"count": 4}, by_cell=True, step=0)["frames"]
    assert [np.count_nonzero(frame["values"]) for frame in frames] == [0, 1, 2, 3]
    assert frames[3]["focus"] == 3


def test_any_sweep_of_a_long_run_is_exact():
    doc = document({"map": ["S"], "step_reward": 1, "gamma": 0.999})
    assert ask("panel", doc)["count"] == np.ceil(np.log(1e-9) / np.log(0.999))
    for step in (20_000, 7, 12_345):
        assert ask("scene", doc, step=step)["frame"]["values"][0] == pytest.approx(
            (1 - 0.999**step) / 0.001
        )


def test_a_run_that_misses_the_true_values_says_why():
    paying = document({"map": ["S.G"], "gamma": 1, "step_reward": 0.1})
    assert "diverges" in sentences(ask("panel", paying))
    assert "Diverging" in ask("scene", paying, step=5)["frame"]["caption"]
    two_states = {"gamma": 1, "states": [{}, {}], "actions": ["a", "b"]}
    grab = two_states | {"transitions": [[0, 0, 0, 1, 0], [0, 1, 1, 1, 1], [1, 0, 0, 1, -2]]}
    assert "settles on other numbers" in sentences(ask("panel", grab))
    assert "cycle" in sentences(
        ask("panel", two_states | {"transitions": [[0, 0, 1, 1, 1], [1, 0, 0, 1, -1]]})
    )


def test_compare_shows_the_change_and_the_old_arrows():
    before, after = (
        document({"map": ["G.S..G"], "gamma": 0.5}),
        document({"map": ["H.S..G"], "gamma": 0.5}),
    )
    frame = ask("scene", after, before, mode="compare")["frame"]
    assert frame["values"].tolist() == [0, -0.875, -0.25, 0, 0, 0]
    assert np.argwhere(frame["ghosts"]).tolist() == [[1, 3], [2, 3]]


def test_a_large_world_searches_for_thresholds_only_on_request():
    doc = document_of(gridmdp.random_landscape(16, 16))
    span = {"mode": "thresholds", "low": 0.8, "high": 0.9}
    assert ask("panel", doc, **span)["ticks"] == []
    ticks = ask("panel", doc, **span, requested=True)["ticks"]
    assert ticks == gridmdp.thresholds(gridmdp.World.parse(doc), "gamma", 0.8, 0.9) != []
    assert len(ask("scene", doc, **span, threshold=ticks[0])["findings"][0]["places"]) >= 1


def test_improving_a_policy_again_and_again_removes_its_loss():
    doc = document("cs188")
    assert ask("scene", doc, view="policy", loss=True)["frame"]["values"][8] > 0.3
    for _ in range(4):
        doc |= ask("edit", doc, details={"name": "improve"}, view="policy")["fields"]
    assert np.nanmax(ask("scene", doc, view="policy", loss=True)["frame"]["values"]) == 0
    exploring = ask("edit", doc, details={"name": "exploring"}, view="policy", epsilon=0.4)[
        "fields"
    ]["policy"]
    assert exploring[0][0] == pytest.approx({"N": 0.1, "E": 0.7, "S": 0.1, "W": 0.1})


def test_endings_are_told_apart_whenever_rewards_are_paid():
    tables = [
        ask("panel", document(f"russell-norvig-{n}"), view="predict")["blocks"][-1]
        for n in ("3rd", "4th")
    ]
    assert (
        tables[0]["rows"]
        == tables[1]["rows"]
        == [["goal (0, 3)", "98.6%"], ["hazard (1, 3)", "1.37%"]]
    )


@pytest.mark.parametrize("showing", [{"view": "predict"}, {"view": "simulate"}])
def test_exported_values_are_of_the_policy_on_show(showing):
    exported = ask(
        "export", document("cs188"), details={"name": "values"}, follow="uniform", **showing
    )
    assert bytes(exported["contents"]) == gridmdp.export(
        gridmdp.example("cs188"), "values", "uniform"
    )


def test_recorded_crowds_count_against_the_cache():
    for edit in range(40):
        ask(
            "scene",
            {"map": ["S."], "name": str(edit)},
            view="simulate",
            agents=1000,
            max_steps=5000,
            step=0,
        )
    crowds = [one for one in cache._studies["small"].values() if one.mdp.name.isdigit()]
    assert 0 < len(crowds) <= cache.CACHE_BYTES["small"] / (4 * 1000 * 5000)


def test_one_deep_pit_does_not_flatten_the_colours():
    scale = value_scale(np.append(np.linspace(-1, 1, 50), -100))
    assert -2 < scale.knots[0] < 0 and scale.shades[scale.knots.index(0)] == 0


def test_a_large_mdp_is_a_table_and_a_small_one_a_diagram():
    chains = [gridmdp.fit_chain([str(n) for n in range(count)]) for count in (30, 31)]
    small, large = (ask("scene", document_of(chain))["board"] for chain in chains)
    assert (small["kind"], large["kind"]) == ("diagram", "table")
    assert (
        len(small["diagram"]["nodes"]) == 30
        and small["diagram"]["edges"][0]["label"][1]["text"] == "1"
    )


def test_the_pages_limits_are_refused_at_once():
    with pytest.raises(InputError, match="rows for the page: 301"):
        ask("scene", {"map": ["."] * 301})
    with pytest.raises(InputError, match="agents should be less than or equal to 1000"):
        ask("scene", {"map": ["."]}, view="simulate", agents=10**9)


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_questions_are_answered_or_refused(seed):
    rng, doc, answered = random.Random(seed), document("forest"), 0
    for _ in range(250):
        showing = showing_of(**rng.choice(SHOWINGS), step=2, selected=1, seed=0)
        question = {
            "ask": rng.choice([*answers.ANSWERS, "open", "restore"]),
            "showing": showing,
            "name": "svg",
            "count": 1,
        }
        try:
            answered += bool(
                pack(
                    answers.answer(
                        f"{json.dumps(mutated(question, rng))}\n{json.dumps(doc)}".encode()
                    )
                )
            )
        except InputError as error:
            assert "\n" not in str(error)
    assert answered


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_is_of_an_example_and_has_the_chart_that_it_stages(name):
    showing = checked(LESSONS[name])
    view = view_of(Study(gridmdp.compile_world(gridmdp.example(name))), showing)
    charts = [block for block in view.panel().blocks if block["kind"] == "chart"]
    assert view.scene()["frame"] and len(charts) >= (showing.chart is not None)
    assert (view.card() is None) == (showing.selected is None)


def test_a_chain_with_no_rewards_says_its_states_and_a_run_is_coloured_from_zero():
    caption = ask("scene", document("sentence"), view="simulate", step=1)["frame"]["caption"]
    assert caption.split()[0] == "the" and len(caption.split()) == 2
    assert ask("scene", document("racing-car"), step=2)["scale"]["labels"][0] == "0"
