"""One function for each command. Its docstring is its help."""

import math
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gridmdp import library, limits
from gridmdp.arrays import Floats, Mask
from gridmdp.cli import output
from gridmdp.cli.progress import progress_bar
from gridmdp.errors import InputError
from gridmdp.examples import example
from gridmdp.formats import files
from gridmdp.formats.json_text import json_number
from gridmdp.formats.mdp_file import write_mdp
from gridmdp.formats.numbers import at_most, counted, percent, readable
from gridmdp.grid.diagnosis import diagnose
from gridmdp.grid.world import World
from gridmdp.jit import batches
from gridmdp.mdp import bellman, planning, sequences, solver
from gridmdp.mdp.learning import Settings
from gridmdp.mdp.model import MDP
from gridmdp.mdp.policies import policy_of


def app(arguments: Namespace) -> None:
    """Open the app in a browser (the default command)."""
    opened = _open(arguments.file) if arguments.file else None
    from gridmdp.ui.launch import launch

    launch(opened, arguments.host, arguments.port, arguments.allow_host, not arguments.no_browser)


def solve(arguments: Namespace) -> None:
    """Print values and best actions."""
    if arguments.sweeps is not None:
        return _solve_by_sweeps(arguments)
    with progress_bar("Solving") as report:
        mdp = _mdp(arguments)
        report(0.15)
        optimal = arguments.policy == "optimal"
        solution = library.solve(mdp) if optimal else library.evaluate(mdp, arguments.policy)
        report(0.5)
        values, best = solution.precise_values, solution.best_actions
        report(0.8)
        if arguments.json:
            fields = _solution_json(
                mdp, values, solution.policy, best, solution.status, solution.error_bound
            )
    if arguments.json:
        return output.print_json(**fields)
    output.print_states(
        mdp,
        f"Values of the {arguments.policy} policy",
        values,
        best if optimal else solution.policy > 0,
    )
    print(f"\nThe start is worth {readable(solution.start_value, 6)}.")
    print(f"Status: {solution.status}. Finite values are within {at_most(solution.error_bound)}.")
    for finding in diagnose(solution):
        print(f"{finding.sentence} {output.listed_places(mdp, finding.places)}")
    return None


def _solve_by_sweeps(arguments: Namespace) -> None:
    with progress_bar("Sweeping") as report:
        mdp, sweeps = _mdp(arguments), arguments.sweeps
        given = None if arguments.policy == "optimal" else policy_of(mdp, arguments.policy)
        table = mdp.table if given is None else library.chain(mdp, given).table
        before = np.zeros(mdp.n_states)
        for first, last in batches(sweeps - 1):
            before = planning.after_sweeps(table, mdp.gamma, before, last - first)
            report(last / sweeps)
        values = planning.after_sweeps(table, mdp.gamma, before, min(sweeps, 1))
        best = bellman.greedy(mdp, before) if sweeps else mdp.available
        policy = bellman.always(mdp, solver.greedy_actions(mdp, best)) if given is None else given
        truth = solver.solve(mdp) if given is None else solver.evaluate(mdp, given)
        error = float(
            np.nan_to_num(np.abs(values - truth.values), nan=math.inf, posinf=math.inf).max()
        )
        error += truth.error_bound
    status = "converged" if error <= solver.TOLERANCE else "stopped"
    if arguments.json:
        return output.print_json(**_solution_json(mdp, values, policy, best, status, error))
    output.print_states(
        mdp,
        f"Values after {counted(sweeps, 'sweep')}",
        values,
        best if given is None else given > 0,
    )
    return print(f"\nStatus: {status}. Values are within {at_most(error)} of the true ones.")


def _solution_json(
    mdp: MDP, values: Floats, policy: Floats, best: Mask, status: str, error_bound: float
) -> dict[str, object]:
    return {
        "values": output.numbers_json(mdp, values),
        "policy": output.policy_json(mdp, policy),
        "best_actions": output.action_sets_json(mdp, best),
        "status": status,
        "error_bound": json_number(error_bound),
    }


def export(arguments: Namespace) -> None:
    """Write the MDP, its answer or its picture."""
    from gridmdp.views import exports

    known = exports.format_for(arguments.to, arguments.output or "")
    if not arguments.output and sys.stdout.isatty() and known.ending in (".npz", ".png", ".gif"):
        raise InputError(f"A {known.ending} file is not text; name one with -o.")
    with progress_bar("Exporting") as report:
        order = exports.order_for(
            _mdp(arguments), arguments.policy, arguments.sweeps, arguments.blank
        )
        report(0.2)
        _write(exports.export(known, order), arguments.output, arguments.file)


def simulate(arguments: Namespace) -> None:
    """Sample episodes, and print their mean discounted return."""
    with progress_bar("Simulating") as report:
        episodes = library.simulate(
            _mdp(arguments),
            arguments.policy,
            arguments.episodes,
            arguments.seed,
            arguments.max_steps,
            report,
        )
    mean, error, truncated = (
        episodes.mean_return,
        episodes.standard_error,
        int(episodes.truncated.sum()),
    )
    if arguments.json:
        return output.print_json(
            mean_return=mean, standard_error=json_number(error), truncated=truncated
        )
    runs, length = counted(arguments.episodes, "episode"), readable(episodes.steps.mean())
    print(f"Mean return {readable(mean, 5)} (standard error {readable(error, 2)}) over {runs}.")
    print(f"Mean length {length} steps; {truncated:,} truncated at {arguments.max_steps:,} steps.")
    return None


def predict(arguments: Namespace) -> None:
    """Print where the agent may be after some steps."""
    with progress_bar("Predicting") as report:
        chain = library.chain(_mdp(arguments), arguments.policy)
        mdp, mass = chain.mdp, chain.mdp.start
        for first, last in batches(arguments.steps):
            mass = chain.after(mass, last - first)
            report(last / arguments.steps)
    ended = min(float(mass[mdp.terminal].sum()), 1.0)
    if arguments.json:
        return output.print_json(distribution=output.numbers_json(mdp, mass), ended=ended)
    output.print_states(mdp, f"Probabilities after {counted(arguments.steps, 'step')}", mass)
    return print(f"\nThe episode is over with probability {percent(ended)}.")


def thresholds(arguments: Namespace) -> None:
    """Find every value of a parameter at which the best actions change."""
    with progress_bar("Searching") as report:
        found = library.thresholds(
            _mdp(arguments), arguments.vary, arguments.low, arguments.high, report
        )
    if arguments.json:
        return output.print_json(thresholds=found)
    print(f"The best actions change at {counted(len(found), 'value')} of {arguments.vary}.")
    return print(*(f"  {value:z.6f}\n" for value in found), sep="", end="")


def learn(arguments: Namespace) -> None:
    """Learn from sampled steps, without the model."""
    settings = {name: getattr(arguments, name) for name in Settings.model_fields}
    with progress_bar("Learning") as report:
        mdp = _mdp(arguments)
        learner = library.learn(
            mdp, episodes=arguments.episodes, policy=arguments.policy, progress=report, **settings
        )
    truncated = int(learner.truncated.sum())
    if arguments.json:
        values, policy = (
            output.numbers_json(mdp, learner.values),
            output.policy_json(mdp, learner.policy),
        )
        return output.print_json(values=values, policy=policy, truncated=truncated)
    runs = f"{counted(arguments.episodes, 'episode')} ({truncated:,} truncated)"
    heading = f"Values learned by {arguments.algorithm} in {runs}"
    output.print_states(mdp, heading, learner.values, learner.policy > 0)
    earned = readable(solver.evaluate(mdp, learner.policy).start_value, 5)
    best = readable(solver.solve(mdp).start_value, 5)
    return print(f"\nFrom the start this policy is really worth {earned}; the optimum is {best}.")


def fit(arguments: Namespace) -> None:
    """Fit a Markov chain to a sequence, and compare orders by held-out likelihood."""
    data = files.read_bytes(Path(arguments.file), limits.MAP_BYTES)
    try:
        symbols = sequences.split_sequence(files.decode(data), arguments.unit)
        chain, scores = (
            sequences.fit_chain(symbols, arguments.order),
            sequences.compare_orders(symbols),
        )
    except InputError as error:
        raise InputError(f"{arguments.file}: {error}") from None
    print("order  states  held-out log₂ likelihood per symbol")
    for score in scores:
        print(f"{score.order:5}  {score.states:6}  {score.log_likelihood:.4f}")
    if arguments.output:
        _write((piece.encode() for piece in write_mdp(chain)), arguments.output, arguments.file)


def _open(file: str) -> World | MDP:
    if file.startswith("example:"):
        return example(file.removeprefix("example:"))
    return library.load(file, lambda notice: print(f"gridmdp: {notice}", file=sys.stderr))


def _mdp(arguments: Namespace) -> MDP:
    mdp = library.compile_world(_open(arguments.file))
    return mdp if arguments.gamma is None else mdp.with_gamma(arguments.gamma)


def _write(pieces: Iterable[bytes], target: str | None, source: str) -> None:
    if target in (None, "-"):
        sys.stdout.buffer.writelines(pieces)
        return
    path = Path(str(target))
    if path.resolve() == Path(source).resolve():
        raise InputError(f"{target}: That is the file being read; choose another name.")
    try:
        with path.open("wb") as file:
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}.") from None
