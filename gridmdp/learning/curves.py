"""Several runs side by side, each averaged over many seeds."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from gridmdp.learning.learner import NEVER, Learner
from gridmdp.learning.measures import Judge
from gridmdp.learning.settings import Settings, told_apart
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints
from gridmdp.support.curves import Curve, Curves, in_groups, thinned
from gridmdp.support.errors import InputError, quoted, suggestion
from gridmdp.support.kernels import Pace
from gridmdp.support.numbers import counted
from gridmdp.support.work import Work, part

Measure = Literal["returns", "steps", "error", "value", "mistakes", "reward"]
MEASURES: dict[str, str] = {
    "returns": "Return per episode",
    "steps": "Steps per episode",
    "error": "Error against the truth",
    "value": "Greedy policy's exact value",
    "mistakes": "First moves that are wrong, %",
    "reward": "Total reward, by step",
}
STEP_SIZES = 0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0
POINTS = 61
SNAPSHOT_NUMBERS = 2_000_000


class Experiment(NamedTuple):
    measure: str | None
    """One of `MEASURES`, or None for the first that suits the runs."""
    length: int
    """In episodes, or for "reward" in steps."""
    seeds: int
    by_step_size: bool = False
    """Whether to try each of `STEP_SIZES`, and chart the mean over the whole length."""


def measures_for(evaluating: bool) -> list[str]:
    """Learners that evaluate one policy all earn the same, so only their errors differ."""
    return ["error"] if evaluating else list(MEASURES)


def comparing(
    begin: Callable[[Settings], Learner],
    runs: Sequence[Settings],
    experiment: Experiment,
    judge: Judge,
) -> Work[Curves]:
    """Every run has the same consecutive seeds, from its own on."""
    limits.require_between(len(runs), 1, limits.RUNS, "The number of runs")
    limits.require_between(experiment.seeds, 1, limits.SEEDS, "seeds")
    limits.require_between(experiment.length, 1, limits.EPISODES, "The length")
    sizes = STEP_SIZES if experiment.by_step_size else (None,)
    total = len(runs) * len(sizes) * experiment.seeds
    limits.require_at_most(
        total * experiment.length, limits.COMPARED, "runs × seeds × episodes or steps"
    )
    first = begin(runs[0])
    offered = measures_for(evaluating := first.given is not None)
    experiment = experiment._replace(measure=experiment.measure or offered[0])
    if experiment.measure not in MEASURES:
        hint = suggestion(str(experiment.measure), MEASURES)
        raise InputError(f"{quoted(experiment.measure)} is not a measure{hint}")
    if experiment.measure not in offered:
        raise InputError("Runs that evaluate the same policy differ only in their error.")
    if experiment.by_step_size:
        runs = [run.model_copy(update={"step_size": None}) for run in runs]
    curves, done = [], 0
    for run, name in zip(runs, told_apart(list(runs), evaluating), strict=True):
        by_seed = []
        for seed in range(run.seed, run.seed + experiment.seeds):
            means = []
            for size in sizes:
                own = {"seed": seed, "step_size": size or run.step_size}
                trial = _trial(begin(run.model_copy(update=own)), experiment, judge)
                x, y = yield from part(trial, done / total, (done + 1) / total)
                means.append(y[x > 0].mean())
                done += 1
            by_seed.append(means if experiment.by_step_size else y)
        curves.append(
            Curve.over_seeds(name, np.array(sizes) if experiment.by_step_size else x, by_seed)
        )
    return _labelled(curves, experiment, first, judge)


def _labelled(curves: list[Curve], experiment: Experiment, first: Learner, judge: Judge) -> Curves:
    unit = "step" if experiment.measure == "reward" else "episode"
    note = f"Mean of {counted(experiment.seeds, 'seed')}"
    note += f" over their first {counted(experiment.length, unit)}" * experiment.by_step_size
    note += ", ± 2 standard errors." if experiment.seeds > 1 else "."
    note += f" {judge.error_in_words(first)}" if experiment.measure == "error" else ""
    if experiment.measure == "value" and not all(np.isfinite(curve.y).all() for curve in curves):
        note += " A gap is where some seed's greedy policy never ends, and is worth ±∞."
    best = np.nan
    if experiment.measure in ("returns", "value") and not first.changes:
        best = judge.truth(first).start_value
    marks = [
        change.clock for change in first.changes if unit == "step" and not experiment.by_step_size
    ]
    x = "step size α" if experiment.by_step_size else unit
    return Curves(MEASURES[str(experiment.measure)], x, curves, note, best, "optimal", marks)


def _trial(learner: Learner, experiment: Experiment, judge: Judge) -> Work[tuple[Floats, Floats]]:
    if experiment.measure == "reward":
        return _rewards(learner, np.array(thinned(experiment.length, POINTS)))
    if experiment.measure in ("error", "value"):
        measure = judge.errors if experiment.measure == "error" else judge.worths
        return _measured(learner, np.array(thinned(experiment.length, POINTS)), measure)
    return _by_episode(learner, experiment, judge)


def _pace(learner: Learner) -> Pace:
    """A small compiled run is over in a moment, so it need not start with one episode."""
    is_small = learner.settings.method.rules.compiles and learner.agent.weights.size < 1000
    return Pace(first=64 if is_small and not learner.settings.method.rules.plans else 1)


def _by_episode(
    learner: Learner, experiment: Experiment, judge: Judge
) -> Work[tuple[Floats, Floats]]:
    mistakes, pace = [], _pace(learner)
    while (before := learner).episodes < experiment.length:
        steps = before.changes[0].clock - before.clock if before.changes else NEVER
        learner = before.briefly(min(pace.next(), experiment.length - before.episodes), steps)
        if experiment.measure == "mistakes":
            mistakes.append(100.0 * judge.mistakes(before, learner.results[before.episodes :]))
        yield learner.episodes / experiment.length
    series = np.concatenate(mistakes) if mistakes else getattr(learner, str(experiment.measure))
    return in_groups(series.astype(np.float64), POINTS - 1)


def _measured(
    learner: Learner, at: Ints, measure: Callable[[Learner, Floats], Floats]
) -> Work[tuple[Floats, Floats]]:
    measured, pace = [measure(learner, learner.agent.weights[None])], _pace(learner)
    most = max(SNAPSHOT_NUMBERS // max(learner.agent.weights.size, learner.visits.size), 1)
    while learner.episodes < at[-1]:
        last = at[at > learner.episodes][:most][-1]
        learner, snapshots = learner.brief_snapshots(
            min(pace.next(), last - learner.episodes), stops=at
        )
        measured += [measure(*batch) for batch in snapshots]
        yield learner.episodes / at[-1]
    return at.astype(np.float64), np.concatenate(measured)


def _rewards(learner: Learner, at: Ints) -> Work[tuple[Floats, Floats]]:
    totals = []
    for clock in at.tolist():
        pace = Pace(first=64)
        while learner.clock < clock and not learner.mdp.terminal[learner.mdp.start > 0].all():
            steps = min(pace.next(), clock - learner.clock)
            learner = learner.briefly(steps, steps)
            yield learner.clock / at[-1]
        totals.append(learner.walk["total"][0])
    return at.astype(np.float64), np.array(totals)
