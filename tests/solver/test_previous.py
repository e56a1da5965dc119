"""A solve that begins from the solution before an edit gives what one from scratch gives."""

import contextlib
import itertools

import numpy as np
import pytest
from scipy import sparse

import gridmdp
from benchmarks.worlds import FAMILIES, edited, make_world
from gridmdp.solver.sweeps import estimate, sweeping
from gridmdp.support.attention import Abandoned
from tests.helpers import example, table_mdp


def assert_as_from_scratch(world, previous):
    cold, warm = gridmdp.solve(world), gridmdp.solve(world, previous=previous)
    assert warm.status == cold.status and warm.error_bound <= 1e-6
    np.testing.assert_allclose(warm.values, cold.precise_values, 1e-12, warm.error_bound)
    np.testing.assert_allclose(warm.precise_values, cold.precise_values, 1e-11, 1e-14)
    np.testing.assert_array_equal(warm.best_actions, cold.best_actions)
    np.testing.assert_array_equal(warm.policy, cold.policy)
    return warm


@pytest.fixture
def orderings(monkeypatch):
    """Grows by one whenever a solve starts from scratch."""
    calls, original = [], estimate.best_first
    monkeypatch.setattr(estimate, "best_first", lambda *given: calls.append(1) or original(*given))
    return calls


@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99, 0.9999, 1])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_run_of_edits(family, gamma):
    world, rng = make_world(family, 51, gamma, seed=3), np.random.default_rng(5)
    solution = gridmdp.solve(world)
    for _ in range(3 if gamma == 1 else 8):
        world = edited(world, rng, "#H.G>")
        solution = assert_as_from_scratch(world, solution)


def test_a_small_edit_is_not_ordered_again(orderings):
    world = make_world("rocks", 60, 0.99, seed=3)
    before = gridmdp.solve(world)
    after = gridmdp.solve(edited(world, np.random.default_rng(1)), previous=before)
    assert after.policy.any() and len(orderings) == 1


def test_where_last_digits_decide_a_tie_they_are_those_from_scratch():
    # Far from the goal, the actions' values close in on each other through every size of gap.
    world = make_world("rocks", 90, 0.7, seed=3).changed(step_reward=-0.04)
    after = edited(world, np.random.default_rng(1))
    warm = assert_as_from_scratch(after, gridmdp.solve(world))
    np.testing.assert_array_equal(warm.precise_values, gridmdp.solve(after).precise_values)


def test_any_other_solution_does_no_harm():
    world = make_world("rocks", 50, 0.99, seed=3)
    others = [
        gridmdp.solve(world),
        gridmdp.solve(world, tolerance=0.1),
        gridmdp.solve(world.changed(map=world.map[::-1])),
        gridmdp.solve(world.changed(step_reward=1e6)),
        gridmdp.solve(world.changed(reward_on="exit")),
        gridmdp.solve(world.changed(actions=["N"])),
        gridmdp.solve(world.changed(gamma=1)),
        gridmdp.solve(make_world("maze", 71, 0.99, seed=4)),
        gridmdp.solve(example("recycling-robot").with_gamma(0.99)),
        gridmdp.evaluate(world, "uniform"),
    ]
    for other in others:
        assert_as_from_scratch(world, other)
    with pytest.raises(gridmdp.InputError, match="previous must be a Solution"):
        gridmdp.solve(world, previous=world)


def test_the_earlier_solution_is_left_as_it_was():
    world = make_world("currents", 50, 0.99, seed=3)
    before = gridmdp.solve(world)
    assert_as_from_scratch(edited(world, np.random.default_rng(2), "G"), before)
    np.testing.assert_array_equal(before.precise_values, gridmdp.solve(world).precise_values)


def test_a_world_with_layers():
    rows = ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]
    rows[10], rows[20] = "." * 20 + "$" + "." * 9, "$" + "." * 29
    world = gridmdp.World.parse({"map": rows, "gamma": 0.95, "tiles": {"$": {"kind": "coin"}}})
    solution, rng = gridmdp.solve(world), np.random.default_rng(0)
    for tile in "#H$#":
        world = edited(world, rng, tile)
        solution = assert_as_from_scratch(world, solution)


def test_cutting_a_region_off_leaves_no_trace_of_its_old_values(orderings):
    rows = ["G" + "." * 59, *["." * 60] * 40, "#" * 59 + ".", *["." * 60] * 40]
    before = gridmdp.solve(world := gridmdp.World.parse({"map": rows, "gamma": 0.8}))
    assert before.precise_values[-1] > 0
    rows[41] = "#" * 60
    after = assert_as_from_scratch(world.changed(map=rows), before)
    assert after.precise_values[-1] == 0 and len(orderings) == 3


def test_a_tie_between_slow_cycles_survives_an_edit():
    def cycles(second):
        moves = [[0, 0, 1, 1, 0], [0, 1, 3, 1, 0]]
        for first, reward in ((1, 0.01), (3, second)):
            moves += [[first, 0, first + 1, 1, reward], [first + 1, 0, first, 1, reward]]
        moves += [[state, 0, 5, 1, 0] for state in range(6, 20_000)]
        return table_mdp(moves, terminal=[5]).with_gamma(0.999)

    after = assert_as_from_scratch(cycles(0.01), gridmdp.solve(cycles(0.02)))
    assert after.best_actions[0].all()


@pytest.mark.parametrize("resuming", [False, True])
@pytest.mark.parametrize(
    ("family", "gamma", "step_reward"), [("currents", 0.8, 0), ("open", 0.9, -0.04)]
)
def test_work_that_is_stopped_and_asked_again(family, gamma, step_reward, resuming, monkeypatch):
    world = make_world(family, 160, gamma, seed=3).changed(step_reward=step_reward)
    before = gridmdp.solve(world) if resuming else None
    mdp = gridmdp.compile_world(edited(world, np.random.default_rng(1)))
    truth = gridmdp.solve(mdp).policy
    for stop in (1, 2, 3):
        solution, calls = gridmdp.solve(mdp, previous=before), itertools.count(1)

        def checkpoint(calls=calls, stop=stop):
            if next(calls) == stop:
                raise Abandoned

        with monkeypatch.context() as patch, contextlib.suppress(Abandoned):
            patch.setattr(sweeping, "checkpoint", checkpoint)
            _ = solution.policy
        np.testing.assert_array_equal(solution.policy, truth)


@pytest.mark.parametrize("seed", range(8))
def test_rewards_that_only_shape(seed):
    rng, states = np.random.default_rng(seed), np.arange(1100)
    targets = (states + rng.integers(-2, 3, (2, 1100))) % 1100
    potential = rng.integers(-3, 4, 1100).astype(float)
    moves = [sparse.csr_array((np.ones(1100), (states, row)), (1100, 1100)) for row in targets]
    mdp = gridmdp.from_arrays(moves, (0.99 * potential[targets] - potential).T, 0.99)
    for before in (gridmdp.solve(mdp), gridmdp.solve(mdp, tolerance=1e-12)):
        assert_as_from_scratch(mdp, before)
