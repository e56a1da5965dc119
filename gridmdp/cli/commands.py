"""One function for each command. Its docstring is its help."""

import math
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from gridmdp.cli import hidden, output
from gridmdp.cli.opening import notify, opened, opened_mdp
from gridmdp.cli.progress import progress_bar
from gridmdp.cli.saving import save
from gridmdp.examples.lessons import LESSONS
from gridmdp.formats import files
from gridmdp.formats.exercise_file import lesson_in
from gridmdp.formats.json_text import json_number
from gridmdp.formats.mdp_file import write_mdp
from gridmdp.learning import sequences
from gridmdp.library import planning
from gridmdp.planning.horizon import Horizon, sweeping_towards
from gridmdp.solver.diagnosis import diagnose
from gridmdp.solver.solution import Solution
from gridmdp.support import limits
from gridmdp.support.errors import InputError
from gridmdp.support.kernels import batches
from gridmdp.support.numbers import at_most, counted, percent, readable
from gridmdp.support.work import finish, part


def app(arguments: Namespace) -> None:
    """Open the app in a browser (the default command)."""
    opening = opened(arguments) if arguments.file else None
    from gridmdp.hosts.streamlit.launch import launch

    lesson = next((LESSONS[name] for name in LESSONS if arguments.file == f"example:{name}"), {})
    if arguments.file and Path(arguments.file).is_file():
        lesson = lesson_in(files.read_bytes(Path(arguments.file))) or {}
    launch(
        opening,
        lesson,
        arguments.host,
        arguments.port,
        arguments.allow_host,
        arguments.allow_origin,
        not arguments.no_browser,
    )


def solve(arguments: Namespace) -> None:
    """Print values and best actions."""
    if hidden.is_asked_for(arguments):
        return hidden.solve(arguments)
    optimal, sweeps = arguments.policy == "optimal", arguments.sweeps
    with progress_bar("Solving") as report:
        mdp = opened_mdp(arguments)
        report(0.15)
        truth = planning.solve(mdp) if optimal else planning.evaluate(mdp, arguments.policy)
        report(0.5)
        answer: Solution | Horizon = truth
        if sweeps is not None:
            answer = finish(part(sweeping_towards(truth, sweeps), 0.5, 1), report)
        values = truth.precise_values if sweeps is None else answer.values
        shown = answer.best_actions if optimal else answer.policy > 0
        report(0.9)
    if arguments.json:
        starts = mdp.start > 0
        with np.errstate(invalid="ignore"):
            start_value = float(mdp.start[starts] @ values[starts])
        return output.print_json(
            **output.answer_json(mdp, values, answer.policy, answer.best_actions),
            start_value=json_number(start_value + 0.0),
            status=answer.status,
            error_bound=json_number(answer.error_bound),
        )
    when = "" if sweeps is None else f" after {counted(sweeps, 'sweep')}"
    output.print_states(mdp, f"Values of the {arguments.policy} policy{when}", values, shown)
    within = f" Finite values are within {at_most(answer.error_bound)}."
    print(f"\nStatus: {answer.status}.{within if answer.error_bound < math.inf else ''}")
    print(f"The true value of the start is {truth.start_in_words(6)}.")
    for finding in diagnose(truth):
        print(f"{finding.sentence} {output.listed_places(mdp.states, finding)}")


def export(arguments: Namespace) -> None:
    """Write the MDP, its answer, its picture or a lesson."""
    from gridmdp.views import exports

    known = exports.format_for(arguments.to, arguments.output or "")
    if not arguments.output and sys.stdout.isatty() and known.ending in (".npz", ".png", ".gif"):
        raise InputError(f"A {known.ending} file is not text; name one with -o.")
    with progress_bar("Exporting") as report:
        mdp = opened_mdp(arguments)
        shown = {
            name: getattr(arguments, name)
            for name in ("blank", "labels", "decimals", "beside", "app")
        }
        shown["layer"] = dict(text.partition("=")[::2] for text in arguments.layer)
        order = exports.order_for(known, mdp, arguments.policy, arguments.sweeps, **shown)
        report(0.2)
        if mdp.emissions and known is exports.FORMATS["csv"]:
            notify("A CSV leaves out the emissions, which the MDP file and the .npz keep.")
        save(exports.export(known, order), arguments.output, arguments.file)


def simulate(arguments: Namespace) -> None:
    """Sample episodes, and print their mean discounted return."""
    limit, exact = arguments.max_steps, {}
    with progress_bar("Simulating") as report:
        if hidden.is_asked_for(arguments):
            episodes = hidden.simulate(arguments, report)
        else:
            chain = planning.chain(opened_mdp(arguments), arguments.policy)
            episodes = planning.simulate(
                chain.mdp, chain.policy, arguments.episodes, arguments.seed, limit, report
            )
            exact = {"exact_value": finish(chain.earning_within(limit), report)} if limit else {}
    mean, error = episodes.mean_return, episodes.standard_error
    truncated = int(episodes.truncated.sum())
    if arguments.json:
        return output.print_json(
            mean_return=mean, standard_error=json_number(error), truncated=truncated, **exact
        )
    runs, length = counted(arguments.episodes, "episode"), readable(episodes.steps.mean())
    print(f"Mean return {readable(mean, 5)} (standard error {readable(error, 2)}) over {runs}.")
    print(f"Mean length {length} steps; {truncated:,} truncated.")
    if exact and limit:
        value = readable(exact["exact_value"], 5)
        print(f"The exact mean for {counted(limit, 'step')} is {value}.")
    elif episodes.remark:
        print(episodes.remark)


def predict(arguments: Namespace) -> None:
    """Print where the agent may be after some steps."""
    with progress_bar("Predicting") as report:
        chain = planning.chain(opened_mdp(arguments), arguments.policy)
        mdp, mass = chain.mdp, chain.mdp.start
        for first, last in batches(arguments.steps):
            mass = chain.after(mass, last - first)
            report(last / arguments.steps)
    ended = min(float(mass[mdp.endings].sum()), 1.0)
    if arguments.json:
        return output.print_json(distribution=output.distribution_json(mdp, mass), ended=ended)
    output.print_distribution(mdp, f"Probabilities after {counted(arguments.steps, 'step')}", mass)
    print(f"\nThe episode is over with probability {percent(ended)}.")


def thresholds(arguments: Namespace) -> None:
    """Find every value of a parameter at which the best actions change."""
    with progress_bar("Searching") as report:
        mdp = opened_mdp(arguments)
        found = planning.thresholds(mdp, arguments.vary, arguments.low, arguments.high, report)
    if arguments.json:
        return output.print_json(thresholds=found)
    print(f"The best actions change at {counted(len(found), 'value')} of {arguments.vary}.")
    for value in found:
        print(f"  {value:z.6f}")


def fit(arguments: Namespace) -> None:
    """Fit a Markov chain to a sequence, and compare orders by held-out likelihood."""
    data = files.read_bytes(Path(arguments.file), limits.MAP_BYTES)
    try:
        symbols = sequences.split_sequence(files.decode(data), arguments.unit)
        chain = sequences.fit_chain(symbols, arguments.order)
        scores = sequences.compare_orders(symbols)
    except InputError as error:
        raise InputError(f"{arguments.file}: {error}") from None
    print("order  states  held-out log₂ likelihood per symbol")
    for score in scores:
        print(f"{score.order:5}  {score.states:6}  {score.log_likelihood:.4f}")
    if arguments.output:
        save((piece.encode() for piece in write_mdp(chain)), arguments.output, arguments.file)
