from dataclasses import replace

import numpy as np
import pytest

import gridmdp
from gridmdp.hidden.acting import acting
from gridmdp.hidden.agents import AGENTS, Agent
from gridmdp.hidden.filter import Filter
from gridmdp.hidden.planner import Planner
from gridmdp.hidden.problem import problem_of
from gridmdp.support.work import finish
from tests.hidden.exact import dense, random_pomdp
from tests.hidden.test_planner import sensing

TIGER = 19.3714


@pytest.mark.parametrize(
    ("name", "round"),
    [("russell-norvig-3rd", 3), ("russell-norvig-3rd", 10), ("valley", 9), ("", 6)],
)
def test_a_plan_earns_its_lower_bound_and_no_more_than_its_upper(name, round):
    mdp = sensing(name) if name else random_pomdp(5, 6, 0.95, 3, 3)
    plan = finish(Planner(mdp).reaching(round))
    runs = gridmdp.simulate_hidden(mdp, plan, 3000, seed=1)
    doubt = 3.5 * runs.standard_error
    assert plan.lower - doubt <= runs.mean_return <= plan.upper + doubt
    assert not runs.unfinished.any()


def test_the_tigers_agents_earn_what_can_be_worked_out_by_hand():
    """The likeliest state is a guess at every step, and QMDP happens to find the best plan."""
    tiger = gridmdp.example("tiger")
    by_hand = {"knowing": 200, "likeliest": -45 / 0.05, "qmdp": TIGER, "planned": TIGER}
    for score in gridmdp.compare_hidden(gridmdp.solve_hidden(tiger), 10_000):
        value, runs = by_hand[score.agent], gridmdp.simulate_hidden(tiger, score.agent, 10_000)
        assert score.mean == pytest.approx(value, abs=3.5 * score.standard_error + 0.005)
        assert score.exact
        assert runs.mean_return == pytest.approx(value, abs=3.5 * runs.standard_error)
        assert runs.standard_error < 0.02 * abs(value)


@pytest.mark.parametrize("penalty", [-1e7, -1e9])
def test_one_huge_penalty_does_not_loosen_what_counts_as_closed(penalty):
    tiger = gridmdp.example("tiger")
    deadly = replace(tiger, reward=np.where(tiger.reward < -1, penalty, tiger.reward))
    plan = finish(Planner(deadly).reaching(12))
    assert plan.closed == (plan.upper - plan.lower < 0.005) == (penalty == -1e7)


def test_exact_and_sampled_scores_both_agree_with_plain_runs():
    blind = gridmdp.compile_world(gridmdp.example("fixed-plan"))
    _, likeliest, qmdp, _ = gridmdp.compare_hidden(finish(Planner(blind).reaching(2)))
    assert qmdp.exact and not likeliest.exact
    for score in (likeliest, qmdp):
        runs = gridmdp.simulate_hidden(blind, score.agent, 3000, seed=1)
        doubt = np.hypot(runs.standard_error, score.standard_error)
        assert runs.mean_return == pytest.approx(score.mean, abs=3.5 * doubt)


def test_only_the_plan_walks_away_to_read_the_signpost():
    mdp = gridmdp.compile_world(gridmdp.example("signpost"))
    plan, rows = gridmdp.solve_hidden(mdp), mdp.states.positions // mdp.states.shape[1]
    runs = {agent: finish(acting(mdp, agent, plan, 200, 0, 60, record=True)) for agent in AGENTS}
    lowest = {agent: rows[mdp.next_state[runs[agent].outcomes]].max() for agent in AGENTS}
    start = rows[mdp.start.argmax()]
    assert lowest["planned"] > start >= max(lowest["qmdp"], lowest["likeliest"])
    assert runs["planned"].returns == pytest.approx(np.full(200, plan.lower))
    assert plan.closed and plan.lower > 6 and not runs["qmdp"].returns.any()
    assert runs["likeliest"].returns.min() < -8 and runs["knowing"].returns.min() > 8


@pytest.mark.parametrize("agent", AGENTS)
def test_a_record_replays_as_best_actions_at_the_beliefs_of_bayes_rule(agent):
    mdp = random_pomdp(7, 5, 0.9, 3, 3, ending=0.05)
    plan, moves = finish(Planner(mdp).reaching(6)), dense(mdp)[1]
    runs = finish(acting(mdp, agent, plan, 10, 3, 30, record=True))
    readings = np.split(runs.readings, np.cumsum(runs.steps))
    assumed = iter(runs.assumed)
    for episode in range(10):
        belief, total = mdp.start, 0
        steps = zip(runs.outcomes_of(episode), readings[episode], strict=True)
        for step, (outcome, reading) in enumerate(steps):
            (state, action), believed = mdp.origin(outcome), next(assumed)
            assert believed == (belief[:-1].argmax() if agent == "likeliest" else state)
            values = Agent(mdp, agent, plan).action_values(belief[None], np.array([believed]))[0]
            assert values[action] == pytest.approx(values.max())
            belief = belief @ moves[action, reading]
            belief, total = belief / belief.sum(), total + 0.9**step * mdp.reward[outcome]
        assert runs.returns[episode] == pytest.approx(total)
    assert len(runs.outcomes) > 50


def test_an_episode_is_the_same_however_many_follow_it():
    mdp = sensing("russell-norvig-3rd")
    few, many = (gridmdp.simulate_hidden(mdp, "qmdp", count, 4).returns for count in (20, 2500))
    assert np.array_equal(few, many[:20]) and not np.array_equal(many[:500], many[2000:])


def test_a_state_that_long_seemed_impossible_can_come_back():
    bayes, belief = Filter(problem_of(gridmdp.example("tiger"))), np.array([[0.5, 0.5]])
    for reading in [0] * 1000 + [1] * 1010:
        belief = bayes.after(belief, np.array([0]), np.array([reading]))
    assert belief[0] == pytest.approx([0, 1], abs=1e-6)


def test_an_agent_that_never_ends_at_no_discount_is_not_given_a_mean(run, saved, monkeypatch):
    world = gridmdp.example("signpost").changed(gamma=1, step_reward=-0.1)
    assert "QMDP             −∞" in run("solve", saved(world.to_data()), "--hidden")[1]
    monkeypatch.setattr("gridmdp.hidden.belief_chain.MOST_BELIEFS", 0)
    status, out, _ = run("solve", saved(world.to_data()), "--hidden")
    assert status == 0 and "QMDP             less than" in out and "Planned          9.1" in out


def test_solve_compares_the_agents_and_names_the_price(run, run_json):
    answer = run_json("solve", "example:tiger", "--hidden", "--seconds", 5)
    assert [answer["start_value"], answer["upper_bound"]] == pytest.approx([TIGER] * 2, abs=0.005)
    out = run("solve", "example:tiger", "--hidden")[1]
    assert "Knows its state  200" in out and "The price of not knowing is 180.6." in out


def test_simulate_hides_the_state_only_when_asked(run, run_json):
    command = "simulate", "example:signpost"
    options = [], ["--hidden"], ["--hidden", "--agent", "qmdp"]
    means = [run_json(*command, *own)["mean_return"] for own in options]
    assert means == pytest.approx([10 * 0.95**3, 10 * 0.95**9, 0])
    assert "1,000 truncated" in run(*command, "--hidden", "--max-steps", 3)[1]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve --hidden --sweeps 0", "--sweeps cannot be used with --hidden."),
        ("simulate --hidden --policy uniform", "--policy cannot be used with --hidden."),
        ("solve --seconds 1", "--seconds needs --hidden."),
        ("simulate --agent qmdp", "--agent needs --hidden."),
        ("solve --hidden --seconds nan", "seconds must be from 0 to 86,400"),
    ],
)
def test_options_that_make_no_sense_are_refused(run, command, words):
    status, out, err = run(*command.split(), "example:tiger")
    assert (status, out) == (2, "") and words in err
