"""Cart-pole (Barto, Sutton & Anderson 1983) on a lattice of its four variables.

A step lands between the lattice's points, and is shared among the five corners of the simplex
around it (Kuhn's triangulation), so that its mean is where the pole really goes.
"""

from dataclasses import replace

import numpy as np

from gridmdp.mdp.axes import AxisSpace
from gridmdp.mdp.model import MDP, from_transitions
from gridmdp.support.arrays import Floats, Ints
from gridmdp.support.numbers import readable

SUTTON_BARTO = "Source: Sutton & Barto, Reinforcement Learning: An Introduction, 2nd ed."
AXES = "angle", "spin", "position", "speed"
SIZES = np.array([13, 13, 7, 7])
REACHES = np.array([0.21, 2.4, 2.4, 2.4])  # Radians, metres and seconds.
FALLEN = np.radians(12)
GRAVITY, CART, POLE, HALF_LENGTH, PUSH, SECONDS = 9.8, 1.0, 0.1, 0.5, 10.0, 0.02


def corners(points: Floats) -> tuple[Ints, Floats]:
    """Points × 5: the states around each point, and their shares of it."""
    scaled = np.clip((points / REACHES + 1) / 2, 0, 1) * (SIZES - 1)
    low = np.minimum(scaled.astype(np.int64), SIZES - 2)
    fractions = np.round(scaled - low, 3)
    order = np.argsort(-fractions, axis=1, kind="stable")
    strides = np.append(np.cumprod(SIZES[:0:-1])[::-1], 1)
    states = np.cumsum(np.column_stack([low @ strides, strides[order]]), axis=1)
    falling = np.take_along_axis(fractions, order, axis=1)
    return states, (-np.diff(falling, axis=1, prepend=1, append=0)).round(3).astype(np.float64)


def _step(points: Floats, force: float) -> Floats:
    angle, spin, _, speed = points.T
    sin, cos, mass = np.sin(angle), np.cos(angle), CART + POLE
    shove = (force + POLE * HALF_LENGTH * spin**2 * sin) / mass
    turning = (GRAVITY * sin - cos * shove) / (HALF_LENGTH * (4 / 3 - POLE * cos**2 / mass))
    speeding = shove - POLE * HALF_LENGTH * turning * cos / mass
    return points + SECONDS * np.column_stack([spin, turning, speed, speeding])


def cart_pole(continuing: bool = False) -> MDP:
    """Episodic, it earns 1 for each step. Continuing, it loses 1 for a fall, and starts again."""
    ticks = (np.linspace(-reach, reach, size) for reach, size in zip(REACHES, SIZES, strict=True))
    points = np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1).reshape(-1, 4).round(3) + 0.0
    upright, rows = len(points) // 2, []
    for action, force in enumerate((-PUSH, PUSH)):
        after = _step(points, force)
        states, shares = corners(after)
        falls = (np.abs(after[:, 0]) > FALLEN) | (np.abs(after[:, 2]) > REACHES[2])
        states[falls], shares[falls] = upright if continuing else len(points), [1, 0, 0, 0, 0]
        rewards = (0.0 - falls if continuing else 1.0 - falls).repeat(5)
        origins = np.arange(len(points)).repeat(5)
        rows.append(
            np.column_stack(
                [origins, 0 * origins + action, states.ravel(), shares.ravel(), rewards]
            )
        )
    coordinates = points.tolist() + [None] * (not continuing)
    names = [f"({', '.join(map(readable, point))})" if point else "fallen" for point in coordinates]
    start = 1.0 * (np.arange(len(names)) == upright)
    mdp = from_transitions(np.vstack(rows), names, ["left", "right"], start, 0.99)
    lesson = "Earning 1 for each step upright, it pushes towards where the pole is falling."
    if continuing:
        lesson = "Losing 1 for each fall, and never ending, it finds the same way to balance."
    return replace(
        mdp,
        states=AxisSpace(names, AXES, coordinates, upright),
        name=f"Cart-pole, {'continuing' if continuing else 'episodic'}",
        notes=f"{lesson}\n{SUTTON_BARTO}, Example 3.4.",
    )
