"""`gridmdp.solve` against the fastest peer, case by case."""

import cProfile
import json
import os
import pstats
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

import gridmdp
from benchmarks import solving
from benchmarks.peers import METHODS, Peers
from benchmarks.solving import solve_times
from benchmarks.timing import heading, ms, row
from benchmarks.worlds import FAMILIES, GAMMAS, make_world
from gridmdp.support.arrays import Floats
from gridmdp.support.kernels import allow_interpreting

STAGES = {
    "table": "Average the rewards", "best_first": "Order the states",
    "room_for": "Link the blocks", "sweep_to": "Pack, sweep and prove 1e-6",
    "polished": "Sweep on to rounding", "ties_of": "Find the ties", "discounted": "Choose",
}  # fmt: skip


def run(seed: int, quick: bool, against: Path | None) -> None:
    allow_interpreting(0)
    for method in METHODS[:3]:  # QuantEcon compiles on first use too.
        Peers(gridmdp.compile_world(make_world("open", 8, 0.9, seed))).prepare(method)()
    ratios, gains, winners = {}, [], Counter()
    titles = (f"γ {gamma}: ms, ratio, values alone" for gamma in GAMMAS)
    heading("World", *titles, "γ 1: ms, over γ 0.999")
    with _timer_in(against) as their_times:
        for side in (50,) if quick else (50, 200, 500):
            for family in FAMILIES:
                cells = []
                for gamma in GAMMAS:
                    mdp = gridmdp.compile_world(world := make_world(family, side, gamma, seed))
                    ours = solve_times(mdp)
                    gains += [their_times(world) / ours] if against else []
                    winner, theirs = Peers(mdp).fastest(gridmdp.solve(mdp).precise_values)
                    ratios[side, family, gamma] = ratio = theirs / ours
                    winners[winner] += 1
                    cells.append(f"{ms(ours[0])}, {ratio[0]:.1f}×, {ratio[1]:.1f}×")
                at_one = solve_times(mdp.with_gamma(1))[0]
                row(f"{side}×{side} {family}", *cells, f"{ms(at_one)}, {at_one / ours[0]:.1f}×")
    _summarise(ratios, gains)
    print(f"\nFastest peer: {dict(winners)}")
    _profile(seed)


@contextmanager
def _timer_in(checkout: Path | None) -> Iterator[Callable[[gridmdp.World], Floats]]:
    command, environment = [sys.executable, solving.__file__], {"PYTHONPATH": str(checkout or "")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | environment, text=True, **pipes) as other:

        def times(world: gridmdp.World) -> Floats:
            print(json.dumps(world.to_data()), file=other.stdin, flush=True)
            return np.array(other.stdout.readline().split(), float)

        yield times
        other.kill()  # The peers' processes were forked with its input open.


def _summarise(ratios: dict[tuple[int, str, float], Floats], gains: list[Floats]) -> None:
    def mean(title: str, cases: Iterable[Floats]) -> None:
        row(title, *(f"{ratio:.1f}×" for ratio in np.exp(np.log(list(cases)).mean(axis=0))))

    heading("Geometric mean", "Values and a policy", "Values alone")
    mean(f"All {len(ratios)} cases", ratios.values())
    for part, title in ((2, "γ {}"), (0, "{0}×{0}")):
        for group in dict.fromkeys(case[part] for case in ratios):
            mean(title.format(group), (r for case, r in ratios.items() if case[part] == group))
    every = np.array(list(ratios.values()))
    mean("The least", [every.min(axis=0)])
    row("Cases under 3×", *(every < 3).sum(axis=0))
    if gains:
        mean("Against the other checkout", gains)


def _profile(seed: int) -> None:
    cases = ("rocks", 0.9), ("currents", 0.999)
    shares = []
    for family, gamma in cases:
        mdp = gridmdp.compile_world(make_world(family, 200, gamma, seed))
        with cProfile.Profile() as profile:
            for _ in range(20):
                _ = gridmdp.solve(replace(mdp)).policy
        stats = pstats.Stats(profile).get_stats_profile()
        shares.append([stats.func_profiles[name].cumtime / stats.total_tt for name in STAGES])
    heading("Share of the time at 200×200", *(f"{family}, γ {gamma}" for family, gamma in cases))
    for label, *both in zip(STAGES.values(), *shares, strict=True):
        row(label, *(f"{share:.0%}" for share in both))
