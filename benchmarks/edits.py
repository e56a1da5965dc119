"""Solving again after one cell is painted, from the previous solution and from scratch."""

import numpy as np

import gridmdp
from benchmarks.solving import solve_times
from benchmarks.timing import heading, row
from benchmarks.worlds import FAMILIES, GAMMAS, edited, make_world
from gridmdp.support.arrays import Floats
from gridmdp.support.kernels import allow_interpreting


def run(seed: int, quick: bool) -> None:
    allow_interpreting(0)
    side, every = 60 if quick else 200, []
    heading(f"{side}×{side}: with a policy, values alone", *(f"γ {gamma}" for gamma in GAMMAS))
    for family in FAMILIES:
        gains = [_gains(make_world(family, side, gamma, seed), seed) for gamma in GAMMAS]
        row(family, *map(_both, gains))
        every += gains
    print(f"\nGeometric mean: {_both(np.exp(np.log(every).mean(axis=0)))}")


def _gains(world: gridmdp.World, seed: int) -> Floats:
    """The median over a run of edits, for someone who wants a policy and someone who does not."""
    rng, gains = np.random.default_rng(seed), []
    with_policy, without = gridmdp.solve(world), gridmdp.solve(world)
    assert with_policy.policy.any()
    for _ in range(7):
        mdp = gridmdp.compile_world(world := edited(world, rng))
        warm = solve_times(mdp, previous=with_policy)[0], solve_times(mdp, previous=without)[1]
        gains.append(solve_times(mdp) / warm)
        with_policy = gridmdp.solve(mdp, previous=with_policy)
        without = gridmdp.solve(mdp, previous=without)
        assert np.array_equal(with_policy.policy, gridmdp.solve(mdp).policy)
    return np.median(gains, axis=0)


def _both(gains: Floats) -> str:
    return f"{gains[0]:.1f}×, {gains[1]:.1f}×"
