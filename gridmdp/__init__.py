"""gridmdp: paint a gridworld, and see how its Markov decision process works."""

from gridmdp import notebook
from gridmdp.errors import InputError, InputNotice
from gridmdp.examples import example
from gridmdp.formats.gym_tables import from_gymnasium
from gridmdp.grid.generators import random_landscape, random_maze
from gridmdp.grid.world import World
from gridmdp.library import (
    chain,
    compile_world,
    evaluate,
    export,
    learn,
    load,
    loads,
    simulate,
    solve,
    sweep,
    thresholds,
    to_frames,
    to_gymnasium,
    to_mdptoolbox,
    to_quantecon,
)
from gridmdp.mdp.model import MDP
from gridmdp.mdp.sequences import compare_orders, fit_chain
from gridmdp.mdp.solver import Solution

__all__ = [
    "MDP",
    "InputError",
    "InputNotice",
    "Solution",
    "World",
    "chain",
    "compare_orders",
    "compile_world",
    "evaluate",
    "example",
    "export",
    "fit_chain",
    "from_gymnasium",
    "learn",
    "load",
    "loads",
    "random_landscape",
    "random_maze",
    "simulate",
    "solve",
    "sweep",
    "thresholds",
    "to_frames",
    "to_gymnasium",
    "to_mdptoolbox",
    "to_quantecon",
]

notebook.install()
