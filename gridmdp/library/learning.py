"""Learning from sampled or listed steps."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gridmdp.formats.named_steps import counted_mdp, steps_in
from gridmdp.formats.steps import read_steps, text_of
from gridmdp.learning import given
from gridmdp.learning.algorithms import default_algorithm
from gridmdp.learning.curves import Experiment, comparing
from gridmdp.learning.learner import Change, Learner, beginner, training
from gridmdp.learning.measures import Judge
from gridmdp.learning.settings import Settings
from gridmdp.library.sources import Policy, Progress, Source, compile_world, silently, warn
from gridmdp.solver.policies import policy_of
from gridmdp.support.curves import Curves
from gridmdp.support.errors import InputError, Notify
from gridmdp.support.work import finish

Changes = Sequence[tuple[int, Source]]
COMPARED_EPISODES, COMPARED_SEEDS = 500, 20


def learn(
    source: Source,
    algorithm: str = default_algorithm(evaluating=False),
    episodes: int | None = None,
    policy: Policy | None = None,
    progress: Progress = silently,
    changes: Changes = (),
    **settings: Any,
) -> Learner:
    """Learn from sampled steps. With a policy, estimate its values instead of the optimum.

    Each of `changes` is a number of steps, and the source that takes over after that many.
    """
    chosen = Settings.parse({"algorithm": algorithm} | settings)
    learner = _beginning(source, [chosen], policy, changes)(chosen)
    episodes = chosen.method.episodes if episodes is None else episodes
    return finish(training(learner, episodes), progress)


def _beginning(
    source: Source, runs: list[Settings], policy: Policy | None, changes: Changes
) -> Callable[[Settings], Learner]:
    if policy is None and not all(run.method.controls for run in runs):
        if not all(run.method.evaluates for run in runs):
            raise InputError("Some of these runs evaluate a policy, and others learn their own.")
        policy = "optimal"
    clocks = [0, *(operator.index(clock) for clock, _ in changes)]
    if clocks != sorted(set(clocks)):
        raise InputError("The steps of the changes must be above 0, and must rise.")
    mdps = [compile_world(source), *(compile_world(later) for _, later in changes)]
    first, *later = (
        Change(clock, mdp, None if policy is None else policy_of(mdp, policy))
        for clock, mdp in zip(clocks, mdps, strict=True)
    )
    return lambda settings: beginner(first.mdp, settings, first.policy, later)


def learn_from(
    steps: Any, source: Source = None, algorithm: str = "td0", **settings: Any
) -> Learner:
    """Learn from a list of steps: text, a data frame or rows. It needs no source."""
    learner = list_beginner(steps, source, Settings.parse({"algorithm": algorithm} | settings))
    return learner.after(given.episodes_in(learner.environment.listed))


def list_beginner(steps: Any, source: Source, settings: Settings, notify: Notify = warn) -> Learner:
    """A learner that has its list, and has yet to begin it."""
    if settings.step_size and settings.method.averages:
        notify(f"On a list, {settings.algorithm} gives the mean, so the step size plays no part.")
    entries = read_steps(steps if isinstance(steps, str) else text_of(steps))
    mdp = counted_mdp(entries) if source is None else compile_world(source)
    return given.list_learner(mdp, settings, steps_in(entries, mdp))


def compare(
    source: Source,
    runs: Sequence[str | Mapping[str, Any]],
    measure: str | None = None,
    length: int = COMPARED_EPISODES,
    seeds: int = COMPARED_SEEDS,
    policy: Policy | None = None,
    by_step_size: bool = False,
    progress: Progress = silently,
    changes: Changes = (),
    **settings: Any,
) -> Curves:
    """A curve for each run, which is an algorithm's name or the settings that it has of its own."""
    own = ({"algorithm": run} if isinstance(run, str) else dict(run) for run in runs)
    chosen = [Settings.parse(settings | run) for run in own]
    begin = _beginning(source, chosen, policy, changes)
    experiment = Experiment(measure, length, seeds, by_step_size)
    return finish(comparing(begin, chosen, experiment, Judge()), progress)
