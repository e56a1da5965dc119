"""The command that works out beliefs. Its docstring is its help."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from gridmdp.cli import output
from gridmdp.cli.opening import opened_mdp
from gridmdp.cli.progress import progress_bar
from gridmdp.cli.saving import save
from gridmdp.formats import files
from gridmdp.formats.drawing import printable
from gridmdp.hidden.inference import Inference
from gridmdp.hidden.passes import NO_READING
from gridmdp.library import hidden
from gridmdp.support import limits
from gridmdp.support.arrays import Floats
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import counted, readable

MOST_PRINTED_STEPS = 200


def infer(arguments: Namespace) -> None:
    """Work out what to believe about the state, from actions and readings."""
    if (arguments.evidence is None) == (arguments.steps is None):
        raise InputError("Give the actions and readings with either --evidence or --steps.")
    with progress_bar("Inferring") as report:
        mdp, name = opened_mdp(arguments), arguments.evidence or "--steps"
        data = arguments.evidence and files.read_bytes(Path(name), limits.MAP_BYTES)
        with files.named(name):
            text = arguments.steps if arguments.evidence is None else files.decode(data)
            inference = hidden.infer(mdp, text, arguments.anywhere, report)
    if arguments.output:
        from gridmdp.formats import tables

        pieces = tables.write_csv(tables.beliefs_frame(inference))
        save((piece.encode() for piece in pieces), arguments.output, arguments.file, name)
    elif arguments.json:
        _print_json(inference)
    else:
        _print_steps(inference)


def _print_json(inference: Inference) -> None:
    mdp, path = inference.mdp, inference.likeliest.tolist()
    output.print_json(
        filtered=(output.distribution_json(mdp, belief) for belief in inference.filtered),
        smoothed=(output.distribution_json(mdp, belief) for belief in inference.smoothed),
        likeliest=[mdp.states.coordinates(state) for state in path] if mdp.states.shape else path,
        log_likelihood=inference.log_likelihood,
    )


def _print_steps(inference: Inference) -> None:
    mdp, (actions, readings, _), path = inference.mdp, inference.evidence, inference.likeliest

    def guess(belief: Floats) -> str:
        return f"{printable(mdp.state_name(int(belief.argmax())))} {belief.max():.3f}"

    rows = [["step", "action", "reading", "filtered", "smoothed", "likeliest path"]]
    for step in range(min(len(actions), MOST_PRINTED_STEPS) + 1):
        action = mdp.actions[actions[step - 1]] if step else ""
        read = readings[step - 1] if step else NO_READING
        reading = mdp.emissions.names[read] if mdp.emissions and read != NO_READING else ""
        names = map(printable, (action, reading, mdp.state_name(int(path[step]))))
        guesses = guess(inference.filtered[step]), guess(inference.smoothed[step])
        rows.append([str(step), next(names), next(names), *guesses, next(names)])
    print("The likeliest state at each step, with its chance")
    output.print_columns([row[:1] + row[1 + (mdp.n_actions == 1) :] for row in rows])
    if len(actions) > MOST_PRINTED_STEPS:
        print(f"  … --json or -o gives all {len(actions):,}.")
    print()
    last = inference.filtered[-1]
    output.print_distribution(mdp, f"The belief after {counted(len(actions), 'step')}", last)
    for state in np.flatnonzero(reached := inference.reached())[:MOST_PRINTED_STEPS].tolist():
        ending = printable(f"{mdp.states.kind(state)} {mdp.state_name(state)}".strip())
        print(f"It has reached {ending} with chance {readable(reached[state], 5)}.")
    print(f"\nLog-likelihood: {readable(inference.log_likelihood, 6)}")
