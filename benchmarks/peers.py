"""The peers' solvers, each ready to be timed. Building their input is not counted."""

from collections.abc import Callable

import mdpsolver
import numpy as np
from quantecon.markov import DiscreteDP

from gridmdp.arrays import Floats
from gridmdp.formats.arrays import to_quantecon
from gridmdp.mdp.model import MDP

TOLERANCE = 1e-6
METHODS = (
    "QuantEcon mpi k=20", "QuantEcon mpi k=100", "QuantEcon vi", "QuantEcon pi",
    "mdpsolver mpi standard", "mdpsolver mpi gs", "mdpsolver vi gs", "mdpsolver pi standard",
)  # fmt: skip


def prepare(method: str, mdp: MDP) -> Callable[[], Floats]:
    peer, algorithm, *option = method.split()
    reward, matrix, gamma, states, actions = to_quantecon(mdp)
    if peer == "QuantEcon":
        problem = DiscreteDP(reward, matrix, gamma, states, actions)
        k = int(option[0].removeprefix("k=")) if option else 20
        # Its values are within epsilon / 2, and it stops in silence at max_iter.
        return lambda: problem.solve(algorithm, epsilon=2 * TOLERANCE, max_iter=10**7, k=k).v

    by_state = np.split(np.arange(len(states)), np.flatnonzero(np.diff(states)) + 1)
    chances = [part.tolist() for part in np.split(matrix.data, matrix.indptr[1:-1])]
    targets = [part.tolist() for part in np.split(matrix.indices, matrix.indptr[1:-1])]
    model = mdpsolver.model()
    model.mdp(
        discount=gamma,
        rewards=[reward[rows].tolist() for rows in by_state],
        tranMatProbs=[[chances[row] for row in rows] for rows in by_state],
        tranMatColumns=[[targets[row] for row in rows] for rows in by_state],
    )

    def run() -> Floats:
        model.solve(algorithm, TOLERANCE, update=option[0], parallel=option[0] == "standard")
        return np.array(model.getValueVector())

    return run
